"""The maze's record."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import ClassVar

from tempter.checking.maze.assignments import MazeTranslator
from tempter.checking.maze.breeding import MazeBreeder
from tempter.checking.problems import maze_cases as cases
from tempter.checking.problems import maze_oracle as oracle
from tempter.checking.problems.grid import Family, GridProblem, Record, Size
from tempter.checking.problems.layouts import folded, walls_from_bits
from tempter.puzzles.grid import Rows, symmetries
from tempter.puzzles.maze import DOOR, START, Maze, ends_swapped
from tempter.solvers import registry
from tempter.solvers.interface import AnyResult
from tempter.solvers.lineage import Lineages


@dataclass(frozen=True)
class Mazes(GridProblem[Maze]):
    """Each method is described in `GridProblem`."""

    name = Maze.kind
    default_side = cases.JUDGE_SIDE
    witnesses: ClassVar = {
        "backtrack": 0.5,
        "sat": 10,
        "mip": 10,
        "cpsat-circuit": 60,
        "frontier": 60,
    }
    partners = "backtrack", "sat", "sat-lazy"
    referees = "bitboard", "backtrack", "sat-lazy"
    search_side = 8

    def samples(self) -> list[Maze]:
        return [Maze("S.X./..X./..XD/....", 5), Maze("S.X./..X./...D", 5)]

    def random(self, rng: Random, max_side: int) -> Iterator[Maze]:
        return cases.balanced(rng, max_side)

    def check_side(self, side: int) -> None:
        cases.check_side(side)

    def families(self) -> Mapping[str, Family[Maze]]:
        return cases.FAMILIES

    def size(self, puzzle: Maze) -> Size:
        cells = puzzle.height * puzzle.width
        swapped = tuple(row.replace(START, "!") for row in puzzle.rows)  # The start reads first.
        return cells, puzzle.steps, cells - puzzle.area, puzzle.height, swapped

    def smaller(self, puzzle: Maze) -> Iterator[Maze]:
        return cases.nearby(puzzle)

    def count_layouts(self, height: int, width: int) -> int:
        cells = height * width
        return cells * (cells - 1) << (cells - 2)

    def layout(self, height: int, width: int, index: int) -> Rows:
        cells = height * width
        walls, ends = divmod(index, cells * (cells - 1))
        start, door = divmod(ends, cells - 1)
        text = walls_from_bits(walls, cells - 2)
        text = text[:door] + DOOR + text[door:]
        return folded(text[:start] + START + text[start:], width)

    def cases_on(self, layout: Rows) -> list[Maze]:
        return [Maze(layout, steps) for steps in range(1, len(layout) * len(layout[0]) + 1)]

    def equivalents(self, layout: Rows) -> Iterator[Rows]:
        for image in symmetries(layout):
            yield image
            yield ends_swapped(image)

    def to_record(self, puzzle: Maze) -> Record:
        return {"rows": puzzle.rows, "steps": puzzle.steps}

    def from_record(self, record: Record) -> Maze:
        return Maze(record["rows"], record["steps"])

    def solvable(self, puzzles: Sequence[Maze]) -> list[bool]:
        if puzzles and all(map(oracle.is_quick, puzzles)):
            return oracle.decide(puzzles)
        return [self.solved(maze).answer == "YES" for maze in puzzles]

    def oracle_lineage(self, puzzle: Maze) -> Lineages:
        if oracle.is_quick(puzzle):
            return oracle.LINEAGE
        return registry.find(self.name, self.solved(puzzle).solver).lineage

    def breeder(self, results: Callable[[Maze], Sequence[AnyResult]] | None = None) -> MazeBreeder:
        return MazeBreeder()

    def translator(self) -> MazeTranslator:
        return MazeTranslator()
