"""Writing certificates, so that a folder never holds half of one, or parts of two sets.

An earlier run's set waits in a hidden folder until the new one is complete, and comes back if it
never is. It is only ever renamed, which needs no room on the disk. Its index is the last to go and
the first to return, so even after a run that was killed, the next can tell whose files are whose.
"""

import fcntl
import json
import os
import re
import shutil
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from tempter.audit import Refused, require
from tempter.audit import format as layout
from tempter.audit.certificates import Accepted, check_case, read_index
from tempter.audit.files import Record
from tempter.audit.format import Certificate
from tempter.proofs.refuting import write_proof
from tempter.puzzles.errors import InputError, trying_to
from tempter.puzzles.grid import Solution
from tempter.puzzles.maze import Maze

_DRAFT = ".unfinished"
_EARLIER = ".earlier"
_CASE_NAME = re.compile(rf"{layout.CASE_PREFIX}\d+")
_CASE_FILES = {layout.CERTIFICATE_FILE}.union(*layout.ATTACHMENTS.values())


def write_case(case: Path, certificate: Certificate, solution: Solution | None = None) -> Accepted:
    """Write a certificate into an empty folder, and audit what was written."""
    (case / layout.CERTIFICATE_FILE).write_text(_as_json(layout.certificate_record(certificate)))
    if solution is not None:
        lines: Iterable[Any] = zip(solution) if isinstance(certificate.puzzle, Maze) else solution
        with (case / layout.SOLUTION_FILE).open("w") as file:
            for cells in lines:
                file.write(" ".join(f"{row:d} {col:d}" for row, col in cells) + "\n")
    elif certificate.evidence == layout.PROOF:
        write_proof(certificate.puzzle, case)
    accepted = check_case(case)
    require(accepted.certificate == certificate, "it does not read back as it was written")
    return accepted


def _as_json(record: Record) -> str:
    """Write a field a line, since `indent` would give every number a line of its own."""
    fields = (f"  {json.dumps(name)}: {json.dumps(value)}" for name, value in record.items())
    return "{\n" + ",\n".join(fields) + "\n}\n"


class Folder:
    """Collects one case after another. However the `with` block ends, it leaves a true index."""

    def __init__(self, path: Path) -> None:
        self.path, self._draft, self._earlier = path, path / _DRAFT, path / _EARLIER
        self._digests: list[str | None] = []
        self._endings = ExitStack()

    def __enter__(self) -> "Folder":
        with trying_to("write", self.path), ExitStack() as endings:
            self.path.mkdir(parents=True, exist_ok=True)
            endings.enter_context(_locked(self.path))
            self._bring_back_earlier()
            _require_only_certificates(self.path)
            endings.callback(self._bring_back_earlier)
            self._set_earlier_aside()
            self._write_index(complete=False)
            self._endings = endings.pop_all()
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        with trying_to("write", self.path), self._endings:
            if failure is None or not self.replaces_a_set:
                self._write_index(complete=failure is None)
            if failure is None and self.replaces_a_set:
                with self.draft() as thrown_away:
                    self._earlier.rename(thrown_away / _EARLIER)

    @property
    def replaces_a_set(self) -> bool:
        """Whether an earlier run's certificates are waiting, to come back if this one fails."""
        return (self._earlier / layout.INDEX_FILE).exists()

    @contextmanager
    def draft(self) -> Iterator[Path]:
        """An empty folder to write in. Whatever is not moved out of it is thrown away."""
        shutil.rmtree(self._draft, ignore_errors=True)
        with trying_to("write", self.path):
            self._draft.mkdir()
        try:
            yield self._draft
        finally:
            shutil.rmtree(self._draft, ignore_errors=True)

    def add(self, digest: str | None) -> Path | None:
        """Make the draft the next case, in one step. With no digest, the case is undecided."""
        case = self.path / layout.case_name(len(self._digests) + 1)
        with trying_to("write", case):
            stored = self._draft.rename(case) if digest else None
        self._digests.append(digest)
        return stored

    def _write_index(self, complete: bool) -> None:
        header = {"format": layout.INDEX_FORMAT, "version": layout.INDEX_VERSION}
        text = json.dumps(header | {"complete": complete, "cases": self._digests}, indent=2)
        with self.draft() as draft:
            (draft / layout.INDEX_FILE).write_text(text + "\n")
            (draft / layout.INDEX_FILE).replace(self.path / layout.INDEX_FILE)

    def _set_earlier_aside(self) -> None:
        index = self.path / layout.INDEX_FILE
        if index.exists():
            self._earlier.mkdir()
            for entry in *_cases(self.path), index:
                entry.rename(self._earlier / entry.name)

    def _bring_back_earlier(self) -> None:
        if self.replaces_a_set:
            for unfinished in _cases(self.path):
                shutil.rmtree(unfinished)
            (self._earlier / layout.INDEX_FILE).replace(self.path / layout.INDEX_FILE)
        if self._earlier.exists():
            for case in _cases(self._earlier):
                case.rename(self.path / case.name)
            self._earlier.rmdir()


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """Keep other runs out. The system frees the lock if we are killed."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError(f"another run is writing to {folder}: use another folder") from None
        yield
    finally:
        os.close(descriptor)


def _cases(folder: Path) -> list[Path]:
    return [entry for entry in folder.iterdir() if _CASE_NAME.fullmatch(entry.name)]


def _require_only_certificates(folder: Path) -> None:
    entries = [entry for entry in folder.iterdir() if entry.name != _DRAFT]
    try:
        cases = (entry for entry in entries if entry.name != layout.INDEX_FILE)
        if other := next(_other_files(cases), None):
            raise Refused(f"it holds {other.relative_to(folder)}")
        if entries:
            read_index(folder)
    except Refused as cause:
        raise InputError(
            f"{folder} holds more than certificates ({cause}): use a new or empty folder"
        ) from None


def _other_files(cases: Iterable[Path]) -> Iterator[Path]:
    for case in cases:
        if _CASE_NAME.fullmatch(case.name) and case.is_dir() and not case.is_symlink():
            yield from (file for file in case.iterdir() if file.name not in _CASE_FILES)
        else:
            yield case
