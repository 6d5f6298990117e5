"""Watching a user's Python code run: which branches it takes, and whose code it calls.

A rule is often one line, `if a and b and c`, so lines are too coarse to steer by. We follow
*blocks*, the runs of bytecode between jumps. A case that gets past `a` reaches a block that others
do not, and its mutants have a fair chance of getting past `b`. The idea is AFL's (Zalewski, 2014).
"""

import dis
import sys
import sysconfig
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise
from types import CodeType, FrameType
from typing import NamedTuple

from tempter.solvers import run
from tempter.solvers.base import Ability, BaseSolver
from tempter.solvers.interface import Deadline
from tempter.solvers.lineage import Lineage, lineage_of

_LIBRARIES = ("<frozen", *(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")))
_STANDARD_LIBRARY = sys.stdlib_module_names - {"__main__"}
_VISITS_TO_FOLLOW = 100
"""How often in one run a line is followed instruction by instruction, which is slow."""
_LINES_BETWEEN_LOOKS_AT_THE_CLOCK = 1000

Hook = Callable[[FrameType, str, object], "Hook | None"]


class Line(NamedTuple):
    """A line of a source file."""

    file: str
    line: int


class Block(NamedTuple):
    """Bytecode that runs as one. Two lambdas may share a line, so the code's length tells them."""

    function: Line
    length: int
    offset: int


@dataclass
class Trace:
    """What ran."""

    lines: set[Line] = field(default_factory=set)
    blocks: set[Block] = field(default_factory=set)
    lineage: set[Lineage] = field(default_factory=set)
    """Those of our solvers and encoders that were used."""


class Stopped(BaseException):
    """Ends the code that is watched. It is no Exception, so that code does not swallow it."""


def is_users_code(code: CodeType, module: str, home: str) -> bool:
    """Whether this is the code of neither tempter nor a library. `home` is the solver's package."""
    package = module.partition(".")[0]
    if package == "tempter" or package in _STANDARD_LIBRARY:
        return False
    return package == home or not code.co_filename.startswith(_LIBRARIES)


def is_users(frame: FrameType, home: str) -> bool:
    """The same, for the code that a frame is running."""
    return is_users_code(frame.f_code, str(frame.f_globals.get("__name__")), home)


@contextmanager
def hooked(hook: Hook) -> Iterator[None]:
    """Call the hook as each function begins. A debugger's own hook is put back afterwards."""
    earlier = sys.gettrace()
    sys._getframe().f_trace_opcodes = (
        True  # Python 3.12 gives no instructions until one frame asks.
    )
    sys.settrace(hook)
    try:
        yield
    finally:
        sys.settrace(earlier)


class Tracer:
    """Its `hook` fills a `Trace`, and raises Stopped in the user's code at the deadline."""

    def __init__(self, home: str, deadline: Deadline) -> None:
        self.trace = Trace()
        self._home, self._deadline = home, deadline
        # By the code's identity, since it is slow to hash. The list keeps each identity its own.
        self._hooks: dict[int, Hook | None] = {}
        self._codes: list[CodeType] = []

    def hook(self, frame: FrameType, event: str, _: object) -> Hook | None:
        """Called as any function begins, a library's too, so the usual way through is short."""
        try:
            return self._hooks[id(frame.f_code)]
        except KeyError:
            return self._meet(frame)

    def _meet(self, frame: FrameType) -> Hook | None:
        code, module = frame.f_code, str(frame.f_globals.get("__name__"))
        hook: Hook | None = None
        if code.co_name != "<module>":  # To import something is not to use it.
            self.trace.lineage |= lineage_of(module)
            hook = self._follower(code) if is_users(frame, self._home) else None
        self._codes.append(code)
        self._hooks[id(code)] = self._note_solver if module == run.__name__ else hook
        return self._hooks[id(code)]

    def _note_solver(self, frame: FrameType, event: str, _: object) -> None:
        """A solver that is called by name may run in another process, out of our sight."""
        called = frame.f_locals.get("solver")
        if isinstance(called, BaseSolver) and Ability.DELEGATE not in called.abilities:
            self.trace.lineage |= called.lineage

    def _follower(self, code: CodeType) -> Hook:
        file, trace = code.co_filename, self.trace
        function, length = Line(file, code.co_firstlineno), len(code.co_code)
        trace.blocks.add(Block(function, length, 0))
        unseen = dict(_block_starts(code))
        waiting, visits, lines_run = Counter(unseen.values()), Counter[int](), 0

        def follow(frame: FrameType, event: str, _: object) -> Hook:
            nonlocal lines_run
            if frame.f_lasti in unseen:
                waiting[unseen.pop(frame.f_lasti)] -= 1
                trace.blocks.add(Block(function, length, frame.f_lasti))
                if not unseen and code.co_name.startswith("<"):
                    self._hooks[id(code)] = None  # A comprehension has no more to show.
            if event == "line":
                number = frame.f_lineno
                visits[number] += 1
                if visits[number] == 1:
                    trace.lines.add(Line(file, number))
                frame.f_trace_opcodes = waiting[number] > 0 and visits[number] < _VISITS_TO_FOLLOW
                lines_run += 1
                if (
                    not lines_run % _LINES_BETWEEN_LOOKS_AT_THE_CLOCK
                    and self._deadline.remaining < 0
                ):
                    raise Stopped
            return follow

        return follow


@lru_cache(maxsize=1024)
def _block_starts(code: CodeType) -> Mapping[int, int | None]:
    """Each offset to which a jump goes, or at which the code goes on instead, with its line."""
    return {
        later.offset: later.positions and later.positions.lineno
        for earlier, later in pairwise(dis.get_instructions(code))
        if later.is_jump_target or earlier.opcode in dis.hasjrel
    }
