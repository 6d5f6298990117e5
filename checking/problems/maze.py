"""The maze, as a problem."""

from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from random import Random
from typing import Any, Self

from tempter.checking.pinning import Translation
from tempter.checking.problem import Candidate, Record
from tempter.checking.problems import maze_cases as cases
from tempter.checking.problems import maze_facts, maze_generator
from tempter.checking.problems.grid import Family, GridProblem, Size, as_candidate
from tempter.checking.problems.layouts import folded, walls_from_bits
from tempter.models.encoding import AnyEncoding, Facts
from tempter.puzzles.drawing import Picture
from tempter.puzzles.grid import Rows, symmetries
from tempter.puzzles.maze import DOOR, START, Maze, Path, ends_swapped
from tempter.solvers import registry
from tempter.solvers.dependencies import Dependencies, Dependency
from tempter.solvers.interface import AnyResult

ORACLE_DEPENDENCIES = frozenset(
    {Dependency.BITBOARD, Dependency.REDUCTION, Dependency.SEPARATORS, Dependency.STRETCHING}
)


@dataclass(frozen=True)
class Mazes(GridProblem[Maze]):
    """Each method is described in `GridProblem` or in `Problem`."""

    suits_functions: bool = False
    """Whether a plain function is asked only what the exercise's judge may ask."""
    largest_side: int | None = None
    name = solver_kind = Maze.kind
    default_side = cases.JUDGE_SIDE
    usual_sizes = range(2, 9)
    references = "bitboard", "backtrack", "sat", "sat-lazy", "mip", "cpsat-circuit", "frontier"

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

    def nearby(self, puzzle: Maze) -> Iterator[Maze]:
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
        if puzzles and all(map(cases.is_quick, puzzles)):
            from tempter.solvers.direct import batch  # Slow to load.

            return batch.decide(puzzles)
        return [self.solved(maze).answer == "YES" for maze in puzzles]

    def oracle_dependencies(self, puzzle: Maze) -> Dependencies:
        if cases.is_quick(puzzle):
            return ORACLE_DEPENDENCIES
        return registry.find(self.name, self.solved(puzzle).solver).dependencies

    def excerpts(self, puzzle: Maze, solution: Path) -> Iterator[Candidate]:
        return maze_generator.maze_excerpts(puzzle, solution)

    def translate_facts(
        self, puzzle: Maze, solution: Path, model: AnyEncoding
    ) -> Translation | None:
        return maze_facts.translate(puzzle, solution, model)

    def draw_facts(
        self, puzzle: Maze, solution: Any, facts: Facts, model: AnyEncoding | None
    ) -> Picture | None:
        return maze_facts.draw(puzzle, solution, facts, model)

    def for_a_search(self, varies_rules: bool, suits_functions: bool) -> Self:
        return replace(self, suits_functions=suits_functions)

    def size_limit(self) -> int:
        return self.largest_side or super().size_limit()

    def adapt_to(
        self, answer: Callable[[Any], Sequence[AnyResult]], words: Set[str], are_models: bool
    ) -> Self:
        return (
            replace(self, largest_side=cases.JUDGE_SIDE)
            if self.suits_functions and not are_models
            else self
        )

    def survey_candidates(self, rng: Random) -> Iterator[Candidate]:
        self.solvable(self.samples())  # The generator needs the oracle, which is slow to load.
        yield from map(as_candidate, (Maze("S./.D", 2), Maze("S./.D", 3)))

    def first_candidates(self, most: int) -> Iterator[Candidate]:
        return maze_generator.plain_mazes(most)

    def new_candidate(self, rng: Random, size: int) -> Candidate:
        return maze_generator.new_maze(rng, size)

    def mutate_candidate(
        self, rng: Random, parent: Candidate, numbers: Sequence[int], most: int
    ) -> Candidate:
        return maze_generator.mutate_maze(rng, parent, numbers, most)

    def tighten_candidate(self, rng: Random, parent: Candidate) -> Candidate:
        return maze_generator.tighten_maze(rng, parent)
