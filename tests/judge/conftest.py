"""A machine that runs Python programs in this process, by a clock that only they move.

So a test of the judge's logic starts no process, and comes out the same under any load.
"""

import io
import sys
import traceback
from pathlib import PurePosixPath
from unittest.mock import patch

import pytest

from tempter.checking.problems import find_problem
from tempter.judge.checker import Checker, plan_for
from tempter.judge.execution.program import Build, Program
from tempter.judge.execution.running import Command, ProgramRun
from tempter.judge.execution.sources import File
from tempter.judge.report import FormatOptions
from tempter.puzzles.formats import lines_of, read_cases_in

SECONDS_TO_START, SECONDS_A_CHARACTER = 0.01, 1e-5


class Stopped(BaseException):
    pass


class Screen(io.StringIO):
    def __init__(self, most):
        super().__init__()
        self.most = most

    def write(self, text):
        if self.tell() > self.most:
            raise Stopped
        return super().write(text)


class Machine:
    """Its programs may call `spend(seconds)`, `hold(megabytes)` and `now()`."""

    def __init__(self):
        self.now, self.runs, self.code = 0.0, 0, {}

    def time(self):
        return self.now

    def sleep(self, seconds):
        self.now += seconds

    def build(self, program, options=""):
        if program not in self.code:
            self.code[program] = compile(program.source, program.name, "exec")
        return Build(Command([program]))

    def run(self, command, text, seconds, most_output, arguments, files, by_the_clock):
        given, screen, code, errors = io.StringIO(text), Screen(most_output), 0, ""
        used = {"seconds": SECONDS_TO_START, "megabytes": 1}

        def spend(amount):
            used["seconds"] = min(used["seconds"] + amount, seconds)
            if used["seconds"] >= seconds:
                raise Stopped

        def hold(amount):
            used["megabytes"] += amount

        def open_file(name):
            if name != 0 and name not in files:
                raise FileNotFoundError(name)
            return given if name == 0 else io.StringIO(files[name])

        names = {"spend": spend, "hold": hold, "now": self.time, "open": open_file}
        with patch.multiple(sys, stdin=given, stdout=screen, argv=["p.py", *arguments]):
            try:
                exec(self.code[command.words[0]], {"__name__": "__main__", **names})
            except Stopped:
                code = -9
            except SystemExit as end:
                code = end.code or 0
            except Exception as error:
                code, errors = 1, "".join(traceback.format_exception_only(error))
        output, spent = screen.getvalue(), used["seconds"]
        self.now += spent + SECONDS_A_CHARACTER * (len(text) + min(len(output), 5000))
        self.runs += 1
        ending = code, spent >= seconds, spent, spent, used["megabytes"], given.tell() > 0
        return ProgramRun(output[:most_output], errors, len(output) > most_output, *ending)


@pytest.fixture(autouse=True)
def _few_reruns(request, monkeypatch):
    """Flakiness is tested on the machine, so a real program is spared most of its reruns."""
    if "machine" not in request.fixturenames:
        monkeypatch.setattr("tempter.judge.failures._MOST_RERUNS", 1)


@pytest.fixture
def machine(monkeypatch):
    machine = Machine()
    monkeypatch.setattr("tempter.judge.checker.build", machine.build)
    monkeypatch.setattr("tempter.judge.plan.build", machine.build)
    monkeypatch.setattr("tempter.judge.execution.running.run", machine.run)
    monkeypatch.setattr("tempter.judge.failures.clock", machine)
    monkeypatch.setattr("tempter.solvers.resources.now", machine.time)
    return machine


@pytest.fixture
def judge(machine):
    """Gives the report on a program's source, from a search or on the cases in `text`."""

    def report(kind, source, options=FormatOptions(), text=None, max_side=None, **settings):  # noqa: B008
        plan = plan_for(find_problem(kind), max_side)
        checker = Checker.with_options(plan, options, **{"seed": 1, "budget": 2} | settings)
        program = Program("p.py", ".", (File("p.py", PurePosixPath("p.py"), source.encode()),))
        cases = text and (lambda format: list(read_cases_in(format, lines_of(text))))
        return checker.check(program, cases, "given")

    return report
