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

from collections.abc import Iterable, Mapping

import networkx as nx
from ortools.math_opt.python.mathopt import BoundedLinearTypes, Model, Variable, fast_sum

from tempter.models.encoding import Encoding, variables_at_most
from tempter.models.facts import Move, path_from_moves
from tempter.models.maze import floor
from tempter.puzzles.grid import Cell
from tempter.puzzles.maze import Maze

_CUTS_PER_LOOP = 12


@variables_at_most(floor.count_moves)
def encode(maze: Maze) -> Encoding[Model]:
    """The programme for exactly T steps."""
    programme = Programme(maze)
    programme.require_steps(maze.steps, maze.steps)
    return Encoding(programme.model, programme.used, path_from_moves, programme.cuts)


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
            degree = 1 if cell in ends else 2
            model.add_linear_constraint(fast_sum(edges) == degree * visited[cell])
            for edge in edges:
                model.add_linear_constraint(edge <= visited[cell])
        self.fix({})

        # Every other step is onto the colour that the start lacks. Counted so, the solver can see
        # that lengths go up in twos.
        unlike = [cell for cell in graph if (sum(cell) - sum(maze.start)) % 2]
        self.steps = 2 * fast_sum(visited[cell] for cell in unlike) - int(maze.door in unlike)
        self._length = model.add_linear_constraint(expr=self.steps)

    def require_steps(self, least: int, most: int) -> None:
        """Allow only these lengths. A number past the cells is cut down, to suit floating point."""
        self.model.delete_linear_constraint(self._length)
        least, most = (min(steps, len(self._graph) + 1) for steps in (least, most))
        self._length = self.model.add_linear_constraint(lb=least, ub=most, expr=self.steps)

    def fix(self, visits: Mapping[Cell, bool]) -> None:
        """Say whether each of some cells is visited, and leave the others free but for the ends."""
        for cell, visited in self._visited.items():
            visited.lower_bound = int(cell in self._ends or visits.get(cell, False))
            visited.upper_bound = int(visits.get(cell, True))

    def cuts(self, moves: Iterable[Move]) -> list[BoundedLinearTypes]:
        """Return cuts against the loops of a solution. A path has none."""
        cuts = []
        for loop in nx.connected_components(nx.Graph(list(moves))):
            if loop.isdisjoint(self._ends):
                leaving = fast_sum(self._edge(*e) for e in nx.edge_boundary(self._graph, loop))
                cuts += [leaving >= 2 * self._visited[c] for c in sorted(loop)[:_CUTS_PER_LOOP]]
        return cuts

    def _edge(self, a: Cell, b: Cell) -> Variable:
        return self.used[Move(*sorted((a, b)))]


def _useful_floor(maze: Maze) -> nx.Graph:
    """Return the block that holds both ends: with a way back from the door, a path is a cycle."""
    graph, ends = floor.floor_graph(maze), (maze.start, maze.door)
    closed = nx.Graph([*graph.edges, ends])
    block = next(cells for cells in nx.biconnected_components(closed) if cells.issuperset(ends))
    graph.remove_nodes_from(set(graph) - block)
    return graph
