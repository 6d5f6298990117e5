"""Hands `checking` its solvers. Each is loaded when it is first used."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from tempter.checking.cases.boards import Boards
from tempter.checking.cases.family import AnyFamily
from tempter.checking.cases.mazes import Mazes
from tempter.checking.panel import Panel, Question
from tempter.puzzles.errors import InputError, unknown_name
from tempter.puzzles.grid import AnyPuzzle
from tempter.puzzles.maze import Maze
from tempter.puzzles.tiles import L_TROMINO, TileSet
from tempter.solvers import registry
from tempter.solvers.interface import AnySolver, Counter, Enumerator, Limits

if TYPE_CHECKING:
    from tempter.checking.explaining.explain import Explanation

SolverLike = str | AnySolver | Callable[..., Any]
"""A name as on the command line, a solver, or a function that returns an Encoding."""

_ABLE: dict[Question, Any] = {
    "answers": object,
    "solutions": Enumerator,
    "counts": (Enumerator, Counter),
}
_SIDE_FOR_LISTING = 4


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
        partner = "cpsat" if solvers[0].name.startswith("backtrack") else "backtrack"
        solvers.append(solver(kind, partner))
    return Panel(distinctly_named(solvers), limits, question)


def distinctly_named(solvers: list[AnySolver]) -> list[AnySolver]:
    names = [each.name for each in solvers]
    if twice := [name for name in names if names.count(name) > 1]:
        raise InputError(f"two solvers are called {twice[0]}: each needs a name of its own")
    return solvers


def explanation(puzzle: AnyPuzzle, limits: Limits) -> "Explanation":
    from tempter.checking.explaining.explain import explain

    return explain(puzzle, limits, lengths)
