"""Showing a solver's invalid solution as it gave it, or the lines of its exception."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from traceback import walk_tb
from typing import NamedTuple

from tempter.checking.assignments import AnyTranslator
from tempter.checking.cases.tracing import is_users
from tempter.checking.crosscheck.findings import Assignment, Blame, Cause
from tempter.checking.crosscheck.panel import MOST_SOLUTIONS
from tempter.models.encoding import Encoding
from tempter.puzzles.drawing import Picture
from tempter.puzzles.errors import InvalidSolution
from tempter.puzzles.grid import AnyPuzzle, Solution
from tempter.solvers.base import AnySolver
from tempter.solvers.interface import Limits
from tempter.solvers.model_solver import ModelSolver

_MOST_FRAMES = 3


class _Offer(NamedTuple):
    """Something that a solver puts forward as a solution."""

    parts: Sequence[object]
    decode: Callable[[], Solution]
    draw: Callable[[], Picture | None]


def misbehaviour(
    suspect: AnySolver, puzzle: AnyPuzzle, translator: AnyTranslator, lists: bool, limits: Limits
) -> Iterator[Assignment | Blame]:
    """Run it until it offers something that is no solution, or raises an exception."""
    offer = None
    try:
        for offer in islice(_offers(suspect, puzzle, translator, lists, limits), MOST_SOLUTIONS):
            puzzle.verify(puzzle.as_solution(offer.decode()))
            offer = None
    except Exception as error:
        fault = error if isinstance(error, InvalidSolution) else InvalidSolution("")
        if offer:
            drawn = offer.draw()
            marked = drawn and replace(drawn, marked=frozenset(fault.cells))
            yield Assignment(suspect.name, str(fault), list(map(str, offer.parts)), marked)
        if fault is not error:
            yield from _own_lines(error, suspect.home)


def _offers(
    suspect: AnySolver, puzzle: AnyPuzzle, translator: AnyTranslator, lists: bool, limits: Limits
) -> Iterator[_Offer]:
    model = suspect.call(puzzle) if isinstance(suspect, ModelSolver) else None
    if isinstance(suspect, ModelSolver) and isinstance(model, Encoding):
        engine, deadline = suspect.engine_of(model), limits.start()
        every = engine.every(model, deadline) if lists else [engine.first(model, deadline, {})]
        for facts in (each for each in every if each is not None):
            draw = partial(translator.draw, puzzle, facts, model)
            yield _Offer(facts, partial(model.decode, puzzle, facts), draw)
        return
    given = suspect.solutions(puzzle, limits) if lists else [suspect.solve(puzzle, limits).solution]
    for solution in (puzzle.as_solution(each) for each in given if each is not None):
        drawing = partial(translator.draw_solution, puzzle, solution)
        yield _Offer(list(solution), partial(puzzle.as_solution, solution), drawing)


def _own_lines(error: BaseException, home: str) -> Iterator[Blame]:
    """The user's lines in the traceback, the innermost first."""
    frames = list(walk_tb(error.__traceback__))
    own = [(frame.f_code.co_filename, line) for frame, line in frames if is_users(frame, home)]
    for file, line in islice(dict.fromkeys(reversed(own)), _MOST_FRAMES):
        yield Blame(file, line, Cause.EXCEPTION, type(error).__name__)
