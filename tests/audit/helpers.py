"""Small puzzles to try, and shortcuts for making certificates."""

import json
from functools import cache
from itertools import permutations, product

from tempter.audit import Refused
from tempter.audit.certificates import Accepted, audit, read_index
from tempter.audit.format import PROOF, Certificate
from tempter.proofs.storing import Folder, write_case
from tempter.puzzles.board import Board
from tempter.puzzles.grid import symmetries
from tempter.puzzles.maze import Maze
from tempter.puzzles.tiles import TileSet
from tests.support import DATA, every_solution

STORED = DATA / "certificates-v1"


def solvable(puzzle):
    return bool(every_solution(puzzle))


def passes(reason, puzzle):
    try:
        return bool(reason.check(puzzle))
    except Refused:
        return False


def grids(height, width, symbols):
    for cells in product(symbols, repeat=height * width):
        yield ["".join(cells[row * width : (row + 1) * width]) for row in range(height)]


def layouts(height, width):
    """In the order of `grids`, on which a digest of the frozen formulas depends."""
    found = []
    for start, door in permutations(range(height * width), 2):
        choices = ({start: "S", door: "D"}.get(at, "X.") for at in range(height * width))
        found += map("".join, product(*choices))
    for text in sorted(found, key=lambda text: list(map("SDX.".index, text))):
        yield [text[row * width : (row + 1) * width] for row in range(height)]


@cache
def layouts_up_to_symmetry(height, width):
    return sorted({min(symmetries(tuple(rows))) for rows in layouts(height, width)})


def every_maze(height, width):
    for rows in layouts(height, width):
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
    limited = TileSet.drawn("##", "###", "##/#.", copies=random.choices([0, 1, 2, 4, None], k=3))
    return Board(rows, random.choice(["l-tromino", "domino", "trominoes", limited]))


def random_ruled_board(random, side=4):
    rule = random.choice(["no_flips", "use_all", "gaps"])
    drawings = random.sample(["##", "###", "##/#.", "##/##", "##./.##"], random.randint(1, 2))
    copies = [random.randint(0, 2), random.choice([1, 2, 3 if rule == "gaps" else None])]
    options = {"no_turns": random.random() < 0.3, rule: True}
    tiles = TileSet.drawn(*drawings, copies=copies[: len(drawings)], **options)
    return Board(random_board(random, side).rows, tiles)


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
