"""The board's record. Its cases are built from tiles, or are near misses whose area divides."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from math import gcd
from random import Random
from typing import ClassVar

from tempter.checking.board.assignments import BoardTranslator
from tempter.checking.board.breeding import BoardBreeder, SquareBreeder
from tempter.checking.breeding import Breeder
from tempter.checking.problems.grid import Family, GridProblem, Record, Size
from tempter.checking.problems.layouts import crops, folded, random_shape, walls_from_bits
from tempter.puzzles.board import Board, Tiling
from tempter.puzzles.grid import FLOOR, WALL, Cell, Rows, painted, symmetries
from tempter.puzzles.symmetry import own_symmetries
from tempter.puzzles.tiles import L_TROMINO, Piece, TileSet, laid_from, shapes_of_piece
from tempter.solvers import registry
from tempter.solvers.interface import AnyResult
from tempter.solvers.lineage import Lineages

_MOST_CELLS_TO_EDIT = 256


@dataclass(frozen=True)
class Boards(GridProblem[Board]):
    """Each method of `GridProblem` is described there."""

    tiles: TileSet = L_TROMINO
    name = Board.kind
    default_side = 8
    witnesses: ClassVar = {"recursive": 60, "dlx": 5, "cpsat": 60, "backtrack": 5, "frontier": 60}
    partners = "backtrack", "sat", "dlx"
    referees: ClassVar[Sequence[str]] = "dlx", "backtrack", "frontier"
    search_side = 10

    def samples(self) -> list[Board]:
        return [self.square(4, (0, 1)), self.square(8, (2, 5))]

    def tiles_name(self, puzzle: Board) -> str:
        return puzzle.tiles.name

    def like(self, puzzle: Board) -> "Boards":
        return replace(self, tiles=puzzle.tiles)

    def square(self, side: int, hole: Cell) -> Board:
        """A square with one hole."""
        return Board.rectangle(side, side, [hole], self.tiles)

    def random(self, rng: Random, max_side: int) -> Iterator[Board]:
        makers = self._built, self._near_miss, self._few_holes, self._deficient, self._off_by_one
        while True:
            (make,) = rng.choices(makers, weights=(8, 50, 16, 10, 16))
            yield make(rng, *random_shape(rng, max_side))

    def _built(self, rng: Random, height: int, width: int) -> Board:
        """Tiles are dropped where they fit, and what stays bare becomes the holes."""
        cells = [(row, col) for row in range(height) for col in range(width)]
        bare, piece_of, laid = set(cells), self.tiles.piece_by_shape(), Counter[Piece]()
        for first in cells:
            for shape in rng.sample(self.tiles.shapes, len(self.tiles.shapes)):
                tile, piece = laid_from(first, shape), piece_of[shape]
                if bare.issuperset(tile) and laid[piece] != piece.copies:
                    bare.difference_update(tile)
                    laid[piece] += 1
        return Board.rectangle(height, width, bare, self.tiles)

    def _near_miss(self, rng: Random, height: int, width: int) -> Board:
        """As many holes as a board that can be tiled, in other places."""
        holes = len(self._built(rng, height, width).holes)
        return self._scattered(rng, height, width, holes)

    def _few_holes(self, rng: Random, height: int, width: int) -> Board:
        unit = gcd(*map(len, self.tiles.shapes))
        return self._scattered(rng, height, width, height * width % unit + unit * rng.randint(0, 1))

    def _off_by_one(self, rng: Random, height: int, width: int) -> Board:
        # Small, because a SAT solver cannot count: it would stall on this area.
        height, width = min(height, 5), min(width, 5)
        return self._scattered(rng, height, width, len(self._built(rng, height, width).holes) + 1)

    def _deficient(self, rng: Random, height: int, width: int) -> Board:
        side = 1 << (max(height, width).bit_length() - 1)
        return self._scattered(rng, side, side, 1)

    def _scattered(self, rng: Random, height: int, width: int, holes: int) -> Board:
        places = rng.sample(range(height * width), min(holes, height * width))
        return Board.rectangle(height, width, (divmod(at, width) for at in places), self.tiles)

    def families(self) -> Mapping[str, Family[Board]]:
        return {"deficient": self._deficient_squares, "mutilated": _mutilated_chessboard}

    def _deficient_squares(self, side: int, rng: Random) -> list[Board]:
        """One hole, or none where the area already divides by three."""
        if side % 3 == 0:
            return [Board.rectangle(side, side, tiles=self.tiles)]
        return [self.square(side, (0, 0)), *(self._scattered(rng, side, side, 1) for _ in range(2))]

    def size(self, puzzle: Board) -> Size:
        return puzzle.height * puzzle.width, puzzle.area, puzzle.height, puzzle.holes

    def smaller(self, puzzle: Board) -> Iterator[Board]:
        yield from self._smaller_squares(puzzle)
        if puzzle.height * puzzle.width <= _MOST_CELLS_TO_EDIT:
            yield from map(puzzle.with_rows, crops(puzzle.rows, min_side=1))
            yield from map(puzzle.with_rows, symmetries(puzzle.rows))
            for cells in self._things_to_remove(puzzle):
                yield puzzle.with_rows(painted(puzzle.rows, cells, WALL))

    def _smaller_squares(self, board: Board) -> Iterator[Board]:
        """For judges that only ask about a square with one hole."""
        if board.height == board.width and len(board.holes) == 1:
            ((row, col),) = board.holes
            for side in (1 << k for k in range(1, board.height.bit_length())):
                scaled = row * side // board.height, col * side // board.height
                for hole in {(0, 0), (0, 1), (1, 0), (row % side, col % side), scaled}:
                    yield self.square(side, hole)

    def _things_to_remove(self, board: Board) -> Iterator[list[Cell]]:
        """A whole tile keeps the area divisible, and often the answer; a single cell does not."""
        for first in board.cells():
            for shape in (*self.tiles.shapes, ((0, 0),)):
                tile = laid_from(first, shape)
                if all(map(board.is_open, tile)):
                    yield tile

    def count_layouts(self, height: int, width: int) -> int:
        return 1 << (height * width)

    def layout(self, height: int, width: int, index: int) -> Rows:
        return folded(walls_from_bits(index, height * width), width)

    def equivalents(self, layout: Rows) -> Iterator[Rows]:
        """Turn and flip the grid only in those ways that keep the set of pieces."""
        return (each.of_rows(layout) for each in own_symmetries(Board(FLOOR, self.tiles)))

    def cases_on(self, layout: Rows) -> list[Board]:
        return [Board(layout, self.tiles)]

    def to_record(self, puzzle: Board) -> Record:
        """Limited tiles have no `shapes`, so a reader that knows no limits cannot misread them."""
        tiles = puzzle.tiles
        pieces = [[piece.shapes[0], piece.copies, piece.name] for piece in tiles.pieces]
        is_plain = not (tiles.is_limited or tiles.options)
        stored: Record = {"shapes": tiles.shapes} if is_plain else {"pieces": pieces}
        if tiles.options:
            stored = {**stored, "options": tiles.options}
        return {"rows": puzzle.rows, "tiles": {**stored, "name": tiles.name}}

    def from_record(self, record: Record) -> Board:
        stored = record["tiles"]
        listed = stored.get("pieces") or [(shape, None, "") for shape in stored["shapes"]]
        options = stored.get("options", {})
        pieces = (Piece(shapes_of_piece(shape, options), *rest) for shape, *rest in listed)
        return Board(record["rows"], TileSet.of_pieces(pieces, stored["name"], **options))

    def solvable(self, puzzles: Sequence[Board]) -> list[bool]:
        return [_is_golombs(board) or self.solved(board).answer == "YES" for board in puzzles]

    def oracle_lineage(self, puzzle: Board) -> Lineages:
        if _is_golombs(puzzle):
            return frozenset()
        return registry.find(self.name, self.solved(puzzle).solver).lineage

    def breeder(
        self, results: Callable[[Board], Sequence[AnyResult]] | None = None
    ) -> Breeder[Board, Tiling]:
        return BoardBreeder.heeding(results) if results else BoardBreeder((self.tiles,))

    def translator(self) -> BoardTranslator:
        return BoardTranslator()


class HoledSquares(Boards):
    """Only the exercise's own boards: a square of side 2^k with one hole."""

    referees = "recursive", "dlx"

    def smaller(self, puzzle: Board) -> Iterator[Board]:
        return self._smaller_squares(puzzle)

    def random(self, rng: Random, max_side: int) -> Iterator[Board]:
        while True:
            yield self._deficient(rng, *random_shape(rng, max_side))

    def count_layouts(self, height: int, width: int) -> int:
        return height * width if height == width and height.bit_count() == 1 else 0

    def layout(self, height: int, width: int, index: int) -> Rows:
        return painted((FLOOR * width,) * height, [divmod(index, width)], WALL)

    def breeder(
        self, results: Callable[[Board], Sequence[AnyResult]] | None = None
    ) -> Breeder[Board, Tiling]:
        return SquareBreeder()


def _is_golombs(board: Board) -> bool:
    """Golomb's theorem gives a tiling for every board that `recursive` takes."""
    return not registry.find(board.kind, "recursive").declines(board)


def _mutilated_chessboard(side: int, rng: Random) -> list[Board]:
    """Dominoes, without two opposite corners: NO, and exponentially hard for resolution."""
    return [Board.rectangle(side, side, [(0, 0), (side - 1, side - 1)], "domino")]
