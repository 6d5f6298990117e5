"""Exact cover, in a form that belongs to no engine."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class ExactCover:
    """Choose options that hold each primary item exactly once, and each secondary at most once."""

    primary: Sequence[Hashable]
    options: Sequence[Sequence[Hashable]]
    secondary: Sequence[Hashable] = ()

    def holders(self) -> dict[Hashable, list[int]]:
        """For each item, the indices of the options that hold it. An item may have none."""
        holders: dict[Hashable, list[int]] = {item: [] for item in (*self.primary, *self.secondary)}
        for index, option in enumerate(self.options):
            for item in option:
                holders[item].append(index)
        return holders
