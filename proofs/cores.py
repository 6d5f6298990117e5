"""A few cells of a board that cannot all be covered, from an unsatisfiable core."""

from collections.abc import Iterable

from pysat.solvers import Solver

from tempter.proofs.audit.encoder import Variables, at_most, copy_clauses
from tempter.proofs.audit.geometry import placements_over
from tempter.puzzles.board import Board
from tempter.puzzles.grid import Cell


def core(board: Board) -> list[Cell] | None:
    """Some cells that tiles cannot cover without overlapping, or None if they can cover all."""
    return _Packing(board).conflict(board.cells())


def minimal_core(board: Board, cells: list[Cell]) -> list[Cell]:
    """A part of a core from which no cell can be left out."""
    packing, kept = _Packing(board), cells
    for cell in cells:
        if cell in kept:
            kept = packing.conflict(other for other in kept if other != cell) or kept
    return kept


class _Packing:
    """Tiles may not overlap or run out, and a cell has to be covered only if that is asked for."""

    def __init__(self, board: Board) -> None:
        self._solver = Solver(name="cadical195")
        self._variables = variables = Variables()
        for cell in board.cells():
            options = [variables[tile] for tile in placements_over(board, cell)]
            self._solver.add_clause([-variables[cell], *options])
            self._solver.append_formula(at_most(1, options, variables))
        self._solver.append_formula(copy_clauses(board, variables))

    def conflict(self, cells: Iterable[Cell]) -> list[Cell] | None:
        wanted = {self._variables[cell]: cell for cell in cells}
        if self._solver.solve(assumptions=list(wanted)) is not False:
            return None
        return sorted(wanted[variable] for variable in self._solver.get_core())
