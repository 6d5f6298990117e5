"""Where cases come from: a file, or a generator."""

import sys
from collections.abc import Iterable, Iterator
from itertools import islice
from os import PathLike
from pathlib import Path
from random import Random
from typing import Any, Literal, overload
from warnings import warn

from tempter.checking.problems import find_problem
from tempter.checking.problems.enumerating import DEFAULT_SIDES, Exhaustive, family_cases
from tempter.checking.problems.grid import AnyGridProblem
from tempter.files import open_lines
from tempter.judge.checker import plan_for
from tempter.puzzles import formats
from tempter.puzzles.board import Board
from tempter.puzzles.errors import InputError, whole_number, wrong_argument
from tempter.puzzles.grid import MAX_SIDE
from tempter.puzzles.maze import Maze
from tempter.puzzles.tiles import TileSet, as_tile_set

File = str | PathLike[str]
Tiles = TileSet | str | None

DEFAULT_CASES = 20


@overload
def read(kind: Literal["maze"], file: File) -> Iterator[Maze]: ...
@overload
def read(
    kind: Literal["board"], file: File, *, format: str | None = None, tiles: Tiles = None
) -> Iterator[Board]: ...
def read(kind: str, file: File, *, format: str | None = None, tiles: Tiles = None) -> Iterator[Any]:
    """Yield the cases in a judge's input file. Raises InputError with the line and the cause."""
    if not isinstance(file, str | PathLike):
        raise wrong_argument("file", "a path", file)
    tile_set = None if tiles is None else as_tile_set(tiles)
    with open_lines(Path(file), lambda note: warn(note, stacklevel=2)) as lines:
        yield from formats.read_cases(lines, kind, format, tile_set)[1]


def generate(
    kind: str,
    *,
    random: int | None = None,
    family: str | None = None,
    exhaustive: tuple[int, int] | None = None,
    seed: int = 0,
    max_side: int | None = None,
    sizes: Iterable[int] | None = None,
    format: str | None = None,
    tiles: Tiles = None,
) -> Iterator[Any]:
    """Yield so many `random` cases, those of a `family` at its `sizes`, or all up to a size.

    With a `format`, there are only cases that its judge may ask.

    >>> [maze.steps for maze in generate("maze", family="open", sizes=[3])]
    [4, 8, 10]
    >>> len(list(generate("board", exhaustive=(2, 2))))
    16
    """
    check_sources(random, family, exhaustive, sizes, max_side)
    seed = whole_number("seed", seed)
    tile_set = None if tiles is None else as_tile_set(tiles)
    maker = find_problem(kind, tile_set)
    judge = formats.find_format(kind, format, tile_set) if format else None
    if judge:
        maker = plan_for(maker).kind_for(judge)
    if family is not None:
        cases = family_cases(maker, family, DEFAULT_SIDES if sizes is None else sizes, seed)
        return filter(judge.asks, cases) if judge else cases
    if exhaustive is not None:
        return (
            case
            for shard in exhaustive_source(maker, exhaustive).shards()
            for case in shard.cases()
        )
    count = whole_number("random", DEFAULT_CASES if random is None else random, 1, sys.maxsize)
    return islice(maker.random(Random(seed), _checked_side(maker, max_side)), count)


def _checked_side(kind: AnyGridProblem, max_side: int | None) -> int:
    """Return the largest side of a random case. Raises InputError if none can be so large."""
    if max_side is None:
        return kind.default_side
    side = whole_number("max_side", max_side, 2, MAX_SIDE)
    kind.check_side(side)
    return side


def exhaustive_source(
    kind: AnyGridProblem, size: tuple[int, int], skip_symmetric: bool = False
) -> Exhaustive:
    """Return the source of every case up to `(rows, columns)`."""
    if not isinstance(size, tuple | list) or len(size) != 2:
        raise wrong_argument("exhaustive", "(rows, columns)", size)
    height, width = (whole_number("a side", side, 2, MAX_SIDE) for side in size)
    return Exhaustive.up_to(kind, height, width, skip_symmetric)


def check_sources(
    random: object, family: object, exhaustive: object, sizes: object, max_side: object
) -> None:
    """Refuse arguments for generated cases that do not go together."""
    if sum(source is not None for source in (random, family, exhaustive)) > 1:
        raise InputError("give only one of random, family and exhaustive")
    if sizes is not None and family is None:
        raise InputError("sizes only mean something with a family")
    if max_side is not None and (family or exhaustive):
        raise InputError("a largest side only means something for random cases")
