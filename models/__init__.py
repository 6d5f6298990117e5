"""Puzzles as constraint problems, and the way back. Nothing here solves.

These names are what an encoding of your own needs.
"""

from tempter.models.cnf import Cnf
from tempter.models.cover import ExactCover
from tempter.models.encoding import Encoding
from tempter.models.facts import (
    At,
    Move,
    Place,
    path_from_moves,
    path_from_positions,
    tiling_from_places,
)

__all__ = [
    "At",
    "Cnf",
    "Encoding",
    "ExactCover",
    "Move",
    "Place",
    "path_from_moves",
    "path_from_positions",
    "tiling_from_places",
]
