"""Asking about a puzzle: its answer, its solutions, and the reason for a NO."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, TypeVar

from tempter.puzzles.errors import wrong_argument
from tempter.puzzles.grid import AnyPuzzle, Puzzle
from tempter.puzzles.maze import Maze
from tempter.solvers import registry, run
from tempter.solvers.base import ALL
from tempter.solvers.interface import Limits, Result
from tempter.solvers.longest import Longest, find_longest
from tempter.solvers.registry import SolverLike

if TYPE_CHECKING:
    from tempter.proofs.explanation import Explanation

S = TypeVar("S")


def solve(
    puzzle: Puzzle[S], solver: SolverLike = "auto", *, time_limit: float | None = None
) -> Result[S]:
    """Answer one puzzle. A solution is verified, and a limit gives `unknown`, never NO.

    >>> solve(Maze("S.X./..X./...D", steps=5), solver="backtrack").answer
    'YES'
    """
    return run.solve(registry.find(kind_name(puzzle), solver), puzzle, Limits(time_limit))


def solutions(
    puzzle: Puzzle[S],
    solver: SolverLike = "auto",
    *,
    time_limit: float | None = None,
    up_to_symmetry: bool = False,
) -> Iterator[S]:
    """Yield every solution once, or one of each class. Raises Undecided rather than end early.

    >>> len(list(solutions(Maze("S./.D", 2))))
    2
    """
    lister = registry.find(kind_name(puzzle), registry.for_listing(puzzle.kind, solver))
    return run.solutions(lister, puzzle, Limits(time_limit), up_to_symmetry=up_to_symmetry)


def count(
    puzzle: AnyPuzzle,
    solver: SolverLike = "auto",
    *,
    time_limit: float | None = None,
    up_to_symmetry: bool = False,
) -> int:
    """Count the solutions, or their classes, exactly. Raises Undecided if a limit is hit.

    >>> from tempter import Board
    >>> board = Board.rectangle(4, 4, tiles="domino")
    >>> count(board), count(board, up_to_symmetry=True)
    (36, 9)
    """
    counter = registry.find(kind_name(puzzle), registry.for_counting(solver))
    return run.count(counter, puzzle, Limits(time_limit), up_to_symmetry=up_to_symmetry)[ALL]


def longest(maze: Maze, solver: SolverLike = "auto", *, time_limit: float | None = None) -> Longest:
    """Find a maze's longest path, whatever its T. A limit leaves the best path and a bound.

    >>> result = longest(Maze("S.X./..X./...D", steps=0))
    >>> result.answer, result.steps, result.bound
    ('YES', 7, 7)
    """
    if not isinstance(maze, Maze):
        raise wrong_argument("a maze", "a Maze", maze)
    return find_longest(registry.find(maze.kind, solver), maze, Limits(time_limit))


def explain(puzzle: AnyPuzzle, *, time_limit: float | None = None) -> "Explanation":
    """Explain why the puzzle has no solution, with a drawing. If it has one, show that.

    >>> explain(Maze("S./.D", steps=3)).confirmed
    True
    """
    from tempter.proofs import explanation

    kind_name(puzzle)
    why = explanation.explain(puzzle, Limits(time_limit))
    if why.refutation is None:
        return why
    return replace(why, text="The answer is YES: there is a solution, and it is verified.")


def decide(mazes: Iterable[Maze]) -> list[bool]:
    """Whether each maze has a path: a compiled oracle for very many small ones.

    >>> decide(Maze("S./.D", steps) for steps in (1, 2, 3))
    [False, True, False]
    """
    from tempter.solvers.direct import batch

    return batch.decide(mazes)


def feasible_lengths(mazes: Iterable[Maze]) -> list[tuple[int, ...]]:
    """Return, for each maze, every T that has a path. The maze's own T is ignored.

    >>> feasible_lengths([Maze("S../.../..D", 0)])
    [(4, 6, 8)]
    """
    from tempter.solvers.direct import batch

    return batch.feasible_lengths(mazes)


def kind_name(puzzle: AnyPuzzle) -> str:
    """`maze` or `board`. Raises InputError for what is no puzzle."""
    if not isinstance(puzzle, Puzzle):
        raise wrong_argument("a puzzle", "a Maze or a Board", puzzle)
    return puzzle.kind
