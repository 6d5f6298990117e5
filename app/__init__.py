"""Solve the Tempter of the Bone maze and the tromino board, and check those who do.

These names, and those of `tempter.models`, are the public ones. Each is loaded on first use,
so that importing the package loads no solver.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tempter.api import (
        check,
        count,
        crosscheck,
        decide,
        feasible_lengths,
        read,
        solutions,
        solve,
    )
    from tempter.checking.crosscheck.contest import Crosscheck
    from tempter.puzzles.board import Board, Tiling
    from tempter.puzzles.errors import InputError, InvalidSolution
    from tempter.puzzles.maze import Maze
    from tempter.puzzles.tiles import TileSet
    from tempter.solvers.interface import Limits, Result, Solver, Status, Undecided

__all__ = [
    "Board", "Crosscheck", "InputError", "InvalidSolution", "Limits", "Maze", "Result", "Solver",
    "Status", "TileSet", "Tiling", "Undecided", "check", "count", "crosscheck", "decide",
    "feasible_lengths", "read", "solutions", "solve",
]  # fmt: skip

_HOMES = (
    "puzzles.errors", "puzzles.maze", "puzzles.board", "solvers.interface", "api",
)  # fmt: skip

if not TYPE_CHECKING:  # Or type checkers would accept any misspelt name.

    def __getattr__(name):
        if name not in __all__:
            raise AttributeError(f"module 'tempter' has no attribute {name!r}")
        homes = (vars(import_module(f"tempter.{home}")) for home in _HOMES)
        return globals().setdefault(name, next(home[name] for home in homes if name in home))

    def __dir__():
        return __all__
