"""The ways in which judges call a checker, and how each wants to hear the verdict."""

import sys
from abc import ABC, abstractmethod
from collections.abc import Sequence
from html import escape
from pathlib import Path
from typing import ClassVar

from tempter.cli import outputs
from tempter.cli.console import Exit, say, write_json
from tempter.files import write_file
from tempter.puzzles.errors import InputError, plain
from tempter.puzzles.judging import Verdict


class Calling(ABC):
    """One call of `verify`, with the files that it names. The first is always the input."""

    usage: ClassVar[str]
    counts: ClassVar[range]
    """How many files it takes."""
    fault_prefix: ClassVar[str] = "tempter: error:"
    output_may_be_missing: ClassVar[bool] = False
    """Whether that is the program's mistake, and not the caller's."""

    def __init__(self, files: Sequence[str], for_machine: bool) -> None:
        if len(files) not in self.counts:
            raise InputError(f"give the files {self.usage}")
        self.files, self.for_machine = files, for_machine

    @property
    def output(self) -> str:
        """Where the program's output is."""
        return self.files[1]

    @abstractmethod
    def tell(self, verdict: Verdict, message: str, cases: int) -> int:
        """Pass the verdict on, and give the exit code."""

    def record_fault(self, message: str) -> None:
        """Leave word that no verdict could be reached, where this judge would look for it."""
        return


class Plain(Calling):
    """A person's call."""

    usage = "INPUT OUTPUT"
    counts = range(2, 3)

    def tell(self, verdict: Verdict, message: str, cases: int) -> int:
        if self.for_machine:
            write_json({"verdict": verdict, "message": message, "cases": cases})
        else:
            say(f"{verdict}: {message}")
        return Exit.OK if verdict is Verdict.ACCEPTED else Exit.WRONG


class Kattis(Calling):
    """An output validator of a Kattis package. Any flags after the folder are passed over."""

    usage = "INPUT ANSWER FEEDBACK_DIR < OUTPUT"
    counts = range(3, sys.maxsize)

    @property
    def output(self) -> str:
        return "-"

    def tell(self, verdict: Verdict, message: str, cases: int) -> int:
        write_file(Path(self.files[2], "judgemessage.txt"), message + "\n")
        return 42 if verdict is Verdict.ACCEPTED else 43


class Testlib(Calling):
    """A checker as testlib makes them. For a machine, the report is XML."""

    usage = "INPUT OUTPUT ANSWER [REPORT [-appes]]"
    counts = range(2, 5)
    fault_prefix = "FAIL"
    output_may_be_missing = True

    def __init__(self, files: Sequence[str], for_machine: bool) -> None:
        super().__init__(files, for_machine)
        self._report = Path(files[3]) if files[3:] else None
        if self._report:
            outputs.REPORT.require_safe(self._report, "the report", {})

    def tell(self, verdict: Verdict, message: str, cases: int) -> int:
        code, words, outcome = _TESTLIB_OUTCOMES[verdict]
        self._write(words, outcome, message)
        return code

    def record_fault(self, message: str) -> None:
        if self._report:
            self._write(self.fault_prefix, "fail", message)

    def _write(self, words: str, outcome: str, message: str) -> None:
        text = f"{words} {plain(message)}\n"
        report = text
        if self.for_machine:
            content = escape(plain(message), quote=False).encode("ascii", "xmlcharrefreplace")
            element = f'<result outcome = "{outcome}">{content.decode()}</result>'
            report = f'<?xml version="1.0" encoding="utf-8"?>{element}\n'
        if self._report:
            write_file(self._report, report)
        else:
            sys.stderr.write(text)


_TESTLIB_OUTCOMES = {
    Verdict.ACCEPTED: (0, "ok", "accepted"),
    Verdict.WRONG_ANSWER: (1, "wrong answer", "wrong-answer"),
    Verdict.BAD_FORMAT: (2, "wrong output format", "presentation-error"),
}
PROTOCOLS: dict[str, type[Calling]] = {"testlib": Testlib, "kattis": Kattis}
