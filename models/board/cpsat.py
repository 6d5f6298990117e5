"""The exact cover in CP-SAT: a Boolean for each placement, exactly one on each cell."""

from ortools.sat.python.cp_model import CpModel

from tempter.models.board import placements
from tempter.models.encoding import Encoding, variables_at_most
from tempter.puzzles.board import Board


@variables_at_most(placements.count_placements)
def encode(board: Board) -> Encoding[CpModel]:
    cover, model = placements.encode(board), CpModel()
    placed = [model.new_bool_var("") for _ in cover.problem.options]
    for options in cover.problem.holders().values():
        model.add_exactly_one(placed[index] for index in options)
    return Encoding(model, dict(zip(cover.meanings, placed, strict=True)), cover.decode)
