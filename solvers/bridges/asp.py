"""Answer set programs, ground and solved by clingo."""

import math
from collections.abc import Generator, Iterator, Mapping, Set
from contextlib import closing
from dataclasses import dataclass, replace
from typing import Annotated, Literal

import clingo

from tempter.models.encoding import Encoding, Facts, Pins
from tempter.puzzles.errors import InputError
from tempter.solvers.bridges.asp_text import SYNTAX, ClingoLog, ParsedProgram, rules_of
from tempter.solvers.bridges.solver import LogicProgram, TextEngine
from tempter.solvers.bridges.source import find_constants, pass_on
from tempter.solvers.engines import OBJECTIVE, Label, Optimum, Part, Role, Statistics, stopped
from tempter.solvers.interface import Deadline, Declined, Status, Undecided

Configuration = Literal["auto", "frumpy", "jumpy", "tweety", "handy", "crafty", "trendy"]


@dataclass(frozen=True, kw_only=True)
class Clingo(TextEngine[LogicProgram]):
    """Solves a `LogicProgram`."""

    suffix = ".lp"
    syntax = SYNTAX
    overhead = 1500
    configuration: Annotated[Configuration, "One of clingo's ready-made searches"] = "auto"

    def best(
        self, encoding: Encoding[LogicProgram], deadline: Deadline, stats: Statistics
    ) -> Optimum | None:
        control = self._ground(encoding.problem, deadline, "", "--models=1")
        stats["variables"] = len(control.symbolic_atoms)
        try:
            with closing(_answers(control, encoding.problem, deadline)) as answers:
                return next(map(Optimum, answers), None)
        finally:
            # Its other statistics come all together, and to read them adds a third to a small case.
            if math.isfinite(deadline.effort) and deadline.remaining > 0:
                stats["constraints"] = int(control.statistics["problem"]["lp"]["rules"])
                stats["conflicts"] = int(control.statistics["solving"]["solvers"]["conflicts"])

    def every(self, encoding: Encoding[LogicProgram], deadline: Deadline) -> Iterator[Facts]:
        program, options = encoding.problem, ("--models=0", "--project=project")
        control = self._ground(program, deadline, program.identity, *options)
        return _answers(control, program, deadline)

    def export(self, encoding: Encoding[LogicProgram]) -> str:
        """Write the puzzle's facts, followed by the program as the user wrote it."""
        return f"{encoding.problem.facts}\n\n{encoding.problem.source.text}\n"

    def size(self, problem: LogicProgram) -> Mapping[Role, int]:
        return {Role.CONSTRAINT: len(_rules(problem).parts)}

    def label(self, problem: LogicProgram, part: Part) -> Label:
        rules = _rules(problem)
        line, statement, *_ = rules.parts[part[1]]
        constants = find_constants(rules.statements[statement], rules.definitions)
        return Label(origin=line[:2], constants=constants)

    def pinned(
        self, encoding: Encoding[LogicProgram], pins: Pins, dropped: Set[Part]
    ) -> Encoding[LogicProgram]:
        program, gone = encoding.problem, frozenset(index for _, index in dropped - {OBJECTIVE})
        is_open = any(_rules(program).parts[index].answers for index in gone)
        added = [program.identity]
        for number, (fact, holds) in enumerate(pins.items()):
            body, atoms = encoding.meanings[fact]
            if not holds:
                added.append(f":- {body}.")
                continue
            added.append(f"_pinned({number}) :- {body}. :- not _pinned({number}).")
            if is_open:  # The rule may be at fault for never offering these atoms.
                added.append(f"{{ {atoms} }}.")
        return replace(encoding, problem=replace(program, added="\n".join(added), dropped=gone))

    def check(self, problem: LogicProgram) -> None:
        if not any(part.answers for part in _rules(problem).parts):
            file, wanted = problem.source.file, f"{problem.answer}/3"
            raise InputError(f"{file} has no rule that derives {wanted}, which is its answer")

    def _ground(
        self, program: LogicProgram, deadline: Deadline, extra: str, *options: str
    ) -> clingo.Control:
        rules = _rules(program)
        if math.isfinite(deadline.effort):
            options += (f"--solve-limit={int(deadline.effort)}",)
        log = ClingoLog(rules.source)
        control = clingo.Control([f"--configuration={self.configuration}", *options], logger=log)
        try:
            control.add(rules.text(program.dropped))
            shown = f"#show {program.answer}/3."
            control.add("\n".join([program.facts, shown, extra, program.added]))
            control.ground([("base", [])])
        except RuntimeError as error:
            raise Undecided(log.failure(error), Status.ERROR) from None
        for arity in 0, 1:
            for atom in control.symbolic_atoms.by_signature("declined", arity):
                if atom.is_fact:
                    raise Declined(*(str(why).strip('"') for why in atom.symbol.arguments))
        if not program.added:
            for warning in log.warnings:
                pass_on(warning)
        return control


def _answers(
    control: clingo.Control, program: LogicProgram, deadline: Deadline
) -> Generator[Facts, None, None]:
    """Yield the facts of each answer set, until clingo has as many as it was asked for."""
    deadline.check()
    # Only a search in a thread can be stopped in time, and a thread costs more than a small case.
    timed = math.isfinite(deadline.remaining)
    with control.solve(yield_=True, async_=timed) as search:
        while True:
            search.resume()
            while timed and not search.wait(min(max(deadline.remaining, 0), 3600)):
                deadline.check()
            model = search.model()
            if model is None:
                break
            yield program.read([atom.arguments for atom in model.symbols(shown=True)])
        if search.get().unknown or search.get().interrupted:
            raise stopped("clingo", deadline)


def _rules(program: LogicProgram) -> ParsedProgram:
    return rules_of(program.source, program.answer)
