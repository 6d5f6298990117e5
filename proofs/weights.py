"""Weightings from a linear program.

By Farkas's lemma one exists exactly when not even fractions of tiles can cover the board.
"""

import math
from collections.abc import Iterator

from ortools.linear_solver import pywraplp  # type: ignore[import-untyped]

from tempter.proofs.audit.geometry import placements
from tempter.proofs.audit.reasons import Weighting
from tempter.puzzles.board import Board
from tempter.puzzles.grid import Cell

_MOST_PLACEMENTS = 100_000
_PATIENCE_MILLISECONDS = 5_000
_ROUNDING_ERROR = 1e-6
_SCALES = (*range(1, 25), *(2**power for power in range(5, 21)))


def weightings(board: Board) -> Iterator[Weighting]:
    """Candidates with ever larger whole numbers. Floating point decides nothing: a check does."""
    fits = board.area * len(board.tiles.shapes) <= _MOST_PLACEMENTS
    if fits and (weights := _lightest_weights(board)):
        yield from (_rounded_up(board, weights, scale) for scale in _SCALES)


def _lightest_weights(board: Board) -> dict[Cell, float] | None:
    """Minimising their sizes leaves most weights at 0, which shows where the trouble is."""
    program = pywraplp.Solver.CreateSolver("GLOP")
    program.SetTimeLimit(_PATIENCE_MILLISECONDS)
    gain = {cell: program.NumVar(0, math.inf, "") for cell in board.cells()}
    loss = {cell: program.NumVar(0, math.inf, "") for cell in board.cells()}
    for tile in placements(board):
        program.Add(program.Sum(gain[cell] - loss[cell] for cell in tile) >= 0)
    program.Add(program.Sum(gain[cell] - loss[cell] for cell in gain) <= -1)
    program.Minimize(program.Sum([*gain.values(), *loss.values()]))
    if program.Solve() not in (program.OPTIMAL, program.FEASIBLE):
        return None
    return {cell: gain[cell].solution_value() - loss[cell].solution_value() for cell in gain}


def _rounded_up(board: Board, weights: dict[Cell, float], scale: int) -> Weighting:
    """Rounding up keeps every tile at 0 or more, and a large scale keeps the total below 0."""
    whole = {cell: math.ceil(scale * weight - _ROUNDING_ERROR) for cell, weight in weights.items()}
    rows, cols = range(board.height), range(board.width)
    return Weighting(tuple(tuple(whole.get((row, col), 0) for col in cols) for row in rows))
