"""A case on which a solver is wrong, and all that is known about the cause."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from html import escape
from typing import Any, Literal

from tempter.checking.problem import Candidate, Figure, Problem
from tempter.checking.search.conditions import Location
from tempter.models.encoding import Facts
from tempter.puzzles.errors import excerpt, plain

Question = Literal["answers", "solutions", "counts"]
"""What the solvers have to agree on."""


class Fault(StrEnum):
    """What is wrong with the suspects."""

    CRASH = "crash"
    INVALID_SOLUTION = "invalid-solution"
    WRONG_NO = "wrong-no"
    WRONG_YES = "wrong-yes"
    WRONG_OPTIMUM = "wrong-optimum"
    WRONG_COUNT = "wrong-count"
    MISSED_SOLUTION = "missed-solution"
    LOSS = "loss"
    """A model refuses a solution though its answer is right, which it may do on purpose."""


class Cause(StrEnum):
    """How a line takes part in a fault."""

    CONSTRAINT = "constraint"
    DOMAIN = "domain"
    OBJECTIVE = "objective"
    COST = "cost"
    CALLER = "caller"
    MISSING_VARIABLE = "missing-variable"
    SHARED_VARIABLE = "shared-variable"
    WEAK = "weak-constraint"
    SLIP = "slip"
    CONDITION = "condition"
    VALUE = "value"
    STATE = "state"
    REFERENCE = "reference"
    EXCEPTION = "exception"


_CAUSES = {
    Cause.CONSTRAINT: "this constraint refuses it",
    Cause.DOMAIN: "this domain is too narrow for it",
    Cause.OBJECTIVE: "this objective gives it another value",
    Cause.COST: "this keeps the model from giving it a better value",
    Cause.CALLER: "this call leads to a line that refuses it",
    Cause.MISSING_VARIABLE: "this leaves out a variable that it needs",
    Cause.SHARED_VARIABLE: "this gives two facts one variable",
    Cause.SLIP: "a small change here makes the answer right",
    Cause.WEAK: "this enforces the broken rule elsewhere, but lets this through",
    Cause.CONDITION: "this decides when the lines above run",
    Cause.VALUE: "this makes a value that the lines above use",
    Cause.STATE: "this carries something over from the earlier case",
    Cause.REFERENCE: "the solution breaks this line of the reference",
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
    def location(self) -> Location:
        """Its file and line."""
        return Location(self.file, self.line)

    @property
    def source(self) -> str:
        """The text of the line."""
        return self.location.source

    def __str__(self) -> str:
        name = f" ({self.name})" if self.name else ""
        return f"{self.file}:{self.line}: {_CAUSES[self.cause]}{name}\n    {self.source}"


@dataclass(frozen=True)
class Assignment:
    """What a solver offered as a solution, though it is none."""

    solver: str
    rule: str
    """The rule that it breaks. It is empty if the decoder crashed on it."""
    facts: Sequence[str]
    """The model's true facts, or the parts of the solution that was returned."""
    figure: Figure | None
    offered: Any = None
    true_facts: Facts = ()


@dataclass(frozen=True, repr=False)
class Counterexample:
    """A case on which the `suspects` are wrong, or crashed."""

    candidate: Candidate
    suspects: tuple[str, ...]
    message: str
    fault: Fault
    solution: Any = None
    """A verified solution that shows it, if there is one."""
    reference: str | None = None
    """The solver that found this solution, or that otherwise contradicts the suspects."""
    assignment: Assignment | None = None
    blame: Sequence[Blame] = ()
    """The lines at fault, the likeliest first."""
    earlier: Sequence[Candidate] = ()
    """Cases that were run just before it. Once it is shrunk, it fails only after these."""
    question: Question = "answers"
    up_to_symmetry: bool = False
    is_unsolvable: bool = False
    """Whether the reference says NO."""
    repeats_alone: bool = True
    """Whether it shows on the case alone. If not, it takes the search that found it."""
    solvers: Sequence[str] = ()
    """Those to run in order to see it again."""
    first_found: Any = None
    """The case before it was shrunk."""
    formula: "Counterexample | None" = None
    """If the suspect's engine is a SAT program, the formula on which that fails."""
    problem: Problem = field(default_factory=Problem)

    @property
    def case(self) -> Any:
        """The case itself."""
        return self.candidate.case

    puzzle = case

    @property
    def is_crash(self) -> bool:
        """Whether the suspect failed to answer, rather than answered wrongly."""
        return self.fault is Fault.CRASH

    @property
    def cases(self) -> list[Any]:
        """The cases to run, in order, to see it again."""
        return [each.case for each in (*self.earlier, self.candidate)]

    def figures(self) -> Iterator[tuple[str, Figure]]:
        """Yield the evidence, each piece with a caption that says whose solution it shows."""
        if (wrong := self.assignment) and wrong.figure:
            verdict = "which is no solution" if wrong.rule else "on which its decoder failed"
            yield f"What {wrong.solver} gave, {verdict}:", wrong.figure
        if self.solution is not None and (
            drawn := self.problem.draw_solution(self.case, self.solution)
        ):
            yield f"A verified solution, from {self.reference}:", drawn

    def describe_cases(self) -> str:
        """Return the case as text, after any earlier ones that matter."""
        return self.problem.describe_cases(self.cases)

    def describe_blame(self) -> str:
        """Return the lines at fault as text, or nothing if there are none to name."""
        lines = "\n".join(map(str, self.blame))
        return lines and f"The lines at fault, the likeliest first:\n{lines}"

    def __str__(self) -> str:
        drawn = (f"{caption}\n{figure.as_text()}\n" for caption, figure in self.figures())
        parts = [self.message, self.describe_cases(), *drawn, self.describe_blame()]
        return "\n".join([*parts, str(self.formula or "")]).rstrip()

    def __repr__(self) -> str:
        return f"<Counterexample {excerpt(repr(self.case), 80)}: {excerpt(self.message, 80)}>"

    def _repr_html_(self) -> str:
        parts = [as_html(f"{self.message}\n{self.describe_cases()}")]
        for caption, figure in self.figures():
            parts += [as_html(caption), figure.as_svg() or as_html(figure.as_text())]
        return "".join([*parts, as_html(self.describe_blame())] if self.blame else parts)


def as_html(text: str) -> str:
    """Return a text for a notebook. In `<pre>`, `$...$` is not read as mathematics."""
    style = "white-space: pre-wrap; font-family: monospace"
    return f'<pre style="{style}">{escape(plain(text))}</pre>\n'
