"""Models written in other languages, MiniZinc and ASP. A file's suffix says which.

The file and a puzzle's data make an `Encoding`, and the language's system is its engine. So such
a model is solved, listed, exported and blamed by the same code as any other.
"""

from pathlib import PurePath

BRIDGES = {".mzn": "minizinc:MiniZinc", ".lp": "asp:Clingo"}
"""The class of each engine. They go by name, so that no library is loaded needlessly."""


def bridge_for(file: str) -> str | None:
    """Name the engine for a file of this name, if it is in one of these languages."""
    return BRIDGES.get(PurePath(file).suffix.lower())
