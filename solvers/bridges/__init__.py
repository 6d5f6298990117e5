"""Models written in other languages, MiniZinc and ASP. A file's suffix says which.

The file and a puzzle's data make an `Encoding`, and the language's system is its engine. So such
a model is solved, listed, exported and blamed by the same code as any other.
"""

from pathlib import PurePath
from typing import NamedTuple


class Bridge(NamedTuple):
    """Where the parts of a bridge are. They go by name, so no library is loaded needlessly."""

    engine: str
    """The engine's class, whose options may follow the file's name."""
    encoder: str
    """What its functions in `encoders.py` are called, after `maze_` or `board_`."""


BRIDGES = {
    ".mzn": Bridge("minizinc:MiniZinc", "as_minizinc"),
    ".lp": Bridge("asp:Clingo", "as_asp"),
}


def bridge_for(file: str) -> Bridge | None:
    """Return the bridge for a file of this name, if it is in one of these languages."""
    return BRIDGES.get(PurePath(file).suffix.lower())
