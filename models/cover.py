"""Exact cover, in a form that belongs to no engine."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field

from tempter.puzzles.errors import InputError


@dataclass(frozen=True)
class ExactCover:
    """Choose options that hold each primary item exactly once, and each secondary at most once."""

    primary: Sequence[Hashable]
    options: Sequence[Sequence[Hashable]]
    secondary: Sequence[Hashable] = ()
    capacities: Mapping[Hashable, int] = field(default_factory=dict, hash=False)
    """For an item, a number in place of "once": exactly so often, or if secondary at most."""

    def __post_init__(self) -> None:
        self._check_items()
        items = {*self.primary, *self.secondary}
        for item, capacity in self.capacities.items():
            if item not in items:
                raise InputError(f"{item!r} has a capacity, but is not an item")
            if type(capacity) is not int or capacity < 0:
                raise InputError(f"a capacity is a whole number from 0, not {capacity!r}")

    def capacity(self, item: Hashable) -> int:
        """Return at most how many of the chosen options may hold this item."""
        return self.capacities.get(item, 1)

    def holders(self) -> dict[Hashable, list[int]]:
        """Return, for each item, the indices of the options that hold it. There may be none."""
        holders: dict[Hashable, list[int]] = {item: [] for item in (*self.primary, *self.secondary)}
        for index, option in enumerate(self.options):
            for item in option:
                holders[item].append(index)
        return holders

    def _check_items(self) -> None:
        listed = [*self.primary, *self.secondary]
        items = set(listed)
        if len(items) < len(listed):
            raise InputError(f"the item {_repeated(listed)!r} is listed twice")
        for index, option in enumerate(self.options):
            if len(items.intersection(option)) < len(option):
                unknown = [item for item in option if item not in items]
                if unknown:
                    raise InputError(f"option {index} holds {unknown[0]!r}, which is not an item")
                raise InputError(f"option {index} holds {_repeated(option)!r} twice")


def _repeated(items: Sequence[Hashable]) -> Hashable:
    return Counter(items).most_common(1)[0][0]
