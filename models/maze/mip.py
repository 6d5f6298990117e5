"""The path as an integer programme, with its loops cut as they show up.

There is a 0-1 variable x for each edge that is used, and y for each cell that is visited.

    the x at a cell add up to 2y, or to y = 1 at the start and at the door
    x <= y at both ends of an edge
    the x that leave L add up to at least 2y[v], for each set L without an end, and each v in L

The first line allows a path and any loops beside it. The second follows from it for whole numbers,
but tightens the relaxation. The third forbids loops, as Dantzig, Fulkerson and Johnson did for the
travelling salesman in 1954. It has too many cases to write down, so only those that a solution
breaks are added. They are the *cuts*.
"""

from collections.abc import Iterator, Mapping

import networkx as nx
from ortools.math_opt.python.mathopt import (
    BoundedLinearTypes,
    LinearConstraint,
    Model,
    Variable,
    fast_sum,
)

from tempter.models.encoding import Encoding, variables_at_most
from tempter.models.facts import Move, path_from_moves
from tempter.models.maze import floor
from tempter.puzzles.grid import Cell
from tempter.puzzles.maze import Maze

Shares = Mapping[Move, float]
"""The x of each edge in a solution, which may be one of the relaxation."""

_THRESHOLDS = 0.001, 0.34, 0.51, 0.99
_CLEARLY = 0.01


@variables_at_most(floor.count_moves)
def encode(maze: Maze) -> Encoding[Model]:
    """The programme for exactly T steps."""
    programme = Programme(maze)
    programme.require_steps(maze.steps, maze.steps)
    return Encoding(
        programme.model,
        programme.used,
        path_from_moves,
        lambda moves: programme.cuts(dict.fromkeys(moves, 1)),
    )


class Programme:
    """The variables and constraints for a path of any length."""

    def __init__(self, maze: Maze) -> None:
        self._graph = graph = _useful_floor(maze)
        self._ends = ends = {maze.start, maze.door}
        self.model = model = Model()
        self.used = {Move(*sorted(edge)): model.add_binary_variable() for edge in graph.edges}
        self._visited = visited = {cell: model.add_binary_variable() for cell in graph}

        for cell in graph:
            edges = [self._edge(cell, near) for near in graph[cell]]
            model.add_linear_constraint(
                fast_sum(edges) == (1 if cell in ends else 2) * visited[cell]
            )
            for edge in edges:
                model.add_linear_constraint(edge <= visited[cell])
        for end in ends:
            visited[end].lower_bound = 1

        # Every other step is onto the colour that the start lacks. Counted so, the solver can see
        # that lengths go up in twos.
        unlike = [cell for cell in graph if (sum(cell) - sum(maze.start)) % 2]
        self.parity = int(maze.door in unlike)
        self.steps = 2 * fast_sum(visited[cell] for cell in unlike) - self.parity

    def require_steps(self, least: int, most: int) -> LinearConstraint:
        """Allow only these lengths. A number past the cells is cut down, to suit floating point."""
        too_many = len(self._graph) + 1
        return self.model.add_linear_constraint(
            lb=min(least, too_many), ub=min(most, too_many), expr=self.steps
        )

    def cuts(self, shares: Shares, each: int = 12) -> list[BoundedLinearTypes]:
        """Cuts that a solution breaks, for at most `each` cells of one set. A path breaks none."""
        support = nx.Graph()
        support.add_weighted_edges_from((*move, x) for move, x in shares.items() if x > 0)
        twice_y = dict(support.degree(weight="weight"))
        cuts = []
        for cells in self._islands(shares):
            crossing = nx.cut_size(support, cells, weight="weight")
            leaving = fast_sum(self._edge(*edge) for edge in nx.edge_boundary(self._graph, cells))
            for cell in sorted(cells, key=lambda cell: (-twice_y[cell], cell))[:each]:
                if crossing < twice_y[cell] - _CLEARLY:
                    cuts.append(leaving >= 2 * self._visited[cell])
        return cuts

    def _islands(self, shares: Shares) -> Iterator[frozenset[Cell]]:
        """The sets that come loose from the ends, when the edges with a small x are left out."""
        seen = set()
        for threshold in _THRESHOLDS:
            strong = nx.Graph(move for move, x in shares.items() if x > threshold)
            for cells in map(frozenset, nx.connected_components(strong)):
                if len(cells) > 2 and cells.isdisjoint(self._ends) and cells not in seen:
                    seen.add(cells)
                    yield cells

    def _edge(self, a: Cell, b: Cell) -> Variable:
        return self.used[Move(*sorted((a, b)))]


def _useful_floor(maze: Maze) -> nx.Graph:
    """A path and a way back from the door make a cycle, and a cycle stays inside one block."""
    graph, ends = floor.floor_graph(maze), (maze.start, maze.door)
    closed = nx.Graph([*graph.edges, ends])
    block = next(cells for cells in nx.biconnected_components(closed) if cells.issuperset(ends))
    graph.remove_nodes_from(set(graph) - block)
    return graph


def merge_loops(moves: list[Move]) -> list[Move]:
    """As many moves over the same cells, in fewer pieces.

    Where two pieces run side by side, turning their two edges across makes them one:

        a - b      a   b
               ->  |   |
        c - d      c   d
    """
    chosen, pieces = nx.Graph(moves), nx.utils.UnionFind()
    for move in moves:
        pieces.union(*move)
    for row, col in list(chosen):
        a, right, below, d = (row, col), (row, col + 1), (row + 1, col), (row + 1, col + 1)
        for b, c in (right, below), (below, right):
            if chosen.has_edge(a, b) and chosen.has_edge(c, d) and pieces[a] != pieces[c]:
                pieces.union(a, c)
                chosen.remove_edges_from([(a, b), (c, d)])
                chosen.add_edges_from([(a, c), (b, d)])
    return [Move(*sorted(edge)) for edge in chosen.edges]


def without_loops(maze: Maze, moves: list[Move]) -> list[Move]:
    """Those of the moves that are joined to the start."""
    reached = nx.node_connected_component(nx.Graph(moves), maze.start)
    return [move for move in moves if move.source in reached]
