"""Which line of an encoder made which part of its problem, found by watching it run.

Between one line and the next we look at how large the problem is, and whatever it gained belongs
to the line that has just ended. So the user's code needs no change, and an engine only has to
count. A problem that is made all at once, from lists, is traced back through those lists.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from types import FrameType, ModuleType

from tempter.checking.search.conditions import Location, read_locals
from tempter.checking.search.tracing import Hook
from tempter.solvers.dependencies import is_users
from tempter.solvers.engines import AnyEngine, Part, Role, find_engine

Site = tuple[Location, ...]
"""A line of the user's code, and then the lines of theirs from which it was called."""

_DEEPEST = 3


class _BetweenLines:
    """A hook that calls `look` whenever the user's code moves on from `site`."""

    def __init__(self, home: str) -> None:
        self.site: Site = ()
        self.returned_from: Site = ()
        self._home = home

    def __call__(self, frame: FrameType, event: str, _: object) -> Hook | None:
        if not is_users(frame, self._home):
            return None
        self.look(frame)
        if event == "return":
            self.returned_from = self.site
        self.site = tuple(self._lines(frame.f_back if event == "return" else frame))
        return self

    def look(self, frame: FrameType) -> None:
        """See what the last line did."""
        raise NotImplementedError

    def _lines(self, frame: FrameType | None) -> Iterator[Location]:
        is_inner = False  # A comprehension has a frame of its own, within one statement.
        while frame:
            if is_users(frame, self._home):
                if not is_inner:
                    yield Location(frame.f_code.co_filename, frame.f_lineno)
                is_inner = frame.f_code.co_name.endswith(("comp>", "<genexpr>"))
            frame = frame.f_back


class PartTracker(_BetweenLines):
    """Watches every problem that is made, and notes the site of each part that it gains."""

    def __init__(self, home: str) -> None:
        super().__init__(home)
        self._problems: dict[int, tuple[object, AnyEngine]] = {}
        self._marks: dict[tuple[int, Role], list[tuple[int, Site]]] = defaultdict(list)
        self._births: dict[int, tuple[object, Site]] = {}

    def __call__(self, frame: FrameType, event: str, argument: object) -> Hook | None:
        if event == "call" and frame.f_code.co_name == "__init__":
            made = frame.f_locals.get("self")
            self._births.setdefault(id(made), (made, self.site))
            if engine := find_engine(made):
                self._problems.setdefault(id(made), (made, engine))
        return super().__call__(frame, event, argument)

    def look(self, frame: FrameType | None = None) -> None:
        """Give whatever each problem has gained to the site that has just run."""
        for key, (problem, engine) in self._problems.items():
            with suppress(AttributeError):  # It is still being made.
                for role, size in engine.size(problem).items():
                    marks = self._marks[key, role]
                    if size > (marks[-1][0] if marks else 0):
                        marks.append((size, self.site))

    def site_of(self, problem: object, part: Part, value: object) -> Site:
        """Return the site that made a part, which is empty if no line of the user's was running.

        A part whose `value` is an object of its own, as in CPMpy, is older than its place.
        """
        if value is not None and id(value) in self._births:
            return self._births[id(value)][1]
        role, index = part
        marks = self._marks[id(problem), role]
        place = bisect_right(marks, index, key=lambda mark: mark[0])
        return marks[place][1] if place < len(marks) else ()


class ValueTracker(_BetweenLines):
    """Notes the sites at which each of some values is put into a list, a set or a dictionary."""

    def __init__(self, home: str, values: Sequence[object], model: type) -> None:
        """Watch for the values anywhere but in a `model`, where the user no longer has them."""
        super().__init__(home)
        self.returns: list[Site] = []
        """The sites at which a function returned one of the values."""
        self._model = model
        self._sightings: list[dict[Site, object]] = [{} for _ in values]
        self._values = values
        self._read: dict[int, tuple[object, int]] = {}

    @property
    def sites(self) -> list[list[Site]]:
        """For each value, in order of time. A list that only passed through it is left out."""
        return [
            [site for site, member in sightings.items() if site and _is_same(member, value)]
            for value, sightings in zip(self._values, self._sightings, strict=True)
        ]

    def __call__(self, frame: FrameType, event: str, argument: object) -> Hook | None:
        if event == "return" and is_users(frame, self._home):
            self._read_new_members(argument, _DEEPEST)
            if any(_is_same(argument, value) for value in self._values):
                self.returns.append(self.site)
        return super().__call__(frame, event, argument)

    def look(self, frame: FrameType) -> None:
        """Look through what the frame's collections have gained, and those of its objects."""
        for variable in read_locals(frame).values():
            attributes = () if type(variable) is self._model else _attributes(variable)
            for holder in variable, *attributes:
                self._read_new_members(holder, _DEEPEST)

    def _read_new_members(self, holder: object, depth: int) -> None:
        if not depth or not isinstance(holder, list | tuple | set | dict):
            return
        _, count = self._read.get(id(holder), (holder, 0))
        self._read[id(holder)] = holder, len(holder)
        if isinstance(holder, set) and count != len(holder):
            count = 0  # A set puts a new member anywhere.
        members = islice(holder.items() if isinstance(holder, dict) else holder, count, None)
        for member in chain.from_iterable(members) if isinstance(holder, dict) else members:
            for value, sightings in zip(self._values, self._sightings, strict=True):
                if _is_same(member, value):
                    sightings.setdefault(self.site, member)
            self._read_new_members(member, depth - 1)


def _attributes(owner: object) -> list[object]:
    """Return what an object holds, such as `self.clauses`."""
    if not (type(owner).__module__.startswith("tempter.") or type(owner) is ModuleType):
        with suppress(TypeError):  # It has no attributes of its own.
            return list(vars(owner).values())
    return []


def _is_same(member: object, value: object) -> bool:
    """Return whether they look equal. Between a solver's expressions, `==` makes a constraint."""
    return member is value or (type(member) is type(value) and repr(member) == repr(value))
