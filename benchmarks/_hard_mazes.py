"""Mazes of the kinds in longest.jsonl, made afresh from a seed."""

from itertools import product
from random import Random

from tempter.puzzles.grid import Cell, painted
from tempter.puzzles.maze import Maze
from tempter.solvers.direct.reduction import ReducedGrid

SIDES = {
    0.1: (16, 24, 32, 48),
    0.2: (20, 24, 32, 40),
    0.3: (24, 32, 40),
    0.35: (40,),
    0.4: (40, 60, 80, 100, 120),
    "rooms": (31, 47, 63),
}
"""For each share of walls, and for rooms, the sides of the mazes."""
_ROOM = 7
_DOORS = 0.88
"""The share of the walls between two rooms that have a door."""


def fresh(seed: int) -> list[Maze]:
    """Twenty mazes from corner to corner, and twenty between cells picked at random."""
    random = Random(seed)
    kinds = [(walls, side) for walls, sides in SIDES.items() for side in sides]
    return [hard_maze(random, *kind, corners) for corners in (True, False) for kind in kinds]


def hard_maze(random: Random, walls: float | str, side: int, corners: bool) -> Maze:
    """A square maze in which the door can be reached."""
    cells = list(product(range(side), repeat=2))
    while True:
        start, door = (cells[0], cells[-1]) if corners else random.sample(cells, 2)
        if isinstance(walls, str):
            blocked = _walls_of_rooms(random, side)
        else:
            blocked = set(random.sample(cells, round(walls * side * side)))
        rows = painted(("." * side,) * side, blocked, "X")
        maze = Maze(painted(painted(rows, [start], "S"), [door], "D"), 0)
        if blocked.isdisjoint((start, door)) and ReducedGrid(maze).shortest:
            return maze


def _walls_of_rooms(random: Random, side: int) -> set[Cell]:
    walls = set()
    for line, turned in product(range(_ROOM, side, _ROOM + 1), (False, True)):
        firsts = [first for first in range(0, side, _ROOM + 1) if random.random() < _DOORS]
        doors = {first + random.randrange(_ROOM) for first in firsts}
        walls |= {(at, line) if turned else (line, at) for at in range(side) if at not in doors}
    return walls
