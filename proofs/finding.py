"""Finding a reason for a NO: propose candidates, simplest first, until one passes its check.

A board's weighting comes from a matching for dominoes, and from a linear program for any tiles.
By Farkas's lemma one exists exactly when not even fractions of tiles can cover the board.
"""

import math
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import cast

from ortools.linear_solver import pywraplp  # type: ignore[import-untyped]

from tempter.audit import Refused, reasons
from tempter.audit.bound import LengthBound
from tempter.audit.reasons import AnyReason, Weighting, placements
from tempter.puzzles.board import Board
from tempter.puzzles.grid import AnyPuzzle, Cell
from tempter.puzzles.maze import Maze
from tempter.puzzles.tiles import shape_of
from tempter.solvers.direct.branch_and_cut import BranchAndCut
from tempter.solvers.direct.matching import crowded_cells
from tempter.solvers.direct.obstacles import Obstacles
from tempter.solvers.direct.reduction import ReducedGrid
from tempter.solvers.direct.stretch import stretch
from tempter.solvers.interface import Limits

_MOST_CELLS_FOR_ROOMS = 512 * 512
_MOST_PLACEMENTS = 100_000
_TIMEOUT_MILLISECONDS = 5_000
_ROUNDING_ERROR = 1e-6
_SCALES = (*range(1, 25), *(2**power for power in range(5, 21)))


def quick_reason(puzzle: AnyPuzzle) -> AnyReason | None:
    """A reason that takes a few passes over the grid to find."""
    if isinstance(puzzle, Maze):
        return _first_true(_maze_candidates(puzzle), puzzle)
    return _first_true(_board_candidates(cast(Board, puzzle)), puzzle)


def slow_reason(puzzle: AnyPuzzle) -> AnyReason | None:
    """A reason that takes a linear program to find."""
    return _first_true(weightings(puzzle), puzzle) if isinstance(puzzle, Board) else None


def length_bound(maze: Maze) -> LengthBound | None:
    """Prove that no path has T steps or more, unless one has. Raises Undecided to give up."""
    grid, deadline = ReducedGrid(maze), Limits().start()
    # A T far below the longest length is common, and a longer path shows that soonest.
    paths = stretch(grid, grid.most_steps, deadline, idle_rounds=2)
    if any(len(path) > maze.steps for path in paths):
        return None
    found = BranchAndCut(grid, deadline).refute(maze.steps)
    return next((each for each in found if isinstance(each, LengthBound)), None)


def any_reason(puzzle: AnyPuzzle) -> AnyReason | None:
    """The simplest reason that can be found."""
    return quick_reason(puzzle) or slow_reason(puzzle)


def _first_true(candidates: Iterable[AnyReason], puzzle: AnyPuzzle) -> AnyReason | None:
    for reason in candidates:
        with suppress(Refused):
            reason.check(puzzle)
            return reason
    return None


def _maze_candidates(maze: Maze) -> Iterator[AnyReason]:
    yield from (reasons.CutOff(), reasons.TooFar(), reasons.WrongParity())
    yield reasons.TooFewCells(set_aside=())
    if maze.area <= _MOST_CELLS_FOR_ROOMS:
        yield reasons.TooFewCells(set_aside=ReducedGrid(maze).side_rooms)


def _board_candidates(board: Board) -> Iterator[AnyReason]:
    obstacles = Obstacles(board)
    yield from (reasons.TooManyCopies(), reasons.TooFewCopies())
    if cell := obstacles.uncoverable_cell():
        yield reasons.Uncoverable(cell)
    if cell := obstacles.indivisible_part():
        yield reasons.IndivisibleArea(cell)
    if pattern := obstacles.colouring():
        yield reasons.Colouring(pattern)


def weightings(board: Board) -> Iterator[Weighting]:
    """Yield candidates in ever larger whole numbers, for the check to decide on."""
    if board.tiles.are_dominoes and (crowded := crowded_cells(board)):
        # A domino on a crowded cell also covers a neighbour, and there are too few of those.
        neighbours = {near: 1 for cell in crowded for near in board.neighbours(cell)}
        yield _as_weighting(board, neighbours | dict.fromkeys(crowded, -1))
    fits = board.area * len(board.tiles.shapes) <= _MOST_PLACEMENTS
    if fits and (weights := _lightest_weights(board)):
        yield from (_rounded_up(board, weights, scale) for scale in _SCALES)


def _lightest_weights(board: Board) -> dict[Cell, float] | None:
    """The smallest weights that will do. Most are 0, which shows where the trouble is."""
    program = pywraplp.Solver.CreateSolver("GLOP")
    program.SetTimeLimit(_TIMEOUT_MILLISECONDS)
    gain = {cell: program.NumVar(0, math.inf, "") for cell in board.cells()}
    most_loss = 0 if board.tiles.gaps else math.inf
    loss = {cell: program.NumVar(0, most_loss, "") for cell in board.cells()}
    # Each copy of a limited piece may fall short of 0, if the board falls shorter than them all.
    limits, piece_of = board.counted_copies(), board.tiles.piece_by_shape()
    least = -math.inf if board.tiles.use_all else 0  # A copy that must be laid may exceed 0 too.
    short = {piece: program.NumVar(least, math.inf, "") for piece in limits}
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
    """Scale the weights and round them up, which keeps every tile at 0 or more."""
    whole = {cell: math.ceil(scale * weight - _ROUNDING_ERROR) for cell, weight in weights.items()}
    return _as_weighting(board, whole)


def _as_weighting(board: Board, whole: dict[Cell, int]) -> Weighting:
    rows, cols = range(board.height), range(board.width)
    return Weighting(tuple(tuple(whole.get((row, col), 0) for col in cols) for row in rows))
