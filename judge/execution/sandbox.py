"""What a program may see of the machine when it runs under bubblewrap.

The sandbox starts empty, and is given only what is listed: the system's programs and libraries,
the installation of each tool that is needed, and the program's own files, all read-only. It has
its own processes, its own /tmp, no network, and nothing from the user's environment but PATH.
"""

import os
import shutil
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from tempter.puzzles.errors import InputError

_PARTS_OF_AN_INSTALLATION = "bin lib lib32 lib64 libexec include conf pyvenv.cfg".split()  # noqa: SIM905
_SYSTEM_PREFIXES = Path("/"), Path("/usr"), Path("/usr/local")
# Not all of /usr, where people keep work in src, nor all of /etc, which holds secrets.
_SYSTEM_PATTERNS = "usr/share", "etc/alternatives", "etc/ld.so.*", "etc/java*", "etc/localtime"
_ISOLATION = "--unshare-all --cap-drop ALL --new-session --die-with-parent --as-pid-1"
_PRIVATE_FOLDERS = "--proc /proc --dev /dev --tmpfs /tmp"


class NoSandbox(InputError):
    """Bubblewrap is missing or cannot start. Nothing that asked for it runs without it."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason

    def __str__(self) -> str:
        return (
            f"there can be no sandbox, so nothing was run: {self.reason}. Install the package "
            "bubblewrap, which needs Linux, or give --no-sandbox to run programs with your rights"
        )


@dataclass(frozen=True)
class Sandbox:
    """The files and folders that a command gets besides the system's."""

    readable: tuple[Path, ...] = ()
    writable: tuple[Path, ...] = ()

    def around(self, script: Path, scratch: Path) -> list[str]:
        """The words that go before a Python script's command, to run it in here."""
        bubblewrap = shutil.which("bwrap")
        if not bubblewrap:
            raise NoSandbox("bubblewrap (bwrap) is not installed")
        words = [bubblewrap, *_ISOLATION.split(), *_PRIVATE_FOLDERS.split()]
        readable = [*_system(), *installation_of(sys.executable), script, *self.readable]
        for path in _outermost(readable):
            words += ["--ro-bind", str(path), str(path)]
        for path in (*self.writable, scratch):
            words += ["--bind", str(path), str(path)]
        return [*words, "--remount-ro", "/", "--chdir", "/", "--"]


def bare_environment() -> dict[str, str]:
    """All the environment that a sandbox starts with, since the user's may hold secrets."""
    return {"PATH": os.environ.get("PATH", os.defpath), "LANG": "C.UTF-8", "HOME": "/tmp"}


def installation_of(tool: str) -> list[Path]:
    """What a tool needs in order to run, both where it is found and where its link leads."""
    found = shutil.which(tool)
    places = [Path(found).absolute(), Path(found).resolve()] if found else []
    prefixes = [place.parent.parent for place in places if place.parent.name == "bin"]
    # A `bin` in the home folder is no installation: the user's own files lie around it.
    parts = [part for prefix in prefixes if prefix != Path.home() for part in _parts(prefix)]
    return [*parts, *places]


def is_of_system(folder: Path) -> bool:
    """Whether it is a prefix that every sandbox has the needed parts of."""
    return folder in _SYSTEM_PREFIXES


def _system() -> Iterator[Path]:
    for prefix in _SYSTEM_PREFIXES:
        yield from _parts(prefix)
    for pattern in _SYSTEM_PATTERNS:
        yield from Path("/").glob(pattern)


def _parts(prefix: Path) -> list[Path]:
    return [prefix / name for name in _PARTS_OF_AN_INSTALLATION]


def _outermost(paths: Iterable[Path]) -> list[Path]:
    """Nothing can be mounted inside a read-only folder, and nothing needs to be."""
    existing = {path for path in paths if path.exists()}
    return sorted(path for path in existing if existing.isdisjoint(path.parents))
