"""All that the audit knows about each puzzle, as one record."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from tempter.proofs.audit import reasons
from tempter.proofs.audit.encoder import Clauses, Variables, board_clauses, maze_clauses
from tempter.proofs.audit.fields import Record, field, read_cells, typed
from tempter.proofs.audit.reasons import Reason
from tempter.proofs.audit.refusal import TooLarge, require
from tempter.puzzles.board import Board, Tiling
from tempter.puzzles.grid import AnyPuzzle, Cell, Rows
from tempter.puzzles.maze import Maze, Path
from tempter.puzzles.tiles import Piece, Shape, TileSet, checked_piece

P = TypeVar("P", bound=AnyPuzzle)
S = TypeVar("S")

Lines = Iterable[Sequence[Cell]]
"""A solution as it is stored: a few cells on each line."""

MAX_AREA = 256 * 256


@dataclass(frozen=True)
class Rules(Generic[P, S]):
    """How one kind of puzzle is stored, and what counts as evidence about it."""

    version: Callable[[P], int]
    """The earliest version that can hold this puzzle, so that the most readers can check it."""
    fields: Callable[[P], Record]
    """What is stored beside the rows."""
    read_puzzle: Callable[[Rows, Record, int], P]
    """Is also given the certificate's version."""
    solution_lines: Callable[[S], Lines]
    read_solution: Callable[[Lines], S]
    reasons: Sequence[type[Reason[P]]]
    clauses: Callable[[P, Variables], Clauses]


def encode(puzzle: AnyPuzzle, variables: Variables) -> Clauses:
    """Clauses one at a time, so that the caller can stop before they fill its memory."""
    if puzzle.area > MAX_AREA:
        raise TooLarge(f"a proof is for at most {MAX_AREA:,} cells, not {puzzle.area:,}")
    return RULES[puzzle.kind].clauses(puzzle, variables)


def _board_fields(board: Board) -> Record:
    """Every orientation is listed, so nothing depends on what a name means in this release."""
    if not board.tiles.is_limited:
        return {"tiles": board.tiles.shapes}
    pieces = board.tiles.pieces
    return {"pieces": [{"name": p.name, "copies": p.copies, "shapes": p.shapes} for p in pieces]}


def _read_board(rows: Rows, record: Record, version: int) -> Board:
    if version == 1:
        return Board(rows, TileSet(_read_shapes(record, "tiles")))
    pieces = [_read_piece(typed(each, dict, "a piece")) for each in field(record, "pieces", list)]
    shapes = [shape for piece in pieces for shape in piece.shapes]
    require(len(set(shapes)) == len(shapes), "two pieces have a shape in common")
    return Board(rows, TileSet.of_pieces(pieces))


def _read_piece(record: Record) -> Piece:
    shapes = _read_shapes(record, "shapes")
    require(len(set(map(len, shapes))) == 1, "the shapes of a piece differ in size")
    is_unlimited = "copies" in record and record["copies"] is None
    copies = None if is_unlimited else field(record, "copies", int)
    return Piece(shapes, copies, field(record, "name", str))


def _read_shapes(record: Record, name: str) -> tuple[Shape, ...]:
    shapes = {checked_piece(read_cells(shape, "a tile")) for shape in field(record, name, list)}
    require(bool(shapes), "there are no tiles")
    return tuple(sorted(shapes))


RULES: dict[str, Rules[Any, Any]] = {
    Maze.kind: Rules[Maze, Path](
        version=lambda _: 1,
        fields=lambda maze: {"steps": maze.steps},
        read_puzzle=lambda rows, record, _: Maze(rows, field(record, "steps", int)),
        solution_lines=lambda path: ([cell] for cell in path),
        read_solution=lambda lines: [cell for line in lines for cell in line],
        reasons=(reasons.CutOff, reasons.TooFar, reasons.WrongParity, reasons.TooFewCells),
        clauses=maze_clauses,
    ),
    Board.kind: Rules[Board, Tiling](
        version=lambda board: 2 if board.tiles.is_limited else 1,
        fields=_board_fields,
        read_puzzle=_read_board,
        solution_lines=lambda tiling: tiling,
        read_solution=Tiling,
        reasons=(
            reasons.Uncoverable,
            reasons.IndivisibleArea,
            reasons.Colouring,
            reasons.Weighting,
            reasons.TooFewCopies,
        ),
        clauses=board_clauses,
    ),
}
