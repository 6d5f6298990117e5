"""Which files make which program. Nothing is built here."""

from pathlib import Path

import pytest

from tempter.judge.execution.submissions import find_programs

C_MAIN = "int main() { return 0; }"
JAVA_MAIN = "class {} {{ public static void main(String[] words) {{ {} }} }}".format


def rows(*paths, sandboxed=False):
    found, _ = find_programs([Path(path) for path in paths], sandboxed)
    return {each.name: {Path(file.name).name for file in each.files} for each in found}


def test_a_class_has_one_row_a_student(tree):
    tree(
        {
            "class/ann.py": "import queue\nprint()",
            "class/queue.py": "print()",
            "class/bo/main.cpp": f'#include "maze.h"\n{C_MAIN}',
            "class/bo/maze.h": "bool solve();",
            "class/bo/maze.cpp": "bool solve() { return true; }",
            "class/bo/a.out": b"\x7fELF",
            "class/cy/src/hw/Main.java": "package hw;" + JAVA_MAIN("Main", "new Tiler();"),
            "class/cy/src/hw/Tiler.java": "package hw;" + JAVA_MAIN("Tiler", ""),
            "class/cy/src/hw/TilerTest.java": "package hw;" + JAVA_MAIN("TilerTest", ""),
            "class/di/only.c": C_MAIN,
            "class/di/report.pdf": "",
            "class/di/venv/pyvenv.cfg": "",
            "class/di/venv/tool.py": "print()",
            "class/ed/Solution.java": "class Solution {}",
            "class/flo/main.py": "print()",
            "class/flo/scratch.py": "print()",
            "class/late/gil.c": C_MAIN,
            "class/late/hal.c": C_MAIN,
            "class/ivy.rb": "puts",
        }
    )
    assert rows("class") == {
        "class/ann.py": {"ann.py"},
        "class/bo": {"main.cpp", "maze.h", "maze.cpp"},
        "class/cy": {"Main.java", "Tiler.java"},
        "class/di/only.c": {"only.c"},
        "class/ed/Solution.java": {"Solution.java"},
        "class/flo": {"main.py"},
        "class/ivy.rb": {"ivy.rb"},
        "class/late/gil.c": {"gil.c"},
        "class/late/hal.c": {"hal.c"},
        "class/queue.py": {"queue.py"},
    }
    passed_over = {file.name for file in find_programs([Path("class")], False)[1]}
    assert passed_over == {"a.out", "TilerTest.java", "report.pdf", "scratch.py"}


@pytest.mark.parametrize(
    ("paths", "name"),
    [(["work"], "work"), (["work/go.c"], "work/go.c"), (["work/go.c", "work/dfs.c"], "work/go.c")],
)
def test_a_program_is_whole_however_it_is_named(tree, paths, name):
    tree({"work/go.c": f"int dfs(int);\n{C_MAIN}", "work/dfs.c": "int dfs(int n) { return n; }"})
    assert rows(*paths) == {name: {"go.c", "dfs.c"}}


def test_a_classmate_with_no_entry_keeps_a_row(tree):
    tree(
        {
            "class/Main.java": JAVA_MAIN("Main", "new Node();") + "class Node {}",
            "class/Bo.java": "class Bo {} class Node {}",
        }
    )
    assert rows("class") == {"class/Main.java": {"Main.java"}, "class/Bo.java": {"Bo.java"}}


def test_a_java_file_finds_the_other_packages(tree):
    main = "package a.b; import c.Tiler;" + JAVA_MAIN("Main", "")
    tree({"a/b/Main.java": main, "c/Tiler.java": "package c; class Tiler {}"})
    assert rows("a/b/Main.java") == {"a/b/Main.java": {"Main.java", "Tiler.java"}}


def test_a_shared_helper_has_no_row_of_its_own(tree):
    uses = "import helper\nprint()"
    tree({"work/a.py": uses, "work/b.py": uses, "work/helper.py": "def solve(): pass"})
    assert rows("work") == {"work/a.py": {"a.py", "helper.py"}, "work/b.py": {"b.py", "helper.py"}}


def test_for_a_sandbox_nobody_is_given_a_file_that_is_not_theirs(tree):
    includes = '#include "../bo.c"\n#include "../../secret.h"\n#include "link.h"\n'
    tree(
        {
            "secret.h": "",
            "class/ann/main.c": includes + C_MAIN,
            "class/bo.c": C_MAIN,
            "class/cy.c": '#include "bo.c"\n#include "di/maze.h"\n' + C_MAIN,
            "class/di/main.c": C_MAIN,
            "class/di/maze.h": "",
        }
    )
    Path("class/ann/link.h").symlink_to("../../secret.h")
    found = find_programs([Path("class")], sandboxed=True)[0]
    assert [len(each.files + each.spares) for each in found] == [1, 1, 1, 2]
