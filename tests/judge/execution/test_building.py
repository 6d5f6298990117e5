"""Every language, programs of several files, and whose fault a failed build is."""

import shutil
from dataclasses import replace

import pytest

from tempter.judge.execution import languages
from tempter.judge.execution.languages import Language
from tempter.judge.execution.program import CannotRun, Obstacle
from tempter.judge.execution.sources import by_patterns
from tests.support import needs

pytestmark = pytest.mark.slow

# Each is in several files, sees ONLINE_JUDGE, and adds up 1 to 200,000 by a recursion that
# overflows the usual stack.
PROJECTS = {
    "C++": {
        "src/main.cpp": '#include "sum.h"\n#include <cstdio>\n'
        '#ifdef ONLINE_JUDGE\nint main() { printf("%ld", Sum().to(200000)); }\n#endif',
        "include/sum.h": "struct Sum { long to(int n); };",
        "src/adding.cpp": '#include "sum.h"\nlong Sum::to(int n) { volatile long pad[12] = {n};'
        " return n ? to(n - 1) + pad[0] : 0; }",
        "src/adding old.cpp": '#include "sum.h"\nlong Sum::to(int n) { return 0; }',
    },
    "Java": {
        "app/作业.java": "package app; import maths.*;\nclass 作业 {"
        " public static void main(String[] w) {"
        ' if (System.getProperty("ONLINE_JUDGE") != null) System.out.print(Sum.to(200000)); }}',
        "maths/Sum.java": "package maths; /* 加 */\npublic class Sum {"
        " public static long to(int 步) { return 步 == 0 ? 0 : 步 + to(步 - 1); }}".encode("gbk"),
    },
    "Python": {
        "run.py": "import os\nfrom .lib.adding import to\n"
        "if os.environ['ONLINE_JUDGE']: print(to(200000))",
        "lib/adding.py": "import sys\nsys.setrecursionlimit(10**6)\n"
        "def to(n): return n and n + to(n - 1)",
    },
    "JavaScript": {
        "a.js": "import to from './lib/to.cjs';\n"
        "if (process.env.ONLINE_JUDGE) console.log(to(2e5));",
        "lib/to.cjs": "const to = (n) => n && n + to(n - 1);\nmodule.exports = to;",
    },
    "Go": {
        "a_test.go": 'package main\nimport ("fmt"; "os")\n'
        'func main() { if os.Getenv("ONLINE_JUDGE") != "" { fmt.Print(total(200000)) } }',
        "total.go": 'package main\nimport "example/hw/maths"\nvar total = maths.To',
        "maths/to.go": "package maths\n"
        "func To(n int) int { if n == 0 { return 0 }; return n+To(n-1) }",
        "go.mod": "module example/hw\ngo 1.16\n",
    },
    "Rust": {
        "my maze.rs": "mod maths;\n#[cfg(ONLINE_JUDGE)]\n"
        'fn main() { print!("{}", maths::to(200000)) }',
        "maths/mod.rs": "pub fn to(n: u64) -> u64 { if n == 0 { 0 } else { n + to(n - 1) } }",
    },
}


@needs("bwrap")
@pytest.mark.parametrize("language", PROJECTS)
def test_a_program_of_several_files_is_built_and_run_in_a_sandbox(built, printed, language):
    assert printed(built(PROJECTS[language], sandboxed=True)) == str(200_000 * 200_001 // 2)


@pytest.mark.parametrize(
    ("name", "source", "adjustment"),
    [
        (
            "p.c",
            '#include <cstdio>\nint main() { int &&n = 7; printf("%d", n); }',
            "compiled as C++",
        ),
        (
            "p.cpp",
            "#include <utility>\n#include <cstdio>\nenum E { e = 7 };\n"
            'int main() { printf("%d", std::to_underlying(e)); }',
            "compiled as C++23",
        ),
        ("p.cpp", "#include <cstdio>\nint main() { char s[9]; puts(gets(s)); }", "supplied gets"),
        ("p.js", "console.log(+require('fs').readFileSync('./dev/stdin'))", "as /dev/stdin"),
        ("p.go", 'package p14600\nimport "fmt"\nfunc main() { fmt.Print(7) }', "package main"),
    ],
)
def test_a_program_for_another_judge_is_built(built, printed, name, source, adjustment):
    build = built({name: source})
    assert printed(build, "7\n") == "7"
    assert build.adjustments[0].endswith(adjustment)


@pytest.mark.parametrize(
    ("name", "source", "obstacle"),
    [
        ("p.c", "int twice(int n) { return 2 * n; } // main()", Obstacle.NO_ENTRY),
        ("p.py", "STEPS = [1, -1]\ndef solve(maze): print('NO')", Obstacle.NO_ENTRY),
        ("p.js", "function solve(maze) { return false; }", Obstacle.NO_ENTRY),
        ("p.py", "print 'NO'", Obstacle.OTHER_VERSION),
        ("p.cpp", "import std;\nint main() {}", Obstacle.OTHER_VERSION),
        ("p.c", "#include <graphics.h>\nint main() {}", Obstacle.MISSING_LIBRARY),
        ("p.rs", "use proconio::input;\nfn main() {}", Obstacle.MISSING_LIBRARY),
        ("p.rb", "puts 'NO'", Obstacle.UNKNOWN_LANGUAGE),
        ("p.js", "console.log(", Obstacle.COMPILE_ERROR),
    ],
)
def test_only_a_compile_error_is_the_programs_fault(built, name, source, obstacle):
    with pytest.raises(CannotRun) as caught:
        built({name: source})
    assert caught.value.obstacle is obstacle
    assert (caught.value.verdict == "unsupported") == (obstacle is not Obstacle.COMPILE_ERROR)


@pytest.mark.parametrize(
    "source",
    [
        "typedef enum { false, true } bool;\nint f();\nint f(int n) { return n; }\n"
        'int main(void) { bool yes = true; printf("%d", f(6) + yes); }',
        'int f() { return; }\nmain() { int n = 7; char *p = &n; printf("%d", *p); }',
    ],
)
def test_c_is_built_alike_by_old_and_new_compilers(built, printed, source):
    build = built({"p.c": f"#include <stdio.h>\n{source}"})
    assert (printed(build), build.adjustments) == ("7", ())


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32", "latin-1"])
def test_a_source_builds_however_it_was_saved(built, printed, encoding):
    source = '#include <stdio.h>\r\nint main() { puts("7"); } // caf\u00e9'
    assert printed(built({"p.c": source.encode(encoding)})) == "7"


def test_a_complaint_is_of_the_program_and_not_of_our_options(built):
    with pytest.raises(CannotRun, match=r"^work/p\.c: In function"):
        built({"p.c": "int main() { return x; }"})


def test_the_complaint_is_of_the_attempt_that_came_furthest_and_names_the_given_file(built):
    with pytest.raises(CannotRun, match=r"work/mine\.c:3:\d+: error: 'typo' was not declared"):
        built({"mine.c": "#include <cstdio>\nint main() {\nreturn typo; }"})


SHELL = Language("Shell", [".sh"], "sh -n {entry}", "sh {entry}", by_patterns("echo"), "echo")


def test_a_new_language_is_one_row(built, printed, monkeypatch):
    monkeypatch.setattr(languages, "LANGUAGES", (SHELL,))
    assert printed(built({"p.sh": "read n; echo $((n + 1))"}), "6\n") == "7"


def test_a_compiler_that_builds_nothing_accuses_nobody(built, monkeypatch):
    monkeypatch.setattr(languages, "LANGUAGES", (replace(SHELL, compile=shutil.which("false")),))
    with pytest.raises(CannotRun) as caught:
        built({"right.sh": "echo NO"})
    assert caught.value.obstacle is Obstacle.BROKEN_TOOL
