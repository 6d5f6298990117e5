"""Running tempter as a user does, and reading what version 0.1.0 did.

The tests in this folder hold that release: additions pass, and removals fail. They use only the
public names and the command line, so no change inside the package is a reason to edit them.

The records in `tests/data/release` were taken from commit ad12847. Each holds commands, with what
the function that its test calls observed of them. A half-finished journal is a finished one
without the later half of its shards.
"""

import json
import os
import runpy
import shlex
import shutil
import sys
from io import BytesIO, TextIOWrapper
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

RECORDS = Path(__file__).parent.parent / "data" / "release"


class Finished(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def records(self):
        return [json.loads(line) for line in self.out.splitlines()]


def recorded(name):
    return json.loads((RECORDS / f"{name}.json").read_text(encoding="utf-8"))


def copy_files(folder):
    """Put the inputs, programs and solvers that the recorded commands name into this folder."""
    shutil.copytree(RECORDS / "files", folder, dirs_exist_ok=True)


def run(line):
    """Do what `python -m tempter LINE` does, in this process, which saves loading the engines."""
    words, _, source = line.partition(" < ")
    out, err = (TextIOWrapper(BytesIO(), "utf-8", write_through=True) for _ in range(2))
    arguments, code = ["tempter", *shlex.split(words)], 0
    if arguments[1] == "check" and not shutil.which("bwrap"):
        arguments.append("--no-sandbox")
    sys.modules.pop("tempter.__main__", None)
    with (
        Path(source or os.devnull).open() as given,
        patch.multiple(sys, argv=arguments, path=[*sys.path], stdin=given, stdout=out, stderr=err),
    ):
        try:
            runpy.run_module("tempter", run_name="__main__")
        except SystemExit as end:
            code = int(end.code or 0)
    for module in Path().glob("*.py"):  # A new process would import the user's files afresh.
        sys.modules.pop(module.stem, None)
    return Finished(code, out.buffer.getvalue().decode(), err.buffer.getvalue().decode())
