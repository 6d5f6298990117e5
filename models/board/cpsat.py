"""The exact cover in CP-SAT: a Boolean for each placement, exactly one on each cell."""

from ortools.sat.python.cp_model import CpModel

from tempter.models.board import placements
from tempter.models.encoding import Encoding, variables_at_most
from tempter.puzzles.board import Board


@variables_at_most(placements.count_placements)
def encode(board: Board) -> Encoding[CpModel]:
    """Write the cover's options as Booleans, and its items as sums of them."""
    plain, model = placements.encode(board), CpModel()
    cover, holders = plain.problem, plain.problem.holders()
    placed = [model.new_bool_var("") for _ in cover.options]
    for item in cover.primary:
        literals = [placed[index] for index in holders[item]]
        if (times := cover.capacity(item)) == 1:
            model.add_exactly_one(literals)
        else:
            model.add(sum(literals) == times)
    for item in cover.secondary:
        model.add(sum(placed[index] for index in holders[item]) <= cover.capacity(item))
    return Encoding(model, dict(zip(plain.meanings, placed, strict=True)), plain.decode)
