"""A test suite laid out for `oj test`, or as a Kattis problem package."""

import hashlib
import uuid
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from importlib import resources
from importlib.resources.abc import Traversable

from tempter.puzzles.errors import InputError
from tempter.puzzles.formats.base import AnyFormat
from tempter.puzzles.tiles import L_TROMINO

Files = dict[str, str]
"""Text by relative path."""


@dataclass(frozen=True)
class Problem:
    kind: str
    format: AnyFormat
    max_side: int
    megabytes: int
    tests: Mapping[str, tuple[str, str]]
    """Each test's input and answer, by name."""


def for_oj(problem: Problem) -> Files:
    return {
        name + suffix: text
        for name, texts in problem.tests.items()
        for suffix, text in zip((".in", ".out"), texts, strict=True)
    }


def for_kattis(problem: Problem) -> Files:
    """The legacy version of the format, which is the one that `verifyproblem` accepts."""
    from tempter.reports.page import render

    judge = problem.format
    if judge.name == "region" or getattr(judge, "tiles", L_TROMINO) != L_TROMINO:
        raise InputError("a Kattis package holds the exercises as they are: use --layout oj")
    digest = hashlib.sha256(repr(problem.tests).encode()).digest()
    values = {"problem": problem, "judge": judge, "uuid": uuid.UUID(bytes=digest[:16], version=4)}
    files = {
        "problem.yaml": render("kattis/problem.yaml", **values),
        "problem_statement/problem.en.tex": render(f"kattis/{problem.kind}.tex", **values),
        "submissions/accepted/solution.cpp": render(f"kattis/{problem.kind}.cpp", **values),
    }
    for name, (given, answer) in problem.tests.items():
        stem = f"data/{'sample' if name.endswith('sample') else 'secret'}/{name}"
        files |= {f"{stem}.in": given, f"{stem}.ans": answer}
    for role in "input", "output":
        files |= {
            f"{role}_validators/tempter/{path}": text for path, text in _validator(role, problem)
        }
    return files


def _validator(role: str, problem: Problem) -> Iterator[tuple[str, str]]:
    """It carries our readers and verifiers with it, so the judge needs only Python."""
    arguments = f"{role} {problem.kind} {problem.format.name} {problem.max_side}"
    yield "build", "#!/bin/sh\n"
    yield "run", f'#!/bin/sh\nexec python3 -B "$(dirname "$0")/validate.py" {arguments} "$@"\n'
    yield "validate.py", (resources.files("tempter.reports") / "validator.py").read_text()
    yield "tempter/__init__.py", ""
    yield from _sources(resources.files("tempter.puzzles"), "tempter/puzzles")


def _sources(folder: Traversable, path: str) -> Iterator[tuple[str, str]]:
    for entry in folder.iterdir():
        if entry.is_dir():
            yield from _sources(entry, f"{path}/{entry.name}")
        elif entry.name.endswith(".py"):
            yield f"{path}/{entry.name}", entry.read_text("utf-8")


LAYOUTS: dict[str, Callable[[Problem], Files]] = {"oj": for_oj, "kattis": for_kattis}
