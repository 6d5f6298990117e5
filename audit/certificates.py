"""Checking a folder of certificates, with no search and no solver."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from tempter.audit import Refused, require
from tempter.audit import format as layout
from tempter.audit.encoder import Clauses, Variables, encode
from tempter.audit.files import Words, integers, read_json, read_words, refusals_in
from tempter.audit.format import Certificate, Index
from tempter.audit.lrat import ProofChecker
from tempter.puzzles.board import Tiling
from tempter.puzzles.errors import InvalidSolution
from tempter.puzzles.grid import AnyPuzzle, Cell
from tempter.puzzles.maze import Maze


@dataclass(frozen=True)
class Accepted:
    """A certificate that has been checked, and holds."""

    certificate: Certificate
    sentence: str
    """What was confirmed, in the checker's own words."""
    digest: str


Audited = Accepted | Refused | None
"""None is for a case that was left undecided."""


def read_index(folder: Path) -> Index:
    """The folder's index. Raises Refused if it is bad, or leaves out a case that is there."""
    data = read_json(folder.resolve() / layout.INDEX_FILE)
    with refusals_in(layout.INDEX_FILE):
        index = layout.parse_index(data)
        # A run that was killed outright had no chance to list its cases.
        if index.complete:
            listed = {layout.case_name(n) for n, digest in enumerate(index.digests, 1) if digest}
            for case in folder.glob(f"{layout.CASE_PREFIX}*"):
                require(case.name in listed, f"it does not list {case.name}")
    return index


def audit(folder: Path, index: Index) -> Iterator[Audited]:
    """A verdict on each case of the index, in order."""
    for number, digest in enumerate(index.digests, 1):
        yield None if digest is None else _verdict(folder / layout.case_name(number), digest)


def _verdict(case: Path, digest: str) -> Audited:
    try:
        accepted = check_case(case)
    except Refused as refusal:
        return refusal
    if accepted.digest != digest:
        return Refused("it is not the certificate in the index: it was swapped or changed")
    return accepted


def check_case(case: Path) -> Accepted:
    """Check one certificate. Raises Refused unless it proves its answer for its puzzle."""
    data = read_json(case / layout.CERTIFICATE_FILE)
    with refusals_in(layout.CERTIFICATE_FILE):
        certificate = layout.parse_certificate(data)
    sentence = _check_evidence(certificate, case)
    attachments = [case / name for name in layout.ATTACHMENTS.get(certificate.evidence, ())]
    return Accepted(certificate, sentence, _digest(data, attachments))


def _check_evidence(certificate: Certificate, case: Path) -> str:
    puzzle, reason = certificate.puzzle, certificate.reason
    if reason is None:
        check = _check_solution if certificate.answer == "YES" else _check_proof
        return check(puzzle, case)
    found = ""
    if certificate.evidence == layout.LONGEST and isinstance(puzzle, Maze):
        _check_solution(puzzle, case)
        found = f"The path of {puzzle.steps} steps obeys every rule, and it is the longest. "
        puzzle = Maze(puzzle.rows, puzzle.steps + 2)  # All of a maze's lengths have one parity.
    with refusals_in(f"the reason {reason.kind} is false"):
        return found + reason.check(puzzle)


def _check_solution(puzzle: AnyPuzzle, case: Path) -> str:
    try:
        with read_words(case / layout.SOLUTION_FILE) as lines:
            groups = _cell_groups(lines, puzzle.area)
            solution = list(chain(*groups)) if isinstance(puzzle, Maze) else Tiling(groups)
        puzzle.verify(solution)
    except (InvalidSolution, OverflowError) as fault:
        raise Refused(f"{layout.SOLUTION_FILE}: it is wrong or cut short: {fault}") from None
    return "The solution obeys every rule."


def _cell_groups(lines: Iterable[Words], room: int) -> Iterator[list[Cell]]:
    for numbers in map(integers, lines):
        require(len(numbers) % 2 == 0, "the line is cut short: a row has no column")
        room -= len(numbers) // 2
        require(room >= 0, "the solution has more cells than the puzzle")
        yield list(zip(numbers[::2], numbers[1::2], strict=True))


def _check_proof(puzzle: AnyPuzzle, case: Path) -> str:
    with read_words(case / layout.FORMULA_FILE) as stored:
        checker = ProofChecker(_rebuilt_formula(puzzle, stored))
    with read_words(case / layout.PROOF_FILE) as proof:
        steps = checker.check(proof)
    return f"A proof of length {steps:,} refutes the puzzle's formula."


def _rebuilt_formula(puzzle: AnyPuzzle, stored: Iterator[Words]) -> Clauses:
    """The puzzle's own clauses. The stored copy is for other checkers, and has to be the same."""
    header, variables, count = next(stored, None), Variables(), 0
    for clause in encode(puzzle, variables):
        words = next(stored, None)
        require(words is not None and words[-1] == "0", "the formula is cut short")
        require(words == [*map(str, clause), "0"], "this is not the formula of the puzzle")
        count += 1
        yield clause
    require(next(stored, None) is None, "the formula has a clause that is not the puzzle's")
    expected = f"p cnf {variables.count} {count}"
    require(header == expected.split(), f"the formula does not begin with {expected}")


def _digest(data: object, attachments: list[Path]) -> str:
    """Hash the content and not the bytes, since line ends and spacing may change on the way."""
    digest = hashlib.sha256(json.dumps(data, sort_keys=True, separators=(",", ":")).encode())
    for file in attachments:
        with read_words(file) as lines:
            for words in lines:
                digest.update(f"\n{' '.join(words)}".encode())
    return digest.hexdigest()
