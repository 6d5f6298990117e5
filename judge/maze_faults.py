"""Known faults of maze programs, each as the answers that a program with it would give."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import count, permutations
from random import Random
from typing import NamedTuple

from tempter.checking.problems.layouts import distance, random_shape
from tempter.checking.problems.maze_cases import (
    Lengths,
    feasible_lengths,
    gaps,
    random_layout,
    telling_steps,
)
from tempter.judge.plan import ProgramSession
from tempter.puzzles.grid import FLOOR, Cell
from tempter.puzzles.maze import DOOR, START, Maze
from tempter.solvers.interface import Limits

_MOVES = (-1, 0), (0, -1), (0, 1), (1, 0)
_MOST_NODES = 20_000
_ENOUGH_EVIDENCE = 5


class MazeInRun(NamedTuple):
    """A maze, with all that a faulty answer to it can depend on."""

    maze: Maze
    lengths: Lengths
    stale: dict[Cell, str]
    """What earlier cases of the run left around this one, in an array that nobody cleared."""

    @property
    def solvable(self) -> bool:
        """The right answer."""
        return self.maze.steps in self.lengths


Behaviour = Callable[[MazeInRun], bool | None]
"""The faulty answer, or None if it would take too long to work out."""


@dataclass(frozen=True)
class Backtracking:
    """The exercise's search, with a switch for each way to get it wrong."""

    moves: Sequence[Cell] = _MOVES
    marks_start: bool = True
    unmarks: bool = True
    stops_at_door: bool = True
    prunes: bool = False
    """Whether it turns back where the door is out of reach."""
    prune_ends_all: bool = False
    door_first: bool = False
    """Whether it looks for the door before it asks if the search has been ended."""
    swaps_sides: bool = False
    sees_stale: str = ""

    def __call__(self, case: MazeInRun) -> bool | None:
        maze = case.maze
        grid = {cell: symbol for cell, symbol in case.stale.items() if symbol in self.sees_stale}
        for row, col in maze.cells():
            if not self.swaps_sides or (row < maze.width and col < maze.height):
                grid[row, col] = maze.rows[row][col]
        marked, nodes, is_ended = {maze.start} if self.marks_start else set(), count(1), False

        def reaches_door(cell: Cell, left: int) -> bool:
            nonlocal is_ended
            if next(nodes) > _MOST_NODES or len(marked) > 200:
                raise TimeoutError
            has_arrived = left == 0 and grid.get(cell) == DOOR
            if is_ended:
                return has_arrived and self.door_first
            if self.prunes and distance(cell, maze.door) > left:
                is_ended = self.prune_ends_all
                return False
            if has_arrived:
                return True
            if left == 0 or (cell == maze.door and self.stops_at_door):
                return False
            for down, across in self.moves:
                near = cell[0] + down, cell[1] + across
                if near in grid and near not in marked:
                    if near != maze.door or self.stops_at_door:
                        marked.add(near)
                    if reaches_door(near, left - 1):
                        return True
                    if self.unmarks:
                        marked.discard(near)
            return False

        try:
            return in_time(maze) and reaches_door(maze.start, maze.steps)
        except TimeoutError:
            return None


def in_time(maze: Maze) -> bool:
    """Return whether T passes the exercise's two checks, of distance and of parity."""
    spare = maze.steps - distance(maze.start, maze.door)
    return spare >= 0 and spare % 2 == 0


def _long_enough(case: MazeInRun) -> bool:
    return bool(case.lengths) and case.maze.steps >= case.lengths[0]


def _in_any_order(*searches: Backtracking) -> list[Behaviour]:
    return [replace(search, moves=moves) for search in searches for moves in permutations(_MOVES)]


_UP, _LEFT, _RIGHT, _DOWN = _MOVES
_ENDS_ALL = Backtracking(prunes=True, prune_ends_all=True)

FAULTS: dict[str, Sequence[Behaviour]] = {
    "it says NO to every case": [lambda case: False],
    "it says YES to every case": [lambda case: True],
    "it only finds paths of one step, as when a recursive call's result is dropped": [
        lambda case: case.solvable and case.maze.steps == 1
    ],
    'it reads "exactly T" as "at most T"': [_long_enough],
    "it only finds the shortest path, as breadth-first search does": [
        lambda case: case.lengths[:1] == (case.maze.steps,)
    ],
    "a prune's comparison is reversed, so that it allows no detour": [
        lambda case: case.solvable and case.maze.steps == distance(case.maze.start, case.maze.door)
    ],
    "it marks no cell as visited, or takes any spare even number of steps for a detour": [
        lambda case: _long_enough(case) and in_time(case.maze)
    ],
    "it checks distance and parity, and never searches": [lambda case: in_time(case.maze)],
    "it assumes that there are no gaps between the shortest and the longest length": [
        lambda case: case.solvable or case.maze.steps in gaps(case.lengths)
    ],
    "the start is not marked as visited": [Backtracking(marks_start=False)],
    "it can step onto the door and go on from there": [Backtracking(stops_at_door=False)],
    "it never moves up or left": [Backtracking((_RIGHT, _DOWN))],
    "it never moves up or right": [Backtracking((_LEFT, _DOWN))],
    "it never moves down or left": [Backtracking((_RIGHT, _UP))],
    "it never moves down or right": [Backtracking((_LEFT, _UP))],
    "one of the four directions is missing": [
        Backtracking(three) for three in permutations(_MOVES, 3)
    ],
    "a cell is not unmarked when the search backs out of it": _in_any_order(
        Backtracking(unmarks=False), Backtracking(unmarks=False, prunes=True)
    ),
    "a prune ends the whole search instead of one branch": _in_any_order(
        _ENDS_ALL, replace(_ENDS_ALL, door_first=True)
    ),
    "it counts one step too many or too few": [
        lambda case: case.maze.steps + 1 in case.lengths,
        lambda case: case.maze.steps - 1 in case.lengths,
    ],
    "rows and columns are swapped in the bounds check": [Backtracking(swaps_sides=True)],
    "state is kept between cases: an earlier maze's door still counts": [
        Backtracking(sees_stale=DOOR)
    ],
    "state is kept between cases: an earlier maze's floor can be walked": [
        Backtracking(sees_stale=FLOOR + START)
    ],
}

_SOUND_PRUNES: Sequence[Callable[[Maze], bool]] = (
    lambda maze: True,
    in_time,
    lambda maze: maze.steps < maze.area,
    lambda maze: in_time(maze) and maze.steps < maze.area,
)


def matching_fault(session: ProgramSession[Maze]) -> str | None:
    """Return the known fault that answers about a thousand small mazes just as the program does."""
    cases = _probes()
    answers = answers_to(session, [case.maze for case in cases])
    wrong = sum(answer != case.solvable for answer, case in zip(answers, cases, strict=False))
    if len(answers) != len(cases) or wrong < _ENOUGH_EVIDENCE:
        return None
    for cause, variants in FAULTS.items():
        if any(_matches(variant, cases, answers) for variant in variants):
            return cause
    return None


def answers_to(session: ProgramSession[Maze], mazes: Sequence[Maze]) -> list[bool]:
    """Return what the program says in one run, right or wrong."""
    return [word == "YES" for word in session.judge(mazes).run.output.split()]


@cache
def _probes() -> list[MazeInRun]:
    """Return mazes that are small enough for any program, and the same each time."""
    rng, mazes = Random(0), []
    layouts = [random_layout(rng, *random_shape(rng, 4)) for _ in range(200)]
    layouts += [random_layout(rng, 4, 4, walls=0.2) for _ in range(300)]
    for index, (maze, feasible) in enumerate(zip(layouts, feasible_lengths(layouts), strict=True)):
        yes, no = telling_steps(maze, feasible, rng)
        steps = {*yes[:3], *rng.sample(no, 2)} if index < 200 else gaps(feasible)
        mazes += [Maze(maze.rows, t) for t in sorted(steps)]
    return _as_cases(mazes)


def _matches(behaviour: Behaviour, cases: Sequence[MazeInRun], answers: Sequence[bool]) -> bool:
    """Return whether it gives these answers, with or without a sound prune that hides some."""
    prunes = _SOUND_PRUNES
    for case, answer in zip(cases, answers, strict=True):
        if (faulty := behaviour(case)) is not None:
            prunes = [allows for allows in prunes if (faulty and allows(case.maze)) == answer]
            if not prunes:
                return False
    return True


def _as_cases(mazes: Sequence[Maze]) -> list[MazeInRun]:
    array: dict[Cell, str] = {}
    cases = []
    for maze, feasible in zip(mazes, feasible_lengths(mazes), strict=True):
        stale = {(r, c): s for (r, c), s in array.items() if r >= maze.height or c >= maze.width}
        cases.append(MazeInRun(maze, feasible, stale))
        array |= {(r, c): s for r, row in enumerate(maze.rows) for c, s in enumerate(row)}
    return cases


def caught_by(files: Sequence[Sequence[Maze]]) -> dict[str, bool]:
    """Return, for each known fault, whether each of its variants is wrong on some test."""
    cases = [case for file in files for case in _as_cases(file)]
    cases.sort(key=lambda case: min(case.maze.area, case.maze.steps))
    exposes = partial(_exposes, cases)
    return {cause: all(map(exposes, variants)) for cause, variants in FAULTS.items()}


def _exposes(cases: Sequence[MazeInRun], behaviour: Behaviour) -> bool:
    deadline = Limits(5).start()
    in_reach = (case for case in cases if deadline.remaining > 0)
    return any(behaviour(case) == (not case.solvable) for case in in_reach)
