"""Warnings about a program: how it copes outside the statement, and what a sanitizer sees."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice
from random import Random

from tempter.checking.problems.grid import P
from tempter.judge.exam import Exam
from tempter.judge.execution.built import NotBuilt
from tempter.judge.execution.program import Program, build
from tempter.judge.feeding import Feed
from tempter.judge.subjects import ProgramSubject

_SANITIZED_SECONDS = 2
_SANITIZED_MEGABYTES = 256
_RETYPINGS: dict[str, Callable[[str], str]] = {
    "lines end in CRLF": lambda text: text.replace("\n", "\r\n"),
    "lines have trailing spaces": lambda text: text.replace("\n", " \n"),
    "there are blank lines": lambda text: text.replace("\n", "\n\n"),
}


def fragilities(subject: ProgramSubject[P], exam: Exam[P], seconds: float) -> Iterator[str]:
    """Warnings about inputs that the statement rules out, and that real files have anyway."""
    if subject.convention.feed == Feed(as_arguments=True):
        return
    samples = exam.batch(exam.samples(subject.format)[::-1][: 2 if subject.format.repeats else 1])
    retypings = dict(_RETYPINGS)
    if ending := subject.format.terminator:
        retypings[f"the final {ending.strip()!r} is missing"] = lambda t: t.removesuffix(ending)
    for condition, retype in retypings.items():
        trial = replace(subject, retype=retype).trial(samples, seconds)
        if trial.mistake or trial.timed_out:
            outcome = trial.mistake.message if trial.mistake else "it does not end"
            yield f"if {condition}, {outcome}"


def sanitizer_findings(
    program: Program, plain: ProgramSubject[P], exam: Exam[P], seed: int
) -> Iterator[str]:
    """The first undefined behaviour that a sanitizer sees on some small cases."""
    try:
        built = build(program, sanitize=True)
    except NotBuilt as failure:
        yield f"not sanitized: {str(failure).splitlines()[0]}"
        return
    subject = replace(plain, command=built.within(_SANITIZED_MEGABYTES))
    rng, format = Random(seed), subject.format
    batches = [batch for _, batch in islice(exam.opening(format, rng), 6)]
    for batch in (*batches, exam.balanced(format, rng, 2000, exam.tiers[0])):
        size = len(batch) if format.repeats else 1
        for begin in range(0, min(len(batch), 20 * size), size):
            errors = subject.trial(batch[begin : begin + size], _SANITIZED_SECONDS).errors
            if found := re.search(r".*runtime error.*|(?<=SUMMARY: ).*", errors):
                yield "the sanitizer found: " + built.in_given_names(found[0])
                return
