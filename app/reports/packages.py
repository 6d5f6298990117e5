"""A test suite laid out for `oj test`, or as a Kattis problem package."""

import hashlib
import json
import uuid
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from importlib import resources

from tempter.checking.problems.maze_cases import JUDGE_STEPS
from tempter.puzzles.errors import InputError
from tempter.puzzles.formats.base import AnyFormat
from tempter.puzzles.formats.boards import Square, TileList
from tempter.puzzles.tiles import L_TROMINO
from tempter.reports.table import render

Files = dict[str, str]
"""Text by relative path."""
_RUN_SCRIPT = '#!/bin/sh\nexec python3 -B "$(dirname "$0")/validate.py" {role} "$@"\n'


@dataclass(frozen=True)
class Exercise:
    """An exercise in one judge's format, with its tests."""

    kind: str
    format: AnyFormat
    max_side: int
    tests: Mapping[str, tuple[str, str]]
    """Each test's input and answer, by name."""


def for_oj(problem: Exercise) -> Files:
    """Return `NAME.in` and `NAME.out` for each test."""
    return {
        name + suffix: text
        for name, texts in problem.tests.items()
        for suffix, text in zip((".in", ".out"), texts, strict=True)
    }


def for_kattis(problem: Exercise) -> Files:
    """Return a package in the legacy format, which is the one that `verifyproblem` accepts."""
    judge, rules = problem.format, _rules(problem)
    digest = hashlib.sha256(repr(problem.tests).encode()).digest()
    values = {"problem": problem, "judge": judge, "rules": rules}
    files = {
        "problem.yaml": render(
            "kattis/problem.yaml", uuid=uuid.UUID(bytes=digest[:16], version=4), **values
        ),
        "problem_statement/problem.en.tex": render(f"kattis/{problem.kind}.tex", **values),
        "submissions/accepted/solution.cpp": render(f"kattis/{problem.kind}.cpp", **values),
    }
    for name, (given, answer) in problem.tests.items():
        stem = f"data/{'sample' if name.endswith('sample') else 'secret'}/{name}"
        tidy = "".join(" ".join(line.split()) + "\n" for line in answer.splitlines())
        files |= {f"{stem}.in": given, f"{stem}.ans": tidy}  # BAPCtools warns of padding.
    script = (resources.files("tempter.reports") / "kattis/validate.py").read_text("utf-8")
    for role in "input", "output":
        folder = f"{role}_validators/tempter"  # Flat, since DOMjudge and BAPCtools take no other.
        files |= {
            f"{folder}/build": "#!/bin/sh\n",
            f"{folder}/run": _RUN_SCRIPT.format(role=role),
            f"{folder}/rules.json": json.dumps(rules, indent=2) + "\n",
            f"{folder}/validate.py": script,
        }
    return files


def _rules(problem: Exercise) -> dict[str, int | str]:
    """Return what a package's validators are told of its bounds and format."""
    judge, side = problem.format, problem.max_side
    if problem.kind == "maze":
        return {"kind": "maze", "max_side": side, "max_steps": max(JUDGE_STEPS, side**2 + 2)}
    if not isinstance(judge, Square) or judge.tiles != L_TROMINO:
        raise InputError("a Kattis package holds the exercises as they are: use the layout oj")
    return {
        "kind": "board",
        "max_side": side,
        "template": judge.template,
        "origin": judge.origin,
        "from_bottom": judge.from_bottom,
        "repeats": judge.repeats,
        "lists_tiles": isinstance(judge, TileList),
        "hole": judge.labels.hole,
    }


LAYOUTS: dict[str, Callable[[Exercise], Files]] = {"oj": for_oj, "kattis": for_kattis}
