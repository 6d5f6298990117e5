"""A MiniZinc model of the user's own problem, whose cases are dictionaries of parameters.

A solution is a dictionary of its variables, with arrays as nested lists. MiniZinc alone knows how
long those are in a case, so it is first asked that, with the constraints left out.
"""

import json
from collections import UserString
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import count
from reprlib import repr as briefly
from typing import Any

from tempter.models.encoding import Encoding, Facts
from tempter.models.variables import VariableEncoding
from tempter.puzzles.errors import InputError
from tempter.solvers.bridges.minizinc import MiniZinc
from tempter.solvers.bridges.minizinc_text import model_of
from tempter.solvers.bridges.solver import ANSWER, Instance
from tempter.solvers.bridges.source import ModelText
from tempter.solvers.interface import Limits
from tempter.solvers.model_solver import ModelSolver
from tempter.solvers.options import share_out


class MiniZincModel(ModelSolver):
    """Solves with a MiniZinc file. A solution is its `variables`: at first, those it prints."""

    def __init__(self, name: str, file: str, settings: str) -> None:
        options: Mapping[str, Any] = share_out(settings, [MiniZinc])[0]
        engine = MiniZinc(**options)
        super().__init__(name, _encode, {}, engine)
        self.source = ModelText.read(file, engine.syntax)
        self.words, self.declared = self.source.words, model_of(self.source).variables
        printed = engine.interface(self.source).outputs
        self.variables = [each for each in self.declared if each in printed]

    def call(self, case: object) -> object:
        return self.encoder(case, self.source, self.variables, self.engine)


def share_variables(solvers: Sequence[object]) -> None:
    """Make the solution of each MiniZinc model among these the variables that they all declare."""
    models = [each for each in solvers if isinstance(each, MiniZincModel)]
    shared = [name for name in models[0].declared if all(name in m.declared for m in models)]
    if not shared:
        lists = (f"{m.source.file} has {', '.join(m.declared) or 'none'}" for m in models)
        raise InputError(f"the models have no variable in common to compare: {'; '.join(lists)}")
    for model in models:
        model.variables = shared


def _encode(
    case: object, source: ModelText, names: Sequence[str], engine: MiniZinc
) -> Encoding[Instance]:
    if not isinstance(case, Mapping):
        raise InputError(f"a MiniZinc model takes a dictionary of parameters, not {briefly(case)}")
    types, lines = engine.interface(source).types, []
    for name in names:  # Each variable is given as a flat array, and an enum's member as a number.
        kind = types[name]
        entry = f"{'opt ' * ('optional' in kind)}{'set of ' * ('set' in kind)}{kind['type']}"
        flat = f"array1d({name})" if "dim" in kind else f"[{name}]"
        lines.append(f"array[int] of var {entry}: {ANSWER}_{name} :: add_to_output = {flat};")

    def read(output: Mapping[str, Any]) -> Facts:
        return tuple(enumerate(_value(v) for name in names for v in output[f"{ANSWER}_{name}"]))

    instance = Instance(source, case, names, "\n".join(lines), read, optimises=True)
    if (shapes := _find_shapes(instance, engine)) is None:
        return Encoding(instance, {}, lambda case, facts: None)
    nest = {name: _terms(name, shape, count(1)) for name, shape in zip(names, shapes, strict=True)}
    return VariableEncoding.of(instance, nest, has_literals=False)


def _find_shapes(instance: Instance, engine: MiniZinc) -> list[list[int]] | None:
    """Return each variable's dimensions, or None if the declarations alone allow no solution."""
    types, shapes = engine.interface(instance.source).types, []
    for name in instance.variables:
        most = types[name].get("dim", 0)
        ends = [f"_{each + 1}of{most}" * (most > 1) for each in range(most)]
        shapes.append(rf"\([{', '.join(f'card(index_set{end}({name}))' for end in ends)}])")
    question = f'bool: {ANSWER} = trace_stdout("{ANSWER}[{", ".join(shapes)}]");'
    parts = {(role, i) for role, size in engine.size(instance).items() for i in range(size)}
    bare = replace(instance, answer=question, dropped=parts)
    options = "--compile", "--no-output-ozn", "--output-fzn-to-stdout"
    said = [each.get("message", "") for each in engine.run(bare, Limits().start(), *options)]
    return next((json.loads(m.removeprefix(ANSWER)) for m in said if m.startswith(ANSWER)), None)


def _terms(name: str, shape: Sequence[int], places: Iterator[int]) -> Any:
    """Return a nest of a variable's entries. A plain string in a nest would be a constant."""
    if not shape:
        return UserString(f"{ANSWER}_{name}[{next(places)}]")
    return [_terms(name, shape[1:], places) for _ in range(shape[0])]


def _value(printed: Any) -> Any:
    """Return an entry of a solution. MiniZinc prints a set as numbers and ranges."""
    if not isinstance(printed, dict):
        return printed
    ranges = (each if isinstance(each, list) else [each, each] for each in printed["set"])
    return frozenset(member for low, high in ranges for member in range(low, high + 1))
