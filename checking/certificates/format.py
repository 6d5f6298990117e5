"""Version 1 of the certificate format: what its files are called, and what their JSON means."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from tempter.checking.certificates.reasons import REASONS, AnyReason
from tempter.checking.certificates.refusal import Refused, require
from tempter.puzzles.board import Board
from tempter.puzzles.errors import InputError, excerpt
from tempter.puzzles.grid import AnyPuzzle, Cell
from tempter.puzzles.maze import Maze
from tempter.puzzles.tiles import TileSet, checked_piece

T = TypeVar("T")
Record = dict[str, Any]

VERSION = 1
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
PROOF = "proof"
ATTACHMENTS = {SOLUTION: (SOLUTION_FILE,), PROOF: (FORMULA_FILE, PROOF_FILE)}
"""The kinds of evidence that are not reasons, and the files that hold them."""

_JSON_NAMES = {dict: "object", list: "list", str: "string", int: "whole number", bool: "Boolean"}


def case_name(number: int) -> str:
    return f"{CASE_PREFIX}{number:04}"


@dataclass(frozen=True)
class Index:
    digests: tuple[str | None, ...]
    """One for each case, in order. None is a case that was left undecided."""
    complete: bool
    """Whether the run got to the end of its input."""


@dataclass(frozen=True)
class Certificate:
    puzzle: AnyPuzzle
    evidence: str
    """SOLUTION, PROOF, or the kind of the reason."""
    reason: AnyReason | None = None

    @property
    def answer(self) -> str:
        return "YES" if self.evidence == SOLUTION else "NO"


def parse_index(data: object) -> Index:
    record = _versioned(data, INDEX_FORMAT)
    digests = _field(record, "cases", list)
    require(all(d is None or type(d) is str for d in digests), "a case is not a digest or null")
    return Index(tuple(digests), _field(record, "complete", bool))


def parse_certificate(data: object) -> Certificate:
    record = _versioned(data, CERTIFICATE_FORMAT)
    puzzle, evidence = _puzzle(_field(record, "puzzle", dict)), _field(record, "evidence", dict)
    kind = _field(evidence, "kind", str)
    reason = None if kind in ATTACHMENTS else _reason(puzzle, kind, evidence)
    certificate = Certificate(puzzle, kind, reason)
    fits = record.get("answer") == certificate.answer
    require(fits, f"the evidence is for {certificate.answer}, but the answer is not")
    return certificate


def puzzle_record(puzzle: AnyPuzzle) -> Record:
    record = {"kind": puzzle.kind, **vars(puzzle)}
    return record | {"tiles": puzzle.tiles.shapes} if isinstance(puzzle, Board) else record


def _versioned(data: object, name: str) -> Record:
    record: Record = _typed(data, dict, "the file")
    require(record.get("format") == name, f"it is not in the format {name}")
    version = _field(record, "version", int)
    require(version == VERSION, f"it has version {version}, and this tempter reads {VERSION}")
    return record


def _puzzle(record: Record) -> AnyPuzzle:
    kind, rows = _field(record, "kind", str), _strings(record.get("rows"), "rows")
    require(kind in (Maze.kind, Board.kind), f"the puzzle {excerpt(kind)} is unknown")
    try:
        if kind == Maze.kind:
            return Maze(rows, _field(record, "steps", int))
        return Board(rows, _tiles(record))
    except InputError as error:
        raise Refused(f"the puzzle is malformed: {error}") from None


def _tiles(record: Record) -> TileSet:
    """Every orientation is listed, so nothing depends on what a name means in this release."""
    shapes = {checked_piece(_cells(shape, "a tile")) for shape in _field(record, "tiles", list)}
    require(bool(shapes), "there are no tiles")
    return TileSet(tuple(sorted(shapes)))


def _reason(puzzle: AnyPuzzle, kind: str, record: Record) -> AnyReason:
    known: dict[str, Any] = {reason.kind: reason for reason in REASONS[puzzle.kind]}
    require(kind in known, f"{excerpt(kind)} is no kind of evidence for a {puzzle.kind}")
    fields = known[kind].__match_args__
    reason: AnyReason = known[kind](*(_READERS[name](record.get(name), name) for name in fields))
    return reason


def _field(record: Record, name: str, expected: type[T]) -> T:
    return _typed(record.get(name), expected, name)


def _typed(value: Any, expected: type[T], name: str) -> T:
    """The exact type: a float would spoil exact sums, and to `isinstance` True is a number."""
    require(type(value) is expected, f"{name} needs a JSON {_JSON_NAMES[expected]}")
    require(expected is not int or abs(value) < 2**63, f"{name} has a number that is too large")
    typed: T = value
    return typed


def _each(read: Callable[[object, str], T]) -> Callable[[object, str], tuple[T, ...]]:
    return lambda value, name: tuple(read(item, name) for item in _typed(value, list, name))


def _cell(value: object, name: str) -> Cell:
    numbers = _integers(value, name)
    require(len(numbers) == 2, f"{name} needs cells as [row, column]")
    return numbers[0], numbers[1]


_strings = _each(lambda value, name: _typed(value, str, name))
_integers = _each(lambda value, name: _typed(value, int, name))
_cells = _each(_cell)
_READERS: dict[str, Callable[[object, str], object]] = {
    "cell": _cell,
    "set_aside": _cells,
    "pattern": _strings,
    "weights": _each(_integers),
}
