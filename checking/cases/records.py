"""Puzzles and solutions as JSON, for journals."""

from typing import Any

from tempter.puzzles.board import Board, Tiling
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


def solution_from_record(puzzle: AnyPuzzle, parts: list[Any]) -> object:
    if isinstance(puzzle, Maze):
        return [(row, col) for row, col in parts]
    return Tiling([(row, col) for row, col in tile] for tile in parts)
