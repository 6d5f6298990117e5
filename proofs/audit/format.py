"""The certificate format: what its files are called, and what their JSON means.

Version 2 of a certificate gives a board pieces with a number of copies. The index has one version.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from tempter.proofs.audit.fields import (
    Record,
    field,
    list_of,
    read_cell,
    read_cells,
    read_integers,
    read_strings,
    typed,
)
from tempter.proofs.audit.kinds import RULES
from tempter.proofs.audit.reasons import AnyReason
from tempter.proofs.audit.refusal import Refused, require
from tempter.puzzles.errors import InputError, excerpt
from tempter.puzzles.grid import AnyPuzzle

INDEX_VERSION = 1
LATEST_CERTIFICATE_VERSION = 2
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
    """SOLUTION, PROOF, or the kind of the reason."""
    reason: AnyReason | None = None

    @property
    def answer(self) -> str:
        """`YES` or `NO`."""
        return "YES" if self.evidence == SOLUTION else "NO"


def parse_index(data: object) -> Index:
    """Raises Refused unless this JSON is an index."""
    record = _versioned(data, INDEX_FORMAT, INDEX_VERSION)
    digests = field(record, "cases", list)
    require(all(d is None or type(d) is str for d in digests), "a case is not a digest or null")
    return Index(tuple(digests), field(record, "complete", bool))


def parse_certificate(data: object) -> Certificate:
    """Raises Refused unless this JSON is a certificate. Its evidence is not yet checked."""
    record = _versioned(data, CERTIFICATE_FORMAT, LATEST_CERTIFICATE_VERSION)
    puzzle = _puzzle(field(record, "puzzle", dict), record["version"])
    evidence = field(record, "evidence", dict)
    kind = field(evidence, "kind", str)
    reason = None if kind in ATTACHMENTS else _reason(puzzle, kind, evidence)
    certificate = Certificate(puzzle, kind, reason)
    fits = record.get("answer") == certificate.answer
    require(fits, f"the evidence is for {certificate.answer}, but the answer is not")
    return certificate


def puzzle_record(puzzle: AnyPuzzle) -> Record:
    """The puzzle as a certificate stores it."""
    return {"kind": puzzle.kind, "rows": puzzle.rows, **RULES[puzzle.kind].fields(puzzle)}


def certificate_record(certificate: Certificate) -> Record:
    """What `parse_certificate` reads back."""
    data = vars(certificate.reason) if certificate.reason else {}
    return {
        "format": CERTIFICATE_FORMAT,
        "version": RULES[certificate.puzzle.kind].version(certificate.puzzle),
        "puzzle": puzzle_record(certificate.puzzle),
        "answer": certificate.answer,
        "evidence": {"kind": certificate.evidence}
        | {name: data[name] for name in _READERS if name in data},
    }


def _versioned(data: object, name: str, latest: int) -> Record:
    record: Record = typed(data, dict, "the file")
    require(record.get("format") == name, f"it is not in the format {name}")
    version = field(record, "version", int)
    require(1 <= version <= latest, f"it has version {version}, and this tempter reads to {latest}")
    return record


def _puzzle(record: Record, version: int) -> AnyPuzzle:
    kind, rows = field(record, "kind", str), read_strings(record.get("rows"), "rows")
    require(kind in RULES, f"the puzzle {excerpt(kind)} is unknown")
    try:
        puzzle: AnyPuzzle = RULES[kind].read_puzzle(rows, record, version)
    except InputError as error:
        raise Refused(f"the puzzle is malformed: {error}") from None
    return puzzle


def _reason(puzzle: AnyPuzzle, kind: str, record: Record) -> AnyReason:
    known: dict[str, Any] = {reason.kind: reason for reason in RULES[puzzle.kind].reasons}
    require(kind in known, f"{excerpt(kind)} is no kind of evidence for a {puzzle.kind}")
    fields = known[kind].__match_args__
    reason: AnyReason = known[kind](*(_READERS[name](record.get(name), name) for name in fields))
    return reason


_READERS: dict[str, Callable[[object, str], object]] = {
    "cell": read_cell,
    "set_aside": read_cells,
    "pattern": read_strings,
    "weights": list_of(read_integers),
}
"""Every field of a reason that is stored, and how it is read."""
