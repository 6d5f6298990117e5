"""What is known about a maze's longest path: one path, and a length that no path exceeds."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from tempter.puzzles.maze import MAX_STEPS, Path

if TYPE_CHECKING:
    from tempter.audit.bound import LengthBound


@dataclass(frozen=True)
class Bounds:
    """The longest path has from `steps` to `bound` steps. The default knows nothing.

    >>> (Bounds([(0, 0), (0, 1)], bound=3) & Bounds(bound=1)).is_closed
    True
    """

    path: Path = ()
    bound: int = MAX_STEPS
    proof: "LengthBound | None" = None
    """Of the bound, if the audit has checked one."""

    @property
    def steps(self) -> int:
        """The length of the path, and -1 without one."""
        return len(self.path) - 1

    @property
    def is_closed(self) -> bool:
        """Whether the path is the longest, or there is sure to be none."""
        return self.steps >= self.bound

    def __and__(self, other: "Bounds") -> "Bounds":
        lower = min(self, other, key=lambda each: (each.bound, each.proof is None))
        return Bounds(max(self.path, other.path, key=len), lower.bound, lower.proof)


NO_PATH = Bounds(bound=-1)
