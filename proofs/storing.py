"""Writing certificates, so that a folder never holds half of one."""

import json
import re
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from tempter.proofs.audit import format as layout
from tempter.proofs.audit.certificates import Accepted, check_case, read_index
from tempter.proofs.audit.fields import Record
from tempter.proofs.audit.format import Certificate
from tempter.proofs.audit.kinds import RULES
from tempter.proofs.audit.refusal import Refused, require
from tempter.proofs.refuting import write_proof
from tempter.puzzles.errors import InputError
from tempter.puzzles.grid import Solution

_DRAFT = ".unfinished"
_CASE_NAME = re.compile(rf"{layout.CASE_PREFIX}\d+")
_CASE_FILES = {
    layout.CERTIFICATE_FILE,
    layout.SOLUTION_FILE,
    layout.FORMULA_FILE,
    layout.PROOF_FILE,
}


def write_case(case: Path, certificate: Certificate, solution: Solution | None = None) -> Accepted:
    """Write a certificate into an empty folder, and audit what was written."""
    (case / layout.CERTIFICATE_FILE).write_text(_as_json(layout.certificate_record(certificate)))
    if certificate.evidence == layout.SOLUTION:
        with (case / layout.SOLUTION_FILE).open("w") as file:
            for cells in RULES[certificate.puzzle.kind].solution_lines(solution):
                file.write(" ".join(f"{row:d} {col:d}" for row, col in cells) + "\n")
    elif certificate.evidence == layout.PROOF:
        write_proof(certificate.puzzle, case)
    accepted = check_case(case)
    require(accepted.certificate == certificate, "it does not read back as it was written")
    return accepted


def _as_json(record: Record) -> str:
    """A field a line: `indent` would give every number a line of its own."""
    fields = (f"  {json.dumps(name)}: {json.dumps(value)}" for name, value in record.items())
    return "{\n" + ",\n".join(fields) + "\n}\n"


class Folder:
    """Collects one case after another. However the `with` block ends, it leaves a true index."""

    def __init__(self, path: Path) -> None:
        self._path, self._draft = path, path / _DRAFT
        self._digests: list[str | None] = []

    def __enter__(self) -> "Folder":
        self._path.mkdir(parents=True, exist_ok=True)
        earlier_cases = _earlier_cases(self._path)
        self._write_index(complete=False)
        for case in earlier_cases:
            shutil.rmtree(case)
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        self._write_index(complete=failure is None)

    @contextmanager
    def draft(self) -> Iterator[Path]:
        """An empty folder to write in. Whatever is not moved out of it is thrown away."""
        shutil.rmtree(self._draft, ignore_errors=True)
        self._draft.mkdir()
        try:
            yield self._draft
        finally:
            shutil.rmtree(self._draft, ignore_errors=True)

    def add(self, digest: str | None) -> Path | None:
        """Make the draft the next case, in one step. With no digest, the case is undecided."""
        case = self._path / layout.case_name(len(self._digests) + 1)
        stored = self._draft.rename(case) if digest else None
        self._digests.append(digest)
        return stored

    def _write_index(self, complete: bool) -> None:
        header = {"format": layout.INDEX_FORMAT, "version": layout.VERSION}
        text = json.dumps(header | {"complete": complete, "cases": self._digests}, indent=2)
        with self.draft() as draft:
            (draft / layout.INDEX_FILE).write_text(text + "\n")
            (draft / layout.INDEX_FILE).replace(self._path / layout.INDEX_FILE)


def _earlier_cases(folder: Path) -> list[Path]:
    """What an earlier run left, to be replaced. Raises InputError if there is anything else."""
    entries = [entry for entry in folder.iterdir() if entry.name != _DRAFT]
    cases = [entry for entry in entries if entry.name != layout.INDEX_FILE]
    try:
        for stranger in _strangers(cases):
            raise Refused(f"it holds {stranger.relative_to(folder)}")
        if entries:
            read_index(folder)
    except Refused as cause:
        raise InputError(
            f"{folder} holds more than certificates ({cause}): use a new or empty folder"
        ) from None
    return cases


def _strangers(cases: Iterable[Path]) -> Iterator[Path]:
    for case in cases:
        if _CASE_NAME.fullmatch(case.name) and case.is_dir() and not case.is_symlink():
            yield from (file for file in case.iterdir() if file.name not in _CASE_FILES)
        else:
            yield case
