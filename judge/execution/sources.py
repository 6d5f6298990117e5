"""The files of a program: as they were given, and as our copy has them."""

import codecs
import re
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

_COMMENT_OR_LITERAL = re.compile(
    r"//[^\n]*|/\*.*?\*/|\"(?:\\.|[^\"\\\n])*\"|'(?:\\\w+|\\.|[^'\\\n]){1,4}'", re.S
)


@dataclass(frozen=True)
class File:
    """One file as it was given."""

    name: str
    """What the user would call it."""
    path: PurePosixPath
    """Its place among the program's files."""
    content: bytes

    @property
    def text(self) -> str:
        """Bytes that are not UTF-8, as in a comment in another script, pass through unchanged."""
        if self.content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            text = self.content.decode("utf-16", "replace")
        else:
            text = self.content.decode("utf-8-sig", "surrogateescape")
        return re.sub(r"\r\n?", "\n", text).replace("\N{NO-BREAK SPACE}", " ")

    def line(self, number: int) -> str:
        """The line of that number, counted from 1, fit to be shown."""
        line = "".join(self.text.split("\n")[number - 1 : number])
        return line.encode(errors="surrogateescape").decode(errors="replace").strip()


@dataclass(frozen=True)
class Copy:
    """Our copy of a file. Whatever is changed in it, each line keeps its number."""

    original: File
    text: str
    path: PurePosixPath
    is_entry: bool = False
    """Whether the program starts in it."""
    is_listed: bool = True
    """Whether the compiler is given it, or only finds it when another file asks for it."""
    start: tuple[str, ...] = ()
    """What to tell the interpreter in order to start here, if not the file's name."""
    adjustments: tuple[str, ...] = ()

    def adjusted(self, report: str, text: str) -> "Copy":
        """The copy with this text, and with `report` on record if that is a change."""
        if text == self.text:
            return self
        return replace(self, text=text, adjustments=(*self.adjustments, report))

    def without(self, report: str, pattern: str, instead: str = "") -> "Copy":
        """The copy with each match replaced. The line breaks of a match stay."""

        def replacement(found: re.Match[str]) -> str:
            return found.expand(instead) + "\n" * found[0].count("\n")

        return self.adjusted(report, re.sub(pattern, replacement, self.text, flags=re.M))

    @property
    def code(self) -> str:
        """The text of a C-like language, less its comments and literals."""
        return code_of(self.text)


def code_of(text: str) -> str:
    """The text of a C-like language, less its comments and literals."""
    return _COMMENT_OR_LITERAL.sub(" ", text)
