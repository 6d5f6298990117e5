"""The cases of a family, which grow with a size."""

from collections.abc import Iterable, Iterator
from random import Random

from tempter.checking.problems.grid import AnyGridProblem
from tempter.puzzles.errors import each_of, unknown_name, whole_number
from tempter.puzzles.grid import MAX_SIDE, AnyPuzzle

DEFAULT_SIDES = range(4, 9)


def family_cases(
    kind: AnyGridProblem, name: str, sides: Iterable[int], seed: int
) -> Iterator[AnyPuzzle]:
    """A few cases for each side. Those of one side do not depend on the other sides."""
    if name not in kind.families():
        raise unknown_name(f"{kind.name} family", str(name), kind.families())
    make = kind.families()[name]
    given = each_of("sizes", "a list of sides", sides)
    checked = [whole_number("a size", side, 2, MAX_SIDE) for side in given]
    return (case for side in checked for case in make(side, Random(f"{seed}/{side}")))
