"""Which solvers share code. A bug that two solvers share cannot be seen by comparing them.

The puzzle types, the engines and the public building blocks of `tempter.models` give no lineage.
"""

from enum import Enum
from functools import cache


class Lineage(Enum):
    """A body of code on which a solver's answers rest. The value lists its modules."""

    MAZE_MODELS = ("models.maze",)
    BOARD_MODELS = ("models.board",)
    BACKTRACKING = ("reference.backtracking",)
    RECURSION = ("reference.recursive",)
    BITBOARD = ("direct.bitboard", "direct.batch")
    REDUCTION = ("direct.reduction",)
    CUTS = ("direct.branch_and_cut", "direct.cuts")
    STRETCHING = ("direct.stretch", "direct.rewiring")
    SEPARATORS = (
        "direct.separator",
        "direct.decomposition",
        "direct.merging",
        "direct.pairings",
        "direct.polish",
    )
    SWEEP = (
        "direct.frontier_maze",
        "direct.frontier_board",
        "direct.plugs",
        "direct.sweep",
        "direct.sweep_loops",
    )
    BLOCKS = (
        "direct.blocks",
        "direct.layout",
        "direct.obstacles",
        "direct.breakout",
    )
    MATCHING = ("direct.matching",)


Lineages = frozenset[Lineage]


@cache
def lineage_of(module: str) -> Lineages:
    """What running this module's code gives a solver: nothing, unless the module is listed."""
    if not module.startswith("tempter."):
        return frozenset()
    dotted = f"{module}."
    return frozenset(each for each in Lineage if any(f".{part}." in dotted for part in each.value))
