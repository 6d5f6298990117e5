"""CNF formulas as a problem, on which a user's SAT program is tested."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from dataclasses import dataclass
from itertools import groupby, pairwise, zip_longest
from random import Random
from typing import Any, Self

from tempter.checking.problem import Candidate, Figure, Problem, Record
from tempter.checking.problems.formula_generator import Clauses, Formula, new_formula
from tempter.checking.problems.grid import AnyGridProblem
from tempter.checking.search.shrink import chunks
from tempter.models.encoding import AnyEncoding, Facts
from tempter.puzzles.errors import InputError, InvalidSolution, excerpt
from tempter.solvers.base import Ability, AnySolver, BaseSolver
from tempter.solvers.engines.dimacs import (
    NoModel,
    SatProgram,
    Unreadable,
    as_dimacs,
    first_broken,
    largest_variable,
)
from tempter.solvers.interface import AnyResult, Limits, Result, Status, Undecided

_CLAUSES_OF_A_TINY_FORMULA = 50
_MOST_CLAUSES_TO_EDIT = 100
_MOST_LITERALS_SHOWN = 30
_HEADER = re.compile(r"\s*p\s+cnf\s+[0-9]+\s+([0-9]{1,18})\s*")
_LITERAL = re.compile(r"-?[0-9]{1,7}")
_GREETING = (1, 2), (-1, 2), (-1, -2)
_EDGE_CASES = ((1,),), ((1,), (-1,)), ((2, -2), (-3, -3)), ((1, 2), (1, -2), (-1, 2), (-1, -2))


class SatProgramSolver(BaseSolver[Any, frozenset[int]]):
    """A SAT program, given whole formulas. It keeps its own time."""

    abilities = Ability.DELEGATE | Ability.CLAIM

    def __init__(self, solver: AnySolver) -> None:
        """Take the program that is this solver's engine."""
        self.name = solver.name
        self.program: SatProgram = vars(solver)["engine"].find_program()

    def declines(self, puzzle: Any) -> None:
        return None

    def solve(self, puzzle: Any, limits: Limits) -> AnyResult:
        try:
            true = self.program.solve(puzzle.clauses, limits.seconds)
        except NoModel:
            return Result(puzzle, Status.FEASIBLE)
        return Result.of(puzzle, None if true is None else frozenset(true))


class _Cadical(BaseSolver[Any, frozenset[int]]):
    """Gives the answer that a formula finds for itself, within its own limit on conflicts."""

    name = "CaDiCaL"
    abilities = Ability.DELEGATE | Ability.LIST

    def declines(self, puzzle: Any) -> None:
        return None

    def solve(self, puzzle: Any, limits: Limits) -> AnyResult:
        if puzzle.decide(limits).satisfiable is None:
            raise Undecided(f"it is too hard for {self.name}")
        model, size = puzzle.model if puzzle.satisfiable else None, 4 * len(puzzle.clauses)
        return Result.of(puzzle, model, conflicts=puzzle.conflicts, constraints=size)


@dataclass(frozen=True)
class Formulas(Problem):
    """Each method is described in `Problem`. A solution is the set of the true variables."""

    puzzles: AnyGridProblem
    is_built_in = True
    solver_kind = "maze"
    size_name = "level"
    usual_sizes = range(3, 6)

    def generate(self, rng: Random, size: int) -> Formula:
        return new_formula(rng, max(size, self.usual_sizes[0]), self.puzzles)

    def verify(self, case: Formula, solution: Set[int]) -> None:
        if (clause := first_broken(solution, case.clauses)) is not None:
            raise InvalidSolution(f"its model breaks the clause {clause}")

    def size_limit(self) -> int:
        return 10

    def next_size(self, size: int) -> int:
        return size + 1

    def find_references(self) -> Iterable[AnySolver]:
        return [_Cadical()]

    def adapt_to(
        self, answer: Callable[[Any], Sequence[AnyResult]], words: Set[str], are_models: bool
    ) -> Self:
        """Refuse a solver whose answers cannot be read. It is not wrong, but cannot be tested."""
        for result in answer(Formula(_GREETING)):
            if isinstance(result.cause, Unreadable):
                wanted = "It must print 's SATISFIABLE' and 'v' lines, or 's UNSATISFIABLE'"
                raise InputError(f"on a formula of three clauses, {result.reason}. {wanted}")
        return self

    def survey_candidates(self, rng: Random) -> Iterator[Candidate]:
        self.puzzles.solvable(self.puzzles.samples())  # The families need the oracle loaded.
        return iter(())

    def first_candidates(self, most: int) -> Iterator[Candidate]:
        for clauses in _GREETING, *_EDGE_CASES:
            yield Candidate(Formula(clauses), size=self.usual_sizes[0])

    def new_candidate(self, rng: Random, size: int) -> Candidate:
        return Candidate(self.generate(rng, size), size=size)

    def mutate_candidate(
        self, rng: Random, parent: Candidate, numbers: Sequence[int], most: int
    ) -> Candidate:
        return self.new_candidate(rng, rng.randint(min(parent.size, most), most))

    def shrink_candidate(self, candidate: Candidate) -> Iterator[Candidate]:
        own = candidate.case.clauses
        for each in _smaller(candidate.case):
            # With no clause, or a new empty one, it might fail for quite another reason.
            if each and each != own and (all(each) or not all(own)):
                yield Candidate(Formula(each), size=candidate.size)

    def is_tiny(self, candidate: Candidate) -> bool:
        return len(candidate.case.clauses) <= _CLAUSES_OF_A_TINY_FORMULA

    def read_solution(self, case: Formula, offered: Any) -> Any:
        return offered

    def draw_solution(self, case: Formula, solution: Any) -> Figure | None:
        if largest_variable(case.clauses) > _MOST_LITERALS_SHOWN:
            return None
        return Figure(" ".join(map(str, ["v", *case.assignment, 0])))

    def draw_offer(
        self, case: Any, offered: Any, facts: Facts, model: AnyEncoding | None, fault: BaseException
    ) -> None:
        return None

    def describe_cases(self, cases: Sequence[Formula]) -> str:
        return "".join(as_dimacs(case.clauses) for case in cases)

    def measure_case(self, candidate: Candidate) -> Record:
        formula: Formula = candidate.case
        size = {"variables": largest_variable(formula.clauses), "clauses": len(formula.clauses)}
        return {
            "side": candidate.size,
            "conflicts": formula.conflicts,
            "satisfiable": formula.satisfiable,
            **size,
        }

    def search_remarks(self, failing: Any) -> list[str]:
        hardness = f"Hardness is the number of conflicts that {_Cadical.name} needs."
        return [f"The cases were formulas. {hardness}"]

    def digest_case(self, case: Formula) -> int:
        return hash(case.clauses)


def _smaller(formula: Formula) -> Iterator[Clauses]:
    """Yield the formula less some clauses, or with values for some variables, then single edits.

    The values are the model's where there is one, so that the formula stays satisfiable.
    """
    clauses = formula.clauses
    variables = sorted({abs(literal) for clause in clauses for literal in clause})
    literals = [v if v in formula.model else -v for v in variables]
    for dropped, fixed in zip_longest(chunks(len(clauses)), chunks(len(literals))):
        if dropped:
            yield clauses[: dropped.start] + clauses[dropped.stop :]
        if fixed:
            yield _assume(clauses, literals[fixed])
    names = {variable: name for name, variable in enumerate(variables, 1)}
    yield tuple(tuple(names[v] if v > 0 else -names[-v] for v in clause) for clause in clauses)
    if len(clauses) <= _MOST_CLAUSES_TO_EDIT:
        yield from (_assume(clauses, [-literal]) for literal in literals)
        for place, clause in enumerate(clauses):
            for at in range(len(clause)):
                yield *clauses[:place], clause[:at] + clause[at + 1 :], *clauses[place + 1 :]


def _assume(clauses: Clauses, literals: Iterable[int]) -> Clauses:
    true = set(literals)
    unsatisfied = filter(true.isdisjoint, clauses)
    return tuple(tuple(each for each in clause if -each not in true) for clause in unsatisfied)


def by_hardness(rows: Sequence[Record]) -> Iterator[Record]:
    """Yield each solver's measurements in bands: no conflict, 1 to 9, 10 to 99, and so on."""

    def band(row: Record) -> tuple[str, int]:
        return row["solver"], row["conflicts"] and int(10 ** (len(str(row["conflicts"])) - 1))

    for (solver, low), group in groupby(sorted(rows, key=band), band):
        members = list(group)
        satisfiable = sum(bool(each["satisfiable"]) for each in members)
        yield {
            "solver": solver,
            "conflicts": f"{low:,} to {10 * low - 1:,}" if low else "0",
            "sat": satisfiable,
            "unsat": len(members) - satisfiable,
            "unanswered": sum(each["status"] == Status.UNKNOWN for each in members),
            "variables": max(each["variables"] for each in members),
            "clauses": max(each["clauses"] for each in members),
            "slowest": round(max(each["seconds"] for each in members), 3),
        }


def from_dimacs(text: str, name: str) -> Formula:
    """Return the formula in a DIMACS file. Only its header can show that it was cut short."""
    header, literals = None, list[int]()
    for number, line in enumerate(text.splitlines(), 1):
        words, is_first = line.split(), not (header or literals)
        if words == ["%"]:  # SATLIB ends its files so.
            break
        if all(map(_LITERAL.fullmatch, words)):
            literals += map(int, words)
        elif is_first and (found := _HEADER.fullmatch(line)):
            header = found
        elif not words[0].startswith("c"):
            wanted = "'p cnf VARIABLES CLAUSES'" if is_first else "literals of up to seven digits"
            raise InputError(f"{name}:{number}: expected {wanted}, found {excerpt(line)}")
    if not (header or literals) or any(literals[-1:]):
        raise InputError(f"{name} is empty, or its last clause does not end with 0")
    ends = [place for place, literal in enumerate(literals) if literal == 0]
    if header and int(header[1]) != len(ends):
        counts = f"the number of clauses is given as {int(header[1]):,}, but is {len(ends):,}"
        raise InputError(f"{name}: {counts}. If the file is whole, correct the header")
    return Formula(tuple(tuple(literals[last + 1 : end]) for last, end in pairwise([-1, *ends])))
