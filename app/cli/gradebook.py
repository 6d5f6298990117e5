"""Collecting the reports on programs, and printing them in the form that was asked for."""

import sys
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from tempter.cli import findings
from tempter.cli.console import Exit, note, say, wants_colour, write, write_json
from tempter.files import write_file
from tempter.judge.report import Report
from tempter.puzzles.drawing import as_svg
from tempter.puzzles.judging import Verdict
from tempter.reports import verdicts
from tempter.reports.table import Table
from tempter.reports.verdicts import Followup

_EXIT_CODES = {Verdict.ACCEPTED: Exit.OK, Verdict.UNSUPPORTED: Exit.INCONCLUSIVE}


@dataclass
class Gradebook:
    """The reports of one `check`. JSON is printed as they come, and the rest at the end."""

    kind: str
    out: Path
    replay: Callable[[str, Path], str]
    """The command that checks one program on one file."""
    as_json: bool
    as_csv: bool
    html: Path | None
    _entries: list[tuple[Report, Followup]] = field(default_factory=list)
    _crashed: bool = False

    def add(self, report: Report) -> None:
        """Take a report, and save its counterexample."""
        self._entries.append((report, self._follow_up(report)))
        if self.as_json:
            write_json(verdicts.as_record(*self._entries[-1]))

    def crashed(self, reason: str) -> None:
        """Note that we ourselves failed on some of the work."""
        self._crashed = True
        note(reason)

    def finish(self) -> Exit:
        """Print the table or the one report, write the page, and give the worst exit code."""
        if self.as_csv:
            write(Table([verdicts.as_full_row(*entry) for entry in self._entries]).as_csv())
        elif not self.as_json:
            self._print()
        if self.html:
            write_file(self.html, self._page())
            note(f"wrote {self.html}")
        codes = [_EXIT_CODES.get(report.verdict, Exit.WRONG) for report, _ in self._entries]
        return Exit.worst([*codes, Exit.FAULT] if self._crashed else codes)

    def _follow_up(self, report: Report) -> Followup:
        if not (example := report.counterexample):
            return Followup()
        disputed_no = not example.solvable and report.verdict is Verdict.WRONG_ANSWER
        why, drawn = findings.why_no(example.puzzle) if disputed_no else (None, None)
        drawn = verdicts.drawn(example) if example.cells or not drawn else drawn
        file = findings.keep(self.out, self.kind, example.input)
        return Followup(why, drawn, file, self.replay(report.program, file) if file else None)

    def _print(self) -> None:
        if len(self._entries) == 1:
            write(verdicts.as_text(*self._entries[0], wants_colour(sys.stdout)) + "\n")
            return

        from tempter.reports.terminal import print_table

        print_table(self._table())
        say(f"\n{self._summary()}")
        if not self.html:
            say("For the counterexamples and warnings: add --html FILE, or name one program.")

    def _table(self) -> Table:
        return Table([verdicts.as_row(report) for report, _ in self._entries])

    def _summary(self) -> str:
        counts = Counter(report.verdict for report, _ in self._entries)
        split = ", ".join(f"{counts[verdict]} {verdict}" for verdict in Verdict if counts[verdict])
        return f"Programs: {len(self._entries)}, of which {split}."

    def _page(self) -> str:
        from tempter.reports.page import render

        entries = [(r, f, f.picture and as_svg([f.picture])) for r, f in self._entries]
        groups = verdicts.by_cause([report for report, _ in self._entries])
        overview = {"table": self._table(), "summary": self._summary()}
        return render("check.html", entries=entries, groups=groups, **overview)
