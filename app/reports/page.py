"""Filling in templates. In a page, whatever a user or a program wrote is escaped."""

from jinja2 import Environment, PackageLoader, StrictUndefined

from tempter.puzzles.errors import plain
from tempter.reports.table import cell_text


def render(template: str, **values: object) -> str:
    """The text of one of the templates beside this file, with these values in it."""
    pages = Environment(
        loader=PackageLoader("tempter.reports", "."),
        autoescape=template.endswith(".html"),
        keep_trailing_newline=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.filters.update(cell=cell_text, plain=plain)
    return pages.get_template(template).render(values)
