"""Wrong models, made mechanically from right ones by changing or adding one line."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, product
from pathlib import Path
from random import Random
from runpy import run_path

import tempter
from benchmarks._measure import ROOT
from tempter.checking.problems import find_problem
from tempter.checking.search.tracing import Tracer, hooked

STYLES = Path(__file__).parent / "_styles"
RIGHT_MODELS = {
    "maze": [
        *(ROOT / "models/maze" / f"{name}.py" for name in ("circuit", "integer", "order")),
        *(ROOT / "models/maze" / f"{name}.py" for name in ("time_indexed", "time_indexed_cnf")),
        ROOT / "models/maze/lazy_loops.py",
        ROOT / "examples/own_model.py",
        *sorted(STYLES.glob("maze_*.py")),
    ],
    "board": [
        *(ROOT / "models/board" / f"{name}.py" for name in ("cnf", "cpsat", "placements")),
        *sorted(STYLES.glob("board_*.py")),
    ],
}

_ADDS = re.compile(r"add\w*|implies|exactly\w*|at_most\w*|only_enforce_if")
_BOUNDS = "steps", "height", "width"
_FLIPS = {
    ast.Eq: (ast.NotEq, ast.LtE, ast.GtE),
    ast.NotEq: (ast.Eq,),
    ast.Lt: (ast.LtE, ast.Gt),
    ast.LtE: (ast.Lt, ast.GtE),
    ast.GtE: (ast.Gt, ast.LtE),
    ast.In: (ast.NotIn,),
    ast.NotIn: (ast.In,),
}
_INNER = "0 < {0}[0] < p.height - 1 and 0 < {0}[1] < p.width - 1"
_CONDITIONS = {
    "maze": [
        "p.steps >= 20",
        "p.steps == p.area - 1 and p.area >= 12",
        "p.height == p.width and p.start[0] == p.start[1] and p.door[0] == p.door[1]",
        "p.width >= 7",
        f"{_INNER.format('p.start')} and {_INNER.format('p.door')}",
        "any(len(p.neighbours(wall)) == 4 for wall in p.find('X'))",
        "p.door in p.neighbours(p.start) and p.steps >= 9",
        "p.area == p.height * p.width and p.area >= 16",
        "p.door == (p.height - 1, 0) and p.steps % 4 == 3 and p.steps > 8",
        "p.rows == p.rows[::-1] and p.area >= 9",
    ],
    "board": [
        "p.area >= 30",
        "not p.holes and p.area >= 12",
        "p.rows == p.rows[::-1] and len(p.holes) >= 2 and p.area >= 9",
        "p.width >= 9",
        "any(len(p.neighbours(hole)) == 4 for hole in p.holes)",
        "len(p.tiles.shapes) != 4",
        "len(p.holes) == 1 and p.area >= 15",
    ],
}
_RULES = {
    "maze": [
        "any(c[0] in (0, p.height - 1) and c[1] in (0, p.width - 1) for c in touched)",
        "any(len(p.neighbours(c)) == 4 for c in touched)",
        "any(c == (p.height // 2, p.width // 2) for c in touched)",
        "any(all(abs(c[0] - e[0]) + abs(c[1] - e[1]) > 2 for e in (p.start, p.door))"
        " for c in touched)",
    ],
    "board": [
        "{p.width // 2 - 1, p.width // 2} <= {c[1] for c in touched}",
        "touched[0][0] == 0 and touched[1] == (0, touched[0][1] + 1)",
        "all(len(p.neighbours(c)) >= 3 for c in touched)",
    ],
}
_CELLS_OF = {
    "path_from_positions": "[c for c in fact[:1] if c not in (p.start, p.door)]",
    "path_from_moves": "[c for c in fact if c not in (p.start, p.door)]",
    "tiling_from_places": "fact[0]",
}
_FORBID = {"model": "model.add({} == 0)", "cnf": "cnf.add([-{}])"}


@dataclass(frozen=True)
class Mutant:
    kind: str
    origin: str
    change: str
    source: str
    lines: range
    """The lines that were changed or added."""

    @property
    def is_rule(self) -> bool:
        """A rule under a rare condition, which no small exhaustive run could call equivalent."""
        return self.change == "rule"


def mutants(rng: Random) -> Iterator[Mutant]:
    """A random sample of the mutants of each right model, leaving out lines that never run."""
    for kind, files in RIGHT_MODELS.items():
        for file in files:
            source = file.read_text()
            live = _lines_that_run(kind, file)
            edits = [edit for edit in _edits(source) if edit[2].start in live]
            # Our own encoders are full of redundant constraints, so many edits change nothing.
            most_edits = 10 if file.is_relative_to(ROOT / "models") else 26
            for every, most in (edits, most_edits), (list(_rules(source, kind)), 6):
                for change, text, lines in rng.sample(every, min(most, len(every))):
                    yield Mutant(kind, f"{kind}/{file.stem}", change, text, lines)


def _lines_that_run(name: str, file: Path) -> set[int]:
    encode, tracer = run_path(str(file))["encode"], Tracer("")
    for case in islice(find_problem(name).random(Random(0), 4), 20):
        with hooked(tracer.hook):
            encoding = encode(case)
        if encoding.cuts:
            with hooked(tracer.hook):
                tempter.solve(case, lambda _, made=encoding: made)
    return {each.line for each in tracer.trace.lines if each.file == str(file)}


def _edits(source: str) -> Iterator[tuple[str, str, range]]:
    functions = [node for node in ast.parse(source).body if isinstance(node, ast.FunctionDef)]
    # What only estimates a model's size is no part of the model.
    bodies = (f.body for f in functions if f.name not in ("count_variables", "count_placements"))
    for node in (node for body in bodies for statement in body for node in ast.walk(statement)):
        for change, text in _changes(node):
            lines = source.splitlines(keepends=True)
            before = lines[node.lineno - 1][: node.col_offset]
            after = lines[node.end_lineno - 1][node.end_col_offset :]
            lines[node.lineno - 1 : node.end_lineno] = [before + text + after]
            yield change, "".join(lines), range(node.lineno, node.lineno + 1)


def _changes(node: ast.AST) -> Iterator[tuple[str, str]]:
    match node:
        case ast.Expr(ast.Call(ast.Attribute(attr=name))) if _ADDS.fullmatch(name):
            yield "drop", "pass"
        case ast.Constant(int(value)) if not isinstance(value, bool):
            yield from (("shift", f"({value + shift})") for shift in (-1, 1))
        case ast.Attribute(attr=name) if name in _BOUNDS:
            yield from (("shift", f"({ast.unparse(node)} {shift})") for shift in ("- 1", "+ 1"))
        case ast.Compare(left, operators, sides):
            for place, operator in enumerate(operators):
                for flip in _FLIPS.get(type(operator), ()):
                    flipped = [*operators[:place], flip(), *operators[place + 1 :]]
                    yield "flip", f"({ast.unparse(ast.Compare(left, flipped, sides))})"


def _rules(source: str, kind: str) -> Iterator[tuple[str, str, range]]:
    """Each rule goes in as soon as the variables are made, so it is not the model's last line."""
    ending = re.search(r"return Encoding\((model|cnf), (\w+), (\w+)", source)
    if not ending or ending[3] not in _CELLS_OF or ending[2] == "meanings":
        return
    problem, meanings, decoder = ending.groups()
    encode = next(n for n in ast.parse(source).body if getattr(n, "name", "") == "encode")
    makes = re.compile(rf"\b{meanings}(\[.*\])? = .*new_")
    end = next(s.end_lineno for s in encode.body if makes.search(ast.unparse(s)))
    lines = source.splitlines(keepends=True)
    for condition, rule in product(_CONDITIONS[kind], _RULES[kind]):
        added = [
            f"    p = {kind}\n",
            f"    if {condition}:\n",
            f"        for fact, term in {meanings}.items():\n",
            f"            touched = {_CELLS_OF[decoder]}\n",
            f"            if {rule}: {_FORBID[problem].format('term')}\n",
        ]
        yield "rule", "".join([*lines[:end], *added, *lines[end:]]), range(end + 2, end + 6)
