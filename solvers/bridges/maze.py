"""What a maze model in MiniZinc or ASP is given, and what it gives back."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from tempter.models.encoding import Encoding, Facts
from tempter.models.facts import At, path_from_positions
from tempter.puzzles.grid import Cell
from tempter.puzzles.maze import Maze
from tempter.solvers.bridges.problems import (
    ANSWER,
    Atoms,
    Condition,
    Instance,
    LazyMeanings,
    LogicProgram,
    Value,
    whole_numbers,
)
from tempter.solvers.bridges.source import Source

if TYPE_CHECKING:
    from clingo import Symbol

SAMPLE = Maze("SD", 1)


def least_size(maze: Maze) -> int:
    """Whatever the model, it has the floor and a position for each step."""
    return maze.area + maze.steps


def as_minizinc(source: Source, maze: Maze) -> Encoding[Instance]:
    """A cell is `row * width + column`, and `path[step]` is where the walker stands."""

    def number(cell: Cell) -> int:
        return cell[0] * maze.width + cell[1]

    def meaning(at: At) -> Condition:
        return Condition(f"{ANSWER}[{at.step + 1}] = {number(at.cell)}", {at.step + 1})

    def read(path: list[int]) -> Facts:
        return tuple(At(divmod(cell, maze.width), step) for step, cell in enumerate(path))

    data: dict[str, Value] = {
        "height": maze.height,
        "width": maze.width,
        "steps": maze.steps,
        "start": number(maze.start),
        "door": number(maze.door),
        "floor": set(map(number, maze.cells())),
    }
    meanings = LazyMeanings(lambda: {at: meaning(at) for at in _positions(maze)})
    length = maze.steps + 1
    instance = Instance(source, data, "path", length, range(length), read)
    return Encoding(instance, meanings, path_from_positions)


def as_asp(source: Source, maze: Maze) -> Encoding[LogicProgram]:
    """`at(R,C,Step)` says where the walker stands."""

    def meaning(at: At) -> Atoms:
        atom = f"at({at.cell[0]},{at.cell[1]},{at.step})"
        return Atoms(atom, atom)

    def read(atoms: list[Sequence["Symbol"]]) -> Facts:
        return tuple(sorted(At((row, col), step) for row, col, step in map(whole_numbers, atoms)))

    floor = " ".join(f"open({row},{col})." for row, col in maze.cells())
    facts = f"{floor}\nstart{maze.start}. door{maze.door}. steps({maze.steps})."
    meanings = LazyMeanings(lambda: {at: meaning(at) for at in _positions(maze)})
    program = LogicProgram(source, facts, "at", "#project at/3.", read)
    return Encoding(program, meanings, path_from_positions)


def _positions(maze: Maze) -> Iterator[At]:
    return (At(cell, step) for step in range(maze.steps + 1) for cell in maze.cells())
