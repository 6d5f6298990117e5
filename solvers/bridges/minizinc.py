"""MiniZinc, run as a program, with any back end that it knows."""

import json
import math
import operator
import re
import shutil
import subprocess
import tempfile
from collections.abc import Generator, Iterator, Mapping, Sequence, Set
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from tempter.models.encoding import Encoding, Facts, Pins
from tempter.models.variables import VariableEncoding, as_nest
from tempter.puzzles.errors import InputError, plain
from tempter.solvers.base import NotInstalled
from tempter.solvers.bridges.minizinc_text import SYNTAX, Types, as_literal, model_of
from tempter.solvers.bridges.solver import Instance, TextEngine
from tempter.solvers.bridges.source import ModelText, SourceLine, pass_on
from tempter.solvers.engines import OBJECTIVE, Label, Optimum, Part, Role, Statistics, stopped
from tempter.solvers.interface import Deadline, Declined, Status, Undecided

Message = dict[str, Any]
"""One line of MiniZinc's JSON stream."""

_FINISHED = "UNSATISFIABLE", "ALL_SOLUTIONS", "OPTIMAL_SOLUTION"
_PLAIN_LIBRARY = "--globals-dir", "std"
_MOST_REPEATS = 2000  # Reading this many takes about as long as starting again.
_FAILURES_IN_A_CONFLICT = 10
_TOLERANCE = 1e-6
_SIGNS = {operator.eq: "=", operator.le: "<=", operator.ge: ">="}


@dataclass(frozen=True, kw_only=True)
class MiniZinc(TextEngine[Instance]):
    """Solves an `Instance`."""

    suffix = ".mzn"
    syntax = SYNTAX
    overhead = 40_000
    engine: Annotated[str, "The back end, from `minizinc --solvers`; else its default"] = ""

    def best(
        self, encoding: Encoding[Instance], deadline: Deadline, stats: Statistics
    ) -> Optimum | None:
        instance, found, finished = encoding.problem, None, False
        for message in self.run(instance, deadline, "--statistics", "--output-objective"):
            finished |= message.get("status") in _FINISHED
            if message["type"] == "solution":
                found = message["output"]["json"]
            elif message["type"] == "statistics":
                stats.update(_effort(message["statistics"]))
        if found is None:
            if finished:
                return None
            raise stopped("MiniZinc", deadline)
        if "_objective" not in found:
            return Optimum(instance.read(found))
        sign = model_of(instance.source).sign
        return Optimum(instance.read(found), sign * found["_objective"], finished, sign)

    def every(self, encoding: Encoding[Instance], deadline: Deadline) -> Iterator[Facts]:
        """List the solutions, and start again without those seen whenever repeats pile up.

        MiniZinc cannot project away helpers. This also serves a back end that gives only one
        solution at a time. With an objective, it would list only those that improve on it.
        """
        seen: dict[Facts, None] = {}
        own = replace(encoding.problem, optimises=False)
        while True:
            known, repeats = len(seen), 0
            same = (", ".join(_conditions(encoding, encoding.pins_for(facts))) for facts in seen)
            instance = replace(own, added=(*own.added, *(f"not forall([{c}])" for c in same)))
            with closing(self.run(instance, deadline, "--all-solutions", "--non-unique")) as run:
                for message in run:
                    if message.get("status") in _FINISHED:
                        return
                    if message["type"] != "solution":
                        continue
                    facts = instance.read(message["output"]["json"])
                    repeats = repeats + 1 if facts in seen else 0
                    if not repeats:
                        seen[facts] = None
                        yield facts
                    elif repeats == _MOST_REPEATS:
                        break
            if len(seen) == known:
                raise stopped("MiniZinc", deadline)

    def export(self, encoding: Encoding[Instance]) -> str:
        """Write the model as the user wrote it, followed by its data."""
        instance = encoding.problem
        data = (f"{key} = {as_literal(value)};" for key, value in self._data(instance).items())
        return "\n".join([model_of(instance.source).closed, "", *data, ""])

    def size(self, problem: Instance) -> Mapping[Role, int]:
        parts = model_of(problem.source).parts
        return {r: len(parts[r]) for r in Role if problem.optimises or r is not Role.OBJECTIVE}

    def label(self, problem: Instance, part: Part) -> Label:
        return model_of(problem.source).label(part)

    def pinned(
        self, encoding: Encoding[Instance], pins: Pins, dropped: Set[Part]
    ) -> Encoding[Instance]:
        added = (*encoding.problem.added, *_conditions(encoding, pins))
        return replace(encoding, problem=replace(encoding.problem, added=added, dropped=dropped))

    def check(self, problem: Instance) -> None:
        self._data(problem)
        for name in problem.variables:
            kind = self.interface(problem.source).types.get(name, {})
            if "dim" not in kind or kind["type"] not in ("int", "bool") or "set" in kind:
                wanted = f"`{name}`, an array of integer variables"
                raise InputError(f"{problem.source.file} must declare {wanted}")

    def interface(self, source: ModelText) -> "Interface":
        """Return what the model takes and gives. Raises InputError if MiniZinc refuses it."""
        if not shutil.which("minizinc"):
            raise NotInstalled.of("minizinc")
        return _interface(source, self.engine)

    def run(
        self, instance: Instance, deadline: Deadline, *options: str
    ) -> Generator[Message, None, None]:
        """Yield what MiniZinc says. An error is raised, and a failed `assert` declines the case."""
        source, interface = instance.source, self.interface(instance.source)
        dropped = instance.dropped if instance.optimises else {*instance.dropped, OBJECTIVE}
        text = model_of(source).for_solving(dropped, interface.types)
        lines = [text, instance.answer, *(f"constraint {each};" for each in instance.added)]
        data = {k: _as_json(v, interface.types[k]) for k, v in self._data(instance).items()}
        options += (*interface.options, "--output-mode", "json")
        deadline.check()
        if math.isfinite(deadline.remaining):
            options += ("--time-limit", str(min(math.ceil(deadline.remaining * 1000), 2**30)))
        if math.isfinite(deadline.effort) and _is_gecode(self.engine):
            options += ("--fzn-flags", f"-fail {int(deadline.effort) * _FAILURES_IN_A_CONFLICT}")
        with closing(_messages("\n".join(lines), options, data)) as messages:
            for message in messages:
                # An assertion of the library's, or of ours, is about a fault.
                is_assertion = message.get("what") == "assertion failed"
                if is_assertion and (line := _line(source, {**message, "stack": []})):
                    raise Declined(plain(f"{message['message']} ({line.file}:{line.number})"))
                if message["type"] == "error":
                    deadline.check()
                    raise Undecided(_complaint(source, message), Status.ERROR)
                if _is_worth_showing(source, message) and not (instance.dropped or instance.added):
                    pass_on(_complaint(source, message))
                yield message

    def _data(self, instance: Instance) -> dict[str, Any]:
        """Return the parameters that the model leaves open. MiniZinc would refuse any other."""
        wanted = self.interface(instance.source).inputs
        if unknown := wanted - instance.data.keys():
            raise InputError(
                f"{instance.source.file} leaves `{min(unknown)}` without a value, "
                f"and is given only {', '.join(map(str, instance.data)) or 'an empty case'}"
            )
        return {key: value for key, value in instance.data.items() if key in wanted}


class Interface(NamedTuple):
    """What a model leaves open, what it would print, and the options that it compiles with."""

    inputs: Set[str]
    outputs: Set[str]
    types: Types
    options: tuple[str, ...]


@cache
def _interface(source: ModelText, engine: str) -> Interface:
    """Type-check the model, once for all cases.

    A back end's library of global constraints can be too old for MiniZinc itself: with Debian 12's
    Gecode, `include "globals.mzn"` does not compile. MiniZinc's own decompositions then stand in.
    """
    text = model_of(source).for_solving(set(), {})
    chosen = ("--solver", engine) if engine else ()
    for options in chosen, (*chosen, *_PLAIN_LIBRARY):
        said = {m["type"]: m for m in _messages(text, [*options, "--model-interface-only"], {})}
        if "error" not in said:
            command = ["minizinc", "--input-from-stdin", "--model-types-only", *options]
            typed = subprocess.run(command, input=text.encode(), capture_output=True, check=True)
            types, names = json.loads(typed.stdout)["var_types"]["vars"], said["interface"]
            return Interface(set(names["input"]), set(names["output"]), types, options)
    raise InputError(_complaint(source, said["error"]))


@cache
def _is_gecode(engine: str) -> bool:
    """Return whether the back end is the one whose search we know how to limit by a count."""
    listed = engine or subprocess.check_output(["minizinc", "--solvers"], text=True)
    return bool(re.search(r"gecode(\Z|, default solver)", listed, re.IGNORECASE))


def _as_json(value: Any, kind: Mapping[str, Any], depth: int = 0) -> Any:
    """Return a parameter as MiniZinc reads it from JSON, where it gets its declared index sets."""
    if not isinstance(value := as_nest(value), list | tuple | Set):
        return value
    members = sorted(value) if isinstance(value, Set) else value
    if "set" in kind and depth == kind.get("dim"):
        return {"set": members}
    return [_as_json(each, kind, depth + 1) for each in members]


def _messages(
    text: str, options: Sequence[str], data: Mapping[str, Any]
) -> Generator[Message, None, None]:
    """Yield what MiniZinc says about this text, as it says it. Any failure is a message too."""
    with (
        tempfile.TemporaryFile() as given,
        tempfile.TemporaryFile() as notes,
        tempfile.NamedTemporaryFile(suffix=".json") as case,
    ):
        given.write(text.encode())
        given.seek(0)
        Path(case.name).write_text(json.dumps(data))
        command, failed = ["minizinc", "--json-stream", "--input-from-stdin", *options], False
        command += [case.name] if data else []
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


def _conditions(encoding: Encoding[Instance], pins: Pins) -> Iterator[str]:
    """Yield the expressions that the pins ask to be true."""
    if isinstance(encoding, VariableEncoding):
        for term, relation, value in encoding.requirements(pins):
            if isinstance(value, float) and relation is operator.eq:  # It was printed rounded.
                yield f"{term} >= {value - _TOLERANCE} /\\ {term} <= {value + _TOLERANCE}"
            else:
                yield f"{term} {_SIGNS[relation]} {as_literal(value)}"
        return
    true = [encoding.meanings[fact] for fact, holds in pins.items() if holds]
    yield from (each.expression for each in true)
    # Most false facts follow from the true ones, and to flatten them all would be slow.
    settled = {place for each in true for place in each.places}
    false = (encoding.meanings[fact] for fact, holds in pins.items() if not holds)
    yield from (f"not ({each.expression})" for each in false if settled.isdisjoint(each.places))


def _effort(figures: Mapping[str, int]) -> Statistics:
    """Pick out the size of the flat model, or the effort of the back end's search."""
    if "flatTime" not in figures:
        return {"nodes": figures["nodes"]} if "nodes" in figures else {}
    return {
        name: sum(count for key, count in figures.items() if re.fullmatch(rf"flat\w+{end}", key))
        for name, end in (("variables", "Vars"), ("constraints", "Constraints"))
    }
