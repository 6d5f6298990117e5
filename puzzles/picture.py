"""What a drawing shows, apart from how it is rendered."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import singledispatch
from itertools import count, pairwise
from typing import Any

from tempter.puzzles.board import Tiling
from tempter.puzzles.grid import AnyPuzzle, Cell, Rows, around

MAX_CELLS = 512 * 512
"""Beyond this nothing in a drawing could be made out, and it would take gigabytes."""


@dataclass(frozen=True)
class Picture:
    rows: Rows
    labels: Mapping[Cell, str] = field(default_factory=dict)
    colours: Mapping[Cell, int] = field(default_factory=dict)
    links: Collection[tuple[Cell, Cell]] = frozenset()
    """Neighbours to join, the upper or left one first."""
    marked: Collection[Cell] = frozenset()


def drawable(puzzle: AnyPuzzle) -> bool:
    return puzzle.height * puzzle.width <= MAX_CELLS


def picture(puzzle: AnyPuzzle, solution: object = None, marked: Iterable[Cell] = ()) -> Picture:
    """The puzzle, with a solution laid over it and some cells singled out."""
    bare = Picture(puzzle.rows, marked=frozenset(marked))
    return bare if solution is None else _overlay(solution, bare)


@singledispatch
def _overlay(path: Any, bare: Picture) -> Picture:
    return replace(
        bare,
        labels={cell: str(step) for step, cell in enumerate(path[1:-1], 1)},
        colours=dict.fromkeys(path, 0),
        links={(min(move), max(move)) for move in pairwise(path)},
    )


@_overlay.register
def _overlay_tiling(tiling: Tiling, bare: Picture) -> Picture:
    labels = {cell: str(number) for number, tile in enumerate(tiling, 1) for cell in tile}
    colours: dict[Cell, int] = {}
    for tile in sorted(tiling):
        taken = {colours.get(near) for cell in tile for near in around(cell)}
        colours.update(dict.fromkeys(tile, next(c for c in count() if c not in taken)))
    links = {(a, b) for tile in tiling for a in tile for b in around(a) if a < b and b in tile}
    return replace(bare, labels=labels, colours=colours, links=links)
