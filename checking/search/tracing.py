"""Watching a user's Python code run: which branches it takes, and whose code it calls.

A rule is often one line, `if a and b and c`, so lines are too coarse to steer by. We follow
*blocks*, the runs of bytecode between jumps. A case that gets past `a` reaches a block that others
do not, and its mutants have a fair chance of getting past `b`. The idea is AFL's (Zalewski, 2014).
"""

import dis
import math
import signal
import sys
import threading
from collections import Counter
from collections.abc import Callable, Container, Hashable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise
from traceback import walk_stack
from types import CodeType, FrameType

from tempter.checking.search.conditions import Location, conditions_in, measure
from tempter.solvers import run
from tempter.solvers.base import Ability, BaseSolver
from tempter.solvers.dependencies import dependencies_of, is_users
from tempter.solvers.interface import Deadline, Undecided

_VISITS_TO_FOLLOW = 100
"""How often in one run a line is followed instruction by instruction, which is slow."""
_SECONDS_BETWEEN_ALARMS = 0.002
_SECONDS_FOR_A_LIBRARY = 0.15

Hook = Callable[[FrameType, str, object], "Hook | None"]


@dataclass
class Trace:
    """What ran."""

    lines: set[Location] = field(default_factory=set)
    features: dict[Hashable, float] = field(default_factory=dict)
    """Each block that ran, at distance 0, and how near each condition came to each outcome."""
    numbers: set[int] = field(default_factory=set)
    """The whole numbers that are written in the code that ran."""
    words: set[str] = field(default_factory=set)
    """The attributes and global names in that code."""
    dependencies: set[Hashable] = field(default_factory=set)
    """Those of our solvers and encoders that were used, and the user's own functions."""
    length: int = 0
    """How many lines were run in all."""


class _Stop(BaseException):
    """Ends the code that is watched. It is no Exception, so that little code swallows it."""

    def __init__(self, reason: Undecided) -> None:
        super().__init__()
        _stops.reason = reason


_stops = threading.local()
"""Why the code in this thread was stopped. A library may catch a stop, or raise it as its own."""


@contextmanager
def hooked(hook: Hook) -> Iterator[None]:
    """Call the hook as each function begins. A debugger's own hook is put back afterwards."""
    earlier = sys.gettrace()
    sys._getframe().f_trace_opcodes = True  # Python 3.12 gives none until some frame asks.
    sys.settrace(hook)
    try:
        yield
    finally:
        sys.settrace(earlier)


@contextmanager
def limited(deadline: Deadline) -> Iterator[None]:
    """Raise Undecided in place of the Python code inside, at the deadline or at a tracer's limit.

    It wakes code that sleeps. Native code goes on, and so does any thread but the main one.
    """

    def ring(_: int, frame: FrameType | None) -> None:
        # Loading a library is not counted, and a library that is half loaded is of no use.
        is_loading = any("importlib" in each.f_code.co_filename for each, _ in walk_stack(frame))
        # A library that is stopped may leave an object half made, so it has a moment to return.
        grace = 0 if frame and is_users(frame) else _SECONDS_FOR_A_LIBRARY
        if deadline.remaining < -grace and not is_loading:
            raise _Stop(deadline.expiry())

    has_alarm = deadline.remaining < 10**6 and threading.current_thread() is threading.main_thread()
    if has_alarm:
        handler = signal.signal(signal.SIGALRM, ring)
        first = max(deadline.remaining, 0) + 0.001
        earlier = signal.setitimer(signal.ITIMER_REAL, first, _SECONDS_BETWEEN_ALARMS)
    outer, _stops.reason = getattr(_stops, "reason", None), None
    try:
        yield
    finally:
        if has_alarm:
            signal.setitimer(signal.ITIMER_REAL, 0)
            signal.signal(signal.SIGALRM, handler)
            signal.setitimer(signal.ITIMER_REAL, *earlier)
        reason, _stops.reason = _stops.reason, outer
        if reason:
            raise reason from None


class Tracer:
    """Its `hook` fills a `Trace`. Within `limited`, it stops code that runs too many lines."""

    def __init__(self, home: str, most_lines: float = math.inf) -> None:
        self.trace = Trace()
        self._home, self._most_lines = home, most_lines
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
        caller = frame.f_back.f_code.co_filename if frame.f_back else ""
        if code.co_name != "<module>" or "importlib" not in caller:  # To import is not to use.
            self.trace.dependencies |= dependencies_of(module)
            if is_users(frame, self._home) and code.co_filename != "<string>":
                hook = self._follow(code)
        self._codes.append(code)
        self._hooks[id(code)] = self._note_solver if module == run.__name__ else hook
        return self._hooks[id(code)]

    def _note_solver(self, frame: FrameType, event: str, _: object) -> None:
        """Note a solver that is called by name, which may run in a process out of our sight."""
        called = frame.f_locals.get("solver")
        if isinstance(called, BaseSolver) and Ability.DELEGATE not in called.abilities:
            self.trace.dependencies |= called.dependencies

    def _follow(self, code: CodeType) -> Hook:
        file, trace, function = code.co_filename, self.trace, identify(code)
        features, conditions = trace.features, dict(conditions_in(file))
        features[*function, 0] = 0
        trace.dependencies.add(function)
        trace.words.update(code.co_names)
        trace.numbers.update(each for each in code.co_consts if type(each) is int)
        unseen = dict(_block_starts(code))
        waiting, visits = Counter(unseen.values()), Counter[int]()

        def follow(frame: FrameType, event: str, _: object) -> Hook:
            if frame.f_lasti in unseen:
                waiting[unseen.pop(frame.f_lasti)] -= 1
                features[*function, frame.f_lasti] = 0
            if event == "line":
                number = frame.f_lineno
                visits[number] = count = visits[number] + 1
                if count == 1:
                    trace.lines.add(Location(file, number))
                # Ever fewer visits are measured, so that a long loop costs little.
                if (
                    number in conditions
                    and count.bit_count() == 1
                    and not measure(conditions[number], frame, features)
                    and count > 1
                ):
                    del conditions[number]
                frame.f_trace_opcodes = waiting[number] > 0 and count < _VISITS_TO_FOLLOW
                trace.length += 1
                if trace.length > self._most_lines:
                    raise _Stop(Undecided(f"it ran more than {self._most_lines:,} lines"))
            return follow

        return follow


def calls_made(
    code: CodeType, features: Container[Hashable]
) -> Iterator[tuple[int | None, int | None]]:
    """Yield the line and the column at which each call ends, in those of its blocks that ran."""
    if (*identify(code), 0) not in features:
        return
    starts, has_run = _block_starts(code), False
    for each in dis.get_instructions(code):
        if each.offset in starts or not each.offset:
            has_run = (*identify(code), each.offset) in features
        if has_run and each.opname.startswith("CALL") and each.positions:
            yield each.positions.end_lineno, each.positions.end_col_offset


def identify(code: CodeType) -> tuple[str, int, int]:
    """Return what tells code apart in a trace. Two lambdas may share a line, but hardly a size."""
    return code.co_filename, code.co_firstlineno, len(code.co_code)


@lru_cache(maxsize=1024)
def _block_starts(code: CodeType) -> Mapping[int, int | None]:
    """Return each offset to which a jump goes, or at which the code goes on, with its line."""
    starts, is_due = {}, False
    for earlier, later in pairwise(dis.get_instructions(code)):
        is_due |= later.is_jump_target or earlier.opcode in dis.hasjrel
        # From Python 3.12 on, a loop that ends steps over the instructions that it jumps to.
        if is_due and "END_FOR" not in (earlier.opname, later.opname):
            starts[later.offset], is_due = later.positions and later.positions.lineno, False
    return starts
