"""A board as one line of numbered cells, so that a step or a shape is a matter of adding."""

from collections.abc import Iterable, Iterator
from itertools import product

from tempter.puzzles.board import Board, Tiling
from tempter.puzzles.grid import FLOOR, WALL, Cell

Cells = tuple[int, ...]


class FlatBoard:
    """Cells in reading order, inside a margin of holes that no tile can reach across."""

    def __init__(self, board: Board) -> None:
        self.board = board
        margin = max(max(cell) for shape in board.tiles.shapes for cell in shape) + 1
        self.stride = board.width + margin
        self._origin = margin * self.stride
        edge = WALL * self._origin
        self.text = edge + "".join(row + WALL * margin for row in board.rows) + edge
        self.shapes = [
            tuple([row * self.stride + col for row, col in shape]) for shape in board.tiles.shapes
        ]

    def number(self, cell: Cell) -> int:
        """Return the number of a row and column."""
        return self._origin + cell[0] * self.stride + cell[1]

    def cell(self, number: int) -> Cell:
        """Return the row and column of a number."""
        return divmod(number - self._origin, self.stride)

    def around(self, number: int) -> Cells:
        """Return the four cells that share a side with this one, open or not."""
        return number - self.stride, number - 1, number + 1, number + self.stride

    def near(self, numbers: Iterable[int], margin: int) -> Cells:
        """Return the open cells in the rectangle that holds these with a margin all round."""
        rows, cols = zip(*map(self.cell, numbers), strict=True)
        down = range(max(min(rows) - margin, 0), min(max(rows) + margin + 1, self.board.height))
        across = range(max(min(cols) - margin, 0), min(max(cols) + margin + 1, self.board.width))
        rectangle = map(self.number, product(down, across))
        return tuple([number for number in rectangle if self.text[number] == FLOOR])

    def parts(self) -> Iterator[list[list[int]]]:
        """Yield each connected part, as the rings of cells 0, 1, 2, ... steps from its first."""
        unseen, floor = bytearray(self.text, "ascii"), ord(FLOOR)
        first = unseen.find(floor)
        while first >= 0:
            unseen[first] = 0
            rings = [[first]]
            while rings[-1]:
                ring = []
                for cell in rings[-1]:
                    for near in self.around(cell):
                        if unseen[near] == floor:
                            unseen[near] = 0
                            ring.append(near)
                rings.append(ring)
            yield rings[:-1]
            first = unseen.find(floor, first)

    def tiling(self, tiles: Iterable[Iterable[int]]) -> Tiling:
        """Turn tiles of numbered cells into a solution."""
        origin, stride = self._origin, self.stride
        return Tiling([divmod(number - origin, stride) for number in tile] for tile in tiles)
