"""A proof, in whole numbers, that no path has some number of steps or more.

A path is a point z of 0s and 1s, which say what corridors and junctions it uses. A *row* is an
inequality `terms · z >= least` that holds for every such path. So does any sum of multiples of
rows. If no 0s and 1s at all can satisfy the sum, there is no such path. Where one sum is not
enough, a tree tries both values of some variables, and each leaf has a sum of its own.

Below, the one corridor has 2 steps. Row 0 says 2z >= 4, which neither 0 nor 1 satisfies.

>>> LengthBound(steps=3, tree=((0, 1),)).check(Maze("S.D", 4))
'No path has 3 steps or more: a sum of inequalities that every path obeys rules it out.'

The travelling salesman's tours are certified in this way (Applegate, Bixby, Chvátal, Cook and
others, "Certification of an optimal TSP tour through 85,900 cities", 2009).
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from tempter.audit import TooLarge, require
from tempter.audit.reasons import colour, require_unusable
from tempter.puzzles.grid import Cell, around
from tempter.puzzles.maze import Maze

Numbers = tuple[int, ...]

MAX_CELLS = 512 * 512
MAX_ROWS = 100_000
MAX_JUNCTIONS = 1_000_000
"""Over the sets of all the rows."""
MAX_NODES = 10_000
MAX_TERMS = 20_000_000
"""Over all the leaves: a short file could cite a long row very often."""
_ENDS = {0, 1}


class _Row(NamedTuple):
    terms: dict[int, int]
    least: int
    is_equation: bool = False


@dataclass(frozen=True)
class LengthBound:
    """The rows are numbered from 0: the length, each junction's degree, `loops`, `parities`."""

    kind: ClassVar[str] = "bound"
    steps: int
    set_aside: tuple[Cell, ...] = ()
    loops: tuple[tuple[Numbers, int], ...] = ()
    """Each is a set of junctions, and one of them."""
    parities: tuple[tuple[Numbers, Numbers], ...] = ()
    """Each is a set of junctions, and some of the corridors that leave it."""
    tree: tuple[int | Numbers, ...] = ()
    """In preorder, with 0 before 1. A leaf lists rows, each followed by its multiplier."""

    def check(self, maze: Maze) -> str:
        """Raise Refused unless every leaf's sum is a contradiction, and T is `steps` or more."""
        _require_at_most(MAX_CELLS, maze.area, "open cells")
        sizes = [len(inside) for inside, _ in (*self.loops, *self.parities)]
        _require_at_most(MAX_ROWS, len(sizes), "loop and parity rows")
        _require_at_most(MAX_JUNCTIONS, sum(sizes), "junctions in its sets")
        _require_at_most(MAX_NODES, len(self.tree), "nodes")
        require(maze.steps >= self.steps, f"it says nothing of fewer than {self.steps} steps")
        require_unusable(maze, set(self.set_aside))
        graph = _Graph(maze, set(self.set_aside))
        # Each step changes the chessboard colour, so all lengths have one parity.
        least = self.steps + (self.steps + colour(maze.start) + colour(maze.door)) % 2
        rows = [graph.length_row(least), *graph.degree_rows()]
        rows += [graph.loop_row(set(inside), visited) for inside, visited in self.loops]
        rows += [graph.parity_row(set(inside), set(some)) for inside, some in self.parities]

        leaves = [node for node in self.tree if not isinstance(node, int)]
        cited = [number for leaf in leaves for number in leaf[::2]]
        require(all(0 <= number < len(rows) for number in cited), "a leaf cites an unknown row")
        _require_at_most(MAX_TERMS, sum(len(rows[n].terms) for n in cited), "terms to add up")
        for fixed, leaf in self._leaves():
            _require_contradiction(rows, leaf, fixed)
        how = "a sum of inequalities that every path obeys rules it out"
        cases = f", in each of {len(leaves):,} cases" if len(leaves) > 1 else ""
        return f"No path has {self.steps} steps or more: {how}{cases}."

    def _leaves(self) -> Iterator[tuple[dict[int, int], Numbers]]:
        """Yield each leaf, after the values that the branches above it give their variables."""
        trail: list[tuple[int, int]] = []
        for place, node in enumerate(self.tree, 1):
            if isinstance(node, int):
                trail.append((node, 0))
                continue
            yield dict(trail), node
            while trail and trail[-1][1] == 1:
                trail.pop()
            if not trail:
                require(place == len(self.tree), "the tree goes on after its last leaf")
                return
            trail[-1] = trail[-1][0], 1
        require(False, "the tree is cut short")


def _require_contradiction(rows: list[_Row], leaf: Numbers, fixed: dict[int, int]) -> None:
    """Raise Refused if some 0s and 1s, with these variables fixed, satisfy the leaf's sum."""
    require(len(leaf) % 2 == 0, "a row of a leaf has no multiplier")
    total, least = defaultdict[int, int](int), 0
    for number, multiplier in zip(leaf[::2], leaf[1::2], strict=True):
        row = rows[number]
        require(multiplier >= 0 or row.is_equation, "an inequality has a negative multiplier")
        least += multiplier * row.least
        for variable, factor in row.terms.items():
            total[variable] += multiplier * factor
    most = sum(factor * fixed.get(variable, factor > 0) for variable, factor in total.items())
    require(most < least, "the sum of a leaf is no contradiction")


def _require_at_most(limit: int, count: int, what: str) -> None:
    if count > limit:
        raise TooLarge(f"it has more than {limit:,} {what}")


class _Graph:
    """A maze as junctions and the corridors between them, of which a path uses all or nothing.

    The junctions are the start, the door, and then in reading order each other cell that does not
    have two neighbours. The corridors are sorted by their junctions and then by their steps.
    The variables are numbered from 0, with the corridors first and then the junctions.
    """

    def __init__(self, maze: Maze, aside: set[Cell]) -> None:
        floor, ends = set(maze.cells()) - aside, [maze.start, maze.door]
        near = {cell: floor.intersection(around(cell)) for cell in floor}
        others = sorted(cell for cell in floor.difference(ends) if len(near[cell]) != 2)
        numbers = {cell: number for number, cell in enumerate(ends + others)}
        corridors = []
        for junction, number in numbers.items():
            for cell in near[junction]:
                before, steps = junction, 1
                while cell not in numbers:
                    before, (cell,), steps = cell, near[cell] - {before}, steps + 1
                if number < numbers[cell]:  # Once each. No path comes back to a junction.
                    corridors.append((number, numbers[cell], steps))
        self._corridors = sorted(corridors)
        self._exits = {number: set[int]() for number in numbers.values()}
        for corridor, (one, other, _) in enumerate(self._corridors):
            self._exits[one].add(corridor)
            self._exits[other].add(corridor)

    def length_row(self, least: int) -> _Row:
        """Say that the corridors which are used have at least so many steps."""
        return _Row({n: steps for n, (_, _, steps) in enumerate(self._corridors)}, least)

    def degree_rows(self) -> Iterator[_Row]:
        """Say that a path uses one corridor at each end, and two at each other junction on it."""
        for junction, exits in self._exits.items():
            if junction in _ENDS:
                yield _Row(dict.fromkeys(exits, 1), 1, is_equation=True)
            else:
                yield _Row(self._less_twice(exits, junction), 0, is_equation=True)

    def loop_row(self, inside: set[int], visited: int) -> _Row:
        """Say that a path enters and leaves a set without an end, if it visits a junction there."""
        require(visited in inside, "the junction of a loop row is outside its set")
        require(inside.isdisjoint(_ENDS), "the set of a loop row holds an end")
        return _Row(self._less_twice(self._border(inside), visited), 0)

    def parity_row(self, inside: set[int], some: set[int]) -> _Row:
        """Say that a path does not cross a border by just `some`, which has the wrong parity.

        It crosses an odd number of times if, and only if, one end is inside.
        """
        border = self._border(inside)
        require(some <= border, "a corridor of a parity row does not leave its set")
        require((len(some) + len(inside & _ENDS)) % 2 == 1, "a parity row rules out no parity")
        return _Row({corridor: -1 if corridor in some else 1 for corridor in border}, 1 - len(some))

    def _less_twice(self, corridors: set[int], junction: int) -> dict[int, int]:
        return dict.fromkeys(corridors, 1) | {len(self._corridors) + junction: -2}

    def _border(self, inside: set[int]) -> set[int]:
        """The corridors that have just one of their two junctions in a set."""
        require(inside <= self._exits.keys(), "a set has an unknown junction")
        border: set[int] = set()
        for junction in inside:
            border ^= self._exits[junction]
        return border
