"""Faults planted in one right maze program, and the cause that each is given."""

import pytest

from tempter.judge.report import FormatOptions

RIGHT = """
import sys
words = iter(sys.stdin.read().split())
grid, seen, stop = {}, set(), False
def search(row, col, left):
    global stop
    if (row, col) == door:
        return left == 0
    if left == 0:
        return False
    for down, across in (1, 0), (-1, 0), (0, 1), (0, -1):
        r, c = row + down, col + across
        is_free = grid.get((r, c), "X") != "X" and (r, c) not in seen
        if 0 <= r < height and 0 <= c < width and is_free:
            seen.add((r, c))
            if search(r, c, left - 1):
                return True
            seen.discard((r, c))
    return False
while height := int(next(words)):
    width, steps = int(next(words)), int(next(words))
    cells = {(r, c): symbol for r in range(height) for c, symbol in enumerate(next(words))}
    grid.update(cells)
    start, door = (next(cell for cell in cells if cells[cell] == end) for end in "SD")
    seen, stop = {start}, False
    print("YES" if search(*start, steps) else "NO")
"""
STALE_DOOR = 'if left == 1 and grid.get((r, c)) == "D": return True\n        if 0 <= r'

PLANTED = {
    "says NO to every case": ("return True", "pass"),
    "prints prompts": ("    width, steps", "    print('Enter the maze:')\n    width, steps"),
    "answers for one case": ("return left == 0", "left or print('YES'); return left == 0"),
    "repeats an answer": (
        "    seen, stop = {start}",
        "    if steps > 6: print('NO\\n' * 30_000)\n    seen, stop = {start}",
    ),
    "final 0 0 0": ('else "NO")\n', 'else "NO")\nprint("NO")\n'),
    "door test comes before the bounds test": ("if 0 <= r", STALE_DOOR),
    "bounds test is missing": ("0 <= r < height and 0 <= c < width and ", ""),
    "never moves up or left": ("(1, 0), (-1, 0), (0, 1), (0, -1)", "(1, 0), (0, 1)"),
    "marks are not cleared": ("seen, stop = {start}, False", "seen.add(start)"),
    "a flag is not reset": (
        'seen, stop = {start}, False\n    print("YES" if ',
        'seen = {start}\n    print("YES" if (stop := stop or search(*start, steps)) or ',
    ),
    "one step too many or too few": ("search(*start, steps)", "search(*start, steps - 1)"),
}


@pytest.mark.parametrize("cause", PLANTED)
def test_a_planted_fault_is_named(judge, cause):
    assert PLANTED[cause][0] in RIGHT
    assert cause in judge("maze", RIGHT.replace(*PLANTED[cause]), budget=30).likely_cause


def test_a_program_that_reads_a_named_file_is_given_one(judge):
    reads = RIGHT.replace("sys.stdin", "open('maze.txt')")
    report = judge("maze", reads, max_side=2, budget=0.2)
    assert (report.verdict, report.statement.feed) == ("accepted", "maze.txt")
    assert judge("maze", reads.replace("left == 0\n", "left >= 0\n")).verdict == "wrong-answer"


@pytest.mark.parametrize(
    ("source", "said"),
    [
        ("print('NO')", "it reads nothing from standard input"),
        ("size = int(input('Size? '))", "ValueError"),
        (
            "side, row, col = map(int, input().split()); ([0] * side)[row]",
            "never said YES or NO",
        ),
        ("input()\nwhile True: print('Side: ' * 99)", "never said YES or NO"),
    ],
)
def test_a_program_with_other_input_is_accused_only_under_a_named_format(judge, source, said):
    report = judge("maze", source)
    assert report.verdict == "unsupported" and said in report.message
    assert judge("maze", source, FormatOptions("judge")).counterexample


def test_a_maze_program_that_crashes_before_its_first_answer_is_a_crash(judge):
    assert judge("maze", RIGHT.replace("grid.update(cells)", "[][0]")).verdict == "crash"
