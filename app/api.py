"""The library's functions. The command line is built from the same parts."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, Literal, TypeVar, overload
from warnings import warn

from tempter.checking.campaigns.coordinator import Campaign
from tempter.checking.cases.sources import Generated, Listed, Source
from tempter.checking.crosscheck.contest import Crosscheck, Crosschecker
from tempter.checking.crosscheck.panel import Question, convene, default_side
from tempter.checking.kinds import find_kind, kind_of
from tempter.checking.programs.checker import Checker
from tempter.checking.programs.functions import check_function
from tempter.puzzles import formats
from tempter.puzzles.board import Board
from tempter.puzzles.errors import InputError, unknown_name
from tempter.puzzles.grid import AnyPuzzle, Puzzle
from tempter.puzzles.judging import Verdict
from tempter.puzzles.maze import Maze
from tempter.puzzles.tiles import TileSet, named_tiles
from tempter.reports.verdicts import as_text
from tempter.solvers import registry, run
from tempter.solvers.interface import Limits, Result
from tempter.solvers.registry import SolverLike

S = TypeVar("S")
File = str | PathLike[str]
Tiles = TileSet | str | None


def solve(
    puzzle: Puzzle[S], solver: SolverLike = "auto", *, time_limit: float | None = None
) -> Result[S]:
    """Answer one puzzle. A solution is verified, and a limit gives `unknown`, never NO.

    >>> solve(Maze("S.X./..X./...D", steps=5), solver="backtrack").answer
    'YES'
    """
    return run.solve(registry.find(_kind(puzzle), solver), puzzle, Limits(time_limit))


def solutions(
    puzzle: Puzzle[S], solver: SolverLike = "auto", *, time_limit: float | None = None
) -> Iterator[S]:
    """Yield every solution once. Raises Undecided rather than end early.

    >>> len(list(solutions(Board.rectangle(2, 3))))
    2
    """
    chosen = registry.for_listing(_kind(puzzle), solver)
    return run.solutions(registry.find(_kind(puzzle), chosen), puzzle, Limits(time_limit))


def count(
    puzzle: AnyPuzzle, solver: SolverLike = "auto", *, time_limit: float | None = None
) -> int:
    """The exact number of solutions. Raises Undecided if a limit is hit.

    >>> count(Board.rectangle(8, 8, holes=[(0, 0)]))
    30355
    """
    chosen = registry.for_counting(solver)
    return int(run.count(registry.find(_kind(puzzle), chosen), puzzle, Limits(time_limit)))


def crosscheck(
    cases: Literal["maze", "board"] | AnyPuzzle | Iterable[AnyPuzzle],
    solvers: Sequence[SolverLike] = (),
    *,
    random: int = 200,
    seed: int = 0,
    compare: Question = "answers",
    time_limit: float | None = 10,
) -> Crosscheck:
    """Run solvers against each other on the cases, or on `random` ones of a kind of puzzle.

    >>> crosscheck("maze", ["bitboard", "backtrack"], random=50).ok
    True
    """
    if compare not in ("answers", "solutions", "counts"):
        raise unknown_name("comparison", compare, ["answers", "solutions", "counts"])
    if isinstance(cases, str):
        kind, listed = find_kind(cases), None
    else:
        listed = [cases] if isinstance(cases, Puzzle) else list(cases)
        if len(set(map(_kind, listed))) != 1:
            raise InputError("give at least one case, and only mazes or only boards")
        kind = kind_of(listed[0])
    if random < 1:
        raise InputError(f"random is a number of cases from 1, not {random}")
    named = [solvers] if isinstance(solvers, str) else solvers
    panel = convene(kind, named, Limits(time_limit), compare)
    side = default_side(kind, compare)
    source: Source = (
        Listed(listed) if listed else Generated(kind, random, seed, side, panel.accepts)
    )
    return Crosschecker(panel, kind, source).run(Campaign(), {})


def check(
    kind: Literal["maze", "board"],
    function: Callable[[Any], object],
    *,
    budget: float = 2,
    seed: int = 0,
    time_limit: float | None = None,
    max_side: int | None = None,
) -> None:
    """Test a function, as in pytest. Raises AssertionError with the smallest failing case drawn.

    Given a Maze it returns True or False, or a path or None. Given a Board, a square of side 2^k
    with one hole, it returns a grid of labels or a list of tiles.
    """
    __tracebackhide__ = True
    exam = find_kind(kind).exam(max_side)
    checker = Checker(
        exam, exam.conventions(None, None)[:1], seed, budget, Limits(time_limit).seconds
    )
    report = check_function(checker, function)
    if report.shortfall:
        warn(f"{report.shortfall}: raise the budget", stacklevel=2)
    for warning in report.warnings:
        warn(warning, stacklevel=2)
    if report.verdict is not Verdict.ACCEPTED:
        raise AssertionError(f"{as_text(report)}\nSeed: {seed}")


@overload
def read(kind: Literal["maze"], file: File) -> Iterator[Maze]: ...
@overload
def read(
    kind: Literal["board"], file: File, *, format: str | None = None, tiles: Tiles = None
) -> Iterator[Board]: ...
def read(kind: str, file: File, *, format: str | None = None, tiles: Tiles = None) -> Iterator[Any]:
    """Yield the cases in a judge's input file. Raises InputError with the line and the cause."""
    tile_set = named_tiles(tiles) if isinstance(tiles, str) else tiles
    with formats.open_lines(Path(file), lambda note: warn(note, stacklevel=2)) as lines:
        yield from formats.read_cases(lines, kind, format, tile_set)[1]


def decide(mazes: Iterable[Maze]) -> list[bool]:
    """Whether each maze has a path: a compiled oracle for very many small ones.

    >>> decide(Maze("S./.D", steps) for steps in (1, 2, 3))
    [False, True, False]
    """
    from tempter.solvers.direct import batch

    return batch.decide(mazes)


def feasible_lengths(mazes: Iterable[Maze]) -> list[tuple[int, ...]]:
    """For each maze, every T that has a path. The maze's own T is ignored.

    >>> feasible_lengths([Maze("S../.../..D", 0)])
    [(4, 6, 8)]
    """
    from tempter.solvers.direct import batch

    return batch.feasible_lengths(mazes)


def _kind(puzzle: object) -> str:
    if not isinstance(puzzle, Puzzle):
        raise TypeError(f"a puzzle is a Maze or a Board, not {type(puzzle).__name__}")
    return puzzle.kind
