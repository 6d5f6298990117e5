"""Measurements of solvers, summed up."""

from collections import defaultdict
from dataclasses import dataclass
from statistics import fmean
from typing import TYPE_CHECKING

from tempter.checking.problem import Record
from tempter.checking.search.report import Crosscheck
from tempter.reports.table import Row, Table, render

if TYPE_CHECKING:
    from tempter.reports.plots import Plot

LEGEND = (
    "Variables, constraints and effort (conflicts or nodes) are means; times are totals in "
    "seconds.\nPAR-2 is the mean time, with twice the limit for each case that is not solved."
)
_TITLES = {
    "cactus": "Cases solved within a time",
    "scaling": "Time by size",
    "pairs": "Each pair, case by case",
}


@dataclass(frozen=True, repr=False)
class Comparison:
    """Solvers measured on the same cases. `rows` and `totals` go straight into a data frame."""

    report: Crosscheck
    """Whether they agreed. The times of a wrong solver mean little."""
    time_limit: float

    @property
    def rows(self) -> list[Record]:
        """One for each solver on each case."""
        return list(self.report.measurements)

    @property
    def totals(self) -> list[Row]:
        """One for each solver."""
        return [self._totals(name, rows) for name, rows in self._by_solver().items()]

    def plots(self) -> dict[str, "Plot"]:
        """Figures: `cactus`; `scaling` if the sizes differ; `pairs` if there are two solvers."""
        from tempter.reports import plots

        groups = self._by_solver()
        times = {
            name: [row["seconds"] if _solved(row) else None for row in rows]
            for name, rows in groups.items()
        }
        first = next(iter(groups.values()), [])
        sides = [row["side"] for row in first]
        figures = {"cactus": plots.cactus(times)}
        if len(set(sides)) > 1:
            figures["scaling"] = plots.scaling(times, sides, self.time_limit)
        if len(times) > 1:
            yes = {row["case"] for row in self.rows if row["status"] == "feasible"}
            answers = [row["case"] in yes for row in first]
            figures["pairs"] = plots.pairs(times, answers, self.time_limit)
        return figures

    def page(self) -> str:
        """Return the totals and all the plots, as a self-contained HTML page."""
        return self._render("compare.html", self.plots())

    def __repr__(self) -> str:
        return f"<Comparison of {len(self.report.solvers)} solvers on {self.report.summary}>"

    def _repr_html_(self) -> str:
        return self._render("compare_cell.html", {"cactus": self.plots()["cactus"]})

    def _render(self, template: str, plots: dict[str, "Plot"]) -> str:
        figures = {_TITLES[name]: plot.as_svg() for name, plot in plots.items()}
        shown = {"table": Table(self.totals), "figures": figures, "legend": LEGEND}
        return render(template, report=self.report, limit=self.time_limit, **shown)

    def _by_solver(self) -> dict[str, list[Record]]:
        groups = defaultdict(list)
        for row in self.rows:
            groups[row["solver"]].append(row)
        return groups

    def _totals(self, name: str, rows: list[Record]) -> Row:
        penalty = 2 * self.time_limit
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
            "PAR-2": fmean(row["seconds"] if _solved(row) else penalty for row in rows),
        }


def _solved(row: Record) -> bool:
    return row["status"] in ("feasible", "infeasible")


def _mean(rows: list[Record], *keys: str) -> int | None:
    values = [row[key] for row in rows for key in keys if row[key] is not None]
    return round(fmean(values)) if values else None


def _total(rows: list[Record], key: str) -> float:
    return float(sum(row[key] for row in rows))
