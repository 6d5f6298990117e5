"""The path as a circuit: close it from the door to the start, and let skipped cells self-loop."""

from ortools.sat.python.cp_model import CpModel, IntVar

from tempter.models.encoding import Encoding, variables_at_most
from tempter.models.facts import Move, path_from_moves
from tempter.models.maze import floor
from tempter.models.maze.time_indexed import Visits, count_colours
from tempter.puzzles.maze import Maze


@variables_at_most(floor.count_moves)
def encode(maze: Maze, *, colours: floor.Colours = True) -> Encoding[CpModel]:
    """A Boolean for each move and each cell, so the size does not depend on T."""
    graph, model = floor.floor_graph(maze), CpModel()
    taken = {move: model.new_bool_var("") for move in floor.moves(maze, graph)}
    visited = {cell: model.new_bool_var("") for cell in graph}

    one_circuit(model, taken, visited, maze)
    if colours:
        count_colours(model, visited, maze)
    else:
        model.add(sum(visited.values()) == maze.steps + 1)
    return Encoding(model, taken, path_from_moves)


def one_circuit(model: CpModel, taken: dict[Move, IntVar], visited: Visits, maze: Maze) -> None:
    """The moves taken, with an arc from the door to the start, are one cycle."""
    node = {cell: index for index, cell in enumerate(visited)}
    arcs = [(node[source], node[target], literal) for (source, target), literal in taken.items()]
    # Every cell gets a self-loop, since `add_circuit` ignores a node that is in no arc.
    skips = [(node[cell], node[cell], ~literal) for cell, literal in visited.items()]
    # The closing arc is always taken, since `add_circuit` accepts nothing but self-loops too.
    closing = (node[maze.door], node[maze.start], True)
    model.add_circuit([*arcs, *skips, closing])
