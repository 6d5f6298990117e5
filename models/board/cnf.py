"""The exact cover as clauses: a variable for each placement, exactly one on each cell."""

from tempter.models.board import placements
from tempter.models.cnf import AtMostOne, Cnf
from tempter.models.encoding import Encoding, variables_at_most
from tempter.puzzles.board import Board


def count_variables(board: Board, amo: str = "pairwise") -> float:
    """Estimate the size in variables. Twenty pairwise clauses take as much memory as one."""
    on_a_cell = sum(map(len, board.tiles.shapes))
    pairs = board.area * on_a_cell**2 / 2 if amo == "pairwise" else 0
    # Counting a piece's placements takes up to a clause for each two of them.
    pairs += sum((board.area * len(piece.shapes)) ** 2 / 2 for piece in board.counted_copies())
    return placements.count_placements(board) + pairs / 20


@variables_at_most(count_variables)
def encode(board: Board, *, amo: AtMostOne = "pairwise") -> Encoding[Cnf]:
    """Write the cover's options as variables, and its items as counts of them."""
    plain, cnf = placements.encode(board), Cnf(amo)
    cover, holders = plain.problem, plain.problem.holders()
    placed = [cnf.new_variable() for _ in cover.options]
    for item in cover.primary:
        literals = [placed[index] for index in holders[item]]
        if (times := cover.capacity(item)) == 1:
            cnf.exactly_one(literals)
        else:
            cnf.exactly(literals, times)
    for item in cover.secondary:
        cnf.at_most((placed[index] for index in holders[item]), cover.capacity(item))
    return Encoding(cnf, dict(zip(plain.meanings, placed, strict=True)), plain.decode)
