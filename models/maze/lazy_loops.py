"""Edges and degrees alone allow a path plus detached loops. Each loop is cut when it shows up."""

from collections.abc import Iterable
from functools import partial
from itertools import combinations

import networkx as nx

from tempter.models.cnf import Cardinality, Cnf
from tempter.models.encoding import Encoding, variables_at_most
from tempter.models.facts import Move, path_from_moves
from tempter.models.maze import floor
from tempter.models.maze.time_indexed_cnf import Visits, count_colours
from tempter.puzzles.maze import Maze

Edges = dict[Move, int]
"""Undirected: each is keyed with its smaller cell first."""


@variables_at_most(lambda maze, **_: floor.count_moves(maze) + maze.area**2 / 40)
def encode(maze: Maze, *, card: Cardinality = "totalizer") -> Encoding[Cnf]:
    """A variable for each edge and each cell, and the function that cuts loops."""
    graph, cnf = floor.floor_graph(maze), Cnf(card=card)
    used = {Move(*sorted(edge)): cnf.new_variable() for edge in graph.edges}
    visited = {cell: cnf.new_variable() for cell in graph}

    ends = {maze.start, maze.door}
    for cell in graph:
        touching = [used[Move(*sorted(edge))] for edge in graph.edges(cell)]
        if cell in ends:
            end_the_path(cnf, visited[cell], touching)
        else:
            two_edges_or_none(cnf, visited[cell], touching)
    count_colours(cnf, visited, maze)
    cuts = partial(cut_loops, maze, graph, used, visited)
    return Encoding(cnf, used, path_from_moves, cuts)


def end_the_path(cnf: Cnf, visited: int, edges: list[int]) -> None:
    """The start and the door are visited, and have one edge each."""
    cnf.add([visited])
    cnf.exactly_one(edges)


def two_edges_or_none(cnf: Cnf, visited: int, edges: list[int]) -> None:
    """A visited inner cell has two edges, and a skipped one has none."""
    cnf.implies(visited, edges)
    for edge in edges:
        cnf.implies(edge, [visited])
        cnf.implies(edge, (other for other in edges if other != edge))
    for three in combinations(edges, 3):
        cnf.add(-edge for edge in three)


def cut_loops(
    maze: Maze, graph: nx.Graph, used: Edges, visited: Visits, chosen: Iterable[Move]
) -> list[list[int]]:
    """Return clauses by which a path that visits a cell of a loop crosses its border."""
    clauses = []
    for loop in nx.connected_components(nx.Graph(list(chosen))):
        if maze.start not in loop:
            border = [used[Move(*sorted(edge))] for edge in nx.edge_boundary(graph, loop)]
            clauses += [[-visited[cell], *border] for cell in sorted(loop)]
    return clauses
