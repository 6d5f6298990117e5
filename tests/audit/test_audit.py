"""Stored certificates keep checking, and damaged ones are refused with the cause."""

import json
import os
import re
import shutil
import tracemalloc
from contextlib import suppress
from itertools import filterfalse
from random import Random

import pytest

from tempter.audit import Refused, TooLarge, files
from tempter.audit.certificates import check_case, read_index
from tempter.audit.encoder import Variables, encode
from tempter.audit.format import REASONS, puzzle_record
from tempter.puzzles.board import Board
from tempter.puzzles.maze import Maze
from tempter.puzzles.tiles import TileSet
from tests.audit import helpers
from tests.audit.helpers import STORED, edit_json, verdicts

ANSWERS = ["YES", "NO", "NO", "NO", "NO", "NO"]
YES, PROOF = "case-0001", "case-0006"


@pytest.fixture(params=["maze", "board"])
def folder(request, tmp_path):
    return shutil.copytree(STORED / request.param, tmp_path / request.param)


def refusals(folder):
    try:
        return [verdict for verdict in verdicts(folder) if verdict not in ("YES", "NO")]
    except Refused as refusal:
        return [str(refusal)]


def every_file(folder):
    return sorted(file for file in folder.rglob("*") if file.is_file())


def refusal_after(change, case):
    edit_json(case / "certificate.json", change)
    with pytest.raises(Refused) as refusal:
        check_case(case)
    return str(refusal.value)


def test_version_1_still_checks_with_every_kind_of_evidence(folder):
    """Never write these certificates again: they stand for the ones that users have kept."""
    certificates = [check_case(case).certificate for case in sorted(folder.glob("case-*"))]
    kinds = ["solution", *(reason.kind for reason in REASONS[folder.name][:4]), "proof"]
    assert verdicts(folder) == ANSWERS
    assert [each.evidence for each in certificates] == kinds
    assert [helpers.solvable(each.puzzle) for each in certificates] == [a == "YES" for a in ANSWERS]


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("\n", " \n\n").replace(" ", "\t").rstrip().encode(),
    ],
    ids=["crlf", "bom", "utf-16", "spacing"],
)
def test_a_re_saved_set_still_checks(folder, save):
    for file in every_file(folder):
        file.write_bytes(save(file.read_text()))
    assert verdicts(folder) == ANSWERS


def test_any_missing_file_is_named(folder):
    for file in every_file(folder):
        aside = file.rename(folder.parent / "aside")
        assert refusals(folder) == [f"{file.name}: the file is missing"]
        aside.rename(file)


def test_any_file_that_is_cut_short_is_named(folder):
    random = Random(4)
    for file in every_file(folder):
        text = file.read_text()
        last_line = text.rstrip().rfind("\n") + 1
        for length in 0, last_line, len(text) - 2, *random.sample(range(len(text) - 1), 2):
            file.write_text(text[:length])
            [refusal] = refusals(folder)
            assert refusal.startswith(file.name) and "cut short" in refusal
        file.write_text(text)


@pytest.mark.slow
def test_any_changed_number_is_refused(folder):
    random = Random(5)
    for file in (file for file in every_file(folder) if file.suffix != ".json"):
        text = file.read_text()
        for number in random.choices(list(re.finditer(r"-?\d+", text)), k=8):
            changed = int(number[0]) + random.choice([-1, 1, 7])
            file.write_text(f"{text[: number.start()]}{changed}{text[number.end() :]}")
            assert len(refusals(folder)) == 1
        file.write_text(text)


def test_a_changed_step_is_named_by_its_line(folder):
    proof = folder / PROOF / "proof.lrat"
    first, *rest = proof.read_text().splitlines()
    proof.write_text("\n".join([first.split(" 0 ")[0] + " 0 0", *rest]))
    assert refusals(folder) == [
        "proof.lrat: line 1: the step does not follow: its hints lead to no conflict"
    ]


def test_a_swapped_puzzle_is_refused_whatever_the_evidence(folder):
    solvable = json.loads((folder / YES / "certificate.json").read_text())["puzzle"]
    for case in sorted(folder.glob("case-*"))[1:]:
        cause = refusal_after(lambda record: record.update(puzzle=solvable), case)
        assert ("not the formula of the puzzle" if case.name == PROOF else "is false") in cause


def test_swapped_cases_are_noticed_though_each_is_true(folder):
    aside = (folder / YES).rename(folder / "aside")
    (folder / PROOF).rename(folder / YES)
    aside.rename(folder / PROOF)
    assert ["swapped" in refusal for refusal in refusals(folder)] == [True, True]


def test_a_case_dropped_from_the_index_is_noticed(folder):
    edit_json(folder / "index.json", lambda index: index["cases"].pop())
    assert refusals(folder) == [f"index.json: it does not list {PROOF}"]


def test_an_answer_must_be_the_one_that_its_evidence_gives(folder):
    assert "is for YES" in refusal_after(lambda record: record.update(answer="NO"), folder / YES)


def test_a_wrong_header_no_tiles_and_a_bad_index_are_refused(folder):
    formula = folder / PROOF / "formula.cnf"
    formula.write_text(formula.read_text().replace("p cnf ", "p cnf 1"))
    assert "does not begin with p cnf" in refusals(folder)[0]
    bare = {"kind": "board", "rows": ["."], "tiles": []}
    assert "no tiles" in refusal_after(lambda record: record.update(puzzle=bare), folder / YES)
    edit_json(folder / "index.json", lambda index: index["cases"].append(7))
    assert refusals(folder) == ["index.json: a case is not a digest or null"]


def test_a_later_version_is_refused_by_name(folder):
    edit_json(folder / "index.json", lambda index: index.update(version=2))
    with pytest.raises(Refused, match="version 2"):
        read_index(folder)


def test_a_false_clause_added_to_the_formula_is_refused(tmp_path):
    maze = Maze("S./.D", 2)
    case = helpers.store_proof(tmp_path, Maze("S./.D", 3))
    clauses = write_formula(case, maze, extra=[[]])
    (case / "proof.lrat").write_text(f"{clauses + 1} 0 {clauses} 0\n")
    cause = refusal_after(lambda record: record.update(puzzle=puzzle_record(maze)), case)
    assert "a clause that is not the puzzle's" in cause


def write_formula(case, puzzle, extra=()):
    variables = Variables()
    clauses = [*encode(puzzle, variables), *extra]
    lines = [f"p cnf {variables.count} {len(clauses)}"]
    lines += [" ".join(map(str, [*clause, 0])) for clause in clauses]
    (case / "formula.cnf").write_text("\n".join(lines))
    return len(clauses)


def near_misses(random, puzzle):
    """Puzzles that differ in one cell."""
    for row, col in random.sample([(r, c) for r in range(4) for c in range(4)], 8):
        text = puzzle.rows[row]
        flipped = text[:col] + {".": "X", "X": "."}.get(text[col], text[col]) + text[col + 1 :]
        yield puzzle.with_rows([*puzzle.rows[:row], flipped, *puzzle.rows[row + 1 :]])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("generate", "count"), [(helpers.random_maze, 200), (helpers.random_board, 20)]
)
def test_no_forged_proof_gets_a_solvable_puzzle_a_no(generate, count, tmp_path):
    """The forger has the right formula and needs no digest: only the proof checker is left."""
    random, forgeries = Random(6), 0
    for puzzle in filterfalse(helpers.solvable, (generate(random) for _ in range(count))):
        if not (targets := list(filter(helpers.solvable, near_misses(random, puzzle)))):
            continue
        case = helpers.store_proof(tmp_path, puzzle)
        steps = [line.split() for line in (case / "proof.lrat").read_text().splitlines()]
        for target in targets:
            first_id = write_formula(case, target) + 1
            kept = [step for step in steps[:-1] if random.random() < 0.9] + steps[-1:]
            lines = (" ".join([str(n), *step[1:]]) for n, step in enumerate(kept, first_id))
            (case / "proof.lrat").write_text("\n".join(lines))
            record = {"puzzle": puzzle_record(target)}
            assert refusal_after(lambda old, new=record: old.update(new), case).startswith("proof")
            forgeries += 1
    assert forgeries > 10


def with_a_value_replaced(random, value):
    if isinstance(value, dict | list) and value and random.random() < 0.8:
        key = random.choice(list(value) if isinstance(value, dict) else range(len(value)))
        value[key] = with_a_value_replaced(random, value[key])
        return value
    return random.choice([None, True, -1, 0, 3, 2**62, 10**40, 0.5, "", "\ud800", [], [[]], {}])


@pytest.mark.slow
def test_malformed_json_is_refused_and_never_crashes(folder):
    random = Random(7)
    for file in sorted(folder.glob("case-*/certificate.json")):
        text, digest = file.read_text(), check_case(file.parent).digest
        for _ in range(30):
            changed = json.dumps(with_a_value_replaced(random, json.loads(text)))
            file.write_text(changed)
            try:
                accepted = check_case(file.parent)
            except Refused:
                continue
            assert (accepted.digest == digest) == (changed == json.dumps(json.loads(text)))
            assert helpers.solvable(accepted.certificate.puzzle) == (file.parent.name == YES)


def test_changed_copies_never_get_a_solvable_board_a_no(tmp_path):
    tiles = TileSet.drawn("##", "###", "##/#.", copies=[0, 1, 1])
    file = helpers.store_proof(tmp_path, Board("...X/..../X..X", tiles)) / "certificate.json"
    random, text, accepted = Random(8), file.read_text(), set()
    for _ in range(150):
        record = json.loads(text)
        for piece in random.sample(record["puzzle"]["pieces"], random.randint(0, 2)):
            piece["copies"] = random.choice([0, 1, 2, 3, None])
        weights = [random.choices([-2, -1, 0], k=4) for _ in range(3)]
        kind = random.choice(["proof", "too-few-copies", "weighting"])
        record["evidence"] = {"kind": kind, "weights": weights}
        if random.random() < 0.3:
            record["puzzle"] = with_a_value_replaced(random, record["puzzle"])
        file.write_text(json.dumps(record))
        with suppress(Refused):
            assert not helpers.solvable(check_case(file.parent).certificate.puzzle)
            accepted.add(kind)
    assert len(accepted) == 3


@pytest.mark.parametrize("text", [b"[" * 100_000, b"9" * 5000, b"\xff\x00\xfe", b"NaN"], ids=len)
def test_hostile_json_is_refused(folder, text):
    (folder / YES / "certificate.json").write_bytes(text)
    assert [refusal.split(":")[0] for refusal in refusals(folder)] == ["certificate.json"]


@pytest.mark.parametrize("name", ["certificate.json", "formula.cnf", "proof.lrat"])
def test_a_huge_file_is_refused_in_little_memory(folder, name):
    os.truncate(folder / PROOF / name, 2**31)
    tracemalloc.start()
    try:
        with pytest.raises(TooLarge, match=name):
            check_case(folder / PROOF)
        assert tracemalloc.get_traced_memory()[1] < 5 * files.MAX_JSON
    finally:
        tracemalloc.stop()


def test_json_that_would_swell_in_memory_is_not_parsed(folder):
    (folder / YES / "certificate.json").write_text("[" + "[]," * 1_000_000 + "0]")
    with pytest.raises(TooLarge, match="lists and objects"):
        check_case(folder / YES)


@pytest.mark.slow
@pytest.mark.parametrize("folder", ["maze"], indirect=True)
def test_a_puzzle_with_a_vast_formula_is_refused_before_that_is_built(folder):
    for puzzle, cause in [
        (Board.rectangle(2048, 2048), "at most 65,536 cells"),
        (Board.rectangle(200, 200, tiles=TileSet.drawn("#" * 100)), "too large for a proof"),
        (Maze(["S" + "." * 199, *["." * 200] * 198, "." * 199 + "D"], 30_000), "not the formula"),
    ]:
        record = {"puzzle": puzzle_record(puzzle)}
        assert cause in refusal_after(lambda old, new=record: old.update(new), folder / PROOF)


def test_a_solution_larger_than_its_puzzle_is_not_read_to_the_end(folder):
    (folder / YES / "solution.txt").write_text("0 0\n" * 1000)
    [refusal] = refusals(folder)
    assert "more cells than the puzzle" in refusal


def test_links_and_pipes_are_not_opened(folder):
    proof, solution = folder / PROOF / "proof.lrat", folder / YES / "solution.txt"
    proof.symlink_to(proof.rename(folder.parent / "outside"))
    solution.unlink()
    os.mkfifo(solution)
    assert refusals(folder) == [
        "solution.txt: the file is missing",
        "proof.lrat: it is behind a link",
    ]
