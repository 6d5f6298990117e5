"""The certificate format: what its files are called, and what their JSON means.

Version 2 of a certificate gives a board pieces with a number of copies. Version 3 adds the rules
of the tiles, and bounds on a path's length. The index has one version.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, cast

from tempter.audit import Refused, reasons, require
from tempter.audit.bound import LengthBound
from tempter.audit.files import (
    Record,
    field,
    list_of,
    pair_of,
    read_cell,
    read_cells,
    read_integer,
    read_integers,
    read_strings,
    typed,
)
from tempter.audit.reasons import AnyReason
from tempter.puzzles.board import Board
from tempter.puzzles.errors import InputError, excerpt
from tempter.puzzles.grid import AnyPuzzle, Rows
from tempter.puzzles.maze import Maze
from tempter.puzzles.tiles import Piece, Shape, TileOptions, TileSet, checked_piece

INDEX_VERSION = 1
LATEST_CERTIFICATE_VERSION = 3
INDEX_FORMAT = "tempter-index"
CERTIFICATE_FORMAT = "tempter-certificate"

# The names are fixed, so no certificate can point outside its folder.
INDEX_FILE = "index.json"
CERTIFICATE_FILE = "certificate.json"
SOLUTION_FILE = "solution.txt"
FORMULA_FILE = "formula.cnf"
PROOF_FILE = "proof.lrat"
CASE_PREFIX = "case-"

SOLUTION = "solution"
LONGEST = "longest"
PROOF = "proof"
ATTACHMENTS = {
    SOLUTION: (SOLUTION_FILE,),
    LONGEST: (SOLUTION_FILE,),
    PROOF: (FORMULA_FILE, PROOF_FILE),
}
"""The kinds of evidence that are not reasons, and the files that hold them."""
_BOUNDS = reasons.TooFewCells, LengthBound
"""The reasons that also hold for every greater T."""
REASONS: dict[str, Sequence[type[AnyReason]]] = {
    Maze.kind: (reasons.CutOff, reasons.TooFar, reasons.WrongParity, *_BOUNDS),
    Board.kind: (
        reasons.Uncoverable,
        reasons.IndivisibleArea,
        reasons.Colouring,
        reasons.Weighting,
        reasons.TooFewCopies,
        reasons.TooManyCopies,
    ),
}


def case_name(number: int) -> str:
    """The folder of the case with this number, counted from 1."""
    return f"{CASE_PREFIX}{number:04}"


@dataclass(frozen=True)
class Index:
    """What a folder says that it holds."""

    digests: tuple[str | None, ...]
    """One for each case, in order. None is a case that was left undecided."""
    complete: bool
    """Whether the run got to the end of its input."""


@dataclass(frozen=True)
class Certificate:
    """A puzzle, and the kind of evidence for its answer."""

    puzzle: AnyPuzzle
    evidence: str
    """SOLUTION, LONGEST, PROOF, or the kind of the reason."""
    reason: AnyReason | None = None
    """With LONGEST, it rules out every longer path."""

    @property
    def version(self) -> int:
        """The earliest version that can hold it, so that the most readers can check it."""
        if isinstance(self.puzzle, Board):
            return 3 if self.puzzle.tiles.options else 2 if self.puzzle.tiles.is_limited else 1
        return 3 if self.evidence in (LONGEST, LengthBound.kind) else 1

    @property
    def answer(self) -> str:
        """`YES` or `NO`."""
        return "YES" if self.evidence in (SOLUTION, LONGEST) else "NO"


def parse_index(data: object) -> Index:
    """The index in this JSON. Raises Refused if it is none."""
    record = _versioned(data, INDEX_FORMAT, INDEX_VERSION)
    digests = field(record, "cases", list)
    require(all(d is None or type(d) is str for d in digests), "a case is not a digest or null")
    return Index(tuple(digests), field(record, "complete", bool))


def parse_certificate(data: object) -> Certificate:
    """The certificate in this JSON, with its evidence unchecked. Raises Refused if it is none."""
    record = _versioned(data, CERTIFICATE_FORMAT, LATEST_CERTIFICATE_VERSION)
    puzzle = _puzzle(field(record, "puzzle", dict), record["version"])
    evidence = field(record, "evidence", dict)
    kind = field(evidence, "kind", str)
    reason = None if kind in ATTACHMENTS else _reason(puzzle, evidence)
    if kind == LONGEST:
        reason = _reason(puzzle, field(evidence, "bound", dict))
        require(isinstance(reason, _BOUNDS), f"{reason.kind} is no bound on a path's length")
    certificate = Certificate(puzzle, kind, reason)
    require(record["version"] >= certificate.version, f"{kind} needs a later version")
    fits = record.get("answer") == certificate.answer
    require(fits, f"the evidence is for {certificate.answer}, but the answer is not")
    return certificate


def puzzle_record(puzzle: AnyPuzzle) -> Record:
    """The puzzle as a certificate stores it."""
    record: Record = {"kind": puzzle.kind, "rows": puzzle.rows}
    if isinstance(puzzle, Maze):
        return record | {"steps": puzzle.steps}
    return record | _board_fields(cast(Board, puzzle))


def certificate_record(certificate: Certificate) -> Record:
    """What `parse_certificate` reads back."""
    reason = certificate.reason
    details = {"kind": reason.kind, **vars(reason)} if reason else {}
    if certificate.evidence == LONGEST:
        details = {"bound": details}
    return {
        "format": CERTIFICATE_FORMAT,
        "version": certificate.version,
        "puzzle": puzzle_record(certificate.puzzle),
        "answer": certificate.answer,
        "evidence": {"kind": certificate.evidence, **details},
    }


def _versioned(data: object, name: str, latest: int) -> Record:
    record: Record = typed(data, dict, "the file")
    require(record.get("format") == name, f"it is not in the format {name}")
    version = field(record, "version", int)
    require(1 <= version <= latest, f"it has version {version}, and this tempter reads to {latest}")
    return record


def _puzzle(record: Record, version: int) -> AnyPuzzle:
    kind, rows = field(record, "kind", str), read_strings(record.get("rows"), "rows")
    require(kind in REASONS, f"the puzzle {excerpt(kind)} is unknown")
    try:
        if kind == Maze.kind:
            return Maze(rows, field(record, "steps", int))
        return _read_board(rows, record, version)
    except InputError as error:
        raise Refused(f"the puzzle is malformed: {error}") from None


def _reason(puzzle: AnyPuzzle, record: Record) -> AnyReason:
    kind = field(record, "kind", str)
    known: dict[str, Any] = {reason.kind: reason for reason in REASONS[puzzle.kind]}
    require(kind in known, f"{excerpt(kind)} is no kind of evidence for a {puzzle.kind}")
    fields = known[kind].__match_args__
    reason: AnyReason = known[kind](*(_READERS[name](record.get(name), name) for name in fields))
    return reason


def _read_node(value: object, name: str) -> int | tuple[int, ...]:
    return read_integers(value, name) if isinstance(value, list) else read_integer(value, name)


_READERS: dict[str, Callable[[object, str], object]] = {
    "cell": read_cell,
    "set_aside": read_cells,
    "pattern": read_strings,
    "weights": list_of(read_integers),
    "steps": read_integer,
    "loops": list_of(pair_of(read_integers, read_integer)),
    "parities": list_of(pair_of(read_integers, read_integers)),
    "tree": list_of(_read_node),
}
"""Every field of a reason that is stored, and how it is read."""


def _board_fields(board: Board) -> Record:
    """The tiles, with every orientation, so that nothing depends on what a name means."""
    tiles = board.tiles
    if not (tiles.is_limited or tiles.options):
        return {"tiles": tiles.shapes}
    pieces = [{"name": p.name, "copies": p.copies, "shapes": p.shapes} for p in tiles.pieces]
    return {"pieces": pieces} | ({"rules": list(tiles.options)} if tiles.options else {})


def _read_board(rows: Rows, record: Record, version: int) -> Board:
    for name, since in ("pieces", 2), ("rules", 3):
        require(version >= since or name not in record, f"{name} needs a later version")
    if version == 1:
        return Board(rows, TileSet(_read_shapes(record, "tiles")))
    pieces = [_read_piece(typed(each, dict, "a piece")) for each in field(record, "pieces", list)]
    rules = read_strings(record.get("rules"), "rules") if version >= 3 else ()
    require(set(rules) <= TileOptions.__annotations__.keys(), "a rule of the tiles is unknown")
    shapes = [shape for piece in pieces for shape in piece.shapes]
    require(len(set(shapes)) == len(shapes), "two pieces have a shape in common")
    return Board(rows, TileSet.of_pieces(pieces, **cast(TileOptions, dict.fromkeys(rules, True))))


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
