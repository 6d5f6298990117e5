"""What a program may see of the machine when it runs under bubblewrap.

The sandbox starts empty, and is given only what is listed: the system's programs and libraries,
the installation of each tool that is needed, and the program's own files, all read-only. It has
its own processes, its own /tmp, no network, and nothing from the user's environment but PATH.
"""

import os
import shutil
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from tempter.puzzles.errors import InputError

_PARTS_OF_AN_INSTALLATION = (
    "bin", "lib", "lib32", "lib64", "libexec", "include", "pyvenv.cfg",
    "conf/security",  # Java's.
    "*-linux-gnu",  # The headers and libraries of a compiler that brings its own, as conda's does.
)  # fmt: skip
_MARKS_OF_AN_INSTALLATION = (
    "pyvenv.cfg", "conda-meta", "lib/python[23]*", "lib/pypy*", "lib/gcc", "lib/modules",
    "lib/rustlib", "lib/node_modules", "lib/ruby", "lib/perl5",
)  # fmt: skip
SYSTEM_PREFIXES = Path("/"), Path("/usr"), Path("/usr/local")
# Not all of /usr, where people keep work in src, nor all of /etc, which holds secrets.
_SYSTEM_PATTERNS = "usr/share", "etc/alternatives", "etc/ld.so.*", "etc/java*", "etc/localtime"
_ISOLATION = "--unshare-all --cap-drop ALL --new-session --die-with-parent --as-pid-1"
_PRIVATE_FOLDERS = "--proc /proc --dev /dev --tmpfs /tmp"


class NoSandbox(InputError):
    """Bubblewrap is missing or cannot start."""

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

    def around(self, script: Path) -> list[str]:
        """Return the words that go before a Python script's command, to run it in here."""
        bubblewrap = shutil.which("bwrap")
        if not bubblewrap:
            raise NoSandbox("bubblewrap (bwrap) is not installed")
        words = [bubblewrap, *_ISOLATION.split(), *_PRIVATE_FOLDERS.split()]
        python = [*installation_of(sys.executable), *_parts(Path(sys.base_prefix))]
        wanted = filter(os.path.exists, [*_system(), *python, script, *self.readable])
        hops = {hop for path in wanted for hop in _hops(path)}
        # Nothing can be mounted inside a read-only folder, and nothing needs to be.
        for path in sorted(hop for hop in hops if hops.isdisjoint(hop.parents)):
            source = ["--symlink", path.readlink()] if path.is_symlink() else ["--ro-bind", path]
            words += map(str, [*source, path])
        for path in self.writable:
            words += ["--bind", str(path), str(path)]
        return [*words, "--remount-ro", "/", "--chdir", "/", "--"]


def bare_environment() -> dict[str, str]:
    """Return all the environment that a sandbox starts with, since the user's may hold secrets."""
    path = os.environ.get("PATH", os.defpath)
    return {"PATH": path, "LANG": "C.UTF-8", "HOME": "/tmp", "USER": "nobody"}


def installation_of(tool: str) -> list[Path]:
    """Return a tool's file, and the parts of each installation that its links lead through.

    A folder named `bin` does not make an installation: the user's own files may lie around it.
    """
    if not (found := shutil.which(tool)):
        return []
    file = Path(found).absolute()
    prefixes = {hop.parent.parent for hop in _hops(file) if hop.parent.name == "bin"}
    installed = (
        prefix
        for prefix in prefixes - {Path.home()}
        if any(any(prefix.glob(mark)) for mark in _MARKS_OF_AN_INSTALLATION)
    )
    # A version manager, such as pyenv, has stand-ins that choose among its installations.
    managers = [file.parent.parent] if file.match(".*/shims/*") else []
    return [file, *managers, *sorted(part for prefix in installed for part in _parts(prefix))]


def _system() -> Iterator[Path]:
    for prefix in SYSTEM_PREFIXES:
        yield from _parts(prefix)
    for pattern in _SYSTEM_PATTERNS:
        yield from Path("/").glob(pattern)


def _parts(prefix: Path) -> list[Path]:
    return [part for pattern in _PARTS_OF_AN_INSTALLATION for part in prefix.glob(pattern)]


def _hops(path: Path) -> Iterator[Path]:
    """Yield each link that is followed on the way to an existing path, and then the real path."""
    for step in (*reversed(path.parents), path):
        if step.is_symlink():
            link = step.parent.resolve() / step.name
            yield link
            yield from _hops(link.parent / link.readlink() / path.relative_to(step))
            return
    yield path.resolve()
