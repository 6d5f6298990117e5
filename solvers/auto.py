"""`auto`: tries solvers in an order that suits the puzzle, and moves on when one stalls."""

import math
from abc import abstractmethod
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from contextlib import closing
from dataclasses import replace
from threading import Event
from typing import TypeVar

from tempter.puzzles.board import Board, Tiling
from tempter.puzzles.grid import AnyPuzzle
from tempter.puzzles.maze import Maze, Path
from tempter.solvers import registry, run
from tempter.solvers.base import Ability, AnySolver, BaseSolver
from tempter.solvers.dependencies import Dependency
from tempter.solvers.direct.obstacles import Obstacles
from tempter.solvers.interface import AnyResult, Limits, Result, Status, out_of_time

P = TypeVar("P", bound=AnyPuzzle)
S = TypeVar("S")

Attempt = tuple[str | tuple[str, ...], float]
"""A solver's name, or several to run side by side, and the seconds after which to move on."""
Runner = Callable[[AnySolver, AnyPuzzle, Limits, Event | None], AnyResult]
"""Runs one solver. If others run beside it, it is to end when the event is set."""

_TO_THE_END = math.inf
_BRIEFLY = 0.5
"""About what it costs to load a compiled solver, which plain search spares us."""
_TURNS = (5.0, 60.0, _TO_THE_END)
_MOST_CELLS_FOR_SEARCH = 49
_WIDEST_FOR_SWEEP = 30
_OPEN_SHARE = 0.95
_MANY_CELLS = 20_000
# Up to these sizes the answer comes in a moment, so it is not worth looking for an obstacle first.
_MOST_CELLS_FOR_A_BLIND_SEARCH = 24
_MOST_CELLS_FOR_A_BLIND_MATCHING = 128 * 128


class Auto(BaseSolver[P, S]):
    """Follows a plan that each puzzle supplies."""

    name = registry.AUTO
    abilities = Ability.DELEGATE | Ability.LIMIT_COPIES
    dependencies = frozenset(Dependency)
    """It may run any of the others. Its result names the one that answered."""

    @abstractmethod
    def plan(self, puzzle: P) -> Iterator[Attempt]:
        """The solvers to try, in order."""

    def solve(self, puzzle: P, limits: Limits) -> AnyResult:
        """The first answer, under the name of the solver that found it."""
        return self.follow(self.plan(puzzle), puzzle, limits, run.unverified)

    def follow(
        self, plan: Iterable[Attempt], puzzle: P, limits: Limits, runner: Runner
    ) -> AnyResult:
        """Make the attempts under one time limit. A heuristic that gave up is not asked again."""
        allowed = limits.seconds or math.inf
        spent, reasons, gave_up = 0.0, {}, set[str]()
        for named, timeout in plan:
            names = [named] if isinstance(named, str) else named
            solvers = {n: registry.find(puzzle.kind, n) for n in names if n not in gave_up}
            left, taken = allowed - spent, 0.0
            seconds = min(left, timeout)
            share = Limits(None if seconds == math.inf else seconds)
            with closing(_side_by_side(runner, solvers, puzzle, share)) as endings:
                for name, result in endings:
                    if result.status in (Status.FEASIBLE, Status.INFEASIBLE, Status.ERROR):
                        return _delayed(result, spent) if spent else result
                    if result.status is Status.UNKNOWN:
                        reasons[name] = result.reason
                    if Ability.GIVE_UP in solvers[name].abilities and result.seconds < seconds:
                        gave_up.add(name)
                    taken = max(taken, result.seconds)
            spent += taken
            if taken >= left or spent >= allowed:
                reason = f"{out_of_time(allowed)}, after trying {', '.join(reasons)}"
                break
        else:
            reason = "; ".join(f"{name}: {why}" for name, why in reasons.items())
        return Result(puzzle, Status.UNKNOWN, None, self.name, reason, 0.0, spent)


def _side_by_side(
    runner: Runner, solvers: Mapping[str, AnySolver], puzzle: AnyPuzzle, limits: Limits
) -> Generator[tuple[str, AnyResult], None, None]:
    """Each solver's name and result as it ends. Closing this stops those that still run."""
    if len(solvers) <= 1:
        for name, solver in solvers.items():
            yield name, runner(solver, puzzle, limits, None)
        return

    from concurrent.futures import ThreadPoolExecutor, as_completed

    stop = Event()
    with ThreadPoolExecutor(len(solvers)) as pool:  # Each thread only waits for its worker.
        try:
            names = {pool.submit(runner, solvers[n], puzzle, limits, stop): n for n in solvers}
            for ended in as_completed(names):
                yield names[ended], ended.result()
        finally:
            stop.set()


def _delayed(result: AnyResult, seconds: float) -> AnyResult:
    return replace(result, solve_seconds=result.solve_seconds + seconds)


def _is_small(puzzle: AnyPuzzle) -> bool:
    """Whether plain search is likely to answer before a compiled solver has loaded."""
    return puzzle.height * puzzle.width <= _MOST_CELLS_FOR_SEARCH


def _exact(puzzle: AnyPuzzle, model: str) -> Iterator[Attempt]:
    """Yield the sweep and a model in turns on a narrow grid, where either may be far faster."""
    if min(puzzle.height, puzzle.width) <= _WIDEST_FOR_SWEEP:
        for timeout in _TURNS:
            yield "frontier", timeout
            yield model, timeout
    else:
        yield model, _TO_THE_END


class AutoMaze(Auto[Maze, Path]):
    """Search or a heuristic first, and then the exact solvers.

    Two kinds of maze are hard near their longest length. One that a few cuts take apart falls to
    `separator`, which soon sees if a maze is not of its kind. On an open floor `polish` is good at
    paths and `mip` at bounds, so they run side by side.
    """

    abilities = Auto.abilities | Ability.LONGEST

    def plan(self, puzzle: Maze) -> Iterator[Attempt]:
        """Yield the attempts at a path of T steps."""
        yield ("bitboard", _BRIEFLY) if _is_small(puzzle) else ("stretch", _TO_THE_END)
        yield "separator", _TURNS[0]
        yield ("polish", "mip:trust=false"), 3 * _TURNS[0]
        yield "separator", _TURNS[1]
        yield from _exact(puzzle, model="cpsat-circuit")
        yield "bitboard", _TO_THE_END  # If the others lack memory: this needs next to none.

    def plan_for_longest(self, maze: Maze) -> Iterator[Attempt]:
        """Yield attempts that each start from the best path and the best bound so far."""
        if maze.area > min(_OPEN_SHARE * maze.height * maze.width, _MANY_CELLS):
            yield "stretch", _TO_THE_END  # It may well meet the bound, with no search.
        for timeout in _TURNS:
            yield "separator", timeout
            yield "stretch", _TO_THE_END  # A long path in hand spares `mip` the shorter ones.
            yield ("polish", "mip"), 3 * timeout


class AutoBoard(Auto[Board, Tiling]):
    """The recursion, search or a heuristic first, and then the exact solvers.

    `blocks` begins by looking for the cheap reasons for NO, so no long search comes before it.
    """

    def plan(self, puzzle: Board) -> Iterator[Attempt]:
        yield "recursive", _TO_THE_END
        if _suits_backtracking(puzzle):
            yield "backtrack", _BRIEFLY
        if puzzle.tiles.are_dominoes:
            if puzzle.area > _MOST_CELLS_FOR_A_BLIND_MATCHING:
                yield "blocks:search=false", _TO_THE_END
            yield "matching", _TO_THE_END
        yield "blocks", _TO_THE_END
        if puzzle.rules:
            yield "dlx", _TURNS[0]
        if min(puzzle.height, puzzle.width) > _WIDEST_FOR_SWEEP:
            yield "cpsat:lp=2", _TURNS[0]  # A relaxation sees what no simple colouring shows.
        yield from _exact(puzzle, model="cpsat")
        yield "backtrack", _TO_THE_END


def _suits_backtracking(board: Board) -> bool:
    if board.area <= _MOST_CELLS_FOR_A_BLIND_SEARCH:
        return _is_small(board)
    return _is_small(board) and not Obstacles(board).exist()
