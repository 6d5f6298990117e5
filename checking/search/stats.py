"""The totals of a run, which are also what a journal stores for each shard."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from tempter.checking.problem import Candidate, Problem, Record
from tempter.checking.search.counterexample import Counterexample, Fault
from tempter.checking.search.tester import Outcome
from tempter.solvers.interface import AnyResult

_MOST_REPORTED = 3
_MOST_EARLIER_CASES = 64


class Stats:
    """What has come of the cases so far."""

    def __init__(self, problem: Problem, measures: bool = False) -> None:
        """Begin at zero. With `measures`, keep a row for each solver on each case."""
        self.counts = Counter[str]()
        self.solvers: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(int))
        self.digests: set[int] = set()
        self.findings: dict[tuple[object, ...], Counterexample] = {}
        self.measurements: list[Record] = []
        self.crashes: list[str] = []
        self._problem, self._measures = problem, measures

    def add(self, outcome: Outcome, earlier: Sequence[Candidate], with_reference: bool) -> None:
        """Count a case, which was run after these `earlier` ones."""
        counts, answers = self.counts, outcome.answers
        counts["cases"] += 1
        counts[outcome.verdict] += 1
        counts["shared"] += outcome.shares_code
        counts["unverified"] += not all(each.is_verified for each in answers)
        counts["objectives"] += any(each.has_unchecked_objective for each in answers)
        counts["pinned"] += any(each.admits is not None for each in answers)
        counts["claimed"] += any(
            each.result.is_bare_claim and each.claim is True for each in answers
        )
        reference = [outcome.reference] if with_reference and outcome.reference else []
        self.add_results([each.result for each in (*answers, *reference)], outcome.candidate)
        self.keep_findings(outcome, earlier)

    def keep_findings(self, outcome: Outcome, earlier: Sequence[Candidate]) -> None:
        """Keep what was wrong on a case, without counting it."""
        for each in filter(None, [*outcome.found, outcome.loss]):
            self._keep(replace(each, earlier=earlier[-_MOST_EARLIER_CASES:]))

    def add_results(self, results: Sequence[AnyResult], candidate: Candidate) -> None:
        """Count what each solver made of a case."""
        for result in results:
            self.solvers[result.solver][result.status] += 1
            self.solvers[result.solver]["seconds"] += result.seconds
            if self._measures:
                self.measurements.append(self._measure(result, candidate))

    def to_record(self) -> Record:
        """Return it as a journal stores it. A key keeps its meaning in every release."""
        return {
            "counts": dict(+self.counts),
            "solvers": {name: dict(amounts) for name, amounts in self.solvers.items()},
            "digests": sorted(self.digests),
            "findings": list(map(self._store, self.findings.values())),
            "measurements": self.measurements,
        }

    def merge(self, record: Record) -> None:
        """Add the totals of a later shard."""
        for row in record["measurements"]:
            self.measurements.append(row | {"case": self.counts["cases"] + row["case"]})
        self.counts.update(record["counts"])
        self.digests.update(record["digests"])
        for name, amounts in record["solvers"].items():
            for key, amount in amounts.items():
                self.solvers[name][key] += amount
        for finding in record["findings"]:
            self._keep(self._restore(finding))

    def _keep(self, found: Counterexample) -> None:
        """Keep the first for each set of suspects. Crashes and losses cannot crowd out the rest."""
        group = found.fault if found.fault in (Fault.CRASH, Fault.LOSS) else None
        if sum(key[0] is group for key in self.findings) < _MOST_REPORTED:
            self.findings.setdefault((group, *found.suspects), found)

    def _store(self, found: Counterexample) -> Record:
        return {
            "puzzle": self._problem.store_candidate(found.candidate),
            "suspects": found.suspects,
            "witness": found.reference,
            "message": found.message,
            "crash": found.is_crash,
            "fault": found.fault,
            "earlier": list(map(self._problem.store_candidate, found.earlier)),
        }

    def _restore(self, record: Record) -> Counterexample:
        """Return a stored finding. If it says only whether it was a crash, a rerun tells more."""
        fault = record.get("fault") or (Fault.CRASH if record["crash"] else Fault.INVALID_SOLUTION)
        return Counterexample(
            self._problem.restore_candidate(record["puzzle"]),
            tuple(record["suspects"]),
            record["message"],
            Fault(fault),
            reference=record["witness"],
            earlier=list(map(self._problem.restore_candidate, record.get("earlier", ()))),
        )

    def _measure(self, result: AnyResult, candidate: Candidate) -> Record:
        case = self._problem.measure_case(candidate)
        return {
            "case": self.counts["cases"],
            "side": case["side"],
            "solver": result.solver,
            "status": str(result.status),
            "seconds": round(result.seconds, 6),
            "build_seconds": round(result.build_seconds, 6),
            "solve_seconds": round(result.solve_seconds, 6),
            **{
                k: result.statistics.get(k)
                for k in ("variables", "constraints", "conflicts", "nodes")
            },
            **case,
        }
