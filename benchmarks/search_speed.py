"""How many cases a second a search answers on a CP-SAT circuit model, with two workers and one."""

import statistics

import tempter
from benchmarks._measure import ROOT, check, report

SECONDS = 10
MODEL = f"{ROOT / 'models/maze/circuit.py'}:encode"


def run() -> None:
    two, one = (statistics.mean(_rate(jobs, seed) for seed in range(3)) for jobs in (2, 1))
    report("cases a second, with two workers", two, "")
    report("faster than with one", two / one, "×", least=1.5)


def _rate(jobs: int, seed: int) -> float:
    found = tempter.crosscheck("maze", [MODEL], budget=SECONDS, seed=seed, jobs=jobs)
    check(found.ok, f"a right model is accused: {found}")
    return found.cases / SECONDS
