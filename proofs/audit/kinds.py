"""All that the audit knows about each puzzle, as one record."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from tempter.proofs.audit import reasons
from tempter.proofs.audit.encoder import Clauses, Variables, board_clauses, maze_clauses
from tempter.proofs.audit.fields import Record, field, read_cells
from tempter.proofs.audit.reasons import Reason
from tempter.proofs.audit.refusal import TooLarge, require
from tempter.puzzles.board import Board, Tiling
from tempter.puzzles.grid import AnyPuzzle, Cell, Rows
from tempter.puzzles.maze import Maze, Path
from tempter.puzzles.tiles import TileSet, checked_piece

P = TypeVar("P", bound=AnyPuzzle)
S = TypeVar("S")

Lines = Iterable[Sequence[Cell]]
"""A solution as it is stored: a few cells on each line."""

MAX_AREA = 256 * 256


@dataclass(frozen=True)
class Rules(Generic[P, S]):
    """How one kind of puzzle is stored, and what counts as evidence about it."""

    fields: Callable[[P], Record]
    """What is stored beside the rows."""
    read_puzzle: Callable[[Rows, Record], P]
    solution_lines: Callable[[S], Lines]
    read_solution: Callable[[Lines], S]
    reasons: Sequence[type[Reason[P]]]
    clauses: Callable[[P, Variables], Clauses]


def encode(puzzle: AnyPuzzle, variables: Variables) -> Clauses:
    """Clauses one at a time, so that the caller can stop before they fill its memory."""
    if puzzle.area > MAX_AREA:
        raise TooLarge(f"a proof is for at most {MAX_AREA:,} cells, not {puzzle.area:,}")
    return RULES[puzzle.kind].clauses(puzzle, variables)


def _read_board(rows: Rows, record: Record) -> Board:
    """Every orientation is listed, so nothing depends on what a name means in this release."""
    shapes = {checked_piece(read_cells(shape, "a tile")) for shape in field(record, "tiles", list)}
    require(bool(shapes), "there are no tiles")
    return Board(rows, TileSet(tuple(sorted(shapes))))


RULES: dict[str, Rules[Any, Any]] = {
    Maze.kind: Rules[Maze, Path](
        fields=lambda maze: {"steps": maze.steps},
        read_puzzle=lambda rows, record: Maze(rows, field(record, "steps", int)),
        solution_lines=lambda path: ([cell] for cell in path),
        read_solution=lambda lines: [cell for line in lines for cell in line],
        reasons=(reasons.CutOff, reasons.TooFar, reasons.WrongParity, reasons.TooFewCells),
        clauses=maze_clauses,
    ),
    Board.kind: Rules[Board, Tiling](
        fields=lambda board: {"tiles": board.tiles.shapes},
        read_puzzle=_read_board,
        solution_lines=lambda tiling: tiling,
        read_solution=Tiling,
        reasons=(
            reasons.Uncoverable,
            reasons.IndivisibleArea,
            reasons.Colouring,
            reasons.Weighting,
        ),
        clauses=board_clauses,
    ),
}
