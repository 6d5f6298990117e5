"""The sources that only a grid has: every case up to a size, and families of cases that grow."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import product
from random import Random

from tempter.checking.problems.grid import AnyGridProblem
from tempter.checking.search.sources import CUT, FixedSource, Shard
from tempter.puzzles.errors import InputError, each_of, unknown_name, whole_number
from tempter.puzzles.grid import MAX_SIDE, AnyPuzzle, Rows

DEFAULT_SIDES = range(4, 9)
_MOST_LAYOUTS = 2**47


@dataclass
class Exhaustive(FixedSource):
    """Every case with 2 to `height` rows and 2 to `width` columns."""

    kind: AnyGridProblem
    height: int
    width: int
    skip_symmetric: bool = False
    repeats_cases = False

    @classmethod
    def parse(cls, kind: AnyGridProblem, size: str, skip_symmetric: bool = False) -> "Exhaustive":
        """Return the source for a size such as `3x4`."""
        return cls.up_to(kind, *parse_shape(size), skip_symmetric)

    @classmethod
    def up_to(
        cls, kind: AnyGridProblem, height: int, width: int, skip_symmetric: bool = False
    ) -> "Exhaustive":
        """Return the source, or raise InputError if it has too many cases ever to be run."""
        if max(height, width) > MAX_SIDE or kind.count_layouts(height, width) > _MOST_LAYOUTS:
            raise InputError(f"every case up to {height}x{width} would take millennia")
        return cls(kind, height, width, skip_symmetric)

    @property
    def shapes(self) -> list[tuple[int, int]]:
        """The heights and widths that have cases, smallest first."""
        every = product(range(2, self.height + 1), range(2, self.width + 1))
        wanted = (shape for shape in every if self.kind.count_layouts(*shape))
        return sorted(wanted, key=lambda shape: shape[0] * shape[1])

    @property
    def total(self) -> int:
        return sum(self.kind.count_layouts(*s) * self._cases_a_layout(s) for s in self.shapes)

    @property
    def extent(self) -> str:
        """What is covered, in words."""
        shapes = ", ".join(f"{height}x{width}" for height, width in self.shapes)
        return f"every {self.kind.name} of the shapes {shapes}"

    def describe(self) -> str:
        """Return what is covered, and how many cases that is."""
        return f"{self.extent}: {self.total:,} cases"

    def shards(self) -> Iterator[Shard]:
        for shape in self.shapes:
            layouts, each = self.kind.count_layouts(*shape), self._cases_a_layout(shape)
            size = min(max(layouts // 128, 16), 2048)
            for begin in range(0, layouts, size):
                indices = range(begin, min(begin + size, layouts))
                yield Shard(partial(self._cases, shape, indices), len(indices) * each)

    def _cases_a_layout(self, shape: tuple[int, int]) -> int:
        return len(self.kind.cases_on(self.kind.layout(*shape, 0)))

    def _cases(self, shape: tuple[int, int], indices: range, _: object = None) -> list[AnyPuzzle]:
        layouts = (self.kind.layout(*shape, index) for index in indices)
        kept = filter(self._is_first_copy, layouts) if self.skip_symmetric else layouts
        return [case for layout in kept for case in self.kind.cases_on(layout)]

    def _is_first_copy(self, layout: Rows) -> bool:
        """Return whether it sorts before each turned copy whose shape is in the campaign too."""
        return not any(
            copy < layout and len(copy) <= self.height and len(copy[0]) <= self.width
            for copy in self.kind.equivalents(layout)
        )

    def identity(self) -> dict[str, object]:
        size = f"{self.height}x{self.width}"
        return {"exhaustive": size, "symmetric copies": not self.skip_symmetric, "cut": CUT}


def parse_shape(size: str) -> tuple[int, int]:
    """Return the rows and columns in a text such as `3x4`."""
    match = re.fullmatch(r"\s*(\d{1,4})\s*[xX×]\s*(\d{1,4})\s*", size)
    if not match or min(int(match[1]), int(match[2])) < 2:
        raise InputError(f"an exhaustive size is ROWSxCOLUMNS from 2x2 up, not {size!r}")
    return int(match[1]), int(match[2])


def family_cases(
    kind: AnyGridProblem, name: str, sides: Iterable[int], seed: int
) -> Iterator[AnyPuzzle]:
    """Return a few cases for each side. Those of one side do not depend on the other sides."""
    if name not in kind.families():
        raise unknown_name(f"{kind.name} family", str(name), kind.families())
    make = kind.families()[name]
    given = each_of("sizes", "a list of sides", sides)
    checked = [whole_number("a size", side, 2, MAX_SIDE) for side in given]
    return (case for side in checked for case in make(side, Random(f"{seed}/{side}")))
