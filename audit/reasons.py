"""Reasons for a NO that a person can follow, simplest first.

Each is a little data. `check` raises Refused, or returns a sentence on what it has confirmed.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from math import gcd
from typing import Any, ClassVar, Protocol, TypeVar

from tempter.audit import Refused, require
from tempter.puzzles.board import Board, Tile
from tempter.puzzles.grid import FLOOR, AnyPuzzle, Cell, Rows, around
from tempter.puzzles.maze import Maze
from tempter.puzzles.tiles import Piece, Shape, shape_of

P = TypeVar("P", bound=AnyPuzzle, contravariant=True)

MARK = "#"


class Reason(Protocol[P]):
    """Evidence that a puzzle has no solution, under the name that a certificate gives it."""

    kind: ClassVar[str]

    def check(self, puzzle: P, /) -> str:
        """The reason as a sentence. Raises Refused unless it holds for this puzzle."""


AnyReason = Reason[Any]


def rings(source: Cell, allowed: Callable[[Cell], bool]) -> Iterator[set[Cell]]:
    """The cells that are 0, 1, 2, ... steps from `source`, walking only on allowed ones."""
    # Every step changes the chessboard colour, so it leads one ring out or one ring in.
    inner, ring = set[Cell](), {source}
    while ring:
        yield ring
        inner, ring = ring, set(filter(allowed, {n for cell in ring for n in around(cell)} - inner))


def reachable(source: Cell, allowed: Callable[[Cell], bool]) -> Iterator[Cell]:
    """The allowed cells that can be walked to from the source."""
    return (cell for ring in rings(source, allowed) for cell in ring)


def colour(cell: Cell) -> int:
    """The colour of a cell on a chessboard: 0 or 1."""
    return sum(cell) % 2


def placements(board: Board) -> Iterator[Tile]:
    """Every way to lay one tile on the board."""
    laid = (_laid(shape, shape[0], cell) for cell in board.cells() for shape in board.tiles.shapes)
    return (tile for tile in laid if all(map(board.is_open, tile)))


def placements_over(board: Board, cell: Cell) -> Iterator[Tile]:
    """Every way to lay one tile so that it covers this cell."""
    laid = (_laid(shape, handle, cell) for shape in board.tiles.shapes for handle in shape)
    return (tile for tile in laid if all(map(board.is_open, tile)))


def _laid(shape: Shape, handle: Cell, target: Cell) -> Tile:
    down, across = target[0] - handle[0], target[1] - handle[1]
    return tuple([(row + down, col + across) for row, col in shape])


@dataclass(frozen=True)
class CutOff:
    """No path leads from the start to the door."""

    kind: ClassVar[str] = "cut-off"

    def check(self, maze: Maze) -> str:
        require(_distance(maze) is None, "the door can be reached")
        return "Walls cut the door off from the start."


@dataclass(frozen=True)
class TooFar:
    """The shortest path is longer than T."""

    kind: ClassVar[str] = "too-far"

    def check(self, maze: Maze) -> str:
        distance = _distance(maze)
        if distance is None or distance <= maze.steps:
            raise Refused("the shortest path is not longer than T")
        shortest = f"the shortest path has length {distance}"
        return f"The door is too far: {shortest}, but T is {maze.steps}."


@dataclass(frozen=True)
class WrongParity:
    """Steps alternate in colour, and T would end on the wrong one."""

    kind: ClassVar[str] = "parity"

    def check(self, maze: Maze) -> str:
        parity = colour(maze.start) ^ colour(maze.door)
        require(maze.steps % 2 != parity, "T has the right parity")
        return (
            "The parity is wrong: each step changes the chessboard colour, so every path to the "
            f"door has an {'odd' if parity else 'even'} length, but T is {maze.steps}."
        )


@dataclass(frozen=True)
class TooFewCells:
    """Without rooms that no path can pass through, one colour has too few cells for T."""

    kind: ClassVar[str] = "too-few-cells"
    set_aside: tuple[Cell, ...]

    def check(self, maze: Maze) -> str:
        aside = set(self.set_aside)
        require_unusable(maze, aside)
        usable = Counter(colour(cell) for cell in maze.cells() if cell not in aside)
        for shade, needed in colour_quotas(maze).items():
            if usable[shade] < needed:
                whose = "the start's colour" if shade == colour(maze.start) else "the other colour"
                return (
                    f"There are too few cells: steps alternate between the chessboard colours, so "
                    f"T = {maze.steps} needs {needed} of {whose}, but the maze has {usable[shade]}"
                    + (" outside dead ends and side rooms." if aside else ".")
                )
        raise Refused("there are enough cells of each colour")


def colour_quotas(maze: Maze) -> dict[int, int]:
    """How many cells of each colour a path visits, since the colours alternate."""
    first = colour(maze.start)
    return {first: maze.steps // 2 + 1, 1 - first: (maze.steps + 1) // 2}


def _distance(maze: Maze) -> int | None:
    door = maze.door
    return next((n for n, ring in enumerate(rings(maze.start, maze.is_open)) if door in ring), None)


def require_unusable(maze: Maze, aside: set[Cell]) -> None:
    """Raise Refused unless these cells form rooms with one entrance, which no path can leave."""
    require(all(map(maze.is_open, aside)), "a cell that is set aside is a wall or off the maze")
    require(aside.isdisjoint([maze.start, maze.door]), "the start or the door is set aside")
    unchecked = set(aside)
    while unchecked:
        room = set(reachable(unchecked.pop(), aside.__contains__))
        entrances = {near for cell in room for near in maze.neighbours(cell)} - room
        require(len(entrances) <= 1, f"the room at {min(room)} has more than one entrance")
        unchecked -= room


def _require_no_gaps(board: Board) -> None:
    require(not board.tiles.gaps, "cells may stay bare")


@dataclass(frozen=True)
class TooManyCopies:
    """The copies that must be laid have more area than the board."""

    kind: ClassVar[str] = "too-many-copies"

    def check(self, board: Board) -> str:
        require(board.tiles.use_all, "not every copy has to be laid")
        least = sum(piece.size * (piece.copies or 0) for piece in board.tiles.pieces)
        require(least > board.area, "the board has room for the copies")
        return f"The board has {board.area} cells, but the copies that must be laid cover {least}."


@dataclass(frozen=True)
class TooFewCopies:
    """All the copies of all the pieces have less area than the board."""

    kind: ClassVar[str] = "too-few-copies"

    def check(self, board: Board) -> str:
        _require_no_gaps(board)
        most = board.tiles.most_area
        if most is None or most >= board.area:
            raise Refused("there are enough copies to cover the area")
        return f"The board has {board.area} cells, but all the copies together cover only {most}."


@dataclass(frozen=True)
class Uncoverable:
    """No tile fits over this cell."""

    kind: ClassVar[str] = "uncoverable"
    cell: Cell

    def check(self, board: Board) -> str:
        _require_no_gaps(board)
        require(board.is_open(self.cell), f"{self.cell} is a hole or off the board")
        require(not any(placements_over(board, self.cell)), f"a tile can cover {self.cell}")
        return f"No tile can cover the cell {self.cell}."


@dataclass(frozen=True)
class IndivisibleArea:
    """The tiles' sizes cannot add up to the area of this cell's connected part."""

    kind: ClassVar[str] = "area"
    cell: Cell

    def check(self, board: Board) -> str:
        _require_no_gaps(board)
        require(board.is_open(self.cell), f"{self.cell} is a hole or off the board")
        area = sum(map(len, rings(self.cell, board.is_open)))
        unit = gcd(*map(len, board.tiles.shapes))
        require(area % unit != 0, f"the area of {area} is a multiple of {unit}")
        part = "The board" if area == board.area else f"The part that holds {self.cell}"
        return f"{part} has {area} cells, but tiles can only cover a multiple of {unit}."


@dataclass(frozen=True)
class Colouring:
    """A pattern, repeated from the top left corner, marks more cells than the tiles can cover."""

    kind: ClassVar[str] = "colouring"
    pattern: Rows

    def marks(self, cell: Cell) -> bool:
        line = self.pattern[cell[0] % len(self.pattern)]
        return line[cell[1] % len(line)] == MARK

    def check(self, board: Board) -> str:
        _require_no_gaps(board)
        require(bool(self.pattern) and all(self.pattern), "the pattern or a row of it is empty")
        require(set("".join(self.pattern)) <= {MARK, FLOOR}, "the pattern has more than # and .")
        marked = sum(map(self.marks, board.cells()))
        require(marked > 0, "no cell is marked")
        tiles, most = board.area // min(map(len, board.tiles.shapes)), 0
        for tile in placements(board):
            most = max(most, sum(map(self.marks, tile)))
            require(most * tiles < marked, "there may be enough tiles for the marked cells")
        return (
            f"The pattern {'/'.join(self.pattern)} marks {marked} cells, but no tile covers more "
            f"than {most} of them, and the number of tiles is at most {tiles}."
        )


@dataclass(frozen=True)
class Weighting:
    """A whole number for each cell. The tiles of a tiling would add up to the whole board.

    Where cells may stay bare, no weight is below 0, so the tiles would add up to no more.
    """

    kind: ClassVar[str] = "weighting"
    weights: tuple[tuple[int, ...], ...]

    def weight(self, cell: Cell) -> int:
        return self.weights[cell[0]][cell[1]]

    def check(self, board: Board) -> str:
        widths = list(map(len, self.weights))
        require(widths == [board.width] * board.height, "the weights do not fit the board")
        weights = list(map(self.weight, board.cells()))
        is_sound = not board.tiles.gaps or min(weights, default=0) >= 0
        require(is_sound, "a cell that may stay bare weighs less than 0")
        total, least = sum(weights), sum(self._least_by_piece(board).values())
        require(total < least, f"the tiles may weigh as little as {least}, and the board {total}")
        tiles = "any tiles that the copies allow" if least or board.tiles.use_all else "any tile"
        return (
            f"The cells can be given weights that add up to {least} or more under {tiles}, "
            f"but to {total} over the whole board."
        )

    def _least_by_piece(self, board: Board) -> dict[Piece, int]:
        """The least that all the tiles of a piece can weigh together, where that is not just 0."""
        piece_of, least = board.tiles.piece_by_shape(), dict[Piece, int]()
        for tile in placements(board):
            weight = sum(map(self.weight, tile))
            if weight < 0 or board.tiles.use_all:
                piece = piece_of[shape_of(tile)]
                if piece.copies is not None:
                    together = piece.copies * weight
                    least[piece] = min(least.get(piece, together), together)
                elif weight < 0:
                    raise Refused(f"the weights under a tile at {tile[0]} add up to less than 0")
        return least
