"""A problem: how its cases are made, and what a right answer to one is.

The first group of methods is what a user writes. The second is what the search calls. Those rest on
the first, and a built-in problem overrides them with what it knows about its own cases.
"""

import io
import pickle
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence, Set
from copy import deepcopy
from dataclasses import dataclass, replace
from hashlib import blake2b
from pprint import pformat
from random import Random, getstate
from textwrap import shorten
from types import FunctionType
from typing import Any, ClassVar, Self, TypeVar

from tempter.checking.draws import (
    Draw,
    Draws,
    RecordingRandom,
    drop_items,
    mutate_draws,
    shrink_draws,
)
from tempter.checking.pinning import Translation, translate
from tempter.checking.search.tracing import limited
from tempter.models.encoding import AnyEncoding, Facts
from tempter.models.variables import as_nest
from tempter.puzzles.errors import InputError
from tempter.solvers.base import AnySolver
from tempter.solvers.interface import AnyResult, Limits, Result, Status, as_undecided

T = TypeVar("T")

Record = dict[str, Any]
"""An object of JSON."""

_FOR_TRUSTED_CODE = Limits(10)
_CHANCES_OF_A_BIAS = 0, 0, 0, 0.1, 0.3


class ProblemError(InputError):
    """The user's own `generate`, `verify` or reference has failed, which is no model's fault."""


@dataclass(frozen=True)
class Candidate:
    """A case, with what is known about it."""

    case: Any
    hint: Any = None
    """A solution that it was built around, or a near miss. The verifier tells which."""
    size: int = 1
    draws: Draws | None = None
    """What `generate` drew to make it."""


@dataclass(frozen=True)
class Figure:
    """Something to show in a report."""

    text: str

    def as_text(self, colour: bool = False) -> str:
        """Return it for a terminal."""
        return self.text

    def as_svg(self) -> str:
        """Return it for a notebook, or nothing if the text has to do."""
        return ""


class Problem:
    """Subclass this to have the cases of your own problem searched for and shrunk.

    Define `generate`, and then either `reference`, or both `verify` and `solutions`.
    """

    def generate(self, rng: Random, size: int) -> Any:
        """Return a case, which is any data that can be pickled. `size` grows from 1."""
        raise NotImplementedError

    def reference(self, case: Any) -> Any:
        """Return what a model function that you trust returns for the case."""
        raise NotImplementedError

    def verify(self, case: Any, solution: Any) -> None:
        """Raise InvalidSolution or AssertionError unless this solves the case."""
        raise NotImplementedError

    def solutions(self, case: Any) -> Iterable[Any]:
        """Yield every solution. Brute force will do."""
        raise NotImplementedError

    def cost(self, case: Any, solution: Any) -> float:
        """Return what is to be minimised, if only the best solutions are right."""
        raise NotImplementedError

    def symmetries(self, case: Any, solution: Any) -> Iterable[Any]:
        """Yield the solutions that are as good as this one, of which a model may keep just one."""
        return ()

    def shrink(self, case: Any) -> Iterable[Any]:
        """Yield smaller cases, beyond those that come from simpler draws."""
        return ()

    def show(self, case: Any, solution: Any) -> str:
        """Return the solution as a report should show it."""
        return pformat(solution, compact=True)

    # What the search calls.

    is_built_in: ClassVar[bool] = False
    """Whether this code is ours. Its cases are then immutable, and its hints are trusted."""
    solver_kind: ClassVar[str] = "problem"
    """Under which name the registry holds solvers for it."""
    size_name: ClassVar[str] = "size"
    usual_sizes: ClassVar[Sequence[int]] = range(1, 7)
    """The sizes that a search always tries. It goes further while cases are cheap."""

    def size_limit(self) -> int:
        """Return the size past which a search never goes, unless the user asks."""
        return 256

    def next_size(self, size: int) -> int:
        """Return the size that a search goes on to, past the usual ones: the next power of 2."""
        return 1 << size.bit_length()

    def random_size(self, lists: bool) -> int:
        """Return the largest size of a random case, which is less if all solutions are listed."""
        return 4 if lists else 6

    def find_references(self) -> Iterable[AnySolver]:
        """Return solvers of ours to hold others against, the quickest first."""
        return ()

    def adapt_to(
        self, answer: Callable[[Any], Sequence[AnyResult]], words: Set[str], are_models: bool
    ) -> Self:
        """Return the problem, with its rules varied as far as the solvers read them.

        `answer` gives their results on a case, and `words` are the names in their code.
        """
        return self

    def survey_candidates(self, rng: Random) -> Iterator[Candidate]:
        """Yield a few small cases, on which to see what the solvers are like before a search."""
        yield self.new_candidate(rng, 1)

    def first_candidates(self, most: int) -> Iterator[Candidate]:
        """Yield the plainest cases, which chance may never make: all draws least, or greatest."""
        for size in (each for each in self.usual_sizes if each <= most):
            yield self._generate(RecordingRandom(Random(0), low=1), size)
            yield self._generate(RecordingRandom(Random(0), high=1), size)

    def new_candidate(self, rng: Random, size: int) -> Candidate:
        """Return a random case of this size."""
        low, high, repeat = rng.choices(_CHANCES_OF_A_BIAS, k=3)
        return self._generate(RecordingRandom(rng, (), low, high, repeat), size)

    def random_candidates(self, rng: Random, most: int) -> Iterator[Candidate]:
        """Yield the endless stream of cases that `random` takes from."""
        while True:
            yield self.new_candidate(rng, rng.randint(1, most))

    def mutate_candidate(
        self, rng: Random, parent: Candidate, numbers: Sequence[int], most: int
    ) -> Candidate:
        """Return a case that differs a little, of at most the size `most`."""
        draws, size = parent.draws or (), parent.size
        if rng.random() < 0.15 or not draws:
            sizes = [size - 1, size + 1, *rng.sample(numbers, min(len(numbers), 1))]
            size = rng.choice([each for each in sizes if 1 <= each <= most] or [size])
        for _ in range(rng.choice((1, 1, 1, 2, 4))):
            draws = mutate_draws(rng, draws, numbers)
        return replace(self._generate(RecordingRandom(rng, draws), size), hint=parent.hint)

    def tighten_candidate(self, rng: Random, parent: Candidate) -> Candidate:
        """Return a case that may keep the parent's solution, and lose some of its others."""
        return self.mutate_candidate(rng, parent, (), parent.size)

    def shrink_candidate(self, candidate: Candidate) -> Iterator[Candidate]:
        """Yield smaller cases, the boldest first."""
        for case in self.call_trusted("shrink", lambda c: list(self.shrink(c)), candidate.case):
            yield replace(candidate, case=case, draws=None)
        if (draws := candidate.draws) is None:
            return
        size, bound = candidate.size, _pickled(candidate.case)
        tries: list[tuple[int, Iterable[Draws]]] = [
            (each, [draws]) for each in sorted({1, size // 2, size - 1}) if 1 <= each < size
        ]
        tries += [
            (max(size - 1, 1), drop_items(draws)),
            (size, shrink_draws(draws)),
            (size, drop_items(draws)),
        ]
        for smaller, every in tries:
            for each in every:
                made = self._generate(RecordingRandom(Random(0), each, low=1), smaller)
                if (len(data := _pickled(made.case)), data) < (len(bound), bound):
                    yield replace(made, hint=candidate.hint)

    def is_tiny(self, candidate: Candidate) -> bool:
        """Return whether any solver should answer the case at once."""
        return candidate.size <= 1

    def read_answer(self, case: Any, returned: object) -> AnyResult:
        """Return what a plain function's value means. True is a YES with nothing to verify."""
        if isinstance(returned, Result):
            return returned
        if isinstance(solution := as_nest(returned), bool):
            return Result(case, Status.FEASIBLE if solution else Status.INFEASIBLE)
        return Result.of(case, solution)

    def read_solution(self, case: Any, offered: Any) -> Any:
        """Return a solution in the type that the verifier takes."""
        return as_nest(offered)

    def read_near_miss(self, case: Any, offered: Any) -> Any:
        """Return a non-solution in a form that can be pinned and cut down, or else None."""
        return offered

    def translate_solution(
        self, case: Any, solution: Any, model: AnyEncoding
    ) -> Translation | None:
        """Return the pins that give a model this solution, or None if they are not clear."""
        return translate(case, solution, model)

    def draw_solution(self, case: Any, solution: Any) -> Figure | None:
        """Return a figure of a verified solution."""
        return Figure(str(self.call_trusted("show", self.show, case, solution)))

    def draw_offer(
        self, case: Any, offered: Any, facts: Facts, model: AnyEncoding | None, fault: BaseException
    ) -> Figure | None:
        """Return a figure of what is no solution. `offered` is None if the decoder failed."""
        return Figure(pformat(facts if offered is None else offered, compact=True))

    def describe_cases(self, cases: Sequence[Any]) -> str:
        """Return the cases as text."""
        return "".join(f"{pformat(case, compact=True)}\n" for case in cases)

    def measure_case(self, candidate: Candidate) -> Record:
        """Return the keys that a row of measurements has for this case."""
        return {
            "side": candidate.size,
            "input": self.describe_cases([candidate.case]),
            "tiles": None,
        }

    def search_remarks(self, failing: Any) -> list[str]:
        """Return what a search should say about its cases, or about the one that is `failing`."""
        return []

    def digest_case(self, case: Any) -> int:
        """Return a number that is the same for equal cases, in every process."""
        return int.from_bytes(blake2b(self._identify(case), digest_size=8).digest())

    def store_candidate(self, candidate: Candidate) -> Record:
        """Return the case as a journal stores it. Only a generated one is fit for JSON."""
        if candidate.draws is None:
            return {"case": candidate.case, "hint": candidate.hint}
        return {"size": candidate.size, "draws": candidate.draws}

    def restore_candidate(self, record: Record) -> Candidate:
        """Return the case that `store_candidate` stored."""
        if "case" in record:
            return Candidate(**record)
        draws = [Draw(*each) for each in record["draws"]]
        return self._generate(RecordingRandom(Random(0), draws), record["size"])

    def defines(self, method: str) -> bool:
        """Return whether the user has given this one of the methods that have no default."""
        return method in vars(self) or getattr(type(self), method) is not getattr(Problem, method)

    def call_trusted(self, name: str, method: Callable[..., T], *arguments: Any) -> T:
        """Call a method of the user's on copies, and report any failure as that method's own."""
        try:
            with limited(_FOR_TRUSTED_CODE.start()):
                return method(*deepcopy(arguments))
        except Exception as error:
            given = " and ".join(shorten(repr(each), 200) for each in arguments)
            message = f"your `{name}` failed on {given}: {as_undecided(error)}"
            raise ProblemError(message) from error

    def _identify(self, case: Any) -> bytes:
        return _pickled(case)

    def _generate(self, rng: RecordingRandom, size: int) -> Candidate:
        shared = getstate()
        case = self.call_trusted("generate", lambda size: self.generate(rng, size), size)
        if getstate() != shared:  # Its cases could be neither repeated nor shrunk.
            raise ProblemError("your `generate` draws from the module `random`: draw from `rng`")
        _pickled(case)
        return Candidate(case, None, size, rng.draws)


class _CasePickler(pickle.Pickler):
    """Names classes and functions, which need not be importable, in place of saving them."""

    def persistent_id(self, part: object) -> Hashable:
        return part.__qualname__ if isinstance(part, type | FunctionType) else None


def _pickled(case: object) -> bytes:
    """Return bytes that tell cases apart. Those of a simpler case are fewer, or sort earlier."""
    buffer = io.BytesIO()
    try:
        _CasePickler(buffer).dump(case)
    except (AttributeError, TypeError, pickle.PicklingError) as error:
        raise ProblemError(f"a case cannot be pickled: {error}") from None
    return buffer.getvalue()
