"""Brute force that shares nothing with the library, and shortcuts for making certificates."""

import json
from itertools import product
from pathlib import Path

from tempter.checking.certificates.audit import Accepted, audit, read_index
from tempter.checking.certificates.format import PROOF, Certificate
from tempter.checking.explaining.storing import Folder, write_case
from tempter.puzzles import formats
from tempter.puzzles.board import Board
from tempter.puzzles.maze import Maze

DATA = Path(__file__).parents[2] / "data"
STORED = DATA / "certificates-v1"


def all_paths(maze):
    """Every simple path from the start to the door, of any length."""
    floor, door = set(maze.cells()), maze.door

    def extend(path):
        row, col = path[-1]
        if path[-1] == door:
            yield path
            return
        for cell in (row + 1, col), (row - 1, col), (row, col + 1), (row, col - 1):
            if cell in floor and cell not in path:
                yield from extend([*path, cell])

    return extend([maze.start])


def all_tilings(board):
    def cover(bare):
        if not bare:
            yield []
            return
        row, col = min(bare)
        for shape in board.tiles.shapes:
            tile = tuple((row + r, col + c - shape[0][1]) for r, c in shape)
            if bare.issuperset(tile):
                yield from ([tile, *rest] for rest in cover(bare.difference(tile)))

    return cover(set(board.cells()))


def solutions(puzzle):
    if isinstance(puzzle, Board):
        return all_tilings(puzzle)
    return (path for path in all_paths(puzzle) if len(path) == puzzle.steps + 1)


def solvable(puzzle):
    return next(solutions(puzzle), None) is not None


def grids(height, width, symbols):
    for cells in product(symbols, repeat=height * width):
        yield ["".join(cells[row * width : (row + 1) * width]) for row in range(height)]


def every_maze(height, width):
    for rows in grids(height, width, "SDX."):
        if "".join(rows).count("S") == "".join(rows).count("D") == 1:
            yield from (Maze(rows, steps) for steps in range(height * width + 1))


def every_board(height, width, tiles):
    return (Board(rows, tiles) for rows in grids(height, width, ".X"))


def random_maze(random, side=4):
    cells = ["S", "D", *random.choices(".X", [4, 1], k=side * side - 2)]
    random.shuffle(cells)
    rows = ["".join(cells[row * side : (row + 1) * side]) for row in range(side)]
    return Maze(rows, random.randrange(side * side))


def random_board(random, side=4):
    rows = ["".join(random.choices(".X", [6, 1], k=side)) for _ in range(side)]
    return Board(rows, random.choice(["l-tromino", "domino", "trominoes"]))


def judged_mazes(name):
    """The mazes of a data file, each with its published answer."""
    with formats.open_lines(DATA / f"{name}.in", print) as lines:
        mazes = list(formats.read_cases(lines, "maze")[1])
    return list(zip(mazes, (DATA / f"{name}.out").read_text().split(), strict=True))


def counted_regions():
    records = map(json.loads, (DATA / "regions.jsonl").read_text().splitlines())
    return [(Board(record["rows"]), record["tilings"]) for record in records]


def store_proof(folder, puzzle):
    """A set of one certificate, with a proof even if a reason would do."""
    with Folder(folder) as cases, cases.draft() as draft:
        return cases.add(write_case(draft, Certificate(puzzle, PROOF)).digest)


def verdicts(folder):
    """An answer for each accepted case, and the message for each refused one."""
    found = audit(folder, read_index(folder))
    return [each.certificate.answer if isinstance(each, Accepted) else str(each) for each in found]


def edit_json(file, change):
    record = json.loads(file.read_text())
    change(record)
    file.write_text(json.dumps(record))
