"""A test suite laid out for `oj test`, or as a Kattis problem package."""

import hashlib
import json
import uuid
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from importlib import resources

from tempter.checking.problems.maze_cases import JUDGE_STEPS
from tempter.puzzles.errors import InputError
from tempter.puzzles.formats.base import AnyFormat
from tempter.puzzles.formats.boards import Square, TileList
from tempter.puzzles.tiles import L_TROMINO

Files = dict[str, str]
"""Text by relative path."""
Rules = dict[str, int | str]
"""What a package's validators are told of its bounds and format."""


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
    from tempter.reports.page import render

    judge, rules = problem.format, _RULES[problem.kind](problem)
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
    for role in "input", "output":
        folder = f"{role}_validators/tempter"
        files |= {f"{folder}/{name}": text for name, text in _validator(role, problem.kind, rules)}
    return files


def _validator(role: str, kind: str, rules: Rules) -> Iterator[tuple[str, str]]:
    """Yield the files of one flat folder, since DOMjudge and BAPCtools take no other."""
    yield "build", "#!/bin/sh\n"
    yield "run", f'#!/bin/sh\nexec python3 -B "$(dirname "$0")/{kind}.py" {role} "$@"\n'
    yield "rules.json", json.dumps(rules, indent=2) + "\n"
    for name in f"{kind}.py", "validating.py":
        yield name, (resources.files("tempter.reports") / "kattis" / name).read_text("utf-8")


def _maze_rules(problem: Exercise) -> Rules:
    return {"max_side": problem.max_side, "max_steps": max(JUDGE_STEPS, problem.max_side**2 + 2)}


def _board_rules(problem: Exercise) -> Rules:
    judge = problem.format
    if not isinstance(judge, Square) or judge.tiles != L_TROMINO:
        raise InputError("a Kattis package holds the exercises as they are: use the layout oj")
    return {
        "max_side": problem.max_side,
        "template": judge.template,
        "origin": judge.origin,
        "from_bottom": judge.from_bottom,
        "repeats": judge.repeats,
        "lists_tiles": isinstance(judge, TileList),
        "hole": judge.labels.hole,
    }


_RULES = {"maze": _maze_rules, "board": _board_rules}
LAYOUTS: dict[str, Callable[[Exercise], Files]] = {"oj": for_oj, "kattis": for_kattis}
