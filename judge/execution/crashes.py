"""Where a program crashed, and how, read from its runtime's trace or a sanitizer's report.

A trace lists the calls under way. The place of the crash is the innermost call in one of the
author's own files. For an overflow of the stack it is the call that is repeated most, since the
innermost one is only where the room happened to run out.
"""

import os
import re
import signal
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from pathlib import PurePath

from tempter.judge.execution.program import Build
from tempter.judge.execution.running import Command, ProgramRun

_REPEATS_OF_A_RECURSION = 5


class CrashKind(StrEnum):
    """What went wrong, in words that fit every language."""

    RECURSION = "endless recursion, or recursion too deep for the stack"
    LARGE_LOCAL = "a local array too large for the stack"
    NO_RETURN = "a function that ends without returning its value"
    DIVISION = "a division by zero"
    EMPTY = "taking from an empty container"
    INDEX = "an index out of range"
    STRAY_WRITE = "a write at an index out of range"
    KEY = "a key that is not in the table"
    NULL = "the use of a null or undefined value"
    FREED = "the use of memory that was freed"
    END_OF_INPUT = "reading past the end of the input"
    NUMBER = "text that is not the number it expects"
    NO_FILE = "opening a file that does not exist"
    ASSERTION = "a failed assertion"
    ADDRESS = "the use of an invalid address"
    OTHER = "an error that is not handled"


# The first that matches a trace names it.
_SIGNS = {
    CrashKind.RECURSION: r"RecursionError|StackOverflowError|Maximum call stack|stack.overflow",
    CrashKind.NO_RETURN: r"end of a value-returning function",
    CrashKind.DIVISION: r"ZeroDivision|(divide|division|/) by zero|divisor of zero|Sanitizer: FPE",
    CrashKind.EMPTY: r"(pop from|from an) empty|EmptyStack|!this->empty\(\)",
    CrashKind.INDEX: r"IndexError|IndexOutOfBounds|out of bounds|(index|bounds) out of range"
    r"|buffer-(over|under)flow|out_of_range|__n < this->size|__pos <= size",
    CrashKind.KEY: r"KeyError",
    CrashKind.NULL: r"NullPointer|'NoneType'|of (undefined|null)|nil pointer|null pointer|`None`",
    CrashKind.FREED: r"use-after|double-free",
    CrashKind.NUMBER: r"invalid literal for|NumberFormat|InputMismatch|ParseIntError",
    CrashKind.END_OF_INPUT: r"EOFError|java\.util\.Scanner\.(throwFor|nextLine)",
    CrashKind.NO_FILE: r"FileNotFound|NoSuchFileException|ENOENT",
    CrashKind.ASSERTION: r"AssertionError|[Aa]ssertion .*failed",
    CrashKind.ADDRESS: r"Sanitizer: (SEGV|BUS)",
}
_FATAL_IN_THEMSELVES = CrashKind.RECURSION, CrashKind.NO_RETURN, CrashKind.DIVISION


@dataclass(frozen=True)
class CrashLine:
    """A line of a file as it was given."""

    file: str
    line: int
    source: str


@dataclass(frozen=True)
class CrashSite:
    """What kind of crash it was, and where if the trace says."""

    kind: CrashKind
    location: CrashLine | None


def overflowed_stack(command: Command, done: ProgramRun) -> bool:
    """Return whether a full stack explains the memory of a failed run, which is then a crash."""
    if done.code == -signal.SIGSEGV:
        return done.megabytes * 2**20 < 1.5 * (command.stack_bytes or 0)
    return done.code != 0 and bool(re.search(_SIGNS[CrashKind.RECURSION], done.errors))


def crash_site(built: Build, errors: str) -> CrashSite | None:
    """Return what the standard error of a run of this build says about its crash, if anything."""
    if built.language is None:
        return None
    begins = [found.start() for found in re.finditer(built.language.trace_begins, errors, re.M)]
    traces = [errors[begin:end] for begin, end in zip(begins, [*begins[1:], None], strict=False)]
    if not traces:
        return None
    return _gravest(built, traces, errors) if built.language.tracer else _site(built, traces[-1])


def _gravest(built: Build, traces: Sequence[str], errors: str) -> CrashSite | None:
    """Return the one of a sanitizer's findings that explains a crash.

    That is the last one if it is fatal by itself. Otherwise it is the first stray write, which
    may have spoilt anything, and failing that the last stray read. Odd arithmetic explains nothing.
    """
    sites = [(trace, _site(built, trace)) for trace in traces]
    last_trace, last = sites[-1]
    if last and last.kind in _FATAL_IN_THEMSELVES:
        return last
    if last and "Sanitizer: ABRT" in last_trace:  # The reason was printed before the trace.
        reason = "".join(re.findall(r"^.*(?:Assertion |terminate called).*", errors, re.M))
        return CrashSite(_kind(reason) or CrashKind.OTHER, last.location)
    stray = [(trace, site) for trace, site in sites if site and site.kind is not CrashKind.OTHER]
    for trace, site in stray:
        if site.kind is CrashKind.INDEX and "WRITE of size" in trace:
            return CrashSite(CrashKind.STRAY_WRITE, site.location)
    # Of the findings on one line, the first says most: an index, and not just an address.
    return next((site for _, site in stray if site.location == stray[-1][1].location), None)


def _site(built: Build, trace: str) -> CrashSite | None:
    assert built.language
    calls = list(_own_calls(built, trace))
    if built.language.innermost_last:
        calls.reverse()
    quoted = {call.source for call in calls}  # The program's words must not pass for the runtime's.
    kind = _kind("\n".join(line for line in trace.split("\n") if line.strip() not in quoted))
    if not (kind or calls):
        return None
    if kind is CrashKind.RECURSION and calls:
        commonest, repeats = Counter(calls).most_common(1)[0]
        if repeats >= _REPEATS_OF_A_RECURSION or not built.language.tracer:
            return CrashSite(kind, commonest)
        kind = CrashKind.LARGE_LOCAL
    return CrashSite(kind or CrashKind.OTHER, calls[0] if calls else None)


def _kind(text: str) -> CrashKind | None:
    return next((kind for kind, sign in _SIGNS.items() if re.search(sign, text)), None)


def _own_calls(built: Build, trace: str) -> Iterator[CrashLine]:
    assert built.language
    for frame in re.finditer(built.language.frame, trace, re.M):
        named, line = PurePath(os.path.normpath(frame["file"])), int(frame["line"])
        for copy, original in built.originals.items():
            if copy.parts[-len(named.parts) :] == named.parts:  # Java gives only the last part.
                yield CrashLine(original.name, line, original.line(line))
                break
