"""What the maze and the board share as problems, and what only they have: formats and an oracle."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from random import Random
from typing import Any, ClassVar, Generic, TypeVar

from tempter.checking.pinning import Translation
from tempter.checking.problem import Candidate, Figure, Problem, Record
from tempter.models.encoding import AnyEncoding, Facts
from tempter.models.variables import VariableEncoding
from tempter.puzzles import drawing
from tempter.puzzles.board import Tiling
from tempter.puzzles.drawing import picture
from tempter.puzzles.errors import InvalidSolution
from tempter.puzzles.formats import as_input
from tempter.puzzles.grid import AnyPuzzle, Rows, symmetries
from tempter.puzzles.symmetry import images
from tempter.solvers import registry, run
from tempter.solvers.base import AnySolver
from tempter.solvers.dependencies import Dependencies
from tempter.solvers.interface import AnyResult, Limits, Result, Status, Undecided
from tempter.solvers.returned import as_result

P = TypeVar("P", bound=AnyPuzzle)

Family = Callable[[int, Random], Sequence[P]]
"""Cases that grow: given a side, it makes a few of that size."""
Size = tuple[int | Rows | tuple[tuple[int, int], ...], ...]

_LARGEST_SIDE_TO_DRAW = 32
_CELLS_OF_A_TINY_CASE = 9
_SECONDS_FOR_A_SECOND_OPINION = 0.5, 5, 60


@dataclass(frozen=True)
class Drawing(Figure):
    """A picture of a grid."""

    picture: drawing.Picture = field(kw_only=True)

    def as_text(self, colour: bool = False) -> str:
        return drawing.as_text(self.picture, colour)

    def as_svg(self) -> str:
        return drawing.as_svg([self.picture])


class GridProblem(Problem, ABC, Generic[P]):
    """How to make, list, shrink, store and answer the puzzles of one kind."""

    is_built_in = True
    size_name = "longer side"
    name: ClassVar[str]
    default_side: ClassVar[int]
    """The largest side of a random case, unless the user says otherwise."""
    references: ClassVar[Sequence[str]]
    """Solvers to hold others against, sharing little code, the quickest on small cases first."""

    @abstractmethod
    def samples(self) -> list[P]:
        """Return the cases in the exercise's statement."""

    @abstractmethod
    def random(self, rng: Random, max_side: int) -> Iterator[P]:
        """Yield an endless stream: about half YES, and mostly near the boundary with NO."""

    @abstractmethod
    def families(self) -> Mapping[str, Family[P]]:
        """Return the families, by name."""

    @abstractmethod
    def size(self, puzzle: P) -> Size:
        """Return its place in the one order in which a case is smaller than another."""

    @abstractmethod
    def nearby(self, puzzle: P) -> Iterator[P]:
        """Yield legal cases near this one, of which a shrinker tries the smaller."""

    @abstractmethod
    def excerpts(self, puzzle: P, solution: Any) -> Iterator[Candidate]:
        """Yield cases that are each built around a part of this solution."""

    @abstractmethod
    def count_layouts(self, height: int, width: int) -> int:
        """Return how many grids have this shape."""

    @abstractmethod
    def layout(self, height: int, width: int, index: int) -> Rows:
        """Return a grid of this shape, for each index below `count_layouts`."""

    @abstractmethod
    def cases_on(self, layout: Rows) -> Sequence[P]:
        """Return every case with this grid. Grids of one shape have equally many."""

    @abstractmethod
    def to_record(self, puzzle: P) -> Record:
        """Return a case as a journal stores it."""

    @abstractmethod
    def from_record(self, record: Record) -> P:
        """Return the case that `to_record` stored, in this or any earlier release."""

    @abstractmethod
    def solvable(self, puzzles: Sequence[P]) -> list[bool]:
        """Return whether each has a solution, by the oracle."""

    @abstractmethod
    def oracle_dependencies(self, puzzle: P) -> Dependencies:
        """Return the code on which the oracle's answer to this puzzle rests."""

    @abstractmethod
    def translate_facts(self, puzzle: P, solution: Any, model: AnyEncoding) -> Translation | None:
        """Return the facts that a solution makes true and false, if the model's are readable."""

    @abstractmethod
    def draw_facts(
        self, puzzle: P, solution: Any, facts: Facts, model: AnyEncoding | None
    ) -> drawing.Picture | None:
        """Draw a model's facts, or else what they were decoded as, so that any breach shows."""

    @abstractmethod
    def for_a_search(self, varies_rules: bool, suits_functions: bool) -> "GridProblem[P]":
        """Return it with leave to adapt: to other tiles, or for a function to the exercise."""

    def tiles_name(self, puzzle: P) -> str | None:
        """Return what the case's tiles are called, if it has any. No format holds them."""
        return None

    def like(self, puzzle: P) -> "GridProblem[P]":
        """Return the problem whose cases have this one's rules, such as its tiles."""
        return self

    def solved(self, puzzle: P) -> AnyResult:
        """Return an answer with its solution. Raises Undecided rather than give UNKNOWN."""
        result = run.solve(registry.find(self.name, registry.AUTO), puzzle, Limits())
        if result.answer == "UNKNOWN":
            raise Undecided(result.reason, result.status)
        return result

    def second_opinion(self, puzzle: P) -> AnyResult:
        """Return the first answer from a reference that shares no code with the oracle."""
        taken = self.oracle_dependencies(puzzle)
        result: AnyResult = Result(puzzle, Status.UNKNOWN, reason="all share code with the oracle")
        for seconds, name in product(_SECONDS_FOR_A_SECOND_OPINION, self.references):
            if (solver := registry.find(self.name, name)).dependencies.isdisjoint(taken):
                result = run.solve(solver, puzzle, Limits(seconds))
            if result.answer != "UNKNOWN":
                break
        return result

    def check_side(self, side: int) -> None:
        """Raise InputError if random cases cannot be this large."""
        return

    def equivalents(self, layout: Rows) -> Iterator[Rows]:
        """Yield the grids that must have the same answers."""
        return symmetries(layout)

    def every_case(self, height: int, width: int) -> list[P]:
        """Return all the cases of this shape, smallest first."""
        indices = range(self.count_layouts(height, width))
        layouts = (self.layout(height, width, index) for index in indices)
        return sorted((case for rows in layouts for case in self.cases_on(rows)), key=self.size)

    # The rest are described in `Problem`.

    def generate(self, rng: Random, size: int) -> Any:
        return self.new_candidate(rng, size).case

    def verify(self, case: P, solution: Any) -> None:
        case.verify(solution)

    def symmetries(self, case: P, solution: Any) -> Iterable[Any]:
        return images(case, solution)

    def shrink(self, case: P) -> list[P]:
        bound = self.size(case)
        return sorted(
            {each for each in self.nearby(case) if self.size(each) < bound}, key=self.size
        )

    def size_limit(self) -> int:
        return 128

    def random_size(self, lists: bool) -> int:
        return super().random_size(lists) if lists else self.default_side

    def find_references(self) -> Iterator[AnySolver]:
        return (registry.find(self.name, name) for name in self.references)

    def random_candidates(self, rng: Random, most: int) -> Iterator[Candidate]:
        return map(as_candidate, self.random(rng, most))

    def shrink_candidate(self, candidate: Candidate) -> Iterator[Candidate]:
        """Try parts of the solution too: a rule that refuses one mostly objects to a small part."""
        puzzle, own = candidate.case, self.like(candidate.case)
        found = [] if candidate.hint is None else list(own.excerpts(puzzle, candidate.hint))
        found += map(as_candidate, [*own.every_case(2, 2), *own.nearby(puzzle)])
        bound = self.size(puzzle)
        smaller = (each for each in found if each.case.area and self.size(each.case) < bound)
        return iter(sorted(smaller, key=lambda each: self.size(each.case)))

    def is_tiny(self, candidate: Candidate) -> bool:
        return bool(candidate.case.height * candidate.case.width <= _CELLS_OF_A_TINY_CASE)

    def read_answer(self, case: P, returned: object) -> AnyResult:
        return as_result(case, returned)

    def read_solution(self, case: P, offered: Any) -> Any:
        return run.as_solution(case, offered)

    def read_near_miss(self, case: P, offered: Any) -> Any:
        solution = _read_if_well_formed(case, offered)
        parts = list(solution) if isinstance(solution, Tiling) else [solution]
        is_on_the_floor = all(part and all(map(case.is_open, part)) for part in parts)
        return solution if parts and is_on_the_floor else None

    def translate_solution(self, case: P, solution: Any, model: AnyEncoding) -> Translation | None:
        if isinstance(model, VariableEncoding):
            return super().translate_solution(case, solution, model)
        return self.translate_facts(case, solution, model)

    def draw_solution(self, case: P, solution: Any) -> Figure | None:
        return Drawing("", picture=picture(case, solution)) if _fits(case) else None

    def draw_offer(
        self, case: P, offered: Any, facts: Facts, model: AnyEncoding | None, fault: BaseException
    ) -> Figure | None:
        solution = _read_if_well_formed(case, offered)
        readable = None if isinstance(model, VariableEncoding) else model
        drawn = self.draw_facts(case, solution, facts, readable) if _fits(case) else None
        marked = frozenset(fault.cells if isinstance(fault, InvalidSolution) else ())
        return Drawing("", picture=replace(drawn, marked=marked)) if drawn else None

    def describe_cases(self, cases: Sequence[P]) -> str:
        return as_input(*cases)

    def measure_case(self, candidate: Candidate) -> Record:
        """Name the tiles too, since a family may bring some that the user never named."""
        puzzle = candidate.case
        return {
            "side": as_candidate(puzzle).size,
            "input": as_input(puzzle),
            "tiles": self.tiles_name(puzzle),
        }

    def store_candidate(self, candidate: Candidate) -> Record:
        return self.to_record(candidate.case)

    def restore_candidate(self, record: Record) -> Candidate:
        return as_candidate(self.from_record(record))

    def _identify(self, case: P) -> bytes:
        return as_input(case).encode()


AnyGridProblem = GridProblem[Any]


def as_candidate(puzzle: AnyPuzzle, hint: Any = None) -> Candidate:
    """Return the puzzle as a candidate, whose size is its longer side."""
    return Candidate(puzzle, hint, max(puzzle.height, puzzle.width))


def _read_if_well_formed(puzzle: AnyPuzzle, offered: Any) -> Any:
    """Return what was offered in the type of a solution, or None if it has not even the form."""
    try:
        return run.as_solution(puzzle, offered)
    except InvalidSolution:
        return None


def _fits(puzzle: AnyPuzzle) -> bool:
    return max(puzzle.height, puzzle.width) <= _LARGEST_SIDE_TO_DRAW
