"""The board, as a problem. Its cases are built from tiles, or are near misses."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence, Set
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass, replace
from math import gcd
from random import Random
from typing import Any

from tempter.checking.pinning import Translation, try_decoding
from tempter.checking.problem import Candidate, Record
from tempter.checking.problems import board_generator
from tempter.checking.problems.grid import Family, GridProblem, Size, as_candidate
from tempter.checking.problems.layouts import crops, folded, random_shape, walls_from_bits
from tempter.models.encoding import AnyEncoding, Facts
from tempter.models.facts import Place, tiling_from_places
from tempter.puzzles.board import Board, Tiling
from tempter.puzzles.drawing import Picture, picture
from tempter.puzzles.grid import FLOOR, WALL, Cell, Rows, painted, symmetries
from tempter.puzzles.symmetry import own_symmetries
from tempter.puzzles.tiles import (
    L_TROMINO,
    TILE_NAMES,
    Piece,
    Rule,
    TileSet,
    laid_from,
    named_tiles,
    shapes_of_piece,
)
from tempter.solvers import registry
from tempter.solvers.dependencies import Dependencies
from tempter.solvers.interface import AnyResult

_MOST_CELLS_TO_EDIT = 256


@dataclass(frozen=True)
class Boards(GridProblem[Board]):
    """Each method is described in `GridProblem` or in `Problem`."""

    tiles: TileSet = L_TROMINO
    _: KW_ONLY
    varies_tiles: bool = False
    """Whether a search may try other tiles and rules, if the solvers heed them."""
    suits_functions: bool = False
    """Whether a plain function is asked only what the exercise's judge may ask."""
    other_tiles: Sequence[TileSet] = ()
    other_rules: Sequence[Rule] = ()
    name = solver_kind = Board.kind
    default_side = 8
    usual_sizes = range(2, 11)
    references = "recursive", "backtrack", "sat", "dlx", "cpsat", "frontier"

    def samples(self) -> list[Board]:
        return [self.square(4, (0, 1)), self.square(8, (2, 5))]

    def tiles_name(self, puzzle: Board) -> str:
        return puzzle.tiles.name

    def like(self, puzzle: Board) -> "Boards":
        return replace(self, tiles=puzzle.tiles)

    def square(self, side: int, hole: Cell) -> Board:
        """Return a square with one hole."""
        return Board.rectangle(side, side, [hole], self.tiles)

    def random(self, rng: Random, max_side: int) -> Iterator[Board]:
        makers = self._built, self._near_miss, self._few_holes, self._deficient, self._off_by_one
        while True:
            (make,) = rng.choices(makers, weights=(8, 50, 16, 10, 16))
            yield make(rng, *random_shape(rng, max_side))

    def _built(self, rng: Random, height: int, width: int) -> Board:
        """Drop tiles where they fit, and make holes of what stays bare."""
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
        """Return a board with as many holes as one that can be tiled, in other places."""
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
        """Return squares with one hole, or with none where the area already divides by three."""
        if side % 3 == 0:
            return [Board.rectangle(side, side, tiles=self.tiles)]
        return [self.square(side, (0, 0)), *(self._scattered(rng, side, side, 1) for _ in range(2))]

    def size(self, puzzle: Board) -> Size:
        return puzzle.height * puzzle.width, puzzle.area, puzzle.height, puzzle.holes

    def nearby(self, puzzle: Board) -> Iterator[Board]:
        yield from self._smaller_squares(puzzle)
        if puzzle.height * puzzle.width <= _MOST_CELLS_TO_EDIT:
            yield from map(puzzle.with_rows, crops(puzzle.rows, min_side=1))
            yield from map(puzzle.with_rows, symmetries(puzzle.rows))
            for cells in self._things_to_remove(puzzle):
                yield puzzle.with_rows(painted(puzzle.rows, cells, WALL))

    def _smaller_squares(self, board: Board) -> Iterator[Board]:
        """Yield smaller squares with one hole, for judges that ask about no other board."""
        if board.height == board.width and len(board.holes) == 1:
            ((row, col),) = board.holes
            for side in (1 << k for k in range(1, board.height.bit_length())):
                scaled = row * side // board.height, col * side // board.height
                for hole in {(0, 0), (0, 1), (1, 0), (row % side, col % side), scaled}:
                    yield self.square(side, hole)

    def _things_to_remove(self, board: Board) -> Iterator[list[Cell]]:
        """Yield each tile, whose removal often keeps the answer, and each single cell."""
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
        """Store limited tiles without `shapes`, so that no older reader can misread them."""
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

    def oracle_dependencies(self, puzzle: Board) -> Dependencies:
        if _is_golombs(puzzle):
            return frozenset()
        return registry.find(self.name, self.solved(puzzle).solver).dependencies

    def excerpts(self, puzzle: Board, solution: Tiling) -> Iterator[Candidate]:
        return board_generator.board_excerpts(puzzle, solution)

    def translate_facts(
        self, puzzle: Board, solution: Tiling, model: AnyEncoding
    ) -> Translation | None:
        places = _places(puzzle, model.meanings, model)
        if not places and model.decode is not tiling_from_places:
            return None
        return Translation.of(places, {Place(tuple(sorted(tile))) for tile in solution})

    def draw_facts(
        self, puzzle: Board, solution: Any, facts: Facts, model: AnyEncoding | None
    ) -> Picture | None:
        """Draw each cell with the number of every tile that lies on it."""
        places = _places(puzzle, facts, model) if model else {}
        if not (tiling := Tiling(sorted(tile for (tile,) in places.values())) or solution):
            return None
        numbers: dict[Cell, list[str]] = defaultdict(list)
        for number, tile in enumerate(tiling, 1):
            for cell in tile:
                numbers[cell].append(str(number))
        return replace(
            picture(puzzle, tiling), labels={cell: "+".join(each) for cell, each in numbers.items()}
        )

    def for_a_search(self, varies_rules: bool, suits_functions: bool) -> "Boards":
        return replace(self, varies_tiles=varies_rules, suits_functions=suits_functions)

    def adapt_to(
        self, answer: Callable[[Any], Sequence[AnyResult]], words: Set[str], are_models: bool
    ) -> "Boards":
        """Vary the tiles unless a solver tiles an L whatever they are, or balks at dominoes."""
        if not self.varies_tiles:
            return self
        if self.suits_functions and not are_models:
            return HoledSquares()

        def answers(rows: str, tiles: str | TileSet) -> set[str]:
            return {each.answer for each in answer(Board(rows, tiles))}

        bent, straight = answers("../.X", "domino"), answers("../XX", "domino")
        # One that says NO to everything here shows only that it is wrong, and not what it reads.
        heeds = bent == {"NO"} and (
            straight == {"YES"}
            or ("UNKNOWN" not in straight and answers("../.X", self.tiles) == {"YES"})
        )
        others = tuple(
            named_tiles(name) for name in TILE_NAMES if heeds and name != self.tiles.name
        )
        rules = tuple(rule for rule in Rule if rule in words and Rule.COPIES in words)
        return replace(self, other_tiles=others, other_rules=rules)

    def survey_candidates(self, rng: Random) -> Iterator[Candidate]:
        yield (
            self.new_candidate(rng, 2)
            if self.tiles != L_TROMINO
            else as_candidate(self.square(2, (0, 0)))
        )

    def first_candidates(self, most: int) -> Iterator[Candidate]:
        return board_generator.plain_boards(most, self.tiles)

    def new_candidate(self, rng: Random, size: int) -> Candidate:
        tiles = self.tiles
        if self.other_tiles and rng.random() < 0.5:
            tiles = rng.choice([rng.choice(self.other_tiles), board_generator.random_tiles(rng)])
        made = board_generator.new_board(rng, size, tiles)
        if self.other_rules and size in self.usual_sizes and rng.random() < 0.4:
            return board_generator.with_rule(rng, made, rng.choice(self.other_rules))
        return made

    def mutate_candidate(
        self, rng: Random, parent: Candidate, numbers: Sequence[int], most: int
    ) -> Candidate:
        return board_generator.mutate_board(rng, parent, numbers, most)

    def tighten_candidate(self, rng: Random, parent: Candidate) -> Candidate:
        return board_generator.tighten_board(rng, parent)

    def search_remarks(self, failing: Board | None) -> list[str]:
        if failing is None:
            rules = f", at times with {' or '.join(self.other_rules)}" if self.other_rules else ""
            names = ", ".join(each.name for each in (self.tiles, *self.other_tiles))
            return [f"The tiles were: {names}{', random pieces' * bool(self.other_tiles)}{rules}."]
        advice = f"For a solver that is meant for {self.tiles.name} alone, name those tiles."
        tiles = failing.tiles
        return [] if tiles == self.tiles else [f"The tiles are: {_describe(tiles)}. {advice}"]

    def _identify(self, case: Board) -> bytes:
        """Add the tiles in a search, which may try one grid with several sets of them."""
        is_usual = case.tiles == self.tiles or not self.varies_tiles
        return super()._identify(case) + (b"" if is_usual else _describe(case.tiles).encode())


class HoledSquares(Boards):
    """Only the exercise's own boards: a square of side 2^k with one hole."""

    def nearby(self, puzzle: Board) -> Iterator[Board]:
        return self._smaller_squares(puzzle)

    def random(self, rng: Random, max_side: int) -> Iterator[Board]:
        while True:
            yield self._deficient(rng, *random_shape(rng, max_side))

    def count_layouts(self, height: int, width: int) -> int:
        return height * width if height == width and height.bit_count() == 1 else 0

    def layout(self, height: int, width: int, index: int) -> Rows:
        return painted((FLOOR * width,) * height, [divmod(index, width)], WALL)

    def excerpts(self, puzzle: Board, solution: Tiling) -> Iterator[Candidate]:
        return iter(())

    def first_candidates(self, most: int) -> Iterator[Candidate]:
        return (
            as_candidate(each)
            for side in (2, 4)
            if side <= most
            for each in self.every_case(side, side)
        )

    def new_candidate(self, rng: Random, size: int) -> Candidate:
        return as_candidate(self._deficient(rng, size, size))

    def mutate_candidate(
        self, rng: Random, parent: Candidate, numbers: Sequence[int], most: int
    ) -> Candidate:
        side, hole = parent.size, list(parent.case.holes[0])
        hole[rng.randrange(2)] = rng.choice([*range(side), *numbers]) % side
        return as_candidate(self.square(side, (hole[0], hole[1])))

    def tighten_candidate(self, rng: Random, parent: Candidate) -> Candidate:
        return self.new_candidate(rng, parent.size)


def _places(board: Board, facts: Iterable[Hashable], model: AnyEncoding) -> dict[Hashable, Place]:
    """Return those facts that the model's decoder makes, each by itself, into one whole tile."""
    sizes, places = set(map(len, board.tiles.shapes)), {}
    for fact in facts:
        with suppress(TypeError, ValueError):
            is_plain = isinstance(fact, Place) and model.decode is tiling_from_places
            decoded: Any = (
                fact if is_plain else board.as_solution(try_decoding(board, [fact], model))
            )
            (tile,) = decoded
            if isinstance(fact, Place) or len(tile) in sizes:
                places[fact] = Place(tuple(sorted(tile)))
    return places


def _describe(tiles: TileSet) -> str:
    """Return the name of a built-in set, or else the pieces with their copies, and the rules."""
    if tiles.name in TILE_NAMES:
        return str(tiles)
    pieces = (f"{each.drawing}{f' x{each.copies}' * bool(each.copies)}" for each in tiles.pieces)
    return ", ".join([*pieces, *tiles.options])


def _is_golombs(board: Board) -> bool:
    """Return whether Golomb's theorem tiles it, as it does every board that `recursive` takes."""
    return not registry.find(board.kind, "recursive").declines(board)


def _mutilated_chessboard(side: int, rng: Random) -> list[Board]:
    """Return dominoes' board less two opposite corners, a NO that is very hard for resolution."""
    return [Board.rectangle(side, side, [(0, 0), (side - 1, side - 1)], "domino")]
