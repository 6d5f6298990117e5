"""The time-indexed model in CP-SAT: a Boolean for "on this cell after this many steps".

With every switch off it is the textbook model, whose NO cases are pigeonhole problems.
"""

import networkx as nx
from ortools.sat.python.cp_model import CpModel, IntVar

from tempter.models.encoding import Encoding, variables_at_most
from tempter.models.facts import At, path_from_positions
from tempter.models.maze import floor
from tempter.puzzles.grid import Cell
from tempter.puzzles.maze import Maze

Positions = dict[At, IntVar]
Visits = dict[Cell, IntVar]


@variables_at_most(floor.count_positions)
def encode(
    maze: Maze,
    *,
    windows: floor.Windows = True,
    predecessors: floor.Predecessors = True,
    colours: floor.Colours = True,
    degrees: floor.Degrees = True,
) -> Encoding[CpModel]:
    """The textbook model, and the redundant constraints that the switches ask for."""
    graph, model = floor.floor_graph(maze), CpModel()
    steps = floor.possible_steps(maze, graph, windows)
    at = {At(cell, step): model.new_bool_var("") for cell in graph for step in steps[cell]}
    visited = {cell: model.new_bool_var("") for cell in graph}

    pin_ends(model, at, maze)
    one_cell_a_step(model, at, maze)
    one_visit_a_cell(model, at, visited, steps)
    step_to_a_neighbour(model, at, maze, graph, +1)
    if predecessors:
        step_to_a_neighbour(model, at, maze, graph, -1)
    if colours:
        count_colours(model, visited, maze)
    if degrees:
        pass_through_inner_cells(model, visited, maze, graph)
    return Encoding(model, at, path_from_positions)


def pin_ends(model: CpModel, at: Positions, maze: Maze) -> None:
    """The walker is at the start after no steps, and at the door after T."""
    for end in At(maze.start, 0), At(maze.door, maze.steps):
        model.add_bool_or([at[end]] if end in at else [])


def one_cell_a_step(model: CpModel, at: Positions, maze: Maze) -> None:
    """The walker is in one place at a time."""
    layers: list[list[IntVar]] = [[] for _ in range(maze.steps + 1)]
    for (_, step), variable in at.items():
        layers[step].append(variable)
    for layer in layers:
        model.add_exactly_one(layer)


def one_visit_a_cell(
    model: CpModel, at: Positions, visited: Visits, steps: dict[Cell, range]
) -> None:
    """A cell is stood on once if it is visited, and otherwise never."""
    for cell in visited:
        model.add_exactly_one([~visited[cell], *(at[At(cell, step)] for step in steps[cell])])


def step_to_a_neighbour(
    model: CpModel, at: Positions, maze: Maze, graph: nx.Graph, direction: int
) -> None:
    """The step after this one, or with direction -1 the step before, is on a neighbour."""
    for (cell, step), variable in at.items():
        if 0 <= step + direction <= maze.steps:
            around = (At(near, step + direction) for near in graph[cell])
            model.add_bool_or([~variable, *(at[fact] for fact in around if fact in at)])


def count_colours(model: CpModel, visited: Visits, maze: Maze) -> None:
    """Fix how many cells of each colour are visited, since colours alternate along a path."""
    for cells, quota in floor.colour_quotas(maze, visited):
        model.add(sum(visited[cell] for cell in cells) == quota)


def pass_through_inner_cells(model: CpModel, visited: Visits, maze: Maze, graph: nx.Graph) -> None:
    """A visited cell other than the ends has two visited neighbours."""
    ends = {maze.start, maze.door}
    for cell in graph:
        if cell not in ends:
            model.add(sum(visited[near] for near in graph[cell]) >= 2 * visited[cell])
