"""Slow and plain answers to test against. They share nothing with the solvers."""

import json
from collections import Counter
from functools import cache
from pathlib import Path

from tempter.puzzles.board import Board
from tempter.puzzles.grid import around
from tempter.puzzles.maze import Maze

DATA = Path(__file__).parents[2] / "data"


def paths_by_length(maze):
    door, counts = maze.door, Counter()

    def walk(cell, free, steps):
        if cell == door:
            counts[steps] += 1
        else:
            for near in free.intersection(around(cell)):
                walk(near, free - {near}, steps + 1)

    walk(maze.start, set(maze.cells()) - {maze.start}, 0)
    return dict(sorted(counts.items()))


def random_rows(random, height, width, walls, ends=""):
    cells = ["X" if random.random() < walls else "." for _ in range(height * width)]
    for place, symbol in zip(random.sample(range(len(cells)), len(ends)), ends, strict=True):
        cells[place] = symbol
    return ["".join(cells[row * width : (row + 1) * width]) for row in range(height)]


def random_maze(random, height, width, walls):
    return Maze(random_rows(random, height, width, walls, "SD"), 0)


def corner_to_corner(height, width, steps=0):
    text = "S" + "." * (height * width - 2) + "D"
    return Maze([text[row * width : (row + 1) * width] for row in range(height)], steps)


@cache
def known_mazes(name):
    """Each maze of a file in tests/data, and whether it has a path."""
    words, cases = iter((DATA / f"{name}.in").read_text().split()), []
    for answer in (DATA / f"{name}.out").read_text().split():
        height, _, steps = (int(next(words)) for _ in range(3))
        cases.append((Maze([next(words) for _ in range(height)], steps), answer == "YES"))
    return cases


@cache
def known_regions():
    """Each board of regions.jsonl, and its number of tilings."""
    records = map(json.loads, (DATA / "regions.jsonl").read_text().splitlines())
    return [(Board(record["rows"]), record["tilings"]) for record in records]
