"""The one place where bytes become text, and text, however it was typed, becomes clean lines."""

import io
import json
import re
import unicodedata
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import NamedTuple, TextIO

from tempter.puzzles.errors import InputError, excerpt, trying_to
from tempter.puzzles.grid import MAX_SIDE

Notify = Callable[[str], None]

_LONGEST_LINE = 16 * MAX_SIDE
# Byte-order marks, zero-width and direction marks, the soft hyphen, DOS's end of file.
_INVISIBLE = dict.fromkeys([0xFEFF, *range(0x200B, 0x2010), 0x2060, 0xAD, 0x1A])
_BINARY = re.compile(r"[\x00-\x08\x0e-\x19\x1b-\x1f\x7f]")
_FENCE = re.compile(r"(```+|~~~+)\s*([A-Za-z][\w+#-]*)?")
_NUMBER = re.compile(r"[-+]?[0-9]{1,19}")
_COMMA = re.compile("[,;]")
# A byte that is not UTF-8 is unknown, but for those that Windows writes into grids and labels.
_STRAY_BYTES = dict.fromkeys(range(0xDC80, 0xDD00), "\ufffd")
_STRAY_BYTES |= {0xDC85: "…", 0xDCA0: "\xa0", 0xDCD7: "×"}


def decode(data: bytes, stray_bytes: Mapping[int, str] = _STRAY_BYTES) -> str:
    """Return the text of a file, in whichever form of Unicode it was saved. It never fails."""
    return data.decode(*_codec(data)).translate(stray_bytes)


def as_text_stream(stream: io.BufferedReader) -> TextIO:
    """Decode a file or a pipe in the same way as it arrives, for `Lines` to read."""
    return io.TextIOWrapper(stream, *_codec(stream.peek(4)))


def _codec(opening: bytes) -> tuple[str, str]:
    encoding = json.detect_encoding(opening)
    return encoding, "surrogateescape" if encoding.startswith("utf-8") else "replace"


class Line(NamedTuple):
    """A line's text, and its number in the file, from 1."""

    number: int
    text: str


class Lines:
    """The lines of a file that say something, read no further ahead than is asked."""

    def __init__(self, stream: TextIO, name: str, notify: Notify) -> None:
        self.name, self._stream, self._notify = name, stream, notify
        self.is_file = stream.seekable()
        """If not, the text may never end."""
        self._read = 0
        self._ahead = deque[Line]()

    def raw(self) -> Iterator[Line]:
        """Yield the remaining lines, blank ones and indentation included."""
        while text := self._read_line():
            self._read += 1
            if _BINARY.search(text):
                raise self.error(self._read, "this is binary data, not text")
            if len(text) > _LONGEST_LINE:
                raise self.error(self._read, f"the line is too long for a side of {MAX_SIDE}")
            yield Line(self._read, _cleaned(text))

    def _read_line(self) -> str:
        try:
            return self._stream.readline(_LONGEST_LINE + 1)
        except OSError:
            with trying_to("read", self.name):  # To enter it for every line would be slow.
                raise

    def peek(self, beyond: int = 0) -> Line | None:
        """Return the next line, or one so many `beyond` it, without taking it. None is the end."""
        line = self.peek_indented(beyond)
        return line and Line(line.number, line.text.strip())

    def peek_indented(self, beyond: int) -> Line | None:
        """Return the line so many `beyond` the next, with the spaces that it begins with."""
        while len(self._ahead) <= beyond:
            line = next((line for line in self.raw() if line.text), None)
            if line is None:
                return None
            self._ahead.append(line)
        return self._ahead[beyond]

    def take(self, wanted: str) -> Line:
        """Take the next line. If there is none, the error says what was `wanted`."""
        if (line := self.peek()) is None:
            raise self.error(self._read, f"the file ends where {wanted} should be")
        self._ahead.popleft()
        return line

    def numbers(self, wanted: str, *counts: int) -> tuple[int, list[int]]:
        """Take a line of as many whole numbers as one of `counts`. Return its number and them."""
        number, text = self.take(wanted)
        values = whole_numbers(text)
        if len(values) not in counts:
            raise self.error(number, f"expected {wanted}, found {excerpt(text)}")
        return number, values

    def note(self, number: int, message: str) -> None:
        """Tell the user something about this line."""
        self._notify(f"{self.name}:{number}: {message}")

    def error(self, number: int, cause: object) -> InputError:
        """Return the error to raise about this line."""
        return InputError(f"{self.name}:{number}: {cause}")

    @contextmanager
    def blaming(self, number: int) -> Iterator[None]:
        """Give this line's place to an InputError raised inside."""
        try:
            yield
        except InputError as error:
            raise self.error(number, error) from None


def whole_numbers(text: str) -> list[int]:
    """Return the numbers on a line that holds nothing else, or else none.

    Either commas or spaces part them, never both: `2 1,024` is not three numbers.
    """
    has_commas = "," in text or ";" in text
    words = [word.strip() for word in _COMMA.split(text)] if has_commas else text.split()
    return list(map(int, words)) if all(map(_NUMBER.fullmatch, words)) else []


def is_title(text: str) -> bool:
    """Say whether a line can be dropped: it looks like no header, no row and no whole case."""
    undated = re.sub(r"\d{4}-\d\d-\d\d|\d\d?[/.]\d\d?[/.]\d{4}|\d\d?:\d\d(:\d\d)?", "", text)
    numbers = re.findall(r"\d+", undated)
    # Text in another script may be garbled, so nothing can depend on its letters.
    is_foreign = not text.isascii()
    if is_foreign and len(numbers) < 2:
        return True
    like_row = re.fullmatch(r"[SDX#.01,;\s]+", text, re.IGNORECASE)
    like_header = re.search(r"^\W*\d|\d[\s,;x]+-?\d", undated) or len(numbers) > 2
    has_word = is_foreign or re.search(r"[A-Za-z]{2}", text)
    return not like_row and not like_header and bool(has_word or not numbers)


def _cleaned(text: str) -> str:
    if not text.isascii() or "\x1a" in text:
        text = "".join(map(_plain_form, text.translate(_STRAY_BYTES).translate(_INVISIBLE)))
    # A spreadsheet may quote its cells, and pads short rows with empty ones.
    text = text.replace('"', "").rstrip().rstrip(",; \t")
    return "" if _FENCE.fullmatch(text.lstrip()) else text


def _plain_form(character: str) -> str:
    """Make an ellipsis three dots, and an odd space a plain one, but `²` no digit."""
    is_like_a_digit = unicodedata.category(character) == "No"
    return character if is_like_a_digit else unicodedata.normalize("NFKC", character)
