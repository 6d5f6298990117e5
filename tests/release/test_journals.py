"""Journals that the release wrote, finished and half finished, resume to the same totals."""

import shutil

import pytest

from tests.release.released import RECORDS, recorded, run

JOURNALS = recorded("journals")
OF_A_PROGRAM = "program", "verdict", "cases", "distinct", "yes", "no"
OF_A_CONTEST = "cases", "distinct", "yes", "no", "unknown", "disputed", "crashes"
OF_A_SOLVER = "yes", "no", "unknown", "declined", "errors"


def resume(line):
    return run(f"{line} --journal run.db --jobs 1 --json")


def totals(done):
    """What a run must come to, however much of it the journal held."""
    found = {}
    for record in done.records:
        if "program" in record:
            found[record["program"]] = [record[key] for key in OF_A_PROGRAM]
        elif "disputed" in record:
            found["all"] = [record[key] for key in OF_A_CONTEST]
            found["suspects"] = [each["suspects"] for each in record["disagreements"]]
            for row in record["solvers"]:
                found[row["solver"]] = [row[key] for key in OF_A_SOLVER]
        else:
            found[f"{record['solver']} on case {record['case']}"] = record["status"]
    return found


def remembered(done):
    """What only the journal can supply: times, and the counterexamples as they were shrunk."""
    found = {}
    for record in done.records:
        if "program" in record:
            example = record["counterexample"] or {}
            found[record["program"]] = [example.get(key) for key in ("input", "expected", "actual")]
        elif "disputed" in record:
            found |= {row["solver"]: row["seconds"] for row in record["solvers"]}
        else:
            found[f"{record['solver']} on case {record['case']}"] = record["seconds"]
    return found


def assert_includes(found, released):
    """Of a run with the default solvers, which may change, only the reference's row is held."""
    assert {key: found.get(key) for key in released} == released


@pytest.mark.parametrize("name", JOURNALS)
def test_a_finished_journal_gives_its_results_again(name):
    released = JOURNALS[name]
    shutil.copy(RECORDS / "journals" / f"{name}.db", "run.db")
    done = resume(released["command"])
    assert done.code == released["code"], done.err
    assert_includes(totals(done), released["totals"])
    assert_includes(remembered(done), released["remembered"])


@pytest.mark.parametrize("name", [name for name in JOURNALS if JOURNALS[name]["has_half"]])
@pytest.mark.slow
def test_a_half_finished_journal_resumes_to_the_same_totals(name):
    released = JOURNALS[name]
    shutil.copy(RECORDS / "journals" / f"{name}-half.db", "run.db")
    done = resume(released["command"])
    assert done.code == released["code"], done.err
    assert_includes(totals(done), released["totals"])
