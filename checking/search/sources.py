"""Sets of cases, cut into shards that any worker can turn into the same cases."""

import hashlib
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice, product
from random import Random
from typing import Protocol

from tempter.checking.problems.grid import AnyGridProblem
from tempter.puzzles.errors import InputError
from tempter.puzzles.formats import as_input
from tempter.puzzles.grid import MAX_SIDE, AnyPuzzle, Rows

# Journals name shards by their index, so a change to how any source is cut needs a new `cut`.
_CUT = 1
_CASES_IN_A_SHARD = 10
_TRIES_FOR_AN_ACCEPTED_CASE = 200
_MOST_LAYOUTS = 2**47


@dataclass(frozen=True)
class Shard:
    """A part of a source: one job for a worker, and one record in a journal."""

    cases: Callable[[], Sequence[AnyPuzzle]]
    weight: int
    """How many of the source's cases it stands for, skipped symmetric copies included."""


class Source(Protocol):
    """Where a campaign's cases come from."""

    @property
    def total(self) -> int:
        """How many cases there are."""

    def shards(self) -> Iterator[Shard]:
        """The cases, always cut in the same way."""

    def identity(self) -> dict[str, object]:
        """Equal for two sources only if their shards are."""


@dataclass(frozen=True)
class Listed:
    """Cases that are at hand, as from a file."""

    cases: Sequence[AnyPuzzle]
    size: int = _CASES_IN_A_SHARD

    @property
    def total(self) -> int:
        return len(self.cases)

    def shards(self) -> Iterator[Shard]:
        for begin in range(0, self.total, self.size):
            part = self.cases[begin : begin + self.size]
            yield Shard(partial(list, part), len(part))

    def identity(self) -> dict[str, object]:
        digest = hashlib.sha256("".join(map(as_input, self.cases)).encode()).hexdigest()
        return {"cases": f"{self.total} with digest {digest[:16]}", "cut": [_CUT, self.size]}


@dataclass(frozen=True)
class Generated:
    """Random cases. Each shard has a seed of its own, so the number of workers changes none."""

    kind: AnyGridProblem
    total: int
    seed: int
    max_side: int
    accepts: Callable[[AnyPuzzle], bool] = lambda puzzle: True

    def shards(self) -> Iterator[Shard]:
        for begin in range(0, self.total, _CASES_IN_A_SHARD):
            size = min(_CASES_IN_A_SHARD, self.total - begin)
            yield Shard(partial(self._generate, begin, size), size)

    def _generate(self, begin: int, size: int) -> list[AnyPuzzle]:
        stream = self.kind.random(Random(f"{self.seed}/{begin}"), self.max_side)
        return [self._next_accepted(stream) for _ in range(size)]

    def _next_accepted(self, stream: Iterator[AnyPuzzle]) -> AnyPuzzle:
        """Or, if a solver takes none of them, one on which it will say so."""
        accepted = filter(self.accepts, islice(stream, _TRIES_FOR_AN_ACCEPTED_CASE))
        return next(chain(accepted, stream))

    def identity(self) -> dict[str, object]:
        return {"random": self.total, "seed": self.seed, "max side": self.max_side, "cut": _CUT}


@dataclass(frozen=True)
class Exhaustive:
    """Every case with 2 to `height` rows and 2 to `width` columns."""

    kind: AnyGridProblem
    height: int
    width: int
    skip_symmetric: bool = False

    @classmethod
    def parse(cls, kind: AnyGridProblem, size: str, skip_symmetric: bool = False) -> "Exhaustive":
        """The source for a size such as `3x4`."""
        return cls.up_to(kind, *parse_shape(size), skip_symmetric)

    @classmethod
    def up_to(
        cls, kind: AnyGridProblem, height: int, width: int, skip_symmetric: bool = False
    ) -> "Exhaustive":
        """The source, or an InputError if it has too many cases ever to be run."""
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
        """What is covered, and how many cases that is."""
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

    def _cases(self, shape: tuple[int, int], indices: range) -> list[AnyPuzzle]:
        layouts = (self.kind.layout(*shape, index) for index in indices)
        kept = filter(self._is_first_copy, layouts) if self.skip_symmetric else layouts
        return [case for layout in kept for case in self.kind.cases_on(layout)]

    def _is_first_copy(self, layout: Rows) -> bool:
        """A turned copy only counts if its shape is in the campaign too."""
        return not any(
            copy < layout and len(copy) <= self.height and len(copy[0]) <= self.width
            for copy in self.kind.equivalents(layout)
        )

    def identity(self) -> dict[str, object]:
        size = f"{self.height}x{self.width}"
        return {"exhaustive": size, "symmetric copies": not self.skip_symmetric, "cut": _CUT}


def parse_shape(size: str) -> tuple[int, int]:
    """The rows and columns in a text such as `3x4`."""
    match = re.fullmatch(r"\s*(\d{1,4})\s*[xX×]\s*(\d{1,4})\s*", size)
    if not match or min(int(match[1]), int(match[2])) < 2:
        raise InputError(f"an exhaustive size is ROWSxCOLUMNS from 2x2 up, not {size!r}")
    return int(match[1]), int(match[2])
