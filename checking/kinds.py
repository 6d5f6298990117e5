"""Finding the record of a puzzle by its name."""

from collections.abc import Callable

from tempter.checking.board.kind import Boards
from tempter.checking.kind import AnyKind
from tempter.checking.maze.kind import Mazes
from tempter.puzzles.formats import find_format
from tempter.puzzles.grid import AnyPuzzle
from tempter.puzzles.tiles import L_TROMINO, TileSet

_KINDS: dict[str, Callable[[TileSet], AnyKind]] = {"maze": lambda _: Mazes(), "board": Boards}


def find_kind(name: str, tiles: TileSet | None = None) -> AnyKind:
    """Raises InputError for an unknown puzzle, or for tiles where the puzzle has none."""
    find_format(name, None, tiles)
    return _KINDS[name](tiles or L_TROMINO)


def kind_of(puzzle: AnyPuzzle) -> AnyKind:
    """The record whose cases are like this one: a board's have its tiles."""
    return find_kind(puzzle.kind).like(puzzle)
