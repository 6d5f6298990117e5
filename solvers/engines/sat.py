"""SAT solving: cutting a relaxation down, and listing solutions, on any back end."""

from collections.abc import Iterator, Mapping, Set
from contextlib import closing
from copy import copy
from dataclasses import dataclass, replace
from typing import Annotated

from tempter.models.cnf import Cnf
from tempter.models.encoding import Encoding, Facts
from tempter.puzzles.errors import InputError
from tempter.solvers.engines import Engine, Label, Part, Pins, Role, Statistics
from tempter.solvers.engines.dimacs import as_dimacs, satisfies
from tempter.solvers.engines.sat_backends import PYSAT_NAMES, find_backend
from tempter.solvers.interface import Deadline, Status, Undecided


@dataclass(frozen=True, kw_only=True)
class Sat(Engine[Cnf]):
    """Solves a `Cnf`."""

    suffix = ".cnf"
    engine: Annotated[str, f"A DIMACS program, or one of {', '.join(PYSAT_NAMES)}"] = "cadical195"

    def __post_init__(self) -> None:
        find_backend(self.engine)

    def first(self, encoding: Encoding[Cnf], deadline: Deadline, stats: Statistics) -> Facts | None:
        return next(self._search(encoding, deadline, stats), None)

    def every(self, encoding: Encoding[Cnf], deadline: Deadline) -> Iterator[Facts]:
        return self._search(encoding, deadline, {})

    def export(self, encoding: Encoding[Cnf]) -> str:
        """DIMACS, with the meaning of each decision variable in a comment."""
        if encoding.cuts:
            raise InputError("this model adds clauses while it is solved, so no file can hold it")
        comments = "".join(f"c {literal} {fact}\n" for fact, literal in encoding.meanings.items())
        return comments + as_dimacs(encoding.problem.clauses, encoding.problem.variables)

    def size(self, problem: Cnf) -> Mapping[Role, int]:
        return {Role.CONSTRAINT: len(problem.clauses)}

    def label(self, problem: Cnf, part: Part) -> Label:
        return Label(value=problem.clauses[part[1]])

    def pinned(self, encoding: Encoding[Cnf], pins: Pins, dropped: Set[Part]) -> Encoding[Cnf]:
        cnf, meanings = copy(encoding.problem), encoding.meanings
        numbered = enumerate(cnf.clauses)
        cnf.clauses = [clause for i, clause in numbered if (Role.CONSTRAINT, i) not in dropped]
        for fact, holds in pins.items():
            cnf.add([meanings[fact] if holds else -meanings[fact]])
        return replace(encoding, problem=cnf)

    def _search(
        self, encoding: Encoding[Cnf], deadline: Deadline, stats: Statistics
    ) -> Iterator[Facts]:
        cnf, meanings = encoding.problem, encoding.meanings
        stats.update(variables=cnf.variables, constraints=len(cnf.clauses))
        with closing(find_backend(self.engine)()) as backend:
            backend.add(cnf.clauses)
            while (true := backend.solve(stats)) is not None:
                deadline.check()
                holds = {fact: satisfies(true, [literal]) for fact, literal in meanings.items()}
                facts = tuple(filter(holds.get, meanings))
                if encoding.cuts and (cuts := encoding.cuts(facts)):
                    if all(satisfies(true, clause) for clause in cuts):
                        raise Undecided("the cuts do not rule out the model at hand", Status.ERROR)
                    backend.add(cuts)
                    continue
                yield facts
                backend.add([[-v if holds[fact] else v for fact, v in meanings.items()]])
