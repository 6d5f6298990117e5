"""How many models that were written from the manual alone the search catches, and names the line.

Each folder of `_blind` is a set of 20 wrong and 8 right models. A language model wrote each set
without sight of the search, and marked each faulty line. `cases.json` has a case that proves each
wrong model wrong. Only the first run on a set is a measurement: a later one guards against a fall.
"""

import json
import os
from pathlib import Path

import tempter
from benchmarks._measure import report, timed

SECONDS = 20
SETS = Path(__file__).parent / "_blind"


def run() -> None:
    """`SET=2` in the environment picks one set."""
    for folder in sorted(SETS.glob(os.environ.get("SET", "*"))):
        proofs = json.loads((folder / "cases.json").read_text())
        outcomes = {name: examine(folder / name) for name in sorted(proofs)}
        wrong = [outcome for name, outcome in outcomes.items() if proofs[name]]
        right = [outcome for name, outcome in outcomes.items() if not proofs[name]]
        caught = 100 * sum(each in ("named", "caught") for each in wrong) / len(wrong)
        report(f"set {folder.name}: caught, of {len(wrong)} wrong models", caught, "%", least=90)
        named = 100 * wrong.count("named") / len(wrong)
        report("  with the line among the first three", named, "%", least=80)
        report("  that pass", wrong.count("passed"), "")
        failed = len(right) - right.count("passed")
        report(f"  right models that fail, of {len(right)}", failed, "", most=0)


def examine(file: Path) -> str:
    kind = file.name.partition("_")[0]
    problem = f"{file}:Spec" if kind == "other" else kind
    solver = f"{file}:encode" if file.suffix == ".py" else str(file)
    found, seconds = timed(lambda: tempter.crosscheck(problem, [solver], budget=SECONDS))
    if found.disagreements:
        first = found.disagreements[0].blame[:3]
        outcome = "named" if any("FAULT" in each.source for each in first) else "caught"
    else:
        outcome = "passed" if found.ok else "in doubt"
    print(f"    {file.name:<36}{outcome:<10}{found.cases:>7,} cases {seconds:5.1f} s", flush=True)
    return outcome
