"""Models with one fault each. A comment marks the line that should be blamed."""

from itertools import pairwise
from pathlib import Path

from ortools.sat.python.cp_model import CpModel

import tempter
from tempter.models import (
    At,
    Cnf,
    Encoding,
    ExactCover,
    Move,
    Place,
    path_from_moves,
    path_from_positions,
    tiling_from_places,
)
from tempter.models.maze import circuit


def line_of(mark):
    lines = Path(__file__).read_text().splitlines()
    (number,) = (n for n, text in enumerate(lines, 1) if text.endswith(f"# {mark}"))
    return number


def ranks(maze, *, fault="none"):
    model, cells = CpModel(), list(maze.cells())
    go = {Move(a, b): model.new_bool_var("") for a in cells for b in maze.neighbours(a)}
    top = min(maze.steps, 4) if fault == "domain" else maze.steps
    rank = {cell: model.new_int_var(0, top, f"rank{cell}") for cell in cells}  # domain
    for cell in cells:
        ins = sum(go[near, cell] for near in maze.neighbours(cell)) + (cell == maze.start)
        model.add(ins == sum(go[cell, n] for n in maze.neighbours(cell)) + (cell == maze.door))
        model.add(ins <= 1)
    for (a, b), taken in go.items():
        if fault != "loops":
            model.add(rank[b] > rank[a]).only_enforce_if(taken)
    below = maze.start[0] + 1, maze.start[1]
    on_diagonal = maze.height == maze.width and all(r == c for r, c in (maze.start, maze.door))
    mirrored = maze.rows == tuple(map("".join, zip(*maze.rows, strict=False)))
    breaks = {"symmetry": on_diagonal, "sound": mirrored}.get(fault)
    if breaks and maze.is_open(below):
        model.add(go[maze.start, below] == 0).with_name("go right first")  # symmetry
    model.add(sum(go.values()) == maze.steps)
    return Encoding(model, go, path_from_moves)


def forbid(cnf, literal):
    cnf.add([-literal])  # helper


def positions(maze, *, fault="none"):
    cnf, steps = Cnf(), range(maze.steps + 1)
    at, extra = {}, []
    for cell in maze.cells():
        for step in steps:
            if fault == "variable" and step == 3 and cell == (0, 0):  # variable
                continue
            at[At(cell, step)] = cnf.new_variable()
    for (cell, step), here in at.items():
        if (step == 0) != (cell == maze.start) or (step == maze.steps) != (cell == maze.door):
            forbid(cnf, here)
        if fault == "helper" and step == 2 and cell == (1, 1):
            forbid(cnf, here)  # caller
        if fault == "list" and step == 2 and cell == (1, 1):
            extra.append([-here])  # list
        if step <= maze.steps if fault == "slip" else step < maze.steps:  # slip
            onward = (At(near, step + 1) for near in maze.neighbours(cell))
            cnf.implies(here, (at[fact] for fact in onward if fact in at))
    for clause in extra:
        cnf.add(clause)
    for step in steps:
        cnf.exactly_one(at[fact] for fact in at if fact.step == step)
    for cell in maze.cells():
        cnf.at_most_one(at[fact] for fact in at if fact.cell == cell)
    if fault == "exception" and maze.steps > 2:
        return at[maze.door, maze.steps + 1]  # exception
    return Encoding(cnf, at, path_from_positions)


def with_opaque_facts(maze):
    """The same fault as `list`, behind names that say nothing."""
    model = positions(maze, fault="list")
    facts = {f"v{literal}": fact for fact, literal in model.meanings.items()}
    meanings = {name: model.meanings[fact] for name, fact in facts.items()}

    def decode(maze, names):
        return path_from_positions(maze, map(facts.get, names))

    return Encoding(model.problem, meanings, decode)


def cover(board, *, fault="none"):
    shapes = tempter.Board("..").tiles.shapes if fault == "trominoes only" else board.tiles.shapes
    options, meanings = [], {}
    for top in range(board.height):
        for left in range(board.width):
            for shape in shapes:
                tile = tuple((top + row, left + col) for row, col in shape)
                if all(map(board.is_open, tile)):
                    meanings[Place(tile)] = len(options)
                    option = list(tile)
                    if fault == "item" and top == 0:
                        option.append("the top row")  # item
                    options.append(option)
    unit = {"thirds": 3, "one size": len(shapes[0])}.get(fault, 1)
    items = [*board.cells(), *(["never"] if board.area % unit else [])]
    return Encoding(ExactCover(items, options, ["the top row"]), meanings, tiling_from_places)


def keeps_one_path(maze):
    """Right in every answer, though it refuses all paths but one."""
    model, path = ranks(maze), tempter.solve(maze, "backtrack").solution
    for move in pairwise(path or ()):
        model.problem.add(model.meanings[move] == 1)  # one path
    return model


def rare_rule(maze):
    inner = 0 < maze.start[0] < maze.height - 1 and 0 < maze.start[1] < maze.width - 1
    if inner and maze.door == (0, 0) and maze.steps == maze.area - 1 and maze.steps > 9:  # rule
        return False
    return tempter.decide([maze])[0]


def wraps_circuit(maze):
    return circuit.encode(maze)


def calls_backtrack_by_name(maze):
    return tempter.solve(maze, "backtrack").solution


def calls_sat_by_name(maze):
    return tempter.solve(maze, "sat").solution
