"""A board model's facts, read as tiles. Its own decoder says which tile each stands for."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import replace

from tempter.checking.assignments import Translation, Translator, decoded
from tempter.models.encoding import AnyEncoding, Facts
from tempter.models.facts import Place, tiling_from_places
from tempter.puzzles.board import Board, Tiling
from tempter.puzzles.drawing import Picture
from tempter.puzzles.grid import Cell
from tempter.puzzles.picture import picture


class BoardTranslator(Translator[Board, Tiling]):
    """Each method is described in `Translator`."""

    def translate(self, puzzle: Board, solution: Tiling, model: AnyEncoding) -> Translation | None:
        places = _places(puzzle, model.meanings, model)
        if not places and model.decode is not tiling_from_places:
            return None
        return Translation.of(places, {Place(tile) for tile in solution})

    def draw(self, puzzle: Board, facts: Facts, model: AnyEncoding) -> Picture | None:
        tiles = [tile for (tile,) in _places(puzzle, facts, model).values()]
        tiling = Tiling(sorted(tiles)) or decoded(puzzle, facts, model)
        return self.draw_solution(puzzle, tiling) if tiling else None

    def draw_solution(self, puzzle: Board, solution: Tiling) -> Picture:
        """A cell shows the number of every tile that lies on it."""
        numbers: dict[Cell, list[str]] = defaultdict(list)
        for number, tile in enumerate(solution, 1):
            for cell in tile:
                numbers[cell].append(str(number))
        labels = {cell: "+".join(each) for cell, each in numbers.items()}
        return replace(picture(puzzle, solution), labels=labels)


def _places(board: Board, facts: Iterable[Hashable], model: AnyEncoding) -> dict[Hashable, Place]:
    """Those facts that are decoded, alone, as one whole tile."""
    sizes = set(map(len, board.tiles.shapes))
    places = {}
    for fact in facts:
        tiles = list(decoded(board, [fact], model) or ())
        if len(tiles) == 1 and (isinstance(fact, Place) or len(tiles[0]) in sizes):
            places[fact] = Place(tiles[0])
    return places
