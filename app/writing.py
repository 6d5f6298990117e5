"""The one way to write a user's files: whole or not at all, with an error that names the path.

Text is first written to a draft beside its place, and then renamed, which needs no room on the
disk. A write that fails, or is interrupted, leaves what was there before.
"""

import os
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from tempter.puzzles.errors import InputError, trying_to

_DRAFT = ".tempter-draft-"
_EXECUTABLE = 0o755


def write_file(file: Path, text: str) -> None:
    """Create or replace a file. A link stays a link, and a replaced file keeps its permissions."""
    with trying_to("write", file):
        if file.exists() and not file.is_file():
            file.write_bytes(_encoded(text))  # A pipe or a device has nothing to lose.
            return
        target = Path(os.path.realpath(file))
        with _drafts_in(target.parent) as drafts:
            draft = drafts / target.name
            with draft.open("wb") as stream:
                stream.write(_encoded(text))
                stream.flush()
                os.fsync(stream.fileno())  # Or a power cut could leave neither old nor new.
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)


def write_folder(folder: Path, files: Mapping[str, str] | Iterable[tuple[str, str]]) -> None:
    """Fill a new or empty folder with texts, by relative path. Scripts are made executable."""
    require_empty(folder)
    with trying_to("write", folder), _drafts_in(folder) as drafts:
        for path, text in files.items() if isinstance(files, Mapping) else files:
            draft = drafts / path
            draft.parent.mkdir(parents=True, exist_ok=True)
            draft.write_bytes(_encoded(text))
            if text.startswith("#!"):
                draft.chmod(_EXECUTABLE)
        # The folder itself stays, since it may be a mount point or somebody's working folder.
        for draft in list(drafts.iterdir()):
            draft.rename(folder / draft.name)


def require_empty(folder: Path) -> None:
    """Raise InputError if the folder holds anything but the draft of a run that was killed."""
    with trying_to("write", folder):
        if folder.exists() and any(not each.name.startswith(_DRAFT) for each in folder.iterdir()):
            raise InputError(f"{folder} is not empty: give a new or empty folder")


def _encoded(text: str) -> bytes:
    """A file's name, which a report may quote, need not be valid Unicode."""
    return text.encode(errors="backslashreplace")


@contextmanager
def _drafts_in(folder: Path) -> Iterator[Path]:
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=_DRAFT, dir=folder) as drafts:
        yield Path(drafts)
