"""Why a maze program failed. Each cause is named only after an experiment that bears it out."""

import re

from tempter.judge import maze_faults as faults
from tempter.judge.plan import ProgramSession
from tempter.judge.runs import FailedRun
from tempter.puzzles.grid import FLOOR, WALL, painted
from tempter.puzzles.judging import Verdict
from tempter.puzzles.maze import DOOR, START, Maze

_STATE = "state is kept between cases"
_MOST_CASES_TO_STUDY = 8
_TINY_YES, _TINY_NO = Maze("SD/..", 1), Maze("SX/XD", 2)


def likely_cause(session: ProgramSession[Maze], failure: FailedRun[Maze]) -> str | None:
    """Return the cause, if any. Printing comes first, as it makes right answers look wrong."""
    if failure.mistake.verdict is Verdict.CRASH or len(failure.cases) > _MOST_CASES_TO_STUDY:
        return None
    if cause := _in_printing(session, failure):
        return cause
    if failure.mistake.verdict is not Verdict.WRONG_ANSWER:
        return None
    if len(failure.cases) == 1:
        return faults.matching_fault(session)
    *earlier, last = failure.cases
    if _count(failure.output) != len(failure.cases):
        return None  # It has lost its place in the input, so the answers are not to these cases.
    if session.judge([last]).mistake:
        return faults.matching_fault(session)
    cause = _in_what_is_kept(session, earlier, last, failure.judged.batch.solvable[-1])
    return cause or f"{_STATE}: the last one is answered rightly when it is alone"


def _in_printing(session: ProgramSession[Maze], failure: FailedRun[Maze]) -> str | None:
    output, cases = failure.output, failure.cases
    words = output.split()[: -1 if failure.judged.run.flooded else None]  # A flood is cut anywhere.
    if all(re.fullmatch("(YES|NO)+", word) for word in words):
        if re.search("(YES|NO) *(YES|NO)", output) and _count(output) == len(cases):
            return "a line break is missing after an answer"
        return _in_how_many(session, failure)
    if all(word.upper() in ("YES", "NO") for word in words):
        return "YES and NO must be in capitals"
    if _count(output) == len(cases):
        return "it prints prompts or other text beside its answers"
    return None


def _in_how_many(session: ProgramSession[Maze], failure: FailedRun[Maze]) -> str | None:
    """Return why a program that prints only answers has not one for each case, if so."""
    cases = failure.cases
    if _count(failure.output) == len(cases):
        return None
    alone = {case: session.judge([case]).run for case in (*cases, _TINY_YES, _TINY_NO)}
    if any(alone[case].flooded for case in cases):
        return "it repeats an answer for ever: look for a way round its loop that reads no new case"
    counts = {case: _count(done.output) for case, done in alone.items()}
    if set(counts.values()) == {2} and _count(session.judge([_TINY_NO] * 2).run.output) == 3:
        return "it answers the final 0 0 0 as if that were a case"
    if (most := max(counts[case] for case in cases)) > 1:
        where = "look for a print inside the search, or one after which the case goes on"
        return f"it prints {most} answers for one case: {where}"
    if 0 in map(counts.get, cases):
        return "it prints no answer for some cases" if any(counts.values()) else None
    if _count(session.judge([_TINY_YES] * 2).run.output) == 1 == _count(failure.output):
        return "it reads one case only"
    return None


def _count(output: str) -> int:
    return len(re.findall("YES|NO", output))


def _in_what_is_kept(
    session: ProgramSession[Maze], earlier: list[Maze], last: Maze, solvable: bool
) -> str | None:
    """Put other mazes before the last one, which differ in one thing, and see which mislead it."""

    def misleads(before: Maze) -> bool:
        return faults.answers_to(session, [before, last])[1:] == [not solvable]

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
        moved = painted(painted(walled.rows, [walled.door], FLOOR), [door], DOOR)
        if misleads(Maze(moved, walled.steps)):
            bounds = "so the door test comes before the bounds test, or gets past it"
            return f"{_STATE}: an earlier maze's door still counts outside this one, {bounds}"
    return None


def _around(last: Maze, earlier: list[Maze], symbol: str) -> Maze:
    """Return an easy maze as large as any of these, with `symbol` in the cells outside `last`."""
    height = max(maze.height for maze in (*earlier, last))
    width = max(maze.width for maze in (*earlier, last))
    rows = [(FLOOR * last.width).ljust(width, symbol)] * last.height
    rows += [symbol * width] * (height - last.height)
    return Maze([START + DOOR + rows[0][2:], *rows[1:]], 1)
