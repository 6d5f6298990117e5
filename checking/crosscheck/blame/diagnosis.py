"""Running a suspect once more on its shrunk case, in a worker, to find out why it is wrong there.

This is all by way of explanation. The suspect has been found wrong already, from its answers
alone, so whatever fails here only leaves the report shorter.
"""

import linecache
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial
from itertools import islice
from pickle import PicklingError
from random import Random

from tempter.checking.crosscheck.blame.misbehaviour import misbehaviour
from tempter.checking.crosscheck.blame.wrong_answers import Inquiry
from tempter.checking.crosscheck.findings import Assignment, Blame, Disagreement, Fault
from tempter.checking.crosscheck.observing import Observed
from tempter.checking.problems.grid import AnyGridProblem
from tempter.puzzles.errors import InputError
from tempter.solvers import worker
from tempter.solvers.base import Ability, AnySolver
from tempter.solvers.interface import Limits, Undecided

Clue = Blame | Assignment
Cells = Mapping[str, tuple[int, float | None, list[str], str]]

_SECONDS = 20
_ORDINARY_CASES = 10
_SIDE_OF_ORDINARY_CASES = 4


def diagnosed(found: Disagreement, suspect: AnySolver, kind: AnyGridProblem) -> Disagreement:
    """The disagreement, with this suspect's lines at fault or its offending assignment."""
    if isinstance(suspect, Observed):
        suspect = suspect.subject
    limits = Limits(_SECONDS)
    search: Callable[[], Iterator[Clue]]
    if found.fault in (Fault.CRASH, Fault.INVALID_SOLUTION):
        lists = found.question != "answers"
        search = partial(misbehaviour, suspect, found.puzzle, kind.translator(), lists, limits)
    elif Ability.DELEGATE in suspect.abilities:
        return found  # A program, whose lines we cannot follow.
    else:
        stream = kind.random(Random(0), _SIDE_OF_ORDINARY_CASES)
        cases = list(islice(stream, _ORDINARY_CASES if suspect.home else 0))
        ordinary = dict(zip(cases, kind.solvable(cases), strict=True))
        bare = replace(found, results=())
        search = Inquiry(bare, suspect, kind.translator(), ordinary, limits).lines
    # A notebook's cells are in no file, so the worker is sent their text.
    cells = {file: e for file, e in linecache.cache.items() if len(e) == 4 and e[1] is None}
    clues = worker.stream(partial(_emit_clues, search, cells), 2 * _SECONDS)
    with suppress(Undecided, InputError, PicklingError, TypeError), closing(clues):
        for clue in clues:
            if isinstance(clue, Blame):
                found = replace(found, blame=(*found.blame, clue))
            else:
                found = replace(found, assignment=found.assignment or clue)
    return found


def _emit_clues(
    search: Callable[[], Iterator[Clue]], cells: Cells, emit: Callable[[Clue], None]
) -> None:
    linecache.cache.update(cells)
    for clue in search():
        emit(clue)
