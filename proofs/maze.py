"""What can be said about a maze that has no path."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import networkx as nx

from tempter.proofs.audit import reasons
from tempter.proofs.audit.reasons import AnyReason
from tempter.proofs.explanation import PATIENCE_SECONDS, Explanation
from tempter.proofs.shared_limit import SharedLimit
from tempter.puzzles.grid import Cell
from tempter.puzzles.maze import Maze
from tempter.solvers.interface import Undecided

# Past these sizes the search would cost more time or memory than a reason is worth.
_MOST_CELLS_FOR_ROOMS = 512 * 512
_MOST_CELLS_FOR_LENGTHS = 49


def candidates(maze: Maze) -> Iterator[AnyReason]:
    """Reasons that may hold, simplest first."""
    yield from (reasons.CutOff(), reasons.TooFar(), reasons.WrongParity())
    yield reasons.TooFewCells(set_aside=())
    if maze.area <= _MOST_CELLS_FOR_ROOMS:
        yield reasons.TooFewCells(set_aside=_side_rooms(maze))


def _side_rooms(maze: Maze) -> tuple[Cell, ...]:
    """With an edge from the door back to the start, a path is a cycle, so it stays in one block."""
    ends = maze.start, maze.door
    graph = nx.Graph([ends])
    graph.add_edges_from((cell, near) for cell in maze.cells() for near in maze.neighbours(cell))
    usable = next(block for block in nx.biconnected_components(graph) if block.issuperset(ends))
    return tuple(cell for cell in maze.cells() if cell not in usable)


def with_lengths(maze: Maze, told: Explanation, limit: SharedLimit) -> Explanation:
    """Add the values of T that do have a path, if the maze is small."""
    if maze.area > _MOST_CELLS_FOR_LENGTHS:
        return told

    from tempter.solvers.direct.batch import feasible_lengths

    try:
        [lengths] = limit.call(partial(feasible_lengths, [maze]), PATIENCE_SECONDS)
    except Undecided as failure:
        return told.followed_by(f"Other lengths were not tried to the end: {failure}.")
    if maze.steps in lengths:
        doubt = f"A second search finds a path for T = {maze.steps}, so the NO is in doubt."
        return told.followed_by(doubt)
    listed = ", ".join(map(str, lengths))
    found = f"Paths exist for T = {listed}." if lengths else "No T has a path."
    return replace(told.followed_by(found), confirmed=True)
