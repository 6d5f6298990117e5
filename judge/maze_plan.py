"""The mazes that a program is given. They come from the puzzle's structure, not from a bug list."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random

from tempter.checking.problems.layouts import random_shape
from tempter.checking.problems.maze_cases import (
    JUDGE_STEPS,
    corner_to_corner,
    feasible_lengths,
    most_steps,
    random_layout,
    telling_steps,
)
from tempter.judge import maze_causes, maze_faults
from tempter.judge.plan import TestPlan
from tempter.judge.runs import Batch
from tempter.puzzles.errors import InputError
from tempter.puzzles.formats import find_format
from tempter.puzzles.formats.base import AnyFormat
from tempter.puzzles.grid import FLOOR, WALL, Rows, symmetries, transposed
from tempter.puzzles.maze import DOOR, START, Maze

_TINY_SHAPES = (2, 2), (2, 3), (3, 2)
_CASES_A_LAYOUT = 12
_BITS = str.maketrans({FLOOR: "1", START: "1", DOOR: "1", WALL: "0"})


@dataclass(frozen=True)
class MazePlan(TestPlan[Maze]):
    """The plan for a maze program. Each method is described in `TestPlan`."""

    megabytes = 32
    tiers = (9, 14, 19, 10**6)
    likely_cause = staticmethod(maze_causes.likely_cause)

    def formats(self, name: str | None, template: str | None) -> list[AnyFormat]:
        if template:
            raise InputError("a maze has one input format, so it takes no input template")
        return [find_format("maze", name)]

    def probes(self, format: AnyFormat) -> list[Maze]:
        return self.fitting([*self.kind.samples(), Maze("SX/XD", 2), Maze("SD/..", 1)])

    def opening(self, format: AnyFormat, rng: Random) -> Iterator[tuple[str, Batch[Maze]]]:
        shapes = [shape for shape in _TINY_SHAPES if max(shape) <= self.side(format)]
        tiny = [maze for shape in shapes for maze in self.kind.every_case(*shape)]
        tiny += [Maze(maze.rows, JUDGE_STEPS) for maze in tiny if maze.steps == 1]
        yield "mazes of up to six cells", self.batch(tiny)
        yield "the same in mixed order", self.batch(rng.sample(tiny, min(len(tiny), 3000)))

    def balanced(self, format: AnyFormat, rng: Random, count: int, tier: int) -> Batch[Maze]:
        shapes = (random_shape(rng, self.side(format)) for _ in range(count // _CASES_A_LAYOUT + 1))
        layouts = [random_layout(rng, *shape) for shape in shapes]
        # A short T makes a large maze easy for most programs, but not for one that lists all paths.
        short = max([0, *(lower for lower in self.tiers if lower < tier)])
        found = []
        for maze, lengths in zip(layouts, feasible_lengths(layouts), strict=True):
            yes, no = telling_steps(maze, lengths, rng)
            is_easy = loops(maze.rows) <= tier
            steps = [t for t in {*yes, *rng.sample(no, min(len(no), 4))} if is_easy or t <= short]
            images = list(symmetries(maze.rows))
            for rows in images if rng.random() < 0.2 else rng.sample(images, 2):
                found += [(Maze(rows, t), t in lengths) for t in steps]
        rng.shuffle(found)  # So that larger mazes come before smaller ones, and after them.
        return Batch([maze for maze, _ in found], [solvable for _, solvable in found])

    def slowest(self, format: AnyFormat, rng: Random) -> Batch[Maze]:
        # Nearly open mazes, with T around the longest path: a search has to try everything.
        side = self.side(format)
        layouts = [corner_to_corner(side)]
        count = 60 if side <= 8 else 6
        layouts += [random_layout(rng, side, side, walls=0.03 * (n % 4)) for n in range(count)]
        most = most_steps(layouts[0])
        cases = [
            Maze(maze.rows, steps)
            for maze, lengths in zip(layouts, feasible_lengths(layouts), strict=True)
            for longest in lengths[-1:] or [maze.area - 2]
            for steps in (longest + 2, most - (most - longest) % 2, longest, longest - 1)
            if 1 <= steps <= most
        ]
        return self.batch(cases)

    def faults_caught(self, files: Sequence[Sequence[Maze]]) -> dict[str, bool]:
        caught = maze_faults.caught_by(files)
        cases = [maze for file in files for maze in file]
        caught["it reads one case only"] = any(len(file) > 1 for file in files)
        caught["it is too slow where a search must try everything"] = any(
            not solvable and min(loops(maze.rows), maze.steps) >= 22 and maze_faults.in_time(maze)
            for maze, solvable in zip(cases, self.kind.solvable(cases), strict=True)
        )
        return caught


def loops(rows: Rows) -> int:
    """Return edges less cells, plus one: the number of paths grows exponentially with it."""
    edges = 0
    for grid in rows, transposed(rows):
        bits = int(WALL.join(grid).translate(_BITS), 2)
        edges += (bits & bits >> 1).bit_count()
    return edges - bits.bit_count() + 1
