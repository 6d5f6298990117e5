"""Moves as a flow, with Miller-Tucker-Zemlin ranks: a rank cannot rise all round a loop."""

import networkx as nx
from ortools.sat.python.cp_model import CpModel, IntVar

from tempter.models.encoding import Encoding, variables_at_most
from tempter.models.facts import Move, path_from_moves
from tempter.models.maze import floor
from tempter.models.maze.time_indexed import Visits, count_colours
from tempter.puzzles.grid import Cell
from tempter.puzzles.maze import Maze

Moves = dict[Move, IntVar]
Ranks = dict[Cell, IntVar]


@variables_at_most(floor.count_moves)
def encode(maze: Maze, *, colours: floor.Colours = True) -> Encoding[CpModel]:
    """A Boolean for each move and each cell, and a rank for each cell."""
    graph, model = floor.floor_graph(maze), CpModel()
    taken = {move: model.new_bool_var("") for move in floor.moves(maze, graph)}
    visited = {cell: model.new_bool_var("") for cell in graph}
    rank = {cell: model.new_int_var(0, len(graph), "") for cell in graph}

    conserve_flow(model, taken, visited, maze, graph)
    rank_along_moves(model, taken, rank)
    pin_free_ranks(model, rank, visited, maze)
    if colours:
        count_colours(model, visited, maze)
    else:
        model.add(sum(taken.values()) == maze.steps)
    return Encoding(model, taken, path_from_moves)


def conserve_flow(
    model: CpModel, taken: Moves, visited: Visits, maze: Maze, graph: nx.Graph
) -> None:
    """A visited cell is entered once and left once, as if a move led from door to start."""
    start, door = maze.start, maze.door
    for cell in graph:
        entering = sum(taken.get(Move(near, cell), 0) for near in graph[cell])
        leaving = sum(taken.get(Move(cell, near), 0) for near in graph[cell])
        model.add(entering + int(cell == start) == visited[cell])
        model.add(leaving + int(cell == door) == visited[cell])


def rank_along_moves(model: CpModel, taken: Moves, rank: Ranks) -> None:
    """Each move raises the rank by one."""
    for (source, target), literal in taken.items():
        model.add(rank[target] == rank[source] + 1).only_enforce_if(literal)


def pin_free_ranks(model: CpModel, rank: Ranks, visited: Visits, maze: Maze) -> None:
    """Fix the ranks of skipped cells, or the engine would list every path many times over."""
    model.add(rank[maze.start] == 0)
    for cell in rank:
        model.add(rank[cell] == 0).only_enforce_if(~visited[cell])
