"""An ordinary file, however it was saved or typed, gives the clean file's cases."""

import io
import re
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tempter import Board, InputError, Maze
from tempter.checking.problems.formulas import from_dimacs
from tempter.files import open_lines, read_text
from tempter.puzzles.formats import lines_of, read_cases, read_cases_in
from tempter.puzzles.formats.boards import Square
from tempter.puzzles.text import Lines, as_text_stream, decode
from tests.support import EXAMPLES, start

CLEAN = (EXAMPLES / "maze.in").read_text()
SAMPLES = [Maze("S.X./..X./..XD/....", 5), Maze("S.X./..X./...D", 5)]
SQUARE, REGION = Board.rectangle(4, 4, [(0, 1)]), Board(".../...")
UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
TITLES = {
    "gbk": ["样例输入", "样例输入1", "例1", "1号样例", "【输入】", "棋盘覆盖问题", "测试 2"],
    "shift_jis": ["入力例", "入力例 1", "例1", "迷路\u3000その\uff11", "テストケース2"],
    "euc_jp": ["入力例 1", "サンプル"],
    "big5": ["範例輸入", "測試1"],
    "euc_kr": ["예제 입력 1"],
    "utf-8": ["例1", "1. 样例"],
}


class Pipe(io.RawIOBase):
    """Gives these blocks, each in a read of its own."""

    def __init__(self, blocks):
        self.blocks = iter(blocks)

    def readable(self):
        return True

    def readinto(self, buffer):
        block = next(self.blocks, b"")
        buffer[: len(block)] = block
        return len(block)


def read(*blocks, kind="maze", name=None):
    """The cases, and the notes on the way."""
    notes = []
    data = [block if isinstance(block, bytes) else block.encode() for block in blocks]
    lines = Lines(as_text_stream(io.BufferedReader(Pipe(data))), "f.in", notes.append)
    return list(read_cases(lines, kind, name)[1]), notes


@pytest.mark.parametrize("encoding", [*UNICODE, "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_every_encoding_gives_the_clean_cases(encoding, line_end):
    for text in CLEAN, CLEAN.replace("...", "…"), CLEAN.replace(" ", "\xa0"):
        assert read(text.replace("\n", line_end).encode(encoding)) == (SAMPLES, [])


@pytest.mark.slow
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16", "utf-16-be"])
@given(size=st.integers(1, 40))
def test_a_pipe_may_cut_the_text_anywhere(encoding, size):
    data = CLEAN.replace("...", "…").replace("\n", "\r\n").encode(encoding)
    blocks = (data[at : at + size] for at in range(9, len(data), size))
    assert read(data[:9], *blocks) == (SAMPLES, [])


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_a_long_file_is_read_in_little_memory_up_to_a_late_ellipsis(file, encoding):
    text = "1 2 1\nSD" + (" " * 1000 + "\n") * 2000 + "1 5 4\nS…D\n"
    path = file(text.encode(encoding))
    tracemalloc.start()
    with open_lines(path, print) as lines:
        cases = list(read_cases(lines, "maze")[1])
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert cases == [Maze("SD", 1), Maze("S...D", 4)] and peak < len(text) / 2


@pytest.mark.slow
@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_a_pipe_in_any_encoding_is_answered_as_it_arrives(encoding):
    with start("solve", "maze") as run:
        run.stdin.buffer.write("2\nCase 1:\n1 5 4\nS…D\n".encode(encoding))
        run.stdin.flush()
        assert run.stdout.readline() == "YES\n"


@pytest.mark.parametrize(
    ("encoding", "title"), [(name, title) for name in TITLES for title in TITLES[name]]
)
def test_a_title_in_a_legacy_encoding_is_skipped(encoding, title):
    for end in "\n", " \n":  # Of an even length, the bytes could be UTF-16.
        assert read(f"{title}{end}{CLEAN}".encode(encoding))[0] == SAMPLES
        assert read(f"{title}{end}0 1 4\n".encode(encoding), kind="board")[0] == [SQUARE]


@given(st.binary(max_size=12), st.sampled_from(UNICODE))
def test_any_bytes_become_text_that_can_be_written_again(damage, encoding):
    assert decode("YES\n".encode(encoding) + damage).encode().startswith(b"YES\n")


@pytest.mark.parametrize("encoding", UNICODE)
def test_an_output_is_read_in_any_encoding(file, encoding):
    assert read_text(file("NO\nYES\n".encode(encoding))) == "NO\nYES\n"


@pytest.mark.parametrize(
    ("kind", "name", "case", "puzzle"),
    [
        ("maze", None, "1 2 1\nSD\n", Maze("SD", 1)),
        ("board", None, "0 1 4\n", SQUARE),
        ("board", None, "2 3\n...\n...\n", REGION),
        ("board", "luogu", "2\n1 2\n", SQUARE),
    ],
)
def test_counts_labels_and_commas_change_no_case(kind, name, case, puzzle):
    labelled = f"Case 1:\n{case}Case #2\n{case}"
    commas = [case.replace(" ", comma) * 2 for comma in (",", ", ", ";")]
    for text in case * 2, labelled, *commas:
        for opening in "", "2\n", "Input\n2\n\n":
            cases, notes = read(opening + text, kind=kind, name=name)
            assert cases == [puzzle, puzzle] and all("skipped the title" in note for note in notes)


@pytest.mark.parametrize("count", [1, 3])
def test_a_wrong_count_is_noted_and_every_case_is_read(count):
    note = f"f.in:1: the number of cases is given as {count}, but the input has 2"
    assert read(f"{count}\n{CLEAN}") == (SAMPLES, [note])


@pytest.mark.parametrize("stray", ["..X", "S?X", "YES", "row 0 side 4", "Case 2: 1 2 1", "7"])
def test_only_a_label_is_skipped_between_cases(stray):
    with pytest.raises(InputError, match=r"f\.in:3: expected a header"):
        read(f"1 2 1\nSD\n{stray}\n1 2 1\nSD\n")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("type octile\nheight 2\nwidth 3\nmap\n.@.\n...\n", "f.in:1: this is a MovingAI map"),
        ("Dear reader,\nthere is no maze here.\n", "no line from 'Dear reader' on is a case's"),
        ("1 2 1\nSD\n1 2 1\nS\0D\n\n", "f.in:4: this is binary data"),
        ("1 2 1²\nSD\n", "expected a header"),
        ("1 2 1,000\nSD\n", "expected a header"),
    ],
)
def test_a_file_of_another_sort_gets_its_real_cause(text, cause):
    with pytest.raises(InputError, match=re.escape(cause)):
        read(text)


@pytest.mark.parametrize(
    ("text", "boards"),
    [
        (".X\n..\n", [".X/.."]),
        ("My boards\n2\n.x\n..\n\n\nBoard 2:\n...\n...\n", [".X/..", ".../..."]),
        ("  . X\n  . .\n", [".X/.."]),
        (".,X\n.,.\n", [".X/.."]),
        ("##\n##\n\n  #\n ##\n", ["../..", "X./.."]),
        (",#\n#,#\n", ["X./.."]),
        ("111\n111\n", [".../..."]),
        ("2 3\n# #\n###\n", [".X./..."]),
        ("2 3\n# #\n# #\n", [".X./.X."]),
        ("2 3\n #\n ##\n", ["X.X/X.."]),
        ("2 3\n#   #\n# # #\n", [".X./..."]),
        ("2 2\n0 0\n0 0\n1 2\n1X\n", ["../..", ".X"]),
        ("1X\n11\n", [".X/.."]),
        ("1 1\n1 X\n", ["../.X"]),
        ("XX1\n111\n\nXX1\n111\n111\n", ["XX./...", "XX./.../..."]),
        ("1 1\n1\n", ["."]),
        ("1 1 11\n1 1 11\n", [Board.rectangle(11, 11, [(1, 1)]).rows] * 2),
        ("0 0 1\n0 0 1\n", ["X", "X"]),
    ],
)
def test_a_board_is_read_where_its_drawing_settles_what_is_a_cell(text, boards):
    assert read(text, kind="board")[0] == list(map(Board, boards))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("2 2\n1 0\n1 1\n", "f.in:2: it is unclear whether 0 or 1 is a cell: write . for a cell"),
        ("1 0 1\n1 1 1\n", "f.in:1: it is unclear whether 0 or 1"),
        ("101\n111\n", "f.in:1: it is unclear whether 0 or 1"),
        ("###\n# #\n###\n", "f.in:1: it is unclear whether # or a space is a cell"),
        ("...\n..\n", "f.in:2: row 2 of 2, '..': the row has 2 cells instead of 3"),
        ("2 3\n111\n11\n", "the row has 2 cells instead of 3"),
        ("2 2\n###\n#\n", "the row has 3 cells instead of 2"),
        ("o..\n...\n", "f.in:1: 'o..' could be a title or a row"),
        ("#####\n2 2\n..\n..\n", "f.in:2: row 2 of 4"),
    ],
)
def test_an_unclear_drawing_is_refused_with_what_to_write(text, cause):
    with pytest.raises(InputError, match=re.escape(cause)):
        read(text, kind="board")


def test_a_region_drawn_as_tiles_are_is_noted():
    cases, [note] = read("2 3\n###\n###\n2 3\n#..\n...\n", kind="board")
    assert cases == [Board("XXX/XXX"), Board("X../...")]
    assert note.startswith("f.in:1: ") and "# is a hole" in note


@pytest.mark.parametrize(
    "template", ["{side}\n{row}\n{col}", "1\n{k}\n{row} {col}", "size {side}\nhole {row} {col}"]
)
def test_a_templates_own_lines_are_no_count_title_or_label(template):
    judge, notes = Square(name="mine", template=template), []
    lines = lines_of(judge.write([SQUARE, SQUARE]), notify=notes.append)
    assert list(read_cases_in(judge, lines)) == [SQUARE, SQUARE] and not notes


@pytest.mark.parametrize(
    ("text", "clauses"),
    [
        ("c é\n\n p  cnf\t3 2 \n1 -2\nc between\n3 0 -1 0\n", ((1, -2, 3), (-1,))),
        ("1 2 0\n0\n", ((1, 2), ())),
        ("p cnf 0 0\n", ()),
    ],
)
def test_a_formula_is_read_with_or_without_a_header(text, clauses):
    assert from_dimacs(text, "a.cnf").clauses == clauses


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("p cnf 2 4\n1 2 0\n-1 2 0\n", "clauses is given as 4, but is 2"),
        ("p cnf 2 1\n1 2 0\n-1 2 0\n", "clauses is given as 1, but is 2"),
        ("p cnf 2 4\n", "clauses is given as 4, but is 0"),
        ("p wcnf 2 1\n5 1 2 0\n", "a.cnf:1: expected 'p cnf VARIABLES CLAUSES', found 'p wcnf"),
        ("p cnf 1 1\n1 0\np cnf 1 1\n-1 0\n", "a.cnf:3: expected literals"),
        ("p cnf 10000000 1\n10000000 0\n", "a.cnf:2: expected literals of up to seven digits"),
    ],
)
def test_a_formula_that_is_cut_short_or_of_another_kind_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        from_dimacs(text, "a.cnf")


def test_a_file_past_the_limit_is_bad_input_unless_it_is_an_output(cli, file, monkeypatch):
    monkeypatch.setattr("tempter.files._MOST_MEGABYTES", 1)
    long = file("c" * (2**20 + 1), "long.cnf")
    done = cli("crosscheck", "maze", long, "--solver", "sat")
    assert done.code == 2 and "long.cnf is longer than the limit of 1 MB" in done.err
    done = cli("verify", "maze", EXAMPLES / "maze.in", long)
    assert done.code == 1 and done.out.startswith("bad-format")
