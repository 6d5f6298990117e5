"""Puzzles as JSON, for journals."""

from typing import Any

from tempter.puzzles.board import Board
from tempter.puzzles.grid import AnyPuzzle
from tempter.puzzles.maze import Maze
from tempter.puzzles.tiles import TileSet


def to_record(puzzle: AnyPuzzle) -> dict[str, Any]:
    fields = vars(puzzle).items()
    return {name: vars(value) if isinstance(value, TileSet) else value for name, value in fields}


def from_record(record: dict[str, Any]) -> AnyPuzzle:
    if "steps" in record:
        return Maze(**record)
    shapes, name = record["tiles"]["shapes"], record["tiles"]["name"]
    return Board(record["rows"], TileSet.of(([(r, c) for r, c in shape] for shape in shapes), name))
