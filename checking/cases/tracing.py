"""Watching a user's Python code run: which branches it takes, and whose code it calls.

A rule is often one line, `if a and b and c`, so lines are too coarse to steer by. We follow
*blocks*, the runs of bytecode between jumps. A case that gets past `a` reaches a block that others
do not, and its mutants have a fair chance of getting past `b`. The idea is AFL's (Zalewski, 2014).
"""

import dis
import sys
import sysconfig
from collections.abc import Callable, Iterator, Set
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
_INSTRUCTIONS_TO_FOLLOW = 4000
"""For each function in one run. After them its lines are enough, and far cheaper to follow."""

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

    @property
    def functions(self) -> set[Line]:
        """The first line of each of the user's functions."""
        return {block.function for block in self.blocks}


class Stopped(BaseException):
    """Ends the code that is watched. It is no Exception, so that code does not swallow it."""


def is_users(frame: FrameType, home: str) -> bool:
    """Whether this is the code of neither tempter nor a library. `home` is the solver's package."""
    package = str(frame.f_globals.get("__name__")).partition(".")[0]
    if package == "tempter" or package in sys.stdlib_module_names - {"__main__"}:
        return False
    return package == home or not frame.f_code.co_filename.startswith(_LIBRARIES)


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
    """A hook that fills a `Trace`, and raises Stopped in the user's code at the deadline."""

    def __init__(self, home: str, deadline: Deadline) -> None:
        self.trace = Trace()
        self._home, self._deadline = home, deadline
        # By identity, since code is slow to hash. Holding the code keeps its identity its own.
        self._hooks: dict[int, tuple[CodeType, Hook | None]] = {}

    def __call__(self, frame: FrameType, event: str, argument: object) -> Hook | None:
        code, module = frame.f_code, str(frame.f_globals.get("__name__"))
        if code.co_name == "<module>":
            return None
        if id(code) not in self._hooks:
            self.trace.lineage |= lineage_of(module)
            follower = self._follower(code) if is_users(frame, self._home) else None
            self._hooks[id(code)] = code, follower
        if module == run.__name__:
            # A solver that is called by name may run in another process, out of our sight.
            called = frame.f_locals.get("solver")
            if isinstance(called, BaseSolver) and Ability.DELEGATE not in called.abilities:
                self.trace.lineage |= called.lineage
        _, follower = self._hooks[id(code)]
        return follower and follower(frame, event, argument)

    def _follower(self, code: CodeType) -> Hook:
        function, length = Line(code.co_filename, code.co_firstlineno), len(code.co_code)
        self.trace.blocks.add(Block(function, length, 0))
        unseen, numbers, steps = set(_block_starts(code)), set[int](), 0

        def follow(frame: FrameType, event: str, _: object) -> Hook:
            nonlocal steps
            steps += 1
            if frame.f_lasti in unseen:
                unseen.remove(frame.f_lasti)
                self.trace.blocks.add(Block(function, length, frame.f_lasti))
            if event == "line" and frame.f_lineno not in numbers:
                numbers.add(frame.f_lineno)
                self.trace.lines.add(Line(code.co_filename, frame.f_lineno))
            if event == "call" or not steps % 1000:
                frame.f_trace_opcodes = bool(unseen) and steps < _INSTRUCTIONS_TO_FOLLOW
                if not steps % 1000 and self._deadline.remaining < 0:
                    raise Stopped
            return follow

        return follow


@lru_cache(maxsize=1024)
def _block_starts(code: CodeType) -> frozenset[int]:
    """The offsets to which a jump goes, or at which the code goes on if it is not taken."""
    instructions = pairwise(dis.get_instructions(code))
    return frozenset(
        later.offset
        for earlier, later in instructions
        if later.is_jump_target or earlier.opcode in dis.hasjrel
    )
