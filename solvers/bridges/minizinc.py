"""MiniZinc, run as a program, with any back end that it knows."""

import json
import math
import re
import shutil
import subprocess
import tempfile
from collections.abc import Generator, Hashable, Iterator, Mapping, Sequence, Set
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cache
from typing import Annotated, Any, NamedTuple

from tempter.models.encoding import Encoding, Facts, Pins
from tempter.puzzles.errors import InputError, plain
from tempter.solvers.base import NotInstalled
from tempter.solvers.bridges.minizinc_text import SYNTAX, as_literal, model_of
from tempter.solvers.bridges.solver import ANSWER, Condition, Instance, TextEngine
from tempter.solvers.bridges.source import ModelText, SourceLine, pass_on
from tempter.solvers.engines import Label, Part, Role, Statistics
from tempter.solvers.interface import Deadline, Status, Undecided

Message = dict[str, Any]
"""One line of MiniZinc's JSON stream."""

_FINISHED = "UNSATISFIABLE", "ALL_SOLUTIONS"
_PLAIN_LIBRARY = "--globals-dir", "std"
_MOST_REPEATS = 2000  # Reading this many takes about as long as starting again.


@dataclass(frozen=True, kw_only=True)
class MiniZinc(TextEngine[Instance]):
    """Solves an `Instance`."""

    suffix = ".mzn"
    syntax = SYNTAX
    engine: Annotated[str, "The back end, from `minizinc --solvers`; else its default"] = ""

    def first(
        self, encoding: Encoding[Instance], deadline: Deadline, stats: Statistics
    ) -> Facts | None:
        instance, found, finished = encoding.problem, None, False
        for message in self._run(instance, deadline, "--statistics"):
            finished |= message.get("status") in _FINISHED
            if message["type"] == "solution":
                found = instance.read(message["output"]["json"][ANSWER])
            elif message["type"] == "statistics":
                stats.update(_effort(message["statistics"]))
        if found is None and not finished:
            raise _gave_up(deadline)
        return found

    def every(self, encoding: Encoding[Instance], deadline: Deadline) -> Iterator[Facts]:
        """List the solutions, and start again without those seen whenever repeats pile up.

        MiniZinc cannot project away helpers. This also
        serves a back end that gives only one solution at a time.
        """
        seen: dict[Facts, None] = {}
        while True:
            known, repeats = len(seen), 0
            blocks = (_not_all(encoding.meanings, facts) for facts in seen)
            instance = replace(encoding.problem, added=(*encoding.problem.added, *blocks))
            with closing(self._run(instance, deadline, "--all-solutions", "--non-unique")) as run:
                for message in run:
                    if message.get("status") in _FINISHED:
                        return
                    if message["type"] != "solution":
                        continue
                    facts = instance.read(message["output"]["json"][ANSWER])
                    repeats = repeats + 1 if facts in seen else 0
                    if not repeats:
                        seen[facts] = None
                        yield facts
                    elif repeats == _MOST_REPEATS:
                        break
            if len(seen) == known:
                raise _gave_up(deadline)

    def export(self, encoding: Encoding[Instance]) -> str:
        """Write the model as the user wrote it, followed by its data."""
        instance = encoding.problem
        return "\n".join([model_of(instance.source).closed, "", *self._assignments(instance), ""])

    def size(self, problem: Instance) -> Mapping[Role, int]:
        return {role: len(spans) for role, spans in model_of(problem.source).parts.items()}

    def label(self, problem: Instance, part: Part) -> Label:
        name, line = model_of(problem.source).describe(part)
        return Label(name, (line.file, line.number))

    def pinned(
        self, encoding: Encoding[Instance], pins: Pins, dropped: Set[Part]
    ) -> Encoding[Instance]:
        meanings, problem = encoding.meanings, encoding.problem
        true = [meanings[fact] for fact, holds in pins.items() if holds]
        settled = {place for each in true for place in each.places}
        # Most false facts follow from the true ones, and to flatten them all would be slow.
        false = (meanings[fact] for fact, holds in pins.items() if not holds)
        added = (
            *problem.added,
            *(each.expression for each in true),
            *(f"not ({each.expression})" for each in false if settled.isdisjoint(each.places)),
        )
        return replace(encoding, problem=replace(problem, added=added, dropped=dropped))

    def check(self, problem: Instance) -> None:
        if not shutil.which("minizinc"):
            raise NotInstalled.of("minizinc")
        if unknown := self._setup(problem).inputs - problem.data.keys():
            raise InputError(
                f"{problem.source.file} leaves `{min(unknown)}` without a value, "
                f"and a model is given only {', '.join(problem.data)}"
            )

    def _setup(self, instance: Instance) -> "_Setup":
        return _setup(instance.source, instance.answer, self.engine)

    def _assignments(self, instance: Instance) -> list[str]:
        """Assign the parameters that the model declares. MiniZinc would refuse any other."""
        wanted = self._setup(instance).inputs
        return [f"{key} = {as_literal(v)};" for key, v in instance.data.items() if key in wanted]

    def _run(
        self, instance: Instance, deadline: Deadline, *options: str
    ) -> Generator[Message, None, None]:
        entries, length = f"array1d({instance.answer})", instance.length
        wrong_length = f'"{instance.answer} has \\(length({entries})) entries instead of {length}"'
        places = as_literal({place + 1 for place in instance.places})
        lines = [
            model_of(instance.source).for_solving(instance.dropped),
            *self._assignments(instance),
            f"array[int] of var int: {ANSWER} :: add_to_output =",
            f"assert(length({entries}) = {length}, {wrong_length},",
            f"[{entries}[tempter_at] | tempter_at in 1..{length} where tempter_at in {places}]);",
            *(f"constraint {each};" for each in instance.added),
        ]
        options += (*self._setup(instance).options, "--output-mode", "json")
        deadline.check()
        if math.isfinite(deadline.remaining):
            options += ("--time-limit", str(min(math.ceil(deadline.remaining * 1000), 2**30)))
        source = instance.source
        with closing(_messages("\n".join(lines), options)) as messages:
            for message in messages:
                if message["type"] == "error":
                    deadline.check()
                    raise Undecided(_complaint(source, message), Status.ERROR)
                if _is_worth_showing(source, message) and not instance.dropped:
                    pass_on(_complaint(source, message))
                yield message


class _Setup(NamedTuple):
    """The parameters that a model leaves open, and the options that it compiles with."""

    inputs: frozenset[str]
    options: tuple[str, ...]


@cache
def _setup(source: ModelText, answer: str, engine: str) -> _Setup:
    """Type-check the model, once for all cases.

    A back end's library of global constraints can be too old for MiniZinc itself: with Debian 12's
    Gecode, `include "globals.mzn"` does not compile. MiniZinc's own decompositions then stand in.
    """
    text = f"{model_of(source).closed}\narray[int] of var int: {ANSWER} = array1d({answer});"
    chosen = ("--solver", engine) if engine else ()
    for options in chosen, (*chosen, *_PLAIN_LIBRARY):
        said = {
            each["type"]: each for each in _messages(text, [*options, "--model-interface-only"])
        }
        if "error" not in said:
            return _Setup(frozenset(said["interface"]["input"]), options)
    error = said["error"]
    if error.get("what") == "type error" and not _line(source, error):
        wanted = f"it must declare `{answer}`, an array of integer variables"
        raise InputError(f"{_complaint(source, error)} ({wanted})")
    raise InputError(_complaint(source, error))


def _messages(text: str, options: Sequence[str]) -> Generator[Message, None, None]:
    """Yield what MiniZinc says about this text, as it says it. Any failure is a message too."""
    command = ["minizinc", "--json-stream", "--input-from-stdin", *options]
    with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as notes:
        given.write(text.encode())
        given.seek(0)
        failed = False
        with subprocess.Popen(command, stdin=given, stdout=subprocess.PIPE, stderr=notes) as run:
            try:
                for line in run.stdout or ():
                    if line.startswith(b"{"):
                        message = json.loads(line.decode(errors="replace"), strict=False)
                        failed |= message["type"] == "error"
                        yield message
            except BaseException:
                run.terminate()  # It ends its solver in turn, which it could not do if killed.
                raise
        if run.returncode and not failed:
            notes.seek(0)
            said = notes.read().decode(errors="replace").strip()[-500:]
            yield {"type": "error", "message": said or f"exit code {run.returncode}"}


def _line(source: ModelText, message: Message) -> SourceLine | None:
    """Find the innermost of the user's lines that a message points to."""
    for place in message, *reversed(message.get("stack", [])):
        location = place.get("location", {})
        if location.get("filename") == "stdin" and (line := source.line(location["firstLine"])):
            return line
    return None


def _complaint(source: ModelText, message: Message) -> str:
    what, text = message.get("what", message["type"]), message["message"].strip()
    said = "MiniZinc: " + (text if text.startswith(what) else f"{what}: {text}")
    line = _line(source, message)
    return line.remark(said) if line else plain(f"{source.file}: {said}")


def _is_worth_showing(source: ModelText, message: Message) -> bool:
    """Say whether this is a warning about the user's text, other than that the answer is NO."""
    if message["type"] != "warning" or "model inconsistency" in message["message"]:
        return False
    return _line(source, message) is not None


def _not_all(meanings: Mapping[Hashable, Condition], facts: Facts) -> str:
    return f"not forall([{', '.join(meanings[fact].expression for fact in facts)}])"


def _gave_up(deadline: Deadline) -> Undecided:
    deadline.check()
    return Undecided("MiniZinc stopped without an answer")


def _effort(figures: Mapping[str, int]) -> Statistics:
    """Pick out the size of the flat model, or the effort of the back end's search."""
    if "flatTime" not in figures:
        return {"nodes": figures["nodes"]} if "nodes" in figures else {}
    return {
        name: sum(count for key, count in figures.items() if re.fullmatch(rf"flat\w+{end}", key))
        for name, end in (("variables", "Vars"), ("constraints", "Constraints"))
    }
