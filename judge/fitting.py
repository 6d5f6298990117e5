"""What the search for a convention found, as a report says it."""

from dataclasses import replace

from tempter.checking.problems.grid import P
from tempter.judge.conventions import Basis, Fit, NoFit
from tempter.judge.exam import Exam
from tempter.judge.feeding import STDIN
from tempter.judge.report import Remedy, Report, Statement
from tempter.judge.subjects import ending_of
from tempter.puzzles.errors import excerpt
from tempter.puzzles.judging import Verdict, judge_output

_QUOTED = 200
_ENDLESS = "no input that we tried makes it stop asking, so only its answers were judged"


def with_fit(blank: Report, fit: Fit[P], exam: Exam[P]) -> Report:
    """The report, saying which convention fitted, how to state it, and what is unusual in it."""
    format, feed = fit.convention.format, fit.convention.feed
    described = format.name if feed == STDIN else f"{format.name}, fed {feed}"
    if fit.basis is Basis.CRASHES:
        return replace(blank, convention=f"{described} (a guess: it crashes however it is asked)")
    if fit.basis is Basis.STATED:
        return blank
    warnings = [*blank.warnings, *exam.oddities(format)]
    if fit.convention.endless:
        warnings.append(_ENDLESS)
    if fit.stops_after_one:
        described += ", one case a run"
    statement = replace(_statement(fit, exam), feed=None if feed == STDIN else feed.name)
    return replace(
        blank, convention=f"{described} (detected)", statement=statement, warnings=warnings
    )


def _statement(fit: Fit[P], exam: Exam[P]) -> Statement:
    """A judge's format is the law once it is named, so it is named only if the program keeps it."""
    *strict, loosest = exam.statements(fit.convention.format)
    for each in strict if fit.answers and not fit.convention.endless else []:
        [format] = exam.conventions(each.format, each.template)
        if not any(judge_output(format, [case], [True], text)[1] for case, text in fit.answers):
            return each
    return loosest


def without_fit(blank: Report, tried: NoFit) -> Report:
    """The report on a program that we could not ask: what was tried, and what it did."""
    given, done = tried.given, tried.done
    text = given.stdin or "".join(text for _, text in given.files) or " ".join(given.arguments)
    did = f"it printed {excerpt(done.output.strip(), _QUOTED)}"
    if not done.output.strip():
        did = "it printed nothing"
    if done.timed_out:
        did += ", and did not end"
    elif done.code:
        did += f", and {ending_of(done)}"
    ignores = (
        " It reads nothing from standard input." if given.stdin and not done.read_input else ""
    )
    message = (
        f"no convention that we know fits it, so it was not judged. We tried {tried.runs} inputs: "
        f"{', '.join(map(str, tried.feeds))}.{ignores} Given {excerpt(text.strip())}, {did}"
    )
    return replace(blank, verdict=Verdict.UNSUPPORTED, message=message, remedy=Remedy.CONVENTION)
