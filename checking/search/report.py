"""What a cross-check found, and what it did not try."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from tempter.checking.problem import Record
from tempter.checking.search.conditions import Location
from tempter.checking.search.counterexample import Counterexample, as_html

LOSS = "Lost solution, a fault unless it is meant:"
_MOST_LINES_SHOWN = 12


@dataclass(frozen=True, repr=False, kw_only=True)
class Crosscheck:
    """What a cross-check found. It is `ok` if enough was tried and nothing is wrong or in doubt."""

    cases: int
    distinct: int
    yes: int
    no: int
    unknown: int
    """Cases that a solver left unanswered, or that no second solver could take."""
    disputed: int
    solvers: Mapping[str, Mapping[str, float]]
    """For each solver, its `seconds` and how many cases ended in each status."""
    disagreements: Sequence[Counterexample] = ()
    """A shrunk example for each of the first few sets of suspects."""
    lost: Sequence[Counterexample] = ()
    """Solutions that a model refuses, though its answers were right."""
    formulas: Sequence[Counterexample] = ()
    """After testing a SAT program, a reduced formula on which it fails."""
    crashes: Sequence[str] = ()
    """Shards that could not be run. Their cases are in no total."""
    shared: int = 0
    """Cases on which all who answered share code, so that one bug could explain their agreement."""
    unverified: int = 0
    """Cases with a solution that nothing could verify, since the reference is a plain function."""
    uncovered: Sequence[Location] = ()
    """After a guided search, the `file` and `line` of each statement that never ran."""
    notes: Sequence[str] = ()
    """Who was added to the solvers and why, and how far a guided search went."""
    shortfall: str = ""
    """What was left untested, if that makes the run inconclusive."""
    hardness: Sequence[Record] = ()
    """After testing a SAT program, how many formulas of each hardness it was sent."""
    reached: int | None = None
    """After a guided search, the `max_cases` with which its seed repeats it."""
    measurements: Sequence[Record] = ()

    @property
    def ok(self) -> bool:
        """Whether nothing was found wrong, and nothing is left in doubt."""
        return not (self.disputed or self.crashes or self.is_doubtful)

    @property
    def is_doubtful(self) -> bool:
        """Whether a case went unanswered, a solution is lost, or too little was tried."""
        return bool(self.unknown or self.lost or self.shortfall)

    def __bool__(self) -> bool:
        return self.ok

    @property
    def summary(self) -> str:
        """The totals, in one line."""
        return (
            f"{self.cases:,} case{'s' * (self.cases != 1)}, {self.distinct:,} distinct: "
            f"{self.yes:,} YES, {self.no:,} NO, "
            f"{self.unknown:,} unknown, {self.disputed:,} disputed"
        )

    def conclusions(self) -> Iterator[str]:
        """Yield what the totals mean. It claims no more than was tried."""
        yield from self.notes
        if self.disputed:
            return
        yield self._verdict()
        if self.shortfall:
            yield self.shortfall
        if self.uncovered:
            yield "These lines never ran, so they are not tested:"
        for each in self.uncovered[:_MOST_LINES_SHOWN]:
            yield f"  {each.file}:{each.line}: {each.source}"
        if len(self.uncovered) > _MOST_LINES_SHOWN:
            yield f"  and {len(self.uncovered) - _MOST_LINES_SHOWN:,} more"

    def _verdict(self) -> str:
        if self.unknown or self.crashes:
            return "No disagreement, but not every case was answered by every solver."
        if self.lost:
            return (
                "No answer was wrong, but a model refuses a valid solution. "
                "If it does so on purpose, allow the loss."
            )
        if self.unverified:
            return (
                f"YES and NO agree, but on {self.unverified:,} of these cases nothing verified the "
                "solution, since the reference did not give the same one. "
                "A model as the reference, or `verify`, would."
            )
        if self.shared:
            return (
                f"No disagreement, but on {self.shared:,} of these cases the solvers that answered "
                "share code, so a bug in that code would not show."
            )
        return "No disagreement so far." if self.shortfall else "All answers agree."

    def __str__(self) -> str:
        lost = (f"{LOSS}\n{each}" for each in self.lost)
        found = map(str, [*self.disagreements, *self.formulas])
        return "\n".join([self.summary, *self.conclusions(), *self.crashes, *found, *lost])

    def __repr__(self) -> str:
        return f"<Crosscheck {'ok' if self.ok else 'not ok'}: {self.summary}>"

    def _repr_html_(self) -> str:
        parts = [as_html("\n".join([self.summary, *self.conclusions(), *self.crashes]))]
        parts += (each._repr_html_() for each in (*self.disagreements, *self.formulas))
        parts += (as_html(LOSS) + each._repr_html_() for each in self.lost)
        return "".join(parts)
