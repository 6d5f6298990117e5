"""Differential testing: a panel of solvers over a source of cases."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial

from tempter.checking.campaigns.coordinator import Campaign, Crash
from tempter.checking.crosscheck.convening import kinship
from tempter.checking.crosscheck.findings import Disagreement, Fault
from tempter.checking.crosscheck.panel import Opinion, Panel, is_inbred
from tempter.checking.crosscheck.reducing import reduced
from tempter.checking.crosscheck.report import Crosscheck
from tempter.checking.problems.grid import AnyGridProblem, Record
from tempter.checking.search.sources import Exhaustive, Shard, Source
from tempter.puzzles.formats import as_input
from tempter.puzzles.grid import AnyPuzzle
from tempter.solvers.interface import AnyResult

_MOST_REPORTED = 3


@dataclass(frozen=True)
class Crosschecker:
    """Puts every case of a source to a panel, in shards."""

    panel: Panel
    kind: AnyGridProblem
    source: Source
    measure: bool = False
    """Whether to keep a row for each solver on each case."""

    def run(
        self,
        campaign: Campaign,
        identity: Mapping[str, object],
        progress: Callable[[float], None] = lambda done: None,
    ) -> Crosscheck:
        """The totals, and a shrunk example of each of the first few disagreements."""
        # Cases that are distinct by construction need no digests, which keeps memory flat.
        digests = not isinstance(self.source, Exhaustive)
        examine = partial(_examine, self.kind, self.panel, self.measure, digests)
        totals = _Totals()
        with campaign.run((partial(examine, s) for s in self.source.shards()), identity) as records:
            for record in records:
                totals.add(record)
                progress(totals.counts["weight"])
        counts = totals.counts
        return Crosscheck(
            cases=counts["cases"],
            distinct=len(totals.digests) if digests else counts["cases"],
            yes=counts["yes"],
            no=counts["no"],
            unknown=counts["unknown"],
            disputed=counts["disputed"],
            disagreements=[self._shrunk(finding) for finding in totals.findings.values()],
            solvers={solver.name: totals.solvers[solver.name] for solver in self.panel.solvers},
            crashes=totals.crashes,
            measurements=totals.measurements,
            shared=counts["shared"],
            notes=list(kinship(self.panel)),
        )

    def _shrunk(self, finding: Record) -> Disagreement:
        puzzle = self.kind.from_record(finding["puzzle"])
        suspects, message = tuple(finding["suspects"]), finding["message"]
        # The record says only whether it was a crash. Asking again tells the rest.
        fault = Fault.CRASH if finding["crash"] else Fault.INVALID_SOLUTION
        found = Disagreement(puzzle, suspects, message, fault)
        return reduced(found, self.panel.only([*suspects, finding["witness"]]), self.kind)


class _Totals:
    def __init__(self) -> None:
        self.counts = Counter[str]()
        self.solvers: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(int))
        self.digests: set[int] = set()
        self.findings: dict[tuple[object, ...], Record] = {}
        self.crashes: list[str] = []
        self.measurements: list[Record] = []

    def add(self, record: Record | Crash) -> None:
        if isinstance(record, Crash):
            self.crashes.append(str(record))
            return
        for row in record["measurements"]:
            self.measurements.append(row | {"case": self.counts["cases"] + row["case"]})
        self.counts.update(record["counts"])
        self.digests.update(record["digests"])
        for name, amounts in record["solvers"].items():
            for key, amount in amounts.items():
                self.solvers[name][key] += amount
        for finding in record["findings"]:
            # Crashes are counted apart, so that they cannot crowd out a wrong answer.
            if sum(key[0] == finding["crash"] for key in self.findings) < _MOST_REPORTED:
                self.findings.setdefault((finding["crash"], *finding["suspects"]), finding)


def _examine(
    kind: AnyGridProblem, panel: Panel, measure: bool, digests: bool, shard: Shard
) -> Record:
    """One shard's record. Journals store it, so its keys keep their meaning."""
    cases = shard.cases()
    counts = Counter(cases=len(cases), weight=shard.weight)
    solvers: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(int))
    findings: dict[object, Record] = {}
    rows = []
    for number, puzzle in enumerate(cases, 1):
        opinions = panel.ask(puzzle)
        disagreements = panel.disagreements(opinions)
        counts[_outcome(panel, opinions, disagreements)] += 1
        counts["shared"] += is_inbred(opinions)
        for each in disagreements:
            findings.setdefault((each.crash, *each.suspects), _finding(kind, each))
        for result, *_ in opinions:
            solvers[result.solver][result.status] += 1
            solvers[result.solver]["seconds"] += result.seconds
            if measure:
                rows.append(_measurement(number, result) | _case_of_a_row(kind, puzzle))
    return {
        "counts": dict(counts),
        "solvers": {name: dict(amounts) for name, amounts in solvers.items()},
        "digests": [_digest(puzzle) for puzzle in cases] if digests else [],
        "findings": list(findings.values()),
        "measurements": rows,
    }


def _outcome(panel: Panel, opinions: list[Opinion], disagreements: list[Disagreement]) -> str:
    if disagreements:
        return "disputed"
    if not panel.is_conclusive(opinions):
        return "unknown"
    return "yes" if any(opinion.claim for opinion in opinions) else "no"


def _finding(kind: AnyGridProblem, found: Disagreement) -> Record:
    others = [r for r in found.results if r.solver not in found.suspects and r.answer != "UNKNOWN"]
    # A verified solution makes the best witness; failing that, the reference is usually last.
    others.sort(key=lambda result: result.solution is not None)
    return {
        "puzzle": kind.to_record(found.puzzle),
        "suspects": found.suspects,
        "witness": others[-1].solver if others else None,
        "message": found.message,
        "crash": found.crash,
    }


def _measurement(number: int, result: AnyResult) -> Record:
    return {
        "case": number,
        "side": max(result.puzzle.height, result.puzzle.width),
        "solver": result.solver,
        "status": str(result.status),
        "seconds": round(result.seconds, 6),
        "build_seconds": round(result.build_seconds, 6),
        "solve_seconds": round(result.solve_seconds, 6),
        **{k: result.statistics.get(k) for k in ("variables", "constraints", "conflicts", "nodes")},
    }


def _case_of_a_row(kind: AnyGridProblem, puzzle: AnyPuzzle) -> Record:
    """What it takes to run the case again. A family may bring tiles that the user never named."""
    return {"input": as_input(puzzle), "tiles": kind.tiles_name(puzzle)}


def _digest(puzzle: AnyPuzzle) -> int:
    return int.from_bytes(hashlib.blake2b(as_input(puzzle).encode(), digest_size=8).digest())
