"""Measurements of solvers, summed up."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from tempter.checking.crosscheck.contest import Crosscheck
from tempter.checking.kind import Record
from tempter.reports.table import Row, Table

LEGEND = (
    "Variables, constraints and effort (conflicts or nodes) are means; times are totals in "
    "seconds.\nPAR-2 is the mean time, with twice the limit for each case that is not solved."
)


@dataclass(frozen=True)
class Comparison:
    rows: Sequence[Record]
    limit: float

    def by_solver(self) -> dict[str, list[Record]]:
        groups = defaultdict(list)
        for row in self.rows:
            groups[row["solver"]].append(row)
        return groups

    def table(self) -> Table:
        return Table([self._summary(name, rows) for name, rows in self.by_solver().items()])

    def times(self) -> dict[str, list[float | None]]:
        """Each solver's time on each case, or None where it has no answer."""
        return {
            name: [row["seconds"] if _solved(row) else None for row in rows]
            for name, rows in self.by_solver().items()
        }

    def page(self, report: Crosscheck) -> str:
        from tempter.reports import plots
        from tempter.reports.page import render

        times = self.times()
        first = next(iter(self.by_solver().values()), [])
        sides = [row["side"] for row in first]
        figures: dict[str, Any] = {"Cases solved within a time": plots.cactus(times)}
        if len(set(sides)) > 1:
            figures["Time by size"] = plots.scaling(times, sides, self.limit)
        if len(times) > 1:
            yes = {row["case"] for row in self.rows if row["status"] == "feasible"}
            answers = [row["case"] in yes for row in first]
            figures["Each pair, case by case"] = plots.pairs(times, answers, self.limit)
        return render(
            "compare.html", table=self.table(), report=report, legend=LEGEND, figures=figures,
            limit=self.limit,
        )  # fmt: skip

    def _summary(self, name: str, rows: list[Record]) -> Row:
        yes = [row for row in rows if row["status"] == "feasible"]
        no = [row for row in rows if row["status"] == "infeasible"]
        return {
            "solver": name,
            "solved": len(yes) + len(no),
            "timed out": sum(row["status"] == "unknown" for row in rows),
            "variables": _mean(rows, "variables"),
            "constraints": _mean(rows, "constraints"),
            "effort": _mean(rows, "conflicts", "nodes"),
            "build": _total(rows, "build_seconds"),
            "solve": _total(rows, "solve_seconds"),
            "YES": len(yes),
            "YES time": _total(yes, "seconds"),
            "NO": len(no),
            "NO time": _total(no, "seconds"),
            "PAR-2": fmean(row["seconds"] if _solved(row) else 2 * self.limit for row in rows),
        }


def _solved(row: Record) -> bool:
    return row["status"] in ("feasible", "infeasible")


def _mean(rows: list[Record], *keys: str) -> int | None:
    values = [row[key] for row in rows for key in keys if row[key] is not None]
    return round(fmean(values)) if values else None


def _total(rows: list[Record], key: str) -> float:
    return float(sum(row[key] for row in rows))
