"""Known faults of maze programs, each as the answers that a program with it would give."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import accumulate, permutations, product
from random import Random
from typing import NamedTuple

from tempter.checking.problems.layouts import distance, random_shape
from tempter.checking.problems.maze_cases import gaps, random_layout, telling_steps
from tempter.checking.problems.maze_oracle import Lengths, feasible_lengths
from tempter.judge.exam import Sitting
from tempter.puzzles.grid import FLOOR, Cell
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
    checks_parity: bool = True
    marks_start: bool = True
    unmarks: bool = True
    stops_at_door: bool = True
    stops_at_t: bool = True
    prunes: bool = False
    """Whether it turns back where the door is out of reach."""
    prunes_by_total: bool = False
    """Whether the reach is T, and not the steps that are left."""
    prunes_walls: bool = False
    """Whether it prunes a cell before it looks at whether the cell can be entered."""
    prune_ends_all: bool = False
    door_first: bool = False
    """Whether it looks for the door before it asks if the search has been ended."""
    swaps_sides: bool = False
    sees_stale: str = ""

    def __call__(self, case: Case) -> bool | None:
        maze = case.maze
        grid = {cell: symbol for cell, symbol in case.stale.items() if symbol in self.sees_stale}
        for row, col in maze.cells():
            if not self.swaps_sides or (row < maze.width and col < maze.height):
                grid[row, col] = maze.rows[row][col]
        state = _Walk(self, grid, {maze.start} if self.marks_start else set(), maze)
        try:
            is_worth_it = in_time(maze) or not self.checks_parity
            return is_worth_it and state.reaches_door(maze.start, maze.steps)
        except _TooLong:
            return None


class _TooLong(Exception):
    pass


@dataclass
class _Walk:
    search: Backtracking
    grid: dict[Cell, str]
    marked: set[Cell]
    maze: Maze
    nodes: int = field(default=0, init=False)
    is_ended: bool = field(default=False, init=False)

    def reaches_door(self, cell: Cell, left: int) -> bool:
        search = self.search
        self.nodes += 1
        if self.nodes > _MOST_NODES or len(self.marked) > 200:
            raise _TooLong
        has_arrived = left == 0 and self.grid.get(cell) == DOOR
        if self.is_ended:
            return has_arrived and search.door_first
        if self._is_pruned(cell, left):
            return False
        if has_arrived:
            return True
        if (left == 0 and search.stops_at_t) or (cell == self.maze.door and search.stops_at_door):
            return False
        for down, across in search.moves:
            near = cell[0] + down, cell[1] + across
            if search.prunes_walls:
                self._is_pruned(near, left - 1)
            if near in self.grid and near not in self.marked:
                if near != self.maze.door or search.stops_at_door:
                    self.marked.add(near)
                if self.reaches_door(near, left - 1):
                    return True
                if search.unmarks:
                    self.marked.discard(near)
        return False

    def _is_pruned(self, cell: Cell, left: int) -> bool:
        reach = self.maze.steps if self.search.prunes_by_total else left
        is_pruned = self.search.prunes and distance(cell, self.maze.door) > reach
        self.is_ended |= is_pruned and self.search.prune_ends_all
        return is_pruned


def in_time(maze: Maze) -> bool:
    """Whether T passes the exercise's two checks, of distance and of parity."""
    spare = maze.steps - distance(maze.start, maze.door)
    return spare >= 0 and spare % 2 == 0


def _long_enough(case: Case) -> bool:
    return bool(case.lengths) and case.maze.steps >= case.lengths[0]


def _in_any_order(*searches: Backtracking) -> list[Behaviour]:
    return [replace(search, moves=moves) for search in searches for moves in permutations(_MOVES)]


def _summed(moves: Sequence[Cell]) -> list[Cell]:
    """Where a loop goes that adds each offset onto the position that the last one left."""
    return list(accumulate(moves, lambda a, b: (a[0] + b[0], a[1] + b[1])))


def _only(*moves: Cell) -> list[Behaviour]:
    return [Backtracking(moves)]


_UP, _LEFT, _RIGHT, _DOWN = _MOVES
_ENDS_ALL = Backtracking(prunes=True, prune_ends_all=True)
_BY_TOTAL = replace(_ENDS_ALL, prunes_by_total=True)
_DIAGONAL = {tuple(_summed(moves)) for moves in permutations(_MOVES)}

SUMMED_OFFSETS = "each offset is added onto the position that the last direction left"
ALWAYS_NO = "it says NO to every case"
TWO_DIRECTIONS = {
    "it never moves up or left": _only(_RIGHT, _DOWN),
    "it never moves up or right": _only(_LEFT, _DOWN),
    "it never moves down or left": _only(_RIGHT, _UP),
    "it never moves down or right": _only(_LEFT, _UP),
}
"""A loop that stops early gives these, and so do summed offsets when opposite moves are paired."""

FAULTS: dict[str, Sequence[Behaviour]] = {
    ALWAYS_NO: [lambda case: False],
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
    **TWO_DIRECTIONS,
    SUMMED_OFFSETS: [
        Backtracking(moves, checks_parity)
        for moves in sorted(_DIAGONAL)
        for checks_parity in (True, False)
        if any(down and across for down, across in moves)
    ],
    "one of the four directions is missing": [
        Backtracking(three) for three in permutations(_MOVES, 3)
    ],
    "a cell is not unmarked when the search backs out of it": _in_any_order(
        Backtracking(unmarks=False), Backtracking(unmarks=False, prunes=True)
    ),
    "a prune ends the whole search instead of one branch": _in_any_order(
        _ENDS_ALL, replace(_ENDS_ALL, door_first=True)
    ),
    "the whole search ends at a cell that is more than T steps from the door": _in_any_order(
        *(
            replace(_BY_TOTAL, prunes_walls=walls, stops_at_t=stops, door_first=first)
            for walls, stops, first in product((False, True), repeat=3)
        )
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


def matching_fault(sitting: Sitting[Maze]) -> str | None:
    """The known fault whose answers to about a thousand small mazes are exactly the subject's."""
    cases = _as_cases(list(_probes()))
    answers = answers_to(sitting, [case.maze for case in cases])
    wrong = sum(answer != case.solvable for answer, case in zip(answers, cases, strict=False))
    if len(answers) != len(cases) or wrong < _ENOUGH_EVIDENCE:
        return None
    for cause, variants in FAULTS.items():
        if any(_matches(variant, cases, answers) for variant in variants):
            return cause
    return None


def answers_to(sitting: Sitting[Maze], mazes: Sequence[Maze]) -> list[bool]:
    """What the subject says in one run, right or wrong."""
    return [word == "YES" for word in sitting.trial(mazes).output.split()]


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
