"""Which solvers share code. A bug that two solvers share cannot be seen by comparing them.

The puzzle types, the engines and the public building blocks of `tempter.models` do not count.
"""

import os
import sys
from enum import Enum
from functools import cache
from types import FrameType

STANDARD_FOLDER = os.path.dirname(os.__file__)  # noqa: PTH120
_STANDARD_LIBRARY = sys.stdlib_module_names - {"__main__"}


class Dependency(Enum):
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
    SWEEP = ("direct.frontier_maze", "direct.frontier_board", "direct.sweep")
    BLOCKS = ("direct.blocks", "direct.layout", "direct.obstacles", "direct.breakout")
    MATCHING = ("direct.matching",)


Dependencies = frozenset[Dependency]


@cache
def dependencies_of(module: str) -> Dependencies:
    """What running this module's code gives a solver: nothing, unless the module is listed."""
    if not module.startswith("tempter."):
        return frozenset()
    dotted = f"{module}."
    return frozenset(
        each for each in Dependency if any(f".{part}." in dotted for part in each.value)
    )


def is_library_file(file: str) -> bool:
    """Return whether a file is Python's own, or belongs to an installed package."""
    return file.startswith(("<frozen", STANDARD_FOLDER)) or "-packages/" in file


@cache
def is_users_code(module: str, file: str, home: str = "") -> bool:
    """Return whether code is neither tempter's nor a library's.

    `home` is the package of the user's solver, which is theirs even if it is installed.
    """
    package = module.partition(".")[0]
    if package == "tempter" or package in _STANDARD_LIBRARY:
        return False
    return package == home or not is_library_file(file)


def is_users(frame: FrameType, home: str = "") -> bool:
    """Return whether a frame is running the user's code."""
    return is_users_code(str(frame.f_globals.get("__name__")), frame.f_code.co_filename, home)
