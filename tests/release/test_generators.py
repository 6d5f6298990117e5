"""The cases of each seeded generator, in order. Replay commands and journals depend on them."""

import hashlib
from pathlib import Path

import pytest

from tests.release.released import recorded, run

GENERATORS = recorded("generators")


def generated(line):
    """The cases that `crosscheck` puts to a solver that notes them."""
    run(f"{line} --solver solvers.py:Witness --solver backtrack --jobs 1")
    lines = list(dict.fromkeys(Path("seen.txt").read_text().splitlines()))
    digest = hashlib.sha256("\n".join(lines).encode()).hexdigest()
    return {"lines": len(lines), "first": lines[:3], "digest": digest}


@pytest.mark.parametrize("line", GENERATORS)
def test_a_generator_gives_the_same_cases(line):
    assert generated(line) == GENERATORS[line]
