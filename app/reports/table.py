"""Rows with named columns: what every report is made of, as CSV or in a page."""

import csv
import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from tempter.puzzles.errors import plain

Row = Mapping[str, object]


@dataclass(frozen=True)
class Table:
    """Rows of named values. A row need not have every column."""

    rows: Sequence[Row]

    @property
    def columns(self) -> list[str]:
        """Every column, in the order in which the rows first use them."""
        return list(dict.fromkeys(column for row in self.rows for column in row))

    def only(self, *columns: str) -> "Table":
        """Return the same rows, with just these columns."""
        return Table([{column: row[column] for column in columns} for row in self.rows])

    def without(self, column: str) -> "Table":
        """Return the same rows, less one column."""
        return Table([{name: row[name] for name in row if name != column} for row in self.rows])

    def is_numeric(self, column: str) -> bool:
        """Whether the column holds no text, and so is set to the right."""
        return not any(isinstance(row.get(column), str) for row in self.rows)

    def as_csv(self) -> str:
        """CSV that is safe to open in a spreadsheet."""
        text = io.StringIO()
        writer = csv.DictWriter(text, self.columns, lineterminator="\n")
        writer.writeheader()
        writer.writerows(
            {name: _no_formula(value) for name, value in row.items()} for row in self.rows
        )
        return text.getvalue()


def cell_text(value: object) -> str:
    """Return a value as a table shows it: numbers with commas, and text on one line."""
    if isinstance(value, float):
        return f"{value:,.3f}" if value < 1 else f"{value:,.2f}"
    if isinstance(value, int):
        return f"{value:,}"
    return "-" if value is None else plain(str(value)).replace("\n", "\\n")


def render(template: str, **values: object) -> str:
    """Fill in one of the templates beside this file. In a page, the values are escaped."""
    from jinja2 import Environment, PackageLoader, StrictUndefined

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


def _no_formula(value: object) -> object:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    if not isinstance(value, str):
        return value
    text = plain(value)
    return "'" + text if text.lstrip().startswith(("=", "+", "-", "@")) else text
