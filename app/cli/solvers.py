"""`tempter solvers`."""

from collections.abc import Iterator

import click

from tempter.cli import options
from tempter.cli.console import say, write_json
from tempter.puzzles.errors import InputError, unknown_name
from tempter.puzzles.formats import FORMATS
from tempter.reports.table import Row, Table
from tempter.solvers import registry
from tempter.solvers.base import Ability
from tempter.solvers.bridges import bridge_for
from tempter.solvers.options import Option


@click.command("solvers")
@click.argument("name", required=False)
@options.as_json
def command(name: str | None, as_json: bool) -> None:
    """List the solvers and what each can do, or the options of the one called NAME.

    \b
    Examples:
      tempter solvers
      tempter solvers sat
    """
    from tempter.reports.terminal import print_table

    rows = list(_solvers(name))
    if not rows:
        raise unknown_name("solver", name or "", {n: 0 for k in FORMATS for n in registry.names(k)})
    if as_json:
        for row in rows:
            keys = "name", "default", "help", "choices"
            records = [{key: getattr(option, key) for key in keys} for option in _options(row)]
            write_json({**row, "options": records})
    elif name is None or name in FORMATS:
        print_table(Table(rows))
        say("\n`tempter solvers NAME` lists a solver's options.")
    else:
        for row in rows:
            say(f"{row['puzzle']} {row['solver']}: {row['technique']}. It can {row['can']}.")
            described = Table([_describe(option) for option in _options(row)])
            print_table(described) if described.rows else say("It has no options.")
            say()


def _solvers(wanted: str | None) -> Iterator[Row]:
    for kind in FORMATS:
        own = [wanted] if wanted and _is_file_for(kind, wanted) else []
        for name in own or registry.names(kind):
            if wanted in (None, name, kind):
                entry = registry.built_in(kind).get(name)
                technique = entry.summary if entry else "A plug-in"
                can = _abilities(kind, name)
                yield {"puzzle": kind, "solver": name, "can": can, "technique": technique}


def _is_file_for(kind: str, name: str) -> bool:
    """Say whether to list a file here. One in Python may be for any puzzle, so it is once."""
    return bridge_for(name) is not None or (".py:" in name and kind == next(iter(FORMATS)))


def _abilities(kind: str, name: str) -> str:
    try:
        solver = registry.find(kind, name)
    except InputError as error:
        return f"not be used: {error}"
    able = {
        "solve": True,
        "list": solver.abilities & Ability.LIST,
        "count": solver.abilities & (Ability.LIST | Ability.COUNT),
        "export": solver.abilities & Ability.EXPORT,
    }
    return ", ".join(ability for ability, has in able.items() if has)


def _options(row: Row) -> list[Option]:
    return registry.options(str(row["puzzle"]), str(row["solver"]))


def _describe(option: Option) -> Row:
    choices = f": {', '.join(option.choices)}" if option.choices else ""
    return {
        "option": option.name,
        "default": option.shown_default,
        "meaning": option.help + choices,
    }
