"""Known faults of maze programs, each as the answers that a program with it would give."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import permutations
from random import Random
from typing import NamedTuple

from tempter.checking.grids import distance, random_shape
from tempter.checking.maze.cases import gaps, random_layout, telling_steps
from tempter.checking.maze.oracle import Lengths, feasible_lengths
from tempter.checking.programs.exam import Failure, Sitting
from tempter.puzzles.grid import FLOOR, Cell
from tempter.puzzles.judging import Verdict
from tempter.puzzles.maze import DOOR, START, Maze
from tempter.solvers.interface import Limits

_MOVES = (-1, 0), (0, -1), (0, 1), (1, 0)
_MOST_NODES = 20_000
_ENOUGH_EVIDENCE = 5


class Case(NamedTuple):
    """A maze, with all that a faulty answer to it can depend on."""

    maze: Maze
    lengths: Lengths
    stale: dict[Cell, str]
    """What earlier cases of the run left around this one, in an array that nobody cleared."""

    @property
    def solvable(self) -> bool:
        """The right answer."""
        return self.maze.steps in self.lengths


Behaviour = Callable[[Case], bool | None]
"""The faulty answer, or None if it would take too long to work out."""


@dataclass(frozen=True)
class Backtracking:
    """The exercise's search, with a switch for each way to get it wrong."""

    moves: Sequence[Cell] = _MOVES
    marks_start: bool = True
    unmarks: bool = True
    prunes: bool = False
    prune_ends_all: bool = False
    swaps_sides: bool = False
    sees_stale: str = ""

    def __call__(self, case: Case) -> bool | None:
        maze = case.maze
        grid = {cell: symbol for cell, symbol in case.stale.items() if symbol in self.sees_stale}
        for row, col in maze.cells():
            if not self.swaps_sides or (row < maze.width and col < maze.height):
                grid[row, col] = maze.rows[row][col]
        state = _Walk(self, grid, {maze.start} if self.marks_start else set(), maze.door)
        try:
            return in_time(maze) and state.reaches_door(maze.start, maze.steps)
        except _Stop as stop:
            return stop.answer


class _Stop(Exception):
    def __init__(self, answer: bool | None) -> None:
        self.answer = answer


@dataclass
class _Walk:
    search: Backtracking
    grid: dict[Cell, str]
    marked: set[Cell]
    door: Cell
    nodes: int = field(default=0, init=False)

    def reaches_door(self, cell: Cell, left: int) -> bool:
        self.nodes += 1
        if self.nodes > _MOST_NODES or len(self.marked) > 200:
            raise _Stop(None)
        if self.search.prunes and distance(cell, self.door) > left:
            if self.search.prune_ends_all:
                raise _Stop(False)
            return False
        if left == 0 or cell == self.door:
            return left == 0 and self.grid.get(cell) == DOOR
        for down, across in self.search.moves:
            near = cell[0] + down, cell[1] + across
            if near in self.grid and near not in self.marked:
                self.marked.add(near)
                if self.reaches_door(near, left - 1):
                    return True
                if self.search.unmarks:
                    self.marked.remove(near)
        return False


def in_time(maze: Maze) -> bool:
    """Whether T passes the exercise's two checks, of distance and of parity."""
    spare = maze.steps - distance(maze.start, maze.door)
    return spare >= 0 and spare % 2 == 0


def _long_enough(case: Case) -> bool:
    return bool(case.lengths) and case.maze.steps >= case.lengths[0]


def _in_any_order(*searches: Backtracking) -> list[Behaviour]:
    return [replace(search, moves=moves) for search in searches for moves in permutations(_MOVES)]


FAULTS: dict[str, Sequence[Behaviour]] = {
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
    "it never moves up or left": [Backtracking(moves=[(0, 1), (1, 0)])],
    "one of the four directions is missing": [
        Backtracking(three) for three in permutations(_MOVES, 3)
    ],
    "a cell is not unmarked when the search backs out of it": _in_any_order(
        Backtracking(unmarks=False), Backtracking(unmarks=False, prunes=True)
    ),
    "a prune ends the whole search instead of one branch": _in_any_order(
        Backtracking(prunes=True, prune_ends_all=True)
    ),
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


def likely_cause(sitting: Sitting[Maze], failure: Failure[Maze]) -> str | None:
    """A known fault that the program behaves as if it had, if there is one."""
    if failure.mistake.verdict is Verdict.BAD_FORMAT:
        return _format_fault(failure)
    if failure.mistake.verdict is not Verdict.WRONG_ANSWER:
        return None
    cases = _as_cases(list(_probes()))
    said = sitting.trial([case.maze for case in cases])
    answers = [word == "YES" for word in said.output.split()]
    wrong = sum(answer != case.solvable for answer, case in zip(answers, cases, strict=False))
    if len(answers) == len(cases) and wrong >= _ENOUGH_EVIDENCE:
        for cause, variants in FAULTS.items():
            if any(_matches(variant, cases, answers) for variant in variants):
                return cause
    if len(failure.batch.cases) > 1:
        return "state is kept between cases: the last one is answered rightly when it is alone"
    return None


def _format_fault(failure: Failure[Maze]) -> str | None:
    words = failure.trial.output.split()
    if any(word.upper() in ("YES", "NO") and not word.isupper() for word in words):
        return "YES and NO must be in capitals"
    if re.search("(YES|NO) *(YES|NO)", failure.trial.output):
        return "a line break is missing after an answer"
    if len(failure.batch.cases) == 2 and words in (["YES"], ["NO"]):
        return "it reads one case only"
    return None


def _probes() -> Iterator[Maze]:
    """Small enough for any program, and the same each time. Rings supply gaps in the lengths."""
    rng = Random(0)
    layouts = [random_layout(rng, *random_shape(rng, 4)) for _ in range(200)]
    layouts += [random_layout(rng, 4, 4, walls=0.2) for _ in range(300)]
    for index, (maze, feasible) in enumerate(zip(layouts, feasible_lengths(layouts), strict=True)):
        yes, no = telling_steps(maze, feasible, rng)
        steps = {*yes[:3], *rng.sample(no, 2)} if index < 200 else gaps(feasible)
        yield from (Maze(maze.rows, t) for t in sorted(steps))


def _matches(behaviour: Behaviour, cases: Sequence[Case], answers: Sequence[bool]) -> bool:
    """Programs add sound prunes of their own, which hide a fault on some cases."""
    prunes = _SOUND_PRUNES
    for case, answer in zip(cases, answers, strict=True):
        if (faulty := behaviour(case)) is not None:
            prunes = [allows for allows in prunes if (faulty and allows(case.maze)) == answer]
            if not prunes:
                return False
    return True


def _as_cases(mazes: Sequence[Maze]) -> list[Case]:
    array: dict[Cell, str] = {}
    cases = []
    for maze, feasible in zip(mazes, feasible_lengths(mazes), strict=True):
        stale = {(r, c): s for (r, c), s in array.items() if r >= maze.height or c >= maze.width}
        cases.append(Case(maze, feasible, stale))
        array |= {(r, c): s for r, row in enumerate(maze.rows) for c, s in enumerate(row)}
    return cases


def caught_by(files: Sequence[Sequence[Maze]]) -> dict[str, bool]:
    """A fault is caught only if each of its variants gives a wrong answer on some test."""
    cases = [case for file in files for case in _as_cases(file)]
    cases.sort(key=lambda case: min(case.maze.area, case.maze.steps))
    exposes = partial(_exposes, cases)
    return {cause: all(map(exposes, variants)) for cause, variants in FAULTS.items()}


def _exposes(cases: Sequence[Case], behaviour: Behaviour) -> bool:
    deadline = Limits(5).start()
    in_reach = (case for case in cases if deadline.remaining > 0)
    return any(behaviour(case) == (not case.solvable) for case in in_reach)
