"""Weightings: from a matching for dominoes, and from a linear program for any tiles.

By Farkas's lemma one exists exactly when not even fractions of tiles can cover the board.
"""

import math
from collections.abc import Iterator

from ortools.linear_solver import pywraplp  # type: ignore[import-untyped]

from tempter.proofs.audit.geometry import placements
from tempter.proofs.audit.reasons import Weighting
from tempter.puzzles.board import Board
from tempter.puzzles.grid import Cell
from tempter.puzzles.tiles import shape_of
from tempter.solvers.direct.matching import crowded_cells

_MOST_PLACEMENTS = 100_000
_PATIENCE_MILLISECONDS = 5_000
_ROUNDING_ERROR = 1e-6
_SCALES = (*range(1, 25), *(2**power for power in range(5, 21)))


def weightings(board: Board) -> Iterator[Weighting]:
    """Candidates with ever larger whole numbers. Floating point decides nothing: a check does."""
    if board.tiles.are_dominoes and (crowded := crowded_cells(board)):
        # A domino on a crowded cell also covers a neighbour, and there are too few of those.
        neighbours = {near: 1 for cell in crowded for near in board.neighbours(cell)}
        yield _as_weighting(board, neighbours | dict.fromkeys(crowded, -1))
    fits = board.area * len(board.tiles.shapes) <= _MOST_PLACEMENTS
    if fits and (weights := _lightest_weights(board)):
        yield from (_rounded_up(board, weights, scale) for scale in _SCALES)


def _lightest_weights(board: Board) -> dict[Cell, float] | None:
    """Minimising their sizes leaves most weights at 0, which shows where the trouble is."""
    program = pywraplp.Solver.CreateSolver("GLOP")
    program.SetTimeLimit(_PATIENCE_MILLISECONDS)
    gain = {cell: program.NumVar(0, math.inf, "") for cell in board.cells()}
    loss = {cell: program.NumVar(0, math.inf, "") for cell in board.cells()}
    # Each copy of a limited piece may fall short of 0, if the board falls shorter than them all.
    limits, piece_of = board.limits(), board.tiles.piece_by_shape()
    short = {piece: program.NumVar(0, math.inf, "") for piece in limits}
    for tile in placements(board):
        weight = program.Sum(gain[cell] - loss[cell] for cell in tile)
        program.Add(weight + short.get(piece_of[shape_of(tile)], 0) >= 0)
    all_short = program.Sum(copies * short[piece] for piece, copies in limits.items())
    program.Add(program.Sum(gain[cell] - loss[cell] for cell in gain) + all_short <= -1)
    program.Minimize(program.Sum([*gain.values(), *loss.values()]))
    if program.Solve() not in (program.OPTIMAL, program.FEASIBLE):
        return None
    return {cell: gain[cell].solution_value() - loss[cell].solution_value() for cell in gain}


def _rounded_up(board: Board, weights: dict[Cell, float], scale: int) -> Weighting:
    """Rounding up keeps every tile at 0 or more, and a large scale keeps the total below 0."""
    whole = {cell: math.ceil(scale * weight - _ROUNDING_ERROR) for cell, weight in weights.items()}
    return _as_weighting(board, whole)


def _as_weighting(board: Board, whole: dict[Cell, int]) -> Weighting:
    rows, cols = range(board.height), range(board.width)
    return Weighting(tuple(tuple(whole.get((row, col), 0) for col in cols) for row in rows))
