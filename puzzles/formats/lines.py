"""The one place where a file, however it was saved or pasted, becomes clean lines."""

import codecs
import io
import re
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from tempter.puzzles.errors import InputError, excerpt
from tempter.puzzles.grid import MAX_SIDE

Notify = Callable[[str], None]

_LONGEST_LINE = 16 * MAX_SIDE
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
# Byte-order marks, zero-width and direction marks, the soft hyphen, DOS's end of file.
_INVISIBLE = dict.fromkeys([0xFEFF, *range(0x200B, 0x2010), 0x2060, 0xAD, 0x1A])
_BINARY = re.compile(r"[\x00-\x08\x0e-\x19\x1b-\x1f\x7f]")
_FENCE = re.compile(r"(```+|~~~+)\s*([A-Za-z][\w+#-]*)?")
_NUMBER = re.compile(r"[-+]?[0-9]{1,19}")


class Line(NamedTuple):
    number: int
    text: str


class Lines:
    """The lines of a file that say something, read no further ahead than is asked."""

    def __init__(self, stream: io.BufferedReader, name: str, notify: Notify) -> None:
        self.name = name
        self.is_file = stream.seekable()
        self._notify = notify
        self._text = decoded(stream)
        self._read = 0
        self._ahead: Line | None = None

    def raw(self) -> Iterator[Line]:
        """The remaining lines, blank ones and indentation included."""
        while text := self._text.readline(_LONGEST_LINE):
            self._read += 1
            if _BINARY.search(text):
                raise self.error(self._read, "this is binary data, not text")
            if len(text) == _LONGEST_LINE:
                raise self.error(self._read, f"the line is too long for a side of {MAX_SIDE}")
            if not text.isascii() or "\x1a" in text:
                # NFKC turns an ellipsis into three dots, and odd spaces into plain ones.
                text = unicodedata.normalize("NFKC", text.translate(_INVISIBLE))
            yield Line(self._read, "" if _FENCE.fullmatch(text.strip()) else text.rstrip())

    def peek(self) -> Line | None:
        if self._ahead is None:
            self._ahead = next((Line(n, text.strip()) for n, text in self.raw() if text), None)
        return self._ahead

    def take(self, wanted: str) -> Line:
        if (line := self.peek()) is None:
            raise self.error(self._read, f"the file ends where {wanted} should be")
        self._ahead = None
        return line

    def numbers(self, wanted: str, *counts: int) -> tuple[int, list[int]]:
        """The next line's number and the whole numbers on it, of which there are `counts`."""
        number, text = self.take(wanted)
        words = text.split()
        if len(words) not in counts or not all(map(_NUMBER.fullmatch, words)):
            raise self.error(number, f"expected {wanted}, found {excerpt(text)}")
        return number, [int(word) for word in words]

    def skip_titles(self) -> None:
        while (line := self.peek()) and is_title(line.text):
            self.note(self.take("a title").number, f"skipped the title {excerpt(line.text)}")
        if line is None:
            raise self.error(max(self._read, 1), "the input has no cases: it is empty")

    def note(self, number: int, message: str) -> None:
        self._notify(f"{self.name}:{number}: {message}")

    def error(self, number: int, cause: object) -> InputError:
        return InputError(f"{self.name}:{number}: {cause}")

    @contextmanager
    def blaming(self, number: int) -> Iterator[None]:
        """Give this line's place to an InputError raised inside."""
        try:
            yield
        except InputError as error:
            raise self.error(number, error) from None


def is_title(text: str) -> bool:
    """Whether a line can be dropped: it looks like no header, no row and no whole case."""
    undated = re.sub(r"\d{4}-\d\d-\d\d|\d\d?[/.]\d\d?[/.]\d{4}|\d\d?:\d\d(:\d\d)?", "", text)
    numbers = re.findall(r"\d+", undated)
    like_row = re.fullmatch(r"[SDX#.\s]+", text, re.IGNORECASE)
    like_header = re.search(r"^\W*\d|\d[\s,;x]+-?\d", undated) or len(numbers) > 2
    has_word = re.search(r"[^\W\d_]{2}", text)
    return not like_row and not like_header and bool(has_word or not numbers)


def decoded(stream: io.BufferedReader) -> io.TextIOWrapper:
    """The stream as text, in the encoding that its first bytes show, with any line ends."""
    return io.TextIOWrapper(stream, _encoding(stream.peek(4)[:4]), errors="tempter.windows")


def _encoding(head: bytes) -> str:
    for mark, encoding in _BYTE_ORDER_MARKS:
        if head.startswith(mark):
            return encoding
    zeros = [byte == 0 for byte in head]
    if zeros == [False, True] * 2:
        return "utf-16-le"
    return "utf-16-be" if zeros == [True, False] * 2 else "utf-8-sig"


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    """What is not UTF-8 was most likely saved by Windows, ellipses and hard spaces included."""
    if not isinstance(error, UnicodeDecodeError):
        raise error
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("tempter.windows", _as_windows_1252)
