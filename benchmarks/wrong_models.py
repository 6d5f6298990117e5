"""How many mutants of right models the guided search catches, and whether it names their line.

Each mutant gets 10 s of `budget`. One that is not caught is set aside as equivalent only if it also
passes every case of the shapes in `EXHAUSTIVE`, and never if it has a rule under a rare condition.
Two run at once, on a core each, for a quarter of an hour.
"""

import statistics
import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from multiprocessing import get_context
from pathlib import Path
from random import Random

from rich.progress import track

import tempter
from benchmarks._measure import report, timed
from benchmarks._mutants import RIGHT_MODELS, Mutant, mutants
from tempter.checking.problems import find_problem
from tempter.checking.search.counterexample import Fault
from tempter.solvers import registry

SECONDS = 10
EXHAUSTIVE = {"maze": [(2, 2), (2, 3)], "board": [(2, 3), (3, 3), (3, 4)]}


@dataclass(frozen=True)
class Outcome:
    mutant: Mutant
    caught: bool
    seconds: float
    too_tight: bool
    named: bool
    """Whether a changed line is among the first three."""
    equivalent: bool


def run() -> None:
    every = list(mutants(Random(1)))
    rights = [(kind, file) for kind, files in RIGHT_MODELS.items() for file in files]
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        outcomes = list(track(pool.map(examine, every), "Mutants", len(every), transient=True))
        accused = sum(pool.map(_is_accused, *zip(*rights, strict=True)))
    summarise(outcomes)
    report(f"right models accused, of {len(rights)}", accused, "", most=0)


def summarise(outcomes: list[Outcome]) -> None:
    wrong = [each for each in outcomes if not each.equivalent]
    caught = [each for each in wrong if each.caught]
    tight = [each for each in caught if each.too_tight]
    changes = Counter(each.mutant.change for each in outcomes)
    report(
        f"mutants: {', '.join(f'{n} {c}' for c, n in changes.items())}",
        len(outcomes),
        "",
        least=200,
    )
    report("set aside as equivalent", len(outcomes) - len(wrong), "")
    report("caught by the guided search", 100 * len(caught) / len(wrong), "%", least=98)
    named = 100 * sum(each.named for each in tight) / len(tight)
    report(f"the line is among the first three, of {len(tight)} too tight", named, "%", least=90)
    median = statistics.median(each.seconds for each in caught)
    for each in wrong:
        if not each.caught or (each.too_tight and not each.named):
            mutant = each.mutant
            changed = mutant.source.splitlines()[mutant.lines[0] - 1].strip()
            print(f"    {'not named' if each.caught else 'missed'}: {mutant.origin}: {changed}")
    report("median time to the report, with libraries loaded", median, "s", most=3)


def examine(mutant: Mutant) -> Outcome:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "mutant.py"
        file.write_text(mutant.source)
        spec = f"{file}:encode"
        found, seconds = timed(lambda: _search(mutant.kind, spec))
        first = next(iter(found.disagreements), None)
        is_doubtful = first is None and not mutant.is_rule
        equivalent = is_doubtful and _passes_every_small_case(mutant.kind, spec)
        return Outcome(
            mutant,
            caught=first is not None,
            seconds=seconds,
            too_tight=first is not None and first.fault is Fault.WRONG_NO,
            named=first is not None and any(each.line in mutant.lines for each in first.blame[:3]),
            equivalent=equivalent,
        )


def _passes_every_small_case(name: str, spec: str) -> bool:
    kind, solver = find_problem(name), registry.find(name, spec)
    cases = [case for shape in EXHAUSTIVE[name] for case in kind.every_case(*shape)]
    try:
        for case, solvable in zip(cases, kind.solvable(cases), strict=True):
            solution = solver.solve(case, tempter.Limits()).solution
            if (solution is not None) != solvable:
                return False
            if solvable:
                case.verify(solution)
    except Exception:
        return False
    return True


def _is_accused(kind: str, file: Path) -> bool:
    return not _search(kind, f"{file}:encode").ok


def _search(kind: str, spec: str) -> tempter.Crosscheck:
    return tempter.crosscheck(kind, [spec], budget=SECONDS, jobs=1)
