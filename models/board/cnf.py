"""The exact cover as clauses: a variable for each placement, exactly one on each cell."""

from tempter.models.board import placements
from tempter.models.cnf import AtMostOne, Cnf
from tempter.models.encoding import Encoding, variables_at_most
from tempter.puzzles.board import Board


def count_variables(board: Board, amo: str = "pairwise") -> float:
    """Pairwise clauses are counted too, at twenty to a variable's worth of memory."""
    on_a_cell = sum(map(len, board.tiles.shapes))
    pairs = board.area * on_a_cell**2 / 2 if amo == "pairwise" else 0
    return placements.count_placements(board) + pairs / 20


@variables_at_most(count_variables)
def encode(board: Board, *, amo: AtMostOne = "pairwise") -> Encoding[Cnf]:
    cover, cnf = placements.encode(board), Cnf(amo)
    placed = [cnf.new_variable() for _ in cover.problem.options]
    for options in cover.problem.holders().values():
        cnf.exactly_one(placed[index] for index in options)
    return Encoding(cnf, dict(zip(cover.meanings, placed, strict=True)), cover.decode)
