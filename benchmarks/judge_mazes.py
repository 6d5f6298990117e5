"""`tempter solve maze` on the judge's sizes, beside the exercise's C++. Whole processes."""

from benchmarks import _exercise
from benchmarks._measure import DATA, TEMPTER, check, process, report


def run() -> None:
    ours, theirs = zip(*map(_race, ("judge", "tight")), strict=True)
    # Most of our time is Python's start-up, so this is only a floor against getting slower.
    report("both files: faster than the C++", sum(theirs) / sum(ours), "×", least=8)


def _race(name: str) -> tuple[float, float]:
    cases, expected = DATA / f"{name}.in", (DATA / f"{name}.out").read_text()
    theirs = _exercise.solve(cases)
    runs = [process([*TEMPTER, "solve", "maze", cases]) for _ in range(3)]
    ours = min(runs, key=lambda finished: finished.seconds)
    check(ours.output == theirs.output == expected, f"the answers to {name}.in")
    report(f"{name}.in: the C++", theirs.seconds, "s")
    report(f"{name}.in: tempter, best of 3", ours.seconds, "s", most=1)
    report(f"{name}.in: tempter's peak memory", ours.megabytes, "MB", most=32)
    return ours.seconds, theirs.seconds
