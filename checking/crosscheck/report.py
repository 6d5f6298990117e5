"""What a cross-check found, and what it did not try."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from tempter.checking.cases.coverage import source_of
from tempter.checking.cases.tracing import Line
from tempter.checking.crosscheck.findings import Disagreement
from tempter.checking.formulas.asking import Failure
from tempter.checking.problems.grid import Record
from tempter.puzzles.drawing import as_html

_MOST_LINES_SHOWN = 12


@dataclass(frozen=True, repr=False)
class Crosscheck:
    """What a cross-check found. `ok` needs every case answered, and every answer agreed."""

    cases: int
    distinct: int
    yes: int
    no: int
    unknown: int
    """Cases that a solver left unanswered, or that no second solver could take."""
    disputed: int
    disagreements: Sequence[Disagreement]
    """A shrunk example for each of the first few sets of suspects."""
    solvers: Mapping[str, Mapping[str, float]]
    """For each solver, its `seconds` and how many cases ended in each status."""
    crashes: Sequence[str] = ()
    """Shards that could not be run. Their cases are in no total."""
    measurements: Sequence[Record] = ()
    shared: int = 0
    """Cases on which all who answered share code, so that one bug could explain their agreement."""
    uncovered: Sequence[Line] = ()
    """After a guided search, the `file` and `line` of each statement that never ran."""
    lost: Sequence[Disagreement] = ()
    """After a guided search, a solution that a model refuses, though its answers were right."""
    notes: Sequence[str] = ()
    """Who was added to the solvers and why, and how far a guided search went."""
    hardness: Sequence[Record] = ()
    """After testing a SAT program, how many formulas of each hardness it was sent."""
    formulas: Sequence[Failure] = ()
    """After testing a SAT program, a reduced formula on which it fails."""
    shortfall: str = ""
    """A warning, if the budget of a guided search ran out after very few cases."""

    @property
    def ok(self) -> bool:
        """Whether nothing was found wrong, and nothing left unanswered."""
        return not (self.disputed or self.unknown or self.crashes)

    def __bool__(self) -> bool:
        return self.ok

    @property
    def summary(self) -> str:
        """The totals, in one line."""
        return (
            f"{self.cases:,} cases, {self.distinct:,} distinct: {self.yes:,} YES, {self.no:,} NO, "
            f"{self.unknown:,} unknown, {self.disputed:,} disputed"
        )

    def conclusions(self) -> Iterator[str]:
        """What the totals mean. It claims no more than was tried."""
        yield from self.notes
        if self.disputed:
            return
        if not self.ok:
            yield "No disagreement, but not every case was answered by every solver."
        elif self.lost:
            yield "No answer was wrong, but a model refuses a valid solution."
        elif self.shared:
            yield (
                f"No disagreement, but on {self.shared:,} of these cases the solvers that answered "
                "share code, so a bug in that code would not show."
            )
        else:
            yield "All answers agree."
        if self.shortfall:
            yield self.shortfall
        if self.uncovered:
            yield "These lines never ran, so they are not tested:"
        for each in self.uncovered[:_MOST_LINES_SHOWN]:
            yield f"  {each.file}:{each.line}: {source_of(each)}"
        if len(self.uncovered) > _MOST_LINES_SHOWN:
            yield f"  and {len(self.uncovered) - _MOST_LINES_SHOWN:,} more"

    def __str__(self) -> str:
        lost = (f"{LOSS}\n{each}" for each in self.lost)
        found = map(str, [*self.disagreements, *self.formulas])
        return "\n".join([self.summary, *self.conclusions(), *self.crashes, *found, *lost])

    def __repr__(self) -> str:
        return f"<Crosscheck {'ok' if self.ok else 'not ok'}: {self.summary}>"

    def _repr_html_(self) -> str:
        parts = [as_html("\n".join([self.summary, *self.conclusions(), *self.crashes]))]
        parts += (each._repr_html_() for each in self.disagreements)
        parts += (as_html(str(each)) for each in self.formulas)
        parts += (as_html(LOSS) + each._repr_html_() for each in self.lost)
        return "".join(parts)


LOSS = "Lost solution, a fault unless it is meant:"
