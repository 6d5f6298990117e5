"""What the maze models know about the floor: its graph, distances and colours."""

from collections.abc import Iterable
from typing import Annotated

import networkx as nx

from tempter.models.facts import Move
from tempter.puzzles.grid import Cell
from tempter.puzzles.maze import Maze

Windows = Annotated[bool, "Allow a cell only the steps that its distances and its colour permit"]
Predecessors = Annotated[bool, "A position implies one before it, not only one after it"]
Colours = Annotated[bool, "Fix how many cells of each chessboard colour are visited"]
Degrees = Annotated[bool, "A visited inner cell has two visited neighbours"]


def floor_graph(maze: Maze) -> nx.Graph:
    """The open cells, with an edge between each two that share a side."""
    graph = nx.Graph()
    graph.add_nodes_from(maze.cells())
    graph.add_edges_from((cell, near) for cell in maze.cells() for near in maze.neighbours(cell))
    return graph


def moves(maze: Maze, graph: nx.Graph) -> list[Move]:
    """Every step that a path could take: none enters the start or leaves the door."""
    start, door = maze.start, maze.door
    return [Move(a, b) for a in graph if a != door for b in graph[a] if b != start]


def possible_steps(maze: Maze, graph: nx.Graph, windows: bool) -> dict[Cell, range]:
    """For each cell, the steps at which a path might stand on it."""
    if not windows:
        return dict.fromkeys(graph, range(maze.steps + 1))
    from_start = nx.single_source_shortest_path_length(graph, maze.start, maze.steps)
    to_door = nx.single_source_shortest_path_length(graph, maze.door, maze.steps)
    # Each step changes the colour, so a cell is only reached at every other step.
    steps = dict.fromkeys(graph, range(0))
    for cell in from_start.keys() & to_door.keys():
        steps[cell] = range(from_start[cell], maze.steps - to_door[cell] + 1, 2)
    return steps


def colour_quotas(maze: Maze, cells: Iterable[Cell]) -> list[tuple[list[Cell], int]]:
    """The cells of each colour, and how many of them a path visits: colours alternate."""
    start_colour = sum(maze.start) % 2
    like_start, unlike = list[Cell](), list[Cell]()
    for cell in cells:
        (like_start if sum(cell) % 2 == start_colour else unlike).append(cell)
    return [(like_start, maze.steps // 2 + 1), (unlike, (maze.steps + 1) // 2)]


def count_positions(maze: Maze, windows: bool = True, **_: object) -> int:
    """At most how many (cell, step) pairs a time-indexed model has, with one for each step."""
    distance = sum(abs(a - b) for a, b in zip(maze.start, maze.door, strict=True))
    steps_per_cell = max(maze.steps - distance, 0) // 2 + 1 if windows else maze.steps + 1
    return maze.area * (steps_per_cell + 1) + maze.steps


def count_moves(maze: Maze, **_: object) -> int:
    """At most how many variables a model has with one for each move, and two for each cell."""
    return 6 * maze.area
