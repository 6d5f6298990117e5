"""Hands `checking` its solvers. Each is loaded when it is first used."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from tempter.checking.cases.boards import Boards
from tempter.checking.cases.family import AnyFamily
from tempter.checking.cases.mazes import Mazes
from tempter.checking.panel import Panel, Question
from tempter.puzzles.board import Board
from tempter.puzzles.errors import InputError, unknown_name
from tempter.puzzles.formats import find_format
from tempter.puzzles.grid import AnyPuzzle
from tempter.puzzles.maze import Maze
from tempter.puzzles.tiles import L_TROMINO, TileSet
from tempter.solvers import registry, run
from tempter.solvers.interface import AnyResult, AnySolver, Counter, Enumerator, Limits, Undecided

if TYPE_CHECKING:
    from tempter.checking.explaining.explain import Explanation
    from tempter.checking.programs.exam import Exam

SolverLike = str | AnySolver | Callable[..., Any]
"""A name as on the command line, a solver, or a function that returns an Encoding."""

_ABLE: dict[Question, Any] = {
    "answers": object,
    "solutions": Enumerator,
    "counts": (Enumerator, Counter),
}
_SIDE_FOR_LISTING = 4
_MOST_CELLS_IN_A_BATCH = 49
_SECOND_OPINIONS = {
    "maze": (("backtrack", 0.5), ("sat", 10), ("cpsat-circuit", 60)),
    "board": (("recursive", None), ("dlx", 5), ("cpsat", 60)),
}


def lengths(mazes: Sequence[Maze]) -> list[tuple[int, ...]]:
    from tempter.solvers.direct.batch import feasible_lengths

    return feasible_lengths(mazes)


def family(kind: str, tiles: TileSet | None = None) -> AnyFamily:
    families = {each.kind: each for each in (Mazes(lengths), Boards(tiles or L_TROMINO))}
    if kind not in families:
        raise unknown_name("puzzle", kind, families)
    return families[kind]


def default_side(family: AnyFamily, question: Question) -> int:
    """Listing every solution is only quick on small puzzles."""
    return family.default_side if question == "answers" else _SIDE_FOR_LISTING


def solver(kind: str, given: SolverLike) -> AnySolver:
    if isinstance(given, str):
        return registry.find(kind, given)
    if not (callable(given) or hasattr(given, "solve")):
        raise TypeError(f"a solver is a name, an encoder or a Solver, not {type(given).__name__}")
    name = getattr(given, "name", None) or getattr(given, "__name__", "solver")
    return registry.assemble(name, [given], [{}])  # type: ignore[list-item]


def panel(
    kind: str,
    given: Sequence[SolverLike],
    limits: Limits,
    question: Question = "answers",
    may_be_alone: bool = False,
) -> Panel:
    """With no solver given, all that apply. A lone one is checked against the reference."""
    if not given:
        every = (solver(kind, name) for name in registry.names(kind) if name != registry.AUTO)
        able = [each for each in every if isinstance(each, _ABLE[question])]
        return Panel(able, limits, question, chosen=False)
    solvers = [solver(kind, each) for each in given]
    if len(solvers) == 1 and not may_be_alone:
        uses_reference = solvers[0].name.startswith(("backtrack", registry.AUTO))
        partner = "sat" if uses_reference else "backtrack"
        solvers.append(solver(kind, partner))
    return Panel(distinctly_named(solvers), limits, question)


def distinctly_named(solvers: list[AnySolver]) -> list[AnySolver]:
    names = [each.name for each in solvers]
    if twice := [name for name in names if names.count(name) > 1]:
        raise InputError(f"two solvers are called {twice[0]}: each needs a name of its own")
    return solvers


def explanation(puzzle: AnyPuzzle, limits: Limits) -> "Explanation":
    from tempter.checking.explaining.explain import explain

    if not isinstance(puzzle, Maze):
        return explain(puzzle, limits, lengths)

    # The oracle itself, so that a worker loads it before the clock starts.
    from tempter.solvers.direct.batch import feasible_lengths

    return explain(puzzle, limits, feasible_lengths)


def solvable(puzzles: Sequence[Any]) -> list[bool]:
    """The oracle: whether each of these, all of one kind, has a solution."""
    if puzzles and isinstance(puzzles[0], Maze) and _are_small(puzzles):
        from tempter.solvers.direct.batch import decide

        return decide(puzzles)
    return [_is_golombs(each) or solved(each).answer == "YES" for each in puzzles]


def _are_small(mazes: Sequence[Maze]) -> bool:
    return max(len(maze.rows) * len(maze.rows[0]) for maze in mazes) <= _MOST_CELLS_IN_A_BATCH


def _is_golombs(puzzle: AnyPuzzle) -> bool:
    """Golomb's theorem gives a tiling for every board that `recursive` takes."""
    return isinstance(puzzle, Board) and not registry.find("board", "recursive").declines(puzzle)


def solved(puzzle: AnyPuzzle) -> AnyResult:
    """An answer that can be relied on. Raises Undecided rather than give UNKNOWN."""
    result = run.solve(registry.find(puzzle.kind, registry.AUTO), puzzle, Limits())
    if result.answer == "UNKNOWN":
        raise Undecided(result.reason, result.status)
    return result


def second_opinion(puzzle: AnyPuzzle) -> AnyResult:
    """From the first of these to answer. None shares code with the oracle for small puzzles."""
    for name, seconds in _SECOND_OPINIONS[puzzle.kind]:
        result = run.solve(registry.find(puzzle.kind, name), puzzle, Limits(seconds))
        if result.answer != "UNKNOWN":
            break
    return result


def exam(kind: str, tiles: TileSet | None = None, max_side: int | None = None) -> "Exam":
    from tempter.checking.programs.board_exam import BoardExam
    from tempter.checking.programs.maze_exam import MazeExam

    find_format(kind, None, tiles)  # Refuses an unknown puzzle, and tiles for a maze.
    exams: dict[str, Any] = {"maze": MazeExam, "board": BoardExam}
    made: Exam = exams[kind](family(kind, tiles), solvable, second_opinion, max_side)
    return made
