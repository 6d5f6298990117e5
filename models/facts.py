"""What decision variables mean, and how the true ones make up a solution."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from tempter.puzzles.board import Board, Tile, Tiling
from tempter.puzzles.errors import InvalidSolution
from tempter.puzzles.grid import Cell
from tempter.puzzles.maze import Maze, Path


class At(NamedTuple):
    """The walker stands on `cell` after `step` steps."""

    cell: Cell
    step: int


class Move(NamedTuple):
    """The path goes between two cells. Whether the direction counts is up to the model."""

    source: Cell
    target: Cell


class Place(NamedTuple):
    """A tile lies on these cells."""

    tile: Tile


def path_from_positions(maze: Maze, facts: Iterable[At]) -> Path:
    """The cells in the order of their steps. Refuses a step that has no cell, or two."""
    positions = sorted(facts, key=lambda fact: fact.step)
    for expected, (cell, step) in enumerate(positions):
        if step < expected:
            raise InvalidSolution(f"step {step} is in two places", [cell])
        if step > expected:
            raise InvalidSolution(f"step {expected} is nowhere")
    return tuple(cell for cell, _ in positions)


def path_from_moves(maze: Maze, facts: Iterable[Move]) -> Path:
    """Follow the moves from the start, and refuse any that are left over."""
    unused: dict[Cell, list[Cell]] = defaultdict(list)
    for source, target in facts:
        unused[source].append(target)
        unused[target].append(source)
    path = [maze.start]
    while unused[here := path[-1]]:
        path.append(unused[here].pop())
        unused[path[-1]].remove(here)
    if detached := sorted(cell for cell, others in unused.items() if others):
        is_loop = not any(len(unused[cell]) % 2 for cell in detached)
        why = ": they make a loop of their own" if is_loop else ""
        message = f"the moves through {detached[:4]} are not on the path{why}"
        raise InvalidSolution(message, detached)
    return tuple(path)


def tiling_from_places(board: Board, facts: Iterable[Place]) -> Tiling:
    """The tiles that were placed, in reading order."""
    return Tiling(sorted(tile for (tile,) in facts))
