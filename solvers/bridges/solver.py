"""A file in another language, as a solver."""

import re
from abc import abstractmethod
from functools import partial
from pkgutil import resolve_name
from typing import ClassVar, TypeVar

from tempter.models.encoding import variables_at_most
from tempter.puzzles.grid import AnyPuzzle
from tempter.solvers.bridges import Bridge, encoders
from tempter.solvers.bridges.source import ModelText, Syntax
from tempter.solvers.engines import Engine
from tempter.solvers.model_solver import ModelSolver
from tempter.solvers.options import share_out

P = TypeVar("P")


class TextEngine(Engine[P]):
    """An engine whose problem is a user's text and one puzzle's data."""

    syntax: ClassVar[Syntax]

    @abstractmethod
    def check(self, problem: P) -> None:
        """Raise InputError, with the system's own message, if no data could make the text run."""


class TextSolver(ModelSolver):
    """The model in a file. A fault in its text is reported at once, and not for every case."""

    def __init__(self, name: str, kind: str, bridge: Bridge, file: str, settings: str) -> None:
        maker: type[TextEngine[object]] = resolve_name(f"{__package__}.{bridge.engine}")
        engine = maker(**share_out(settings, [maker])[0])
        self.source = ModelText.read(file, engine.syntax)
        encoder = partial(vars(encoders)[f"{kind}_{bridge.encoder}"], self.source)
        engine.check(encoder(encoders.SAMPLES[kind]).problem)
        super().__init__(name, variables_at_most(encoders.least_size)(encoder), {}, engine)
        self._words = set(re.findall(r"\w+", engine.syntax.masked(self.source.text)))

    def declines(self, puzzle: AnyPuzzle) -> str | None:
        for rule in puzzle.rules:
            if rule not in self._words:
                return f"the model does not read `{rule}`, so it cannot {rule.task}"
        return super().declines(puzzle)
