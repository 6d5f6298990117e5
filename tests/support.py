"""What the tests share. The brute-force solvers here use none of the product's code."""

import json
import shutil
import subprocess
import sys
import time
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

import psutil
import pytest
from hypothesis import strategies as st

from tempter import Board, Maze

ROOT = Path(__file__).parent.parent
DATA = ROOT / "tests" / "data"
EXAMPLES = ROOT / "examples"
PROGRAMS = EXAMPLES / "programs"
TEMPTER = [sys.executable, "-m", "tempter"]
_TOOLS = {".c": "gcc", ".cpp": "g++", ".java": "javac", ".js": "node", ".go": "go", ".rs": "rustc"}


@dataclass
class Finished:
    code: int
    out: str
    err: str

    @property
    def records(self):
        return [json.loads(line) for line in self.out.splitlines()]


def needs(tool):
    return pytest.mark.skipif(not shutil.which(tool), reason=f"{tool} is not installed")


def needs_module(name):
    reason = f"{name} is not installed: pip install '.[bridges]'"
    return pytest.mark.skipif(not find_spec(name), reason=reason)


def require_compiler(program):
    tool = _TOOLS.get(Path(program).suffix)
    if tool and not shutil.which(tool):
        pytest.skip(f"{tool} is not installed")


def start(*words, **options):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    return subprocess.Popen([*TEMPTER, *map(str, words)], text=True, **pipes | options)


def wait_for(condition):
    """The bound only keeps a broken test from hanging."""
    for _ in range(3000):
        if value := condition():
            return value
        time.sleep(0.02)
    raise AssertionError("it never happened")


def descendants(process):
    return psutil.Process(process.pid).children(recursive=True)


def all_gone(processes):
    def is_gone(process):
        try:
            return process.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    return wait_for(lambda: all(map(is_gone, processes)))


def every_path(maze):
    grid = {(r, c): s for r, row in enumerate(maze.rows) for c, s in enumerate(row) if s != "X"}
    paths = [tuple(cell for cell in grid if grid[cell] == "S")]
    for _ in range(min(maze.steps, len(grid))):
        paths = [
            (*path, (path[-1][0] + down, path[-1][1] + across))
            for path in paths
            for down, across in ((0, 1), (1, 0), (0, -1), (-1, 0))
        ]
        paths = [path for path in paths if path[-1] in grid and path[-1] not in path[:-1]]
    return {path for path in paths if grid[path[-1]] == "D"}


def every_tiling(board):
    def covers(bare):
        if not bare:
            yield frozenset()
            return
        row, col = max(bare)
        for shape in board.tiles.shapes:
            tile = tuple((row + r - shape[-1][0], col + c - shape[-1][1]) for r, c in shape)
            if bare.issuperset(tile):
                yield from (rest | {tile} for rest in covers(bare.difference(tile)))
        if board.tiles.gaps:
            yield from covers(bare - {(row, col)})

    return {tiling for tiling in covers(frozenset(board.cells())) if has_the_copies(board, tiling)}


def has_the_copies(board, tiling):
    if not board.tiles.is_limited:
        return True
    corners = [(min(r for r, _ in tile), min(c for _, c in tile)) for tile in tiling]
    shapes = [
        tuple((r - top, c - left) for r, c in tile)
        for tile, (top, left) in zip(tiling, corners, strict=True)
    ]
    limited = [piece for piece in board.tiles.pieces if piece.copies is not None]
    spare = [piece.copies - sum(map(shapes.count, piece.shapes)) for piece in limited]
    return not any(spare) if board.tiles.use_all else min(spare) >= 0


def every_solution(puzzle):
    return every_path(puzzle) if isinstance(puzzle, Maze) else every_tiling(puzzle)


def _fold(symbols, width):
    return ["".join(symbols[at : at + width]) for at in range(0, len(symbols), width)]


@st.composite
def mazes(draw, side=4):
    height, width = draw(st.integers(1, side)), draw(st.integers(2, side))
    size = height * width
    symbols = draw(st.lists(st.sampled_from("....X"), min_size=size, max_size=size))
    begin, door = draw(st.lists(st.integers(0, size - 1), min_size=2, max_size=2, unique=True))
    symbols[begin], symbols[door] = "S", "D"
    direct = abs(begin // width - door // width) + abs(begin % width - door % width)
    return Maze(_fold(symbols, width), direct + draw(st.sampled_from([0, 2, 2, 4, 6, 8, 1, -1])))


@st.composite
def boards(draw, side=4):
    """Mostly with an area that three divides."""
    height, width = draw(st.integers(1, side)), draw(st.integers(1, side + 1))
    size = height * width
    count = min(size, size % 3 + draw(st.sampled_from([0, 0, 0, 3, 1])))
    holes = draw(st.sets(st.integers(0, size - 1), min_size=count, max_size=count))
    tiles = draw(st.sampled_from(["l-tromino", "l-tromino", "trominoes", "domino"]))
    return Board(_fold(["X" if at in holes else "." for at in range(size)], width), tiles)


PUZZLES = {"maze": mazes(), "board": boards()}
