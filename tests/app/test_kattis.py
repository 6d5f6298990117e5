"""Kattis packages. Their validators share no code with `verify`, and must agree with it."""

import io
import re
import runpy
import shutil
import subprocess
import sys
from random import Random

import pytest

from tests.support import needs

every_problem = pytest.mark.parametrize(
    "problem",
    ["maze", *(f"board --format {name}" for name in ("seed", "luogu", "baekjoon", "textbook"))],
)
ODD_WORDS = "0", "-1", "1", "2", "5", "007", "+1", "1.0", "-", "x", "NO", "YES", "yes", "9" * 30, ""
PROMPTS = "Enter k: ", "Enter k\n", "Case 1:\n", "size 4\n", "hole at 1 2 3 4\n", "Done.\n", "NO\n"


@pytest.fixture
def tests(cli, tmp_path, tmp_path_factory, problem):
    """The inputs of a small package, which is in `pack`. Each is generated once."""
    if not (made := tmp_path_factory.getbasetemp() / f"package of {problem}").exists():
        options = "--seed", 1, "--max-side", 4, "--pack", made, "--layout", "kattis"
        assert cli("generate", *problem.split(), *options).code == 0
    shutil.copytree(made, tmp_path / "pack")
    return sorted(tmp_path.glob("pack/data/*/*.in"))[:3]


@pytest.fixture
def validate(tmp_path, monkeypatch):
    """Runs a packaged validator in this process, and gives its exit code."""

    def run(role, data, *files):
        folder = tmp_path / "pack" / f"{role}_validators" / "tempter"
        with monkeypatch.context() as patch, pytest.raises(SystemExit) as end:
            patch.setattr(sys, "argv", ["run", role, *map(str, files)])
            patch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
            runpy.run_path(str(folder / "validate.py"), run_name="__main__")
        return end.value.code

    return run


def variants(right, rng):
    """Outputs near a right one: saved otherwise, with prompts, or with a slip."""
    for encoding in "utf-8", "utf-8-sig", "utf-16", "utf-32":
        yield right.replace("\n", " \r\n\r\n").encode(encoding)
    yield from (
        b"",
        right.rstrip().encode(),
        (right * 2).encode(),
        right.replace("\n", " ").encode(),
    )
    for prompt in PROMPTS:
        yield from ((prompt + right).encode(), (right + prompt).encode())
    for _ in range(30):
        lines = [line.split() for line in right.splitlines()]
        line, other = rng.choice(lines), rng.choice(lines)
        here, there = rng.randrange(len(line)), rng.randrange(len(other))
        match rng.randrange(4):
            case 0:
                line[here] = rng.choice(ODD_WORDS)
            case 1:
                line[here], other[there] = other[there], line[here]
            case 2:
                line[:], other[:] = other.copy(), line.copy()
            case 3:
                old, new = line[here], rng.choice(ODD_WORDS)
                lines = [[new if word == old else word for word in each] for each in lines]
        yield "".join(" ".join(each) + "\n" for each in lines).encode()


@pytest.mark.slow
@every_problem
def test_the_output_validator_agrees_with_verify(cli, file, problem, tests, validate):
    codes = set()
    for test in tests[0], tests[-1]:
        answer = test.with_suffix(".ans")
        for output in variants(answer.read_text(), Random(1)):
            expected = {0: 42, 1: 43}[cli("verify", *problem.split(), test, file(output)).code]
            assert validate("output", output, test, answer, ".") == expected, output
            codes.add(expected)
    assert codes == {42, 43}


@every_problem
def test_the_packages_flags_forbid_text_after_the_answer(tmp_path, tests, validate):
    settings = (tmp_path / "pack/problem.yaml").read_text()
    flags = re.search(r"^validator_flags: (.*)", settings, re.MULTILINE)[1].split()
    files = tests[0], tests[0].with_suffix(".ans"), "."
    assert validate("output", files[1].read_bytes(), *files, *flags) == 42
    assert validate("output", files[1].read_bytes() + b"Done.\n", *files, *flags) == 43


@every_problem
def test_the_input_validator_takes_only_what_the_statement_allows(tests, validate):
    for test in tests:
        given = test.read_bytes()
        assert validate("input", given) == 42
        spoilt = b"", b" " + given, b"0" + given, b"9" + given, given[:-1], given + b"\n"
        for text in *spoilt, given.replace(b"\n", b"\r\n"), given + b"\xff":
            assert validate("input", text) == 43, text


@pytest.mark.slow
@needs("g++")
@every_problem
def test_a_judge_can_run_the_package(tmp_path, tests):
    """DOMjudge and BAPCtools want a flat folder, and may have only an old Python."""
    subprocess.run(["g++", "pack/submissions/accepted/solution.cpp"], check=True)
    (tmp_path / "python3").symlink_to(shutil.which("pypy3") or sys.executable)
    environment = {"PATH": f"{tmp_path}:/usr/bin:/bin"}
    assert {each.is_file() for each in tmp_path.glob("pack/*_validators/tempter/*")} == {True}
    given, files = tests[-1].read_bytes(), (tests[-1], tests[-1].with_suffix(".ans"), ".")
    output = subprocess.check_output(["./a.out"], input=given)
    for role, text, code in (
        ("input", given, 42),
        ("output", output, 42),
        ("output", output[:-4], 43),
    ):
        command = [f"pack/{role}_validators/tempter/run", *files]
        assert subprocess.run(command, input=text, env=environment).returncode == code
    assert "memory: 256" in (tmp_path / "pack/problem.yaml").read_text()
