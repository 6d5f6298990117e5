"""What checking one program found."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from tempter.checking.cases.records import from_record, to_record
from tempter.checking.judging import Verdict
from tempter.puzzles.grid import AnyPuzzle, Cell


@dataclass(frozen=True)
class Counterexample:
    input: str
    expected: str
    actual: str
    puzzle: AnyPuzzle
    """The case at fault."""
    solvable: bool
    drawn: Any
    """The subject's invalid solution, or else a right one."""
    cells: Sequence[Cell] = ()

    @property
    def is_one_of_many(self) -> bool:
        """Whether the expected output shows a solution, and so is not the only right one."""
        return bool(set(self.expected.split()) - {"YES", "NO"})


@dataclass(frozen=True)
class Report:
    program: str
    verdict: Verdict
    message: str = ""
    convention: str = ""
    """The format that was detected, if the user named none and there is a choice."""
    adjustments: Sequence[str] = ()
    warnings: Sequence[str] = ()
    covered: Mapping[str, int] = field(default_factory=dict)
    """How many cases of each sort were answered rightly."""
    yes: int = 0
    distinct: int = 0
    counterexample: Counterexample | None = None
    likely_cause: str | None = None

    @property
    def cases(self) -> int:
        return sum(self.covered.values())

    @property
    def coverage(self) -> str:
        sorts = "; ".join(f"{what} {count:,}" for what, count in self.covered.items() if count)
        split = f"{self.yes:,} YES, {self.cases - self.yes:,} NO"
        return f"{self.cases:,} cases ({self.distinct:,} distinct; {split}): {sorts}"

    def to_record(self) -> dict[str, Any]:
        """As JSON. Journals store it, so its keys keep their meaning."""
        found = self.counterexample
        shown = found and {"puzzle": to_record(found.puzzle), "drawn": list(found.drawn or ())}
        return vars(self) | {"counterexample": found and vars(found) | (shown or {})}

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> "Report":
        found = record["counterexample"]
        if found:
            puzzle = from_record(found["puzzle"])
            drawn = puzzle.as_solution(found["drawn"]) if found["drawn"] else None
            cells = [tuple(cell) for cell in found["cells"]]
            found = Counterexample(**found | {"puzzle": puzzle, "drawn": drawn, "cells": cells})
        return replace(cls(**record), verdict=Verdict(record["verdict"]), counterexample=found)
