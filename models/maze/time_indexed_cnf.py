"""The time-indexed model as clauses: a variable for "on this cell after this many steps"."""

import networkx as nx

from tempter.models.cnf import AtMostOne, Cardinality, Cnf
from tempter.models.encoding import Encoding, variables_at_most
from tempter.models.facts import At, path_from_positions
from tempter.models.maze import floor
from tempter.puzzles.grid import Cell
from tempter.puzzles.maze import Maze

Positions = dict[At, int]
Visits = dict[Cell, int]


def count_variables(maze: Maze, amo: str = "", colours: bool = True, **options: bool) -> float:
    """Estimate the size in variables, with twenty clauses of a quadratic encoding as one."""
    positions = floor.count_positions(maze, **options)
    pairs = positions * (maze.area + maze.steps) / 2 if amo == "pairwise" else 0
    return positions + (pairs + colours * maze.area**2 / 2) / 20


@variables_at_most(count_variables)
def encode(
    maze: Maze,
    *,
    windows: floor.Windows = True,
    predecessors: floor.Predecessors = True,
    colours: floor.Colours = True,
    degrees: floor.Degrees = True,
    amo: AtMostOne = "seqcounter",
    card: Cardinality = "totalizer",
) -> Encoding[Cnf]:
    """The textbook model, and the redundant constraints that the switches ask for."""
    graph, cnf = floor.floor_graph(maze), Cnf(amo, card)
    steps = floor.possible_steps(maze, graph, windows)
    at = {At(cell, step): cnf.new_variable() for cell in graph for step in steps[cell]}
    visited = {cell: cnf.new_variable() for cell in graph}

    pin_ends(cnf, at, maze)
    one_cell_a_step(cnf, at, maze)
    one_visit_a_cell(cnf, at, visited, steps)
    step_to_a_neighbour(cnf, at, maze, graph, +1)
    if predecessors:
        step_to_a_neighbour(cnf, at, maze, graph, -1)
    if colours:
        count_colours(cnf, visited, maze)
    if degrees:
        pass_through_inner_cells(cnf, visited, maze, graph)
    return Encoding(cnf, at, path_from_positions)


def pin_ends(cnf: Cnf, at: Positions, maze: Maze) -> None:
    """The walker is at the start after no steps, and at the door after T."""
    for end in At(maze.start, 0), At(maze.door, maze.steps):
        cnf.add([at[end]] if end in at else [])


def one_cell_a_step(cnf: Cnf, at: Positions, maze: Maze) -> None:
    """The walker is in one place at a time."""
    layers: list[list[int]] = [[] for _ in range(maze.steps + 1)]
    for (_, step), variable in at.items():
        layers[step].append(variable)
    for layer in layers:
        cnf.exactly_one(layer)


def one_visit_a_cell(cnf: Cnf, at: Positions, visited: Visits, steps: dict[Cell, range]) -> None:
    """A cell is stood on once if it is visited, and otherwise never."""
    for cell in visited:
        cnf.exactly_one([-visited[cell], *(at[At(cell, step)] for step in steps[cell])])


def step_to_a_neighbour(
    cnf: Cnf, at: Positions, maze: Maze, graph: nx.Graph, direction: int
) -> None:
    """The step after this one, or with direction -1 the step before, is on a neighbour."""
    for (cell, step), variable in at.items():
        if 0 <= step + direction <= maze.steps:
            around = (At(near, step + direction) for near in graph[cell])
            cnf.implies(variable, (at[fact] for fact in around if fact in at))


def count_colours(cnf: Cnf, visited: Visits, maze: Maze) -> None:
    """Fix how many cells of each colour are visited, since colours alternate along a path."""
    for cells, quota in floor.colour_quotas(maze, visited):
        cnf.exactly((visited[cell] for cell in cells), quota)


def pass_through_inner_cells(cnf: Cnf, visited: Visits, maze: Maze, graph: nx.Graph) -> None:
    """Require two visited neighbours of a visited cell: leave out any, and one remains."""
    ends = {maze.start, maze.door}
    for cell in (cell for cell in graph if cell not in ends):
        for aside in graph[cell] or [None]:
            cnf.implies(visited[cell], (visited[near] for near in graph[cell] if near != aside))
