"""A small, strong test suite, drawn from the cases that `check` uses."""

from collections.abc import Iterator, Sequence
from random import Random

from tempter.checking.problems.grid import P
from tempter.judge.exam import Exam
from tempter.puzzles.formats.base import AnyFormat

_CASES_IN_A_FILE = 300
_SLOW_CASES = 3
_FILES_FOR_A_BATCH = 4
_CELLS_IN_A_FILE = 70_000


def strong_suite(exam: Exam[P], format: AnyFormat, seed: int) -> dict[str, Sequence[P]]:
    """The cases of each file, by the file's name. The samples come first."""
    files: dict[str, Sequence[P]] = {}
    for title, cases in _groups(exam, format, Random(seed)):
        parts = [cases] if format.repeats else [[case] for case in cases[:_FILES_FOR_A_BATCH]]
        for part in parts:
            if part not in files.values():
                files[f"{len(files) + 1:02}-{title}"] = part
    return files


def _groups(exam: Exam[P], format: AnyFormat, rng: Random) -> Iterator[tuple[str, Sequence[P]]]:
    yield "sample", exam.samples(format)
    for _, batch in exam.opening(format, rng):
        yield f"side-{max(case.height for case in batch.cases)}", _some(batch.cases, rng)
    for tier in exam.tiers[:2] if format.repeats else exam.tiers[:1]:
        yield (
            "boundaries",
            _some(exam.balanced(format, rng, 20 * _CASES_IN_A_FILE, tier).cases, rng),
        )
    # A file a case, since a judge's time limit is for a whole file.
    yield from (("slow", [case]) for case in exam.slowest(format, rng).cases[:_SLOW_CASES])


def _some(cases: Sequence[P], rng: Random) -> list[P]:
    largest = max(case.height * case.width for case in cases)
    most = max(1, min(_CASES_IN_A_FILE, _CELLS_IN_A_FILE // largest))
    distinct = list(dict.fromkeys(cases))
    return rng.sample(distinct, min(most, len(distinct)))
