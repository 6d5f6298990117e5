"""The kind and the line of a crash. In each program the line at fault says HERE."""

import re

import pytest

from tempter.judge.execution.crashes import CrashKind, CrashLine, crash_site, overflowed_stack
from tempter.judge.execution.running import run

pytestmark = pytest.mark.slow

CRASHES = {
    "a write, after a harmless read, in an adjusted file": (
        CrashKind.STRAY_WRITE,
        {
            "p.c": "#include <conio.h>\r\n#include <stdio.h>\r\nint a[4], b[4], at = 4;\r\n"
            'int main() { freopen("in", "r", stdin); int seen = a[at];\r\n'
            "b[at] = seen; // HERE\r\n*(volatile int *)0 = 1; }"
        },
    ),
    "recursion in a second file": (
        CrashKind.RECURSION,
        {
            "main.c": "int go(int);\nint main() { return go(0); }",
            "go.c": "int next(int n) { return n ^ 1; }\nint go(int n) { int m = next(n);\n"
            "return go(m) + 1; // HERE\n}",
        },
    ),
    "a local array": (
        CrashKind.LARGE_LOCAL,
        {"p.c": "int main() { volatile int grid[9000][9000]; grid[0][0] = 1; } // HERE"},
    ),
    "inside the library": (
        CrashKind.INDEX,
        {"p.cpp": "#include <array>\nint main() { std::array<int, 1> v;\nreturn v[1]; // HERE\n}"},
    ),
    "a missing return": (
        CrashKind.NO_RETURN,
        {"p.cpp": "int mark(int n) { // HERE\nn++; }\nint main() { mark(1); }"},
    ),
    "a Java class in a renamed file": (
        CrashKind.INDEX,
        {
            "hw 1.java": "package hw;\npublic class Go { public static void main(String[] w) {\n"
            "new java.util.ArrayList<String>().get(0); // HERE\n}}"
        },
    ),
    "a Python module": (
        CrashKind.DIVISION,
        {
            "main.py": "import shares\nshares.of(0)",
            "shares.py": "import fractions\ndef of(IndexError):\n"
            "    fractions.Fraction(1, IndexError)  # HERE",
        },
    ),
    "Python recursion": (
        CrashKind.RECURSION,
        {"p.py": "def add(n): return n + 1\ndef go(n):\n    n = add(n)\n    go(n)  # HERE\ngo(0)"},
    ),
    "JavaScript": (CrashKind.NULL, {"p.js": "const grid = [];\nconsole.log(grid[-1][0]); // HERE"}),
    "Go recursion": (
        CrashKind.RECURSION,
        {
            "p.go": "package main\nfunc f(n int) int {\nreturn f(n) + 1 // HERE\n}\n"
            "func main() { f(1) }"
        },
    ),
    "Rust": (
        CrashKind.INDEX,
        {"p.rs": 'fn main() { let v = vec![1];\nprint!("{}", v[v.len()]); // HERE\n}'},
    ),
}


@pytest.mark.parametrize("name", CRASHES)
def test_a_crash_is_named_and_placed(built, name):
    kind, files = CRASHES[name]
    build = built(files, trace=True)
    done = run(build.within(16), "", 30)
    site = crash_site(build, done.errors)
    (marked,) = (
        CrashLine(f"work/{file}", number, line.strip())
        for file, text in files.items()
        for number, line in enumerate(text.splitlines(), 1)
        if "HERE" in line
    )
    assert (site.kind, site.location) == (kind, marked)
    if kind is CrashKind.RECURSION:
        assert overflowed_stack(build.within(16), done)
    assert build.language.tracer or re.search("Error|Exception|overflow|bounds", done.complaint)


def test_an_exit_code_is_no_crash_site(built):
    build = built({"p.py": "import sys\nsys.exit('p.py:1: IndexError')"}, trace=True)
    assert crash_site(build, run(build.within(16), "", 30).errors) is None
