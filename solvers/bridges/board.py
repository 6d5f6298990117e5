"""What a board model in MiniZinc or ASP is given, and what it gives back.

It labels the cells, and those with one label are one tile. The labels themselves mean nothing.
With `gaps`, a bare cell has the label 0 in MiniZinc, and no label in ASP.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from tempter.models.encoding import Encoding, Facts
from tempter.models.facts import Place, tiling_from_places
from tempter.puzzles.board import Board, Tile
from tempter.puzzles.grid import Cell
from tempter.puzzles.tiles import laid_from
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

SAMPLE = Board("X./..")

_IDENTITY = "_joined(R,C,R2,C2) :- tile(R,C,L), tile(R2,C2,L). #project _joined/4."


def least_size(board: Board) -> int:
    """Whatever the model, it has a label for each cell."""
    return board.area


def as_minizinc(source: Source, board: Board) -> Encoding[Instance]:
    """A cell is `row * width + column`, and `tile[cell]` is its label. A hole's is not read."""
    shapes, cells = board.tiles.shapes, list(board.cells())
    pieces, limits = board.tiles.pieces, board.counted_copies()
    floor = [row * board.width + col for row, col in cells]
    place = {cell: index for index, cell in enumerate(cells, 1)}
    # A table's rows are of one length, so a smaller shape repeats its last square.
    widest = max(map(len, shapes))
    padded = [shape + shape[-1:] * (widest - len(shape)) for shape in shapes]
    data: dict[str, Value] = {
        "height": board.height,
        "width": board.width,
        "floor": set(floor),
        "shapes": len(shapes),
        "size": [len(shape) for shape in shapes],
        "down": [[row for row, _ in shape] for shape in padded],
        "across": [[col for _, col in shape] for shape in padded],
        "pieces": len(pieces),
        "piece": _piece_numbers(board),
        "copies": [min(limits.get(piece, board.area), board.area + 1) for piece in pieces],
        "limited": {number for number, piece in enumerate(pieces, 1) if piece in limits},
        "use_all": board.tiles.use_all,
        "gaps": board.tiles.gaps,
    }

    def meaning(tile: Tile) -> Condition:
        own = {place[cell] for cell in tile}
        alike = f"{ANSWER}[tempter_cell] = {ANSWER}[{min(own)}]"
        only_those = f"({alike}) <-> (tempter_cell in {own})"
        is_laid = f" /\\ {ANSWER}[{min(own)}] != 0" if board.tiles.gaps else ""
        return Condition(f"(forall(tempter_cell in 1..{len(cells)})({only_those}){is_laid})", own)

    def read(labels: list[int]) -> Facts:
        labelled = zip(cells, labels, strict=True)
        return _tiles((cell, label) for cell, label in labelled if label or not board.tiles.gaps)

    meanings = LazyMeanings(lambda: {Place(tile): meaning(tile) for tile in _placements(board)})
    instance = Instance(source, data, "tile", board.height * board.width, floor, read)
    return Encoding(instance, meanings, tiling_from_places)


def as_asp(source: Source, board: Board) -> Encoding[LogicProgram]:
    """`tile(R,C,Label)` gives a cell its label, which may be any term."""
    tiles, limits = board.tiles, board.counted_copies()
    floor = " ".join(f"open({row},{col})." for row, col in board.cells())
    lines = ["#defined open/2. #defined copies/2. #defined use_all/0. #defined gaps/0.", floor]
    for number, (shape, piece) in enumerate(
        zip(tiles.shapes, _piece_numbers(board), strict=True), 1
    ):
        squares = " ".join(f"shape({number},{row},{col})." for row, col in shape)
        lines.append(f"{squares} piece({number},{piece}).")
    for limited, copies in limits.items():  # A number of clingo's has 32 bits.
        lines.append(f"copies({tiles.pieces.index(limited) + 1},{min(copies, board.area + 1)}).")
    lines += ["use_all."] * tiles.use_all + ["gaps."] * tiles.gaps

    def meaning(tile: Tile) -> Atoms:
        first = f"{tile[0][0]},{tile[0][1]}"
        joined = [f"_joined({first},{row},{col})" for row, col in tile]
        body = ", ".join([*joined, f"{{ _joined({first},R,C) }} {len(tile)}"])
        return Atoms(body, "; ".join(f"tile({row},{col},_pinned({first}))" for row, col in tile))

    def read(atoms: list[Sequence["Symbol"]]) -> Facts:
        cells = (whole_numbers(atom[:2]) for atom in atoms)
        return _tiles(((r, c), atom[2]) for (r, c), atom in zip(cells, atoms, strict=True))

    meanings = LazyMeanings(lambda: {Place(tile): meaning(tile) for tile in _placements(board)})
    program = LogicProgram(source, "\n".join(lines), "tile", _IDENTITY, read)
    return Encoding(program, meanings, tiling_from_places)


def _piece_numbers(board: Board) -> list[int]:
    """For each shape, which piece takes it, from 1."""
    pieces = enumerate(board.tiles.pieces, 1)
    number = {shape: index for index, piece in pieces for shape in piece.shapes}
    return [number[shape] for shape in board.tiles.shapes]


def _tiles(labelled: Iterable[tuple[Cell, Hashable]]) -> Facts:
    cells: dict[Hashable, list[Cell]] = defaultdict(list)
    for cell, label in labelled:
        cells[label].append(cell)
    return tuple(sorted(Place(tuple(sorted(tile))) for tile in cells.values()))


def _placements(board: Board) -> Iterator[Tile]:
    """Not the list in `tempter.models`, or a user's model would share code with ours."""
    laid = (laid_from(first, shape) for first in board.cells() for shape in board.tiles.shapes)
    return (tuple(tile) for tile in laid if all(map(board.is_open, tile)))
