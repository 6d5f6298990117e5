"""Whatever has happened to a text, its reader gives a result or a clear error."""

import io
import re
import subprocess
from pathlib import Path, PurePosixPath
from random import Random

import pytest

from tempter import Board, InputError
from tempter.judge.execution.crashes import crash_site
from tempter.judge.execution.languages import LANGUAGES
from tempter.judge.execution.program import Build
from tempter.judge.execution.running import Command
from tempter.judge.execution.sources import File
from tempter.puzzles.formats import find_format, lines_of, read_cases
from tempter.puzzles.formats.shapes import read_tiles
from tempter.puzzles.judging import judge_output
from tempter.puzzles.text import Lines, as_text_stream
from tempter.solvers.bridges import minizinc_text
from tempter.solvers.bridges.source import ModelText
from tempter.solvers.engines import dimacs
from tempter.solvers.interface import Undecided
from tests.damage import damaged
from tests.support import EXAMPLES

TRACES = """Traceback (most recent call last):
  File "/w/p", line 2, in f
Exception in thread "main" java.lang.StackOverflowError
\tat Main.go(p:2)
==1==ERROR: AddressSanitizer: heap-buffer-overflow
    #0 0x55 in main /w/p:2
\t/w/p:2 +0x1d
thread 'main' panicked at w/p:2:5
"""


def damaged_copies(text, count=300):
    random = Random(1)
    return (damaged(random, text) for _ in range(count))


def assert_read_or_placed(read, texts):
    """Some texts are read, and the others are refused with a file and a line."""
    results, errors = [], []
    for text in texts:
        try:
            results.append(read(text))
        except InputError as error:
            errors.append(str(error))
    assert results and errors
    assert [error for error in errors if not re.match(r"\S+:\d+: \S", error)] == []


def test_pieces():
    text = (EXAMPLES / "pieces.txt").read_text() + "\nT, 2 copies\nx x x\n. x .\n"
    assert_read_or_placed(lambda each: read_tiles(lines_of(each)), damaged_copies(text))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-be", "cp1252"])
def test_the_bytes_of_cases(encoding):
    def read(text):
        data = io.BufferedReader(io.BytesIO(text.encode("latin-1", "ignore")))
        return list(read_cases(Lines(as_text_stream(data), "f.in", print), "maze")[1])

    data = "Entrée\n2\nCase 1:\n1 5 4\nS…D\nCase 2:\n1, 2, 1\nSD\n".encode(encoding)
    assert_read_or_placed(read, damaged_copies(data.decode("latin-1"), 100))


def test_a_grid_gets_a_verdict():
    board, free = Board("X./.."), find_format("board").lenient(from_program=True)
    texts = damaged_copies("Side: [-1, 7]\n[7, 7]\n")
    mistakes = (judge_output(free, [board], [True], text)[1] for text in texts)
    assert {each and each.verdict for each in mistakes} == {None, "wrong-answer", "bad-format"}


@pytest.mark.parametrize("language", LANGUAGES, ids=lambda language: language.name)
def test_a_trace_leads_only_to_the_authors_file(language):
    originals = {Path("/w/p"): File("mine", PurePosixPath("p"), b"one\ntwo\n")}
    built = Build(Command(["p"]), language=language, originals=originals)
    texts = [*damaged_copies(TRACES, 40), TRACES.replace("2", "2" * 5000)]
    sites = filter(None, (crash_site(built, text) for text in texts))
    assert {site.location.file for site in sites if site.location} == {"mine"}


@pytest.mark.parametrize("answer", ["c hello\ns SATISFIABLE\nv 1 -2\nv 3 0\n", "SAT\n1 -2 3 0\n"])
def test_a_sat_solver_is_believed_only_with_a_model(monkeypatch, answer):
    program, models = dimacs.SatProgram(["solver"], wants_model_file=False), []
    for text in *damaged_copies(answer, 150), answer.replace(" -2", "-2"):
        done = subprocess.CompletedProcess([], 10, text, "")
        monkeypatch.setattr(dimacs, "_run", lambda *_, done=done: done)
        try:
            models.append(program.solve([[1], [-2], [2, 3]]))
        except Undecided as error:
            assert str(error).startswith("solver ")
    assert models and all(model & {1, 2, 3} == {1, 3} for model in models)


def test_no_edit_of_a_minizinc_model_moves_a_line(file):
    def read(text):
        model = minizinc_text.ParsedModel(
            ModelText.read(str(file(text, "m.mzn")), minizinc_text.SYNTAX)
        )
        parts = {(role, at) for role, spans in model.parts.items() for at in range(len(spans))}
        assert model.for_solving(parts, {}).count("\n") == model.closed.count("\n")
        return [model.label(part) for part in parts]

    text = '/* x */ var 1..3: x;\nconstraint :: "n" x > 1;\noutput ["\\(f(x, "a"))\\n"];'
    assert_read_or_placed(read, [*damaged_copies(text, 150), f'include "{"a" * 300}";'])


def test_an_answer_set_program(file):
    asp = pytest.importorskip("tempter.solvers.bridges.asp_text", reason="pip install '.[bridges]'")

    def read(text):
        return asp.rules_of(ModelText.read(str(file(text, "m.lp")), asp.SYNTAX), "at")

    text = '%* é *% name("é").\n{ at(R,C,T) : open(R,C), R < 2 } = 1 :- steps(T).\n#show at/3.'
    assert_read_or_placed(read, [*damaged_copies(text, 100), text.replace('"é', '"\\é')])
