"""A small, strong test suite, drawn from the cases that `check` uses."""

from collections.abc import Iterator, Sequence
from random import Random

from tempter.checking.programs.exam import Exam
from tempter.puzzles.formats.base import AnyFormat
from tempter.puzzles.grid import AnyPuzzle

_CASES_IN_A_FILE = 300
_SLOW_CASES = 3
_FILES_FOR_A_BATCH = 4
_CELLS_IN_A_FILE = 70_000


def strong_suite(exam: Exam, judge: AnyFormat, seed: int) -> dict[str, Sequence[AnyPuzzle]]:
    """The cases of each file, by the file's name. The samples come first."""
    files: dict[str, Sequence[AnyPuzzle]] = {}
    for title, cases in _groups(exam, judge, Random(seed)):
        parts = [cases] if judge.repeats else [[case] for case in cases[:_FILES_FOR_A_BATCH]]
        for part in parts:
            if part not in files.values():
                files[f"{len(files) + 1:02}-{title}"] = part
    return files


def _groups(exam: Exam, judge: AnyFormat, rng: Random) -> Iterator[tuple[str, Sequence[AnyPuzzle]]]:
    yield "sample", exam.samples()
    for _, batch in exam.opening(judge, rng):
        yield f"side-{max(case.height for case in batch.cases)}", _some(batch.cases, rng)
    for tier in exam.tiers[:2] if judge.repeats else exam.tiers[:1]:
        yield "boundaries", _some(exam.balanced(judge, rng, 20 * _CASES_IN_A_FILE, tier).cases, rng)
    # A file a case, since a judge's time limit is for a whole file.
    yield from (("slow", [case]) for case in exam.slowest(judge, rng).cases[:_SLOW_CASES])


def _some(cases: Sequence[AnyPuzzle], rng: Random) -> list[AnyPuzzle]:
    largest = max(case.height * case.width for case in cases)
    most = max(1, min(_CASES_IN_A_FILE, _CELLS_IN_A_FILE // largest))
    distinct = list(dict.fromkeys(cases))
    return rng.sample(distinct, min(most, len(distinct)))
