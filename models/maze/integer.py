"""The constraint programmer's model: an integer position for each step, all different."""

from itertools import pairwise

from ortools.sat.python.cp_model import CpModel, Domain, IntVar

from tempter.models.encoding import Encoding, variables_at_most
from tempter.models.facts import At, Move, path_from_positions
from tempter.models.maze import floor
from tempter.puzzles.grid import Cell
from tempter.puzzles.maze import Maze

Numbers = dict[Cell, int]


# CP-SAT expands each table into a Boolean for each of its rows.
@variables_at_most(lambda maze, **_: 2 * floor.count_positions(maze, windows=False))
def encode(maze: Maze, *, windows: floor.Windows = True) -> Encoding[CpModel]:
    """A variable for each step, whose value is the number of a cell."""
    graph, model = floor.floor_graph(maze), CpModel()
    steps = floor.possible_steps(maze, graph, windows)
    number = {cell: index for index, cell in enumerate(graph)}
    domains = [[cell for cell in graph if step in steps[cell]] for step in range(maze.steps + 1)]
    position = [new_position(model, [number[cell] for cell in cells]) for cells in domains]

    pin_ends(model, position, maze, number)
    model.add_all_different(position)
    follow_allowed_moves(model, position, floor.moves(maze, graph), number)
    meanings = {
        At(cell, step): (position[step], number[cell]) for cell in graph for step in steps[cell]
    }
    return Encoding(model, meanings, path_from_positions)


def new_position(model: CpModel, values: list[int]) -> IntVar:
    """A variable that takes one of these values."""
    # An empty domain is an invalid model, not an infeasible one; -1 is no cell and has no move.
    return model.new_int_var_from_domain(Domain.from_values(values or [-1]), "")


def pin_ends(model: CpModel, position: list[IntVar], maze: Maze, number: Numbers) -> None:
    """The path begins at the start, and ends at the door."""
    model.add(position[0] == number[maze.start])
    model.add(position[-1] == number[maze.door])


def follow_allowed_moves(
    model: CpModel, position: list[IntVar], moves: list[Move], number: Numbers
) -> None:
    """Each position and the next are a row in the table of moves."""
    table = [(number[source], number[target]) for source, target in moves]
    for here, there in pairwise(position):
        model.add_allowed_assignments([here, there], table)
