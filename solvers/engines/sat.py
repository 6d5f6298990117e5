"""SAT solving: cutting a relaxation down, and listing solutions, on any back end."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from typing import Annotated

from tempter.models.cnf import Cnf
from tempter.models.encoding import Encoding, Facts
from tempter.puzzles.errors import InputError
from tempter.solvers.engines import Statistics
from tempter.solvers.engines.sat_backends import PYSAT_NAMES, as_dimacs, find_backend
from tempter.solvers.interface import Deadline


@dataclass(frozen=True, kw_only=True)
class Sat:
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

    def _search(
        self, encoding: Encoding[Cnf], deadline: Deadline, stats: Statistics
    ) -> Iterator[Facts]:
        cnf = encoding.problem
        stats.update(variables=cnf.variables, constraints=len(cnf.clauses))
        with closing(find_backend(self.engine)()) as backend:
            backend.add(cnf.clauses)
            while (true := backend.solve(stats)) is not None:
                deadline.check()
                # A variable that the solver never saw is missing from its model: it reads false.
                values = {
                    v: v in true if v > 0 else -v not in true for v in encoding.meanings.values()
                }
                facts = tuple(
                    fact for fact, literal in encoding.meanings.items() if values[literal]
                )
                if encoding.cuts and (cuts := encoding.cuts(facts)):
                    backend.add(cuts)
                    continue
                yield facts
                backend.add([[-literal if value else literal for literal, value in values.items()]])
