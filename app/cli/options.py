"""The arguments that several verbs share, so that each has one name and one meaning."""

import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, TypeVar

import click

from tempter.cli.console import note
from tempter.files import find_tiles, open_lines
from tempter.puzzles import formats
from tempter.puzzles.errors import InputError, excerpt
from tempter.puzzles.formats.base import AnyFormat
from tempter.puzzles.tiles import DEFAULT_TILES, TILE_NAMES, TileSet
from tempter.solvers.interface import Limits

F = TypeVar("F", bound=Callable[..., Any])

_LARGEST_NUMBER = 10**18
_TILE_FLAGS = {
    "--no-flips": "Pieces may not be flipped.",
    "--no-turns": "Pieces may not be turned.",
    "--use-all": "Every copy of each limited piece is laid.",
    "--gaps": "Every copy is laid, and cells may stay bare.",
}

puzzle = click.argument(
    "kind", type=click.Choice(list(formats.FORMATS)), metavar="maze|board", is_eager=True
)
file = click.argument("file", required=False)
as_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")
format_name = click.option(
    "--format",
    "format_name",
    metavar="NAME",
    help=f"A board's format: {', '.join(each.name for each in formats.FORMATS['board'])}.",
)
seed = click.option("--seed", type=int, help="Repeats a random run.  [default: a new one]")


def number(text: str) -> int:
    """Parse an option that counts something, or picks one by its number."""
    if not re.fullmatch(r"\+?\d{1,19}", text.strip()) or not 1 <= int(text) <= _LARGEST_NUMBER:
        raise ValueError(f"it takes a whole number from 1 to 10^18, not {excerpt(text)}")
    return int(text)


def solver(default: str) -> Callable[[F], F]:
    """Add `--solver`, for a command that takes a single one."""
    return click.option(
        "--solver",
        metavar="NAME",
        default=default,
        show_default=True,
        help="NAME[:option=value,...], file.py:name, file.mzn or file.lp. See `tempter solvers`.",
    )


def time_limit(default: float | None = None) -> Callable[[F], F]:
    """Add `--time-limit`. The command gets `limits`."""
    return click.option(
        "--time-limit",
        "limits",
        type=float,
        default=default,
        show_default=default is not None,
        metavar="SECONDS",
        callback=lambda _context, _option, seconds: Limits(seconds),
        help="For one solver on one case.",
    )


def together(*decorators: Callable[[F], F]) -> Callable[[F], F]:
    """Combine several options into one decorator, in the order of the help."""

    def decorate(command: F) -> F:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def _chosen_tiles(
    context: click.Context, _option: click.Parameter, name: str | None
) -> TileSet | None:
    given = context.meta.pop(__name__)
    if not name and not any(given.values()):
        return None
    if context.params.get("kind") == "maze":  # Before a rule can complain of the default tiles.
        raise InputError("a maze has no tiles to choose or to limit")
    copies, use_all, gaps = (given.pop(option) for option in ("copies", "use_all", "gaps"))
    found = find_tiles(name or DEFAULT_TILES, note, **given)
    return replace(found.at_most(copies) if copies else found, use_all=use_all, gaps=gaps)


def _tile_option(name: str, **settings: Any) -> Callable[[F], F]:
    """Make an option that is parsed before `--tiles`, and reaches the command as part of it."""

    def keep(context: click.Context, option: click.Parameter, value: object) -> None:
        context.meta.setdefault(__name__, {})[option.name] = value

    return click.option(name, is_eager=True, expose_value=False, callback=keep, **settings)


def tiles(command: F) -> F:
    """Add `--tiles`, `--copies` and the rules. The command gets `tiles`, a TileSet or None."""
    return together(
        click.option(
            "--tiles",
            metavar="SET",
            callback=_chosen_tiles,
            help=f"A board's tiles: {', '.join(TILE_NAMES)}, or a file of drawn shapes.",
        ),
        _tile_option(
            "--copies", type=number, metavar="N", help="At most N of each piece.  [default: any]"
        ),
        *(_tile_option(flag, is_flag=True, help=text) for flag, text in _TILE_FLAGS.items()),
    )(command)


def tile_options(chosen: TileSet | None) -> dict[str, Any]:
    """Return the options that give these tiles again, for a command that repeats a run."""
    if chosen is None:
        return {}
    most = max(piece.copies or 0 for piece in chosen.pieces) if chosen.most_area else None
    return {"tiles": chosen.name, "copies": most, **chosen.options}


def cases_input(command: F) -> F:
    """Add `maze|board [FILE] --format --tiles`. The command gets what `open_cases` takes."""
    return together(puzzle, file, format_name, tiles)(command)


@contextmanager
def open_cases(
    kind: str, file: str | None, format_name: str | None, tiles: TileSet | None
) -> Iterator[tuple[AnyFormat, Iterator[Any]]]:
    """Open FILE or standard input, and give its format and its cases as they arrive."""
    formats.find_format(kind, format_name, tiles)  # Refuse a bad option before waiting for input.
    if file in (None, "-") and sys.stdin.isatty():
        note("type or paste the cases, and end with Ctrl-D")
    with open_lines(file or "-", note) as lines:
        yield formats.read_cases(lines, kind, format_name, tiles)
