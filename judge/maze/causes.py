"""Why a maze program failed. Each cause is named only after an experiment that bears it out."""

import re

from tempter.judge.exam import Failure, Sitting
from tempter.judge.maze import faults
from tempter.judge.maze.faults import answers_to
from tempter.judge.subjects import ProgramSubject
from tempter.puzzles.grid import FLOOR, WALL, painted
from tempter.puzzles.judging import Verdict
from tempter.puzzles.maze import DOOR, START, Maze

_STATE = "state is kept between cases"
_MOST_CASES_TO_STUDY = 8
_TINY_YES, _TINY_NO = Maze("SD/..", 1), Maze("SX/XD", 2)
# `x += dx[i]` or `x = x + dx[i]`, and the `x -= dx[i]` that would take it back.
_ADDS_AN_OFFSET = re.compile(r"\b(\w+)\s*(?:\+=|=\s*\1\s*\+)\s*(\w+)")
_OFFSET_TABLE = r"\b{}\s*\[|\bfor\b[^\n]*\b{}\b[^\n]*\bin\b"
_UNDOES = r"\b{0}\s*(?:-=|=\s*{0}\s*-)"


def likely_cause(sitting: Sitting[Maze], failure: Failure[Maze]) -> str | None:
    """A fault in how it prints comes first, since that makes the answers after it look wrong."""
    if failure.mistake.verdict is Verdict.CRASH or len(failure.batch) > _MOST_CASES_TO_STUDY:
        return None
    if cause := _in_printing(sitting, failure):
        return cause
    if failure.mistake.verdict is not Verdict.WRONG_ANSWER:
        return None
    if len(failure.batch) == 1:
        return _in_searching(sitting)
    *earlier, last = failure.batch.cases
    if _count(failure.trial.output) != len(failure.batch):
        return None  # It has lost its place in the input, so the answers are not to these cases.
    if sitting.trial([last]).mistake:
        return _in_searching(sitting)
    cause = _in_what_is_kept(sitting, earlier, last, failure.batch.solvable[-1])
    return cause or f"{_STATE}: the last one is answered rightly when it is alone"


def _in_printing(sitting: Sitting[Maze], failure: Failure[Maze]) -> str | None:
    if not isinstance(sitting.subject, ProgramSubject):
        return None
    output, cases = failure.trial.output, failure.batch.cases
    words = output.split()[: -1 if failure.trial.flooded else None]  # A flood is cut anywhere.
    if words and all(re.fullmatch("(YES|NO)+", word) for word in words):
        if re.search("(YES|NO) *(YES|NO)", output) and _count(output) == len(cases):
            return "a line break is missing after an answer"
        return _in_how_many(sitting, failure)
    if not words:
        return _in_how_many(sitting, failure)
    if all(word.upper() in ("YES", "NO") for word in words):
        return "YES and NO must be in capitals"
    if _count(output) == len(cases):
        return "it prints prompts or other text beside its answers"
    return None


def _in_how_many(sitting: Sitting[Maze], failure: Failure[Maze]) -> str | None:
    """It prints only answers, but perhaps not one for each case."""
    cases = failure.batch.cases
    if _count(failure.trial.output) == len(cases):
        return None
    alone = {case: sitting.trial([case]) for case in (*cases, _TINY_YES, _TINY_NO)}
    if any(alone[case].flooded for case in cases):
        return "it repeats an answer for ever: look for a way round its loop that reads no new case"
    counts = {case: _count(trial.output) for case, trial in alone.items()}
    if set(counts.values()) == {2} and _count(sitting.trial([_TINY_NO] * 2).output) == 3:
        return "it answers the final 0 0 0 as if that were a case"
    if (most := max(counts[case] for case in cases)) > 1:
        where = "look for a print inside the search, or one after which the case goes on"
        return f"it prints {most} answers for one case: {where}"
    if 0 in map(counts.get, cases):
        return "it prints no answer for some cases" if any(counts.values()) else None
    if _count(sitting.trial([_TINY_YES] * 2).output) == 1 == _count(failure.trial.output):
        return "it reads one case only"
    return None


def _count(output: str) -> int:
    return len(re.findall("YES|NO", output))


def _in_searching(sitting: Sitting[Maze]) -> str | None:
    """Some faults behave alike. The source tells them apart, or else both are named."""
    fault = faults.matching_fault(sitting)
    if fault == faults.ALWAYS_NO:
        where = "a recursive call whose result is dropped, or a search that refuses its own start"
        return f"{fault}: look for {where}"
    if fault not in faults.TWO_DIRECTIONS:
        return fault
    if _sums_offsets(sitting.source):
        return f"{faults.SUMMED_OFFSETS}, so {fault}"
    where = "the loop over directions stops early, or adds each offset onto the last position"
    return f"{fault}: if its table is right, see whether {where}"


def _sums_offsets(source: str) -> bool:
    for position, offset in _ADDS_AN_OFFSET.findall(source):
        is_from_a_table = re.search(_OFFSET_TABLE.format(offset, offset), source)
        if is_from_a_table and not re.search(_UNDOES.format(position), source):
            return True
    return False


def _in_what_is_kept(
    sitting: Sitting[Maze], earlier: list[Maze], last: Maze, solvable: bool
) -> str | None:
    """Put other mazes before the last one, which differ in one thing, and see which mislead it."""

    def misleads(before: Maze) -> bool:
        return answers_to(sitting, [before, last])[1:] == [not solvable]

    if solvable:
        twice = "the same maze gets YES and then NO, as when the visited marks are not cleared"
        return f"{_STATE}: {twice}" if misleads(last) else None
    if misleads(_TINY_YES) and not misleads(_TINY_NO):
        return f"{_STATE}: a YES carries over to the next case, as when a flag is not reset"
    walled = _around(last, earlier, WALL)
    if misleads(walled):
        return None
    if misleads(_around(last, earlier, FLOOR)):
        bounds = "so the bounds test is missing or too wide"
        return f"{_STATE}: an earlier maze's floor can be walked outside this one, {bounds}"
    doors = [maze.door for maze in earlier if walled.rows[maze.door[0]][maze.door[1]] == WALL]
    for door in doors:
        if misleads(
            walled.with_rows(painted(painted(walled.rows, [walled.door], FLOOR), [door], DOOR))
        ):
            bounds = "so the door test comes before the bounds test, or gets past it"
            return f"{_STATE}: an earlier maze's door still counts outside this one, {bounds}"
    return None


def _around(last: Maze, earlier: list[Maze], symbol: str) -> Maze:
    """An easy maze as large as any of these, with `symbol` in the cells outside `last`."""
    height = max(maze.height for maze in (*earlier, last))
    width = max(maze.width for maze in (*earlier, last))
    rows = [(FLOOR * last.width).ljust(width, symbol)] * last.height
    rows += [symbol * width] * (height - last.height)
    return Maze([START + DOOR + rows[0][2:], *rows[1:]], 1)
