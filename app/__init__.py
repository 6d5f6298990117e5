"""Solve the Tempter of the Bone maze and the tromino board, and check those who do.

These names, and those of `tempter.models`, are the public ones. Each is loaded on first use,
so that importing the package loads no solver.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tempter.api.cases import generate, read
    from tempter.api.exporting import export
    from tempter.api.solving import (
        count,
        decide,
        explain,
        feasible_lengths,
        longest,
        solutions,
        solve,
    )
    from tempter.api.testing import check, compare, crosscheck
    from tempter.checking.problem import Problem
    from tempter.checking.search.report import Crosscheck
    from tempter.proofs.explanation import Explanation
    from tempter.puzzles.board import Board, Tiling
    from tempter.puzzles.errors import InputError, InvalidSolution
    from tempter.puzzles.maze import Maze
    from tempter.puzzles.tiles import TileSet
    from tempter.reports.comparison import Comparison
    from tempter.solvers.interface import Declined, Limits, Result, Solver, Status, Undecided
    from tempter.solvers.longest import Longest

__all__ = [
    "Board", "Comparison", "Crosscheck", "Declined", "Explanation", "InputError", "InvalidSolution",
    "Limits", "Longest", "Maze", "Problem", "Result", "Solver", "Status", "TileSet", "Tiling",
    "Undecided", "check", "compare", "count", "crosscheck", "decide", "explain", "export",
    "feasible_lengths", "generate", "longest", "read", "solutions", "solve",
]  # fmt: skip

_HOMES = (
    "puzzles.errors", "puzzles.maze", "puzzles.board", "solvers.interface", "api.solving",
    "api.exporting", "api.cases", "proofs.explanation", "checking.problem", "api.testing",
)  # fmt: skip
"""Where to look for a name, the quickest to load first."""

if not TYPE_CHECKING:  # Or type checkers would accept any misspelt name.

    def __getattr__(name):
        if name not in __all__:
            raise AttributeError(f"module 'tempter' has no attribute {name!r}")
        homes = (vars(import_module(f"tempter.{home}")) for home in _HOMES)
        return globals().setdefault(name, next(home[name] for home in homes if name in home))

    def __dir__():
        return __all__
