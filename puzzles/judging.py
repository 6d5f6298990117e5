"""Whether an output answers its cases. It needs no solver: it is told which cases have a YES."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from tempter.puzzles.errors import BadFormat, InvalidSolution, Unfinished, excerpt
from tempter.puzzles.formats.base import AnyFormat
from tempter.puzzles.grid import AnyPuzzle, Cell, Solution


class Verdict(StrEnum):
    """The outcome for one program."""

    ACCEPTED = "accepted"
    WRONG_ANSWER = "wrong-answer"
    BAD_FORMAT = "bad-format"
    CRASH = "crash"
    TOO_SLOW = "too-slow"
    TOO_MUCH_MEMORY = "too-much-memory"
    FLAKY = "flaky"
    BUILD_ERROR = "build-error"
    UNSUPPORTED = "unsupported"


@dataclass(frozen=True)
class Mistake:
    """What is wrong with one answer."""

    verdict: Verdict
    message: str
    case: int | None = None
    """Its index, where the output shows it."""
    cells: tuple[Cell, ...] = ()
    offered: Solution | None = None
    """The invalid solution, if it can be drawn."""
    error: InvalidSolution | None = None
    """Why the answer could not be read."""

    def __str__(self) -> str:
        return self.message if self.case is None else f"case {self.case + 1}: {self.message}"


def judge_output(
    format: AnyFormat,
    cases: Sequence[AnyPuzzle],
    solvable: Sequence[bool],
    text: str,
    whole: bool = True,
) -> tuple[int, Mistake | None]:
    """Return how many cases are answered rightly, and the mistake after them, if there is one.

    If the output is not `whole`, because its writer was stopped, it may end anywhere.
    """
    output = format.output_lines(text if whole else text[: text.rfind("\n") + 1])
    read = format.read_answer
    for index, (case, expected) in enumerate(zip(cases, solvable, strict=True)):
        if not output and not whole:
            return index, None
        try:
            answer = read(case, output)
        except InvalidSolution as fault:
            if isinstance(fault, BadFormat | Unfinished) and not output and not whole:
                return index, None
            verdict = Verdict.BAD_FORMAT if isinstance(fault, BadFormat) else Verdict.WRONG_ANSWER
            return index, Mistake(verdict, str(fault), index, fault.cells, error=fault)
        if answer is not expected and (mistake := judge_answer(index, case, expected, answer)):
            return index, mistake
    format.drop_farewell(output)
    if output:
        message = f"the output goes on after the last answer, with {excerpt(output[0])}"
        return len(cases), Mistake(Verdict.BAD_FORMAT, message)
    return len(cases), None


def judge_answer(
    index: int, case: AnyPuzzle, solvable: bool, answer: Solution | bool
) -> Mistake | None:
    """Return what is wrong with a bare YES or NO, or with a solution, which need only be valid."""
    if isinstance(answer, bool):
        said, right = ("YES" if each else "NO" for each in (answer, solvable))
        message = f"it says {said}, and the answer is {right}"
        return None if answer == solvable else Mistake(Verdict.WRONG_ANSWER, message, index)
    try:
        case.verify(answer)
    except InvalidSolution as fault:
        return Mistake(Verdict.WRONG_ANSWER, str(fault), index, fault.cells, answer)
    return None
