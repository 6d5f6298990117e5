"""Why the answer is NO, in a few sentences and a drawing."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from tempter.proofs.audit.reasons import AnyReason
from tempter.proofs.pictures import illustrate
from tempter.proofs.shared_limit import SharedLimit
from tempter.puzzles.drawing import Picture, as_html, as_text, drawable
from tempter.puzzles.errors import excerpt
from tempter.puzzles.grid import AnyPuzzle
from tempter.puzzles.picture import picture
from tempter.solvers import registry
from tempter.solvers.interface import AnyResult, Limits, Undecided

PATIENCE_SECONDS = 10.0
"""For each part that an explanation can do without."""


@dataclass(frozen=True, repr=False)
class Explanation:
    """What was found about a NO, and no more."""

    text: str
    picture: Picture | None = None
    confirmed: bool = False
    """Whether a checked reason, or a second search, bears the NO out."""
    refutation: AnyResult | None = None
    """A result with a verified solution, if the NO turned out to be wrong."""

    def followed_by(self, sentence: str) -> "Explanation":
        """The same, with one more thing said."""
        return replace(self, text=f"{self.text} {sentence}")

    def __repr__(self) -> str:
        return f"<Explanation {excerpt(self.text, 60)}>"

    def __str__(self) -> str:
        return f"{self.text}\n{as_text(self.picture)}" if self.picture else self.text

    def _repr_html_(self) -> str:
        return as_html(self.text, self.picture)


def explain(puzzle: AnyPuzzle, limits: Limits) -> Explanation:
    """What can be found within the limit about a puzzle that is believed to have no solution."""
    from tempter.proofs.finding import LEADS, any_reason  # Loads networkx and OR-Tools.

    limit, told = SharedLimit(limits), Explanation("No simple reason was found.")
    try:
        if reason := limit.call(partial(any_reason, puzzle)):
            told = limit.call(partial(_told, puzzle, reason))
    except Undecided as failure:
        return Explanation(f"The search for a reason was cut short: {failure}.")
    told = LEADS[puzzle.kind].elaborate(puzzle, told, limit)
    return told if told.confirmed else _refuted(puzzle, limit) or told


def _told(puzzle: AnyPuzzle, reason: AnyReason) -> Explanation:
    drawing, key = illustrate(puzzle, reason) if drawable(puzzle) else (None, "")
    return Explanation(f"{reason.check(puzzle)} {key}".rstrip(), drawing, confirmed=True)


def _refuted(puzzle: AnyPuzzle, limit: SharedLimit) -> Explanation | None:
    """One verified solution outweighs the NO."""
    with suppress(Undecided):
        result = limit.solve(registry.find(puzzle.kind, registry.AUTO), puzzle, PATIENCE_SECONDS)
        if result.solution is not None:
            text = f"The NO is wrong: {result.solver} found a solution, and it is verified."
            drawing = picture(puzzle, result.solution) if drawable(puzzle) else None
            return Explanation(text, drawing, refutation=result)
    return None
