"""A disagreement, and all that is known about its cause."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, StrEnum, auto
from itertools import starmap
from typing import Literal

from tempter.checking.cases.coverage import source_of
from tempter.checking.cases.tracing import Line
from tempter.puzzles.drawing import Picture, as_html, as_text
from tempter.puzzles.errors import excerpt
from tempter.puzzles.formats import as_input
from tempter.puzzles.grid import AnyPuzzle, Solution
from tempter.puzzles.picture import picture
from tempter.solvers.interface import AnyResult

Question = Literal["answers", "solutions", "counts"]

_LARGEST_SIDE_TO_DRAW = 32


class Fault(Enum):
    """What is wrong with the suspects."""

    CRASH = auto()
    INVALID_SOLUTION = auto()
    WRONG_NO = auto()
    WRONG_YES = auto()
    MISSED_SOLUTION = auto()
    WRONG_COUNT = auto()


class Cause(StrEnum):
    """How a line takes part in a fault."""

    CONSTRAINT = "constraint"
    DOMAIN = "domain"
    CALLER = "caller"
    MISSING_VARIABLE = "missing-variable"
    SLIP = "slip"
    EXCEPTION = "exception"


_CAUSES = {
    Cause.CONSTRAINT: "this constraint refuses it",
    Cause.DOMAIN: "this domain is too narrow for it",
    Cause.CALLER: "this call leads to a line that refuses it",
    Cause.MISSING_VARIABLE: "this leaves out a variable that it needs",
    Cause.SLIP: "a small change here makes the answer right",
    Cause.EXCEPTION: "the exception came through here",
}


@dataclass(frozen=True)
class Blame:
    """A line of the user's code that takes part in a fault."""

    file: str
    line: int
    cause: Cause
    name: str | None = None
    """The name of the constraint or the variable, if it has one."""

    @property
    def source(self) -> str:
        """The text of the line."""
        return source_of(Line(self.file, self.line))

    def __str__(self) -> str:
        name = f" ({self.name})" if self.name else ""
        return f"{self.file}:{self.line}: {_CAUSES[self.cause]}{name}\n    {self.source}"


@dataclass(frozen=True)
class Assignment:
    """What a solver offered as a solution, though it is none."""

    solver: str
    rule: str
    """The rule of the puzzle that it breaks. It is empty if the decoder crashed on it."""
    facts: Sequence[str]
    """The model's true facts, or the parts of the solution that was returned."""
    picture: Picture | None


@dataclass(frozen=True, repr=False)
class Disagreement:
    """A puzzle on which the `suspects` are wrong, or crashed."""

    puzzle: AnyPuzzle
    suspects: tuple[str, ...]
    message: str
    fault: Fault
    solution: Solution | None = None
    """A verified solution that shows it, if there is one."""
    witness: str | None = None
    """The solver that found this solution."""
    results: tuple[AnyResult, ...] = ()
    blame: Sequence[Blame] = ()
    """The lines at fault, the likeliest first."""
    assignment: Assignment | None = None
    question: Question = "answers"
    up_to_symmetry: bool = False

    @property
    def crash(self) -> bool:
        """Whether the suspect failed to answer, rather than answered wrongly."""
        return self.fault is Fault.CRASH

    def drawings(self) -> Iterator[tuple[str, Picture]]:
        """The evidence as pictures, each with a caption that says whose solution it shows."""
        if max(self.puzzle.height, self.puzzle.width) > _LARGEST_SIDE_TO_DRAW:
            return
        wrong = self.assignment
        if wrong and wrong.picture:
            verdict = "which is no solution" if wrong.rule else "on which its decoder failed"
            yield f"What {wrong.solver} gave, {verdict}:", wrong.picture
        if self.solution is not None:
            yield f"A verified solution, from {self.witness}:", picture(self.puzzle, self.solution)

    def accusation(self) -> str:
        """The lines at fault as text, or nothing if there are none to name."""
        lines = "\n".join(map(str, self.blame))
        return lines and f"The lines at fault, the likeliest first:\n{lines}"

    def __str__(self) -> str:
        drawn = (f"{caption}\n{as_text(drawing)}\n" for caption, drawing in self.drawings())
        return "\n".join([self.message, as_input(self.puzzle), *drawn, self.accusation()]).rstrip()

    def __repr__(self) -> str:
        return f"<Disagreement on {self.puzzle!r}: {excerpt(self.message, 80)}>"

    def _repr_html_(self) -> str:
        drawn = list(self.drawings()) or [("The case:", picture(self.puzzle))]
        parts = [as_html(f"{self.message}\n{self.puzzle!r}"), *starmap(as_html, drawn)]
        return "".join([*parts, as_html(self.accusation())] if self.blame else parts)
