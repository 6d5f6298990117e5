"""Printing results as the judge wants them, as JSON, and as drawings."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from tempter.cli.console import Exit, draw, note, write, write_json
from tempter.files import write_file
from tempter.puzzles.drawing import MAX_CELLS, Picture, drawable, picture
from tempter.puzzles.formats.base import AnyFormat
from tempter.solvers.interface import AnyResult, Status

if TYPE_CHECKING:
    from tempter.solvers.longest import Longest


@dataclass
class Answers:
    """Prints one result after another, and keeps the exit code that they add up to."""

    format: AnyFormat
    as_json: bool = False
    show: bool = False
    svg: Path | None = None
    code: Exit = Exit.OK
    _printed: bool = False
    _pictures: list[Picture] = field(default_factory=list)
    _captions: list[str] = field(default_factory=list)

    def print(self, case: int, result: AnyResult, **extra: object) -> None:
        """Print one case's answer. What is `extra` goes into its JSON."""
        if self.as_json:
            write_json(as_record(result) | extra)
        else:
            gap = self.format.separator if self._printed else ""
            write(gap + self._as_text(result))
            self._printed = True
        self._account(case, result)

    def print_listed(self, case: int, result: AnyResult, position: int) -> None:
        """Print one of a case's solutions in full: a bare YES would not tell two paths apart."""
        if self.as_json:
            write_json({"case": case} | as_record(result))
        elif result.solution is None:
            write(self._as_text(result))
        else:
            write(self.format.write_listed(result.puzzle, result.solution, position))
        self._account(case, result)

    def print_longest(self, case: int, result: "Longest", **extra: object) -> None:
        """Print the longest length if it is sure, or else a note on where it lies."""
        if self.as_json:
            found = {"steps": result.steps, "bound": result.bound, "certified": result.certified}
            write_json(as_record(result) | found | extra)
        else:
            write(f"{result.steps if result.status is Status.FEASIBLE else result.answer}\n")
        self._account(case, result)
        if result.status is Status.UNKNOWN:
            note(f"case {case}: {result.findings}")

    def fault(self, case: int, cause: str) -> None:
        """Note that a solver was caught out, which decides the exit code."""
        self.code = Exit.worst([self.code, Exit.FAULT])
        note(f"case {case}: {cause}")

    def _account(self, case: int, result: AnyResult) -> None:
        """Update the exit code, and print the notes and drawings that go with an answer."""
        if code := Exit.of(result.status):
            self.code = Exit.worst([self.code, code])
            note(f"case {case}: {result.solver}: {result.status}: {result.reason}")
        if result.is_bare_claim:
            note(f"case {case}: {result.solver} gave no solution, so its YES is not verified")
        if self.show or self.svg:
            self._draw(case, result)

    def finish(self) -> None:
        """Write the file of drawings, if one is wanted."""
        if self.svg and self._pictures:
            from tempter.puzzles.drawing import as_svg

            write_file(self.svg, as_svg(self._pictures, self._captions))

    def _as_text(self, result: AnyResult) -> str:
        if Exit.of(result.status):
            return "UNKNOWN\n"
        if result.is_bare_claim:
            return "YES\n"  # A format takes the lack of a solution for NO.
        return self.format.write_answer(result.puzzle, result.solution)

    def _draw(self, case: int, result: AnyResult) -> None:
        if not drawable(result.puzzle):
            note(f"case {case}: not drawn, since it has more than {MAX_CELLS:,} cells")
            return
        drawn = picture(result.puzzle, result.solution)
        if self.show:
            draw(drawn, aside=self.as_json)
        if self.svg:
            self._pictures.append(drawn)
            self._captions.append(f"Case {case}: {result.answer}")


def as_record(result: AnyResult) -> dict[str, object]:
    """Return a result as `--json` prints it."""
    solution = None if result.solution is None else list(result.solution)
    return {
        "status": result.status,
        "solver": result.solver,
        "seconds": round(result.seconds, 6),
        result.puzzle.solution_name: solution,
        "reason": result.reason or None,
    }
