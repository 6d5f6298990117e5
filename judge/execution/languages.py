"""The languages that a program may be written in: one row each."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from tempter.judge.execution import adjustments, sources
from tempter.judge.execution.adjustments import Copy
from tempter.judge.execution.sources import SourceInfo, by_patterns

_NEVER = "(?!)"


class LimitFactors(NamedTuple):
    """How many times the judge's limits a program gets, for what its runtime takes."""

    time: int = 1
    memory: int = 1


@dataclass(frozen=True, eq=False)
class Language:
    """How to build and run a program, and how to read what its tools say.

    In commands, `{entry}` is our copy of the file where it starts, `{sources}` all that the
    compiler is given, `{start}` the entry's file, class or module, `{includes}` the options that
    find its headers, `{build}` a folder for what is made, and `{root}` the tools' installation.
    """

    name: str
    suffixes: Sequence[str]
    compile: str
    run: str
    scan: Callable[[str], SourceInfo]
    smallest: str
    """A program that is sure to build. If it does not, the tools are at fault."""
    adjust: Callable[[Copy], Copy] = lambda copy: copy
    companions: Sequence[str] = ()
    """The suffixes or names of other files that a program may need."""
    attempts: Mapping[str, str] = field(default_factory=lambda: {"": ""})
    """What to add to the compile command, in turn until it works, by how that is reported."""
    otherwise: "Language | None" = None
    """The language that a file may really be in, if it does not compile as this one."""
    find_root: str = ""
    """A command that prints where the tools are installed."""
    environment: Mapping[str, str] = field(default_factory=dict)
    stack_option: str = ""
    """For a runtime that keeps a limit of its own on the stack."""
    factors: LimitFactors = field(default_factory=LimitFactors)
    other_version: str = _NEVER
    """Matches a complaint about something that another version of the language allows."""
    missing_library: str = _NEVER
    """Matches a complaint, of the compiler or of a run, about a library that is not here."""
    sanitizer: str = ""
    """What to add to the compile command, so that a run reports undefined behaviour."""
    tracer: str = ""
    """What to add to it, so that a crash says where it happened."""
    frame: str = _NEVER
    """Matches each step of a trace, with the groups `file` and `line`.

    A program may print anything, so no repeat may run on from each of thousands of places.
    """
    trace_begins: str = r"\A"
    innermost_last: bool = False


def _including(headers: str) -> str:
    return " ".join(f"-include {header}" for header in headers.split())


_C_HEADERS = "stdio.h stdlib.h string.h limits.h stdbool.h"
_CPP_HEADERS = f"{_C_HEADERS} math.h algorithm iostream queue string vector"
_GCC = "-O2 -Wreturn-type -DONLINE_JUDGE {includes} -o {build}/program {sources} -lm"

_CPP = Language(
    "C++",
    [".cpp", ".cc", ".cxx", ".c++", ".C"],
    f"g++ -std=gnu++17 {_GCC}",
    "{build}/program",
    sources.scan_c,
    "int main(void) { return 0; }",
    adjustments.for_c,
    companions=[".c", ".h", ".hpp", ".hh", ".hxx", ".tpp", ".inl"],
    attempts={
        "": "",
        "supplied missing C headers": _including(_C_HEADERS),
        "supplied missing standard headers": _including(_CPP_HEADERS),
        "compiled as C++20": "-std=gnu++20",
        "compiled as C++23": "-std=gnu++2b",
        # Old programs name variables `move`, `end` or `size`, which later standards took.
        "compiled as C++98, with the C headers": f"-std=gnu++98 {_including(_C_HEADERS)}",
    },
    other_version=(
        r"\(\s*this\s+(auto|const|\w+\s*&)|\bimport\s+std\b|#\s*embed\b|\bstatic\b.*operator\s*[(\[]"
        r"|<(print|format|generator|mdspan|flat_map|flat_set|expected|stdfloat|inplace_vector)>"
        r"|'(print|println|format|zip|enumerate|cartesian_product|pairwise|adjacent|chunk|slide"
        r"|stride|repeat|join_with|to|contains|fold_left|iota)' is not a member of 'std"
        r"|no member named '\w+_range'|use of parameter outside function body"
    ),
    missing_library=(
        r"No such file or directory\n.*#\s*include\s*<"
        r"|error: .*'(COORD|HANDLE|DWORD|LARGE_INTEGER|Sleep|SetConsole\w+|GetTickCount\w*)'"
    ),
    sanitizer="-O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all",
    # It goes on after a finding, since the first one may be harmless.
    tracer="-O0 -g -fsanitize=address,undefined -fsanitize-recover=address -D_GLIBCXX_ASSERTIONS",
    frame=r"(?:^| )(?P<file>/[^:\n]{1,999}+):(?P<line>\d{1,9})",
    trace_begins=r"^(?:.*: runtime error: |==\d+==ERROR: )",
)
_C = replace(
    _CPP,
    name="C",
    suffixes=[".c"],
    # GCC's default standard varies, and from 14 on it refuses what it only warned of.
    compile=f"gcc -std=gnu17 -fpermissive -Werror=implicit-function-declaration {_GCC}",
    companions=[".h"],
    attempts={
        "": "",
        "supplied missing standard headers": _including(f"{_C_HEADERS} math.h"),
        "compiled as C23": "-std=gnu2x",
        "compiled as C89": "-std=gnu89 -w",
    },
    otherwise=_CPP,
)
_JAVA = Language(
    "Java",
    [".java"],
    "javac -J-XX:TieredStopAtLevel=1 -encoding UTF-8 -proc:none -cp . -d {build} {sources}",
    # A small young generation keeps garbage from counting as the program's memory.
    "java -XX:+UseSerialGC -XX:-UsePerfData -XX:TieredStopAtLevel=1 -Xms8m -Xmn4m -Xmx1g "
    "-DONLINE_JUDGE=true -cp {build} {start}",
    sources.scan_java,
    "class Main { public static void main(String[] words) {} }",
    adjustments.for_java,
    environment={"LC_ALL": "C.UTF-8"},
    stack_option="-Xss{kilobytes}k",
    factors=LimitFactors(2, 2),
    other_version=(
        r"preview feature|not supported in -source|\bimport module\b|^[ \t]*void\s+main\s*\(\s*\)"
        r"|symbol: +(method (getFirst|getLast|removeLast|reversed|clamp)\(|variable IO\b)"
        r"|'_' is a keyword|Main method (not found|is not static)"
    ),
    missing_library=r"package (?!java\.)[a-z]\w*\.[\w.]+ does not exist|HeadlessException",
    frame=r"^[ \t]+at (?!java\.|jdk\.)\S+\((?P<file>[^():]+):(?P<line>\d{1,9})\)",
    trace_begins=r"^(?:Exception in thread|Caused by:)",
)
_PYTHON = Language(
    "Python",
    [".py"],
    "{python} -I -m py_compile {sources}",
    "{python} -B {start}",
    sources.scan_python,
    "pass",
    adjustments.for_python,
    environment={
        "PYTHONPATH": "{import_path}",
        "PYTHONHASHSEED": "0",
        "OPENBLAS_NUM_THREADS": "1",  # Each thread would reserve a whole stack.
    },
    factors=LimitFactors(2, 2),
    other_version=(
        r"Missing parentheses in call to|^[ \t]*(def|class) \w+\[|^[ \t]*type \w+(\[.*\])? ="
        r"|f-string(: unmatched|: expecting| expression part)|name '(raw_input|xrange)' is not"
    ),
    missing_library=r"^ModuleNotFoundError: .*",
    frame=r'^  File "(?P<file>[^"]+)", line (?P<line>\d{1,9})',
    trace_begins=r"^Traceback ",
    innermost_last=True,
)
_JAVASCRIPT = Language(
    "JavaScript",
    [".js", ".mjs", ".cjs"],
    "node --check {entry}",
    "node --max-semi-space-size=2 {entry}",
    by_patterns(
        entry=r"\b(console|process|require|import)\b",
        imports=r"""\b(?:require\s*\(|from|import\s*\(?)\s*['"](\.[^'"\n]*)""",
    ),
    "console.log()",
    adjustments.for_javascript,
    companions=["package.json"],
    stack_option="--stack-size={kilobytes}",
    factors=LimitFactors(2, 4),
    other_version=r"\.(toSorted|toReversed|groupBy|isSubsetOf|union) is not a function",
    missing_library=r"Cannot find \w+ '[^./].*|\b(document|window|prompt) is not defined",
    frame=r"(?:file://)?(?P<file>/[^\n:()]{1,999}+):(?P<line>\d{1,9})",
)
_GO = Language(
    "Go",
    [".go"],
    "{root}/bin/go build -tags ONLINE_JUDGE -o {build}/program {sources}",
    "{build}/program",
    sources.scan_go,
    "package main\nfunc main() {}",
    adjustments.for_go,
    companions=["go.mod"],
    find_root="go env GOROOT",
    # It must fetch nothing, and run no compiler that a source names.
    environment={"GOPROXY": "off", "GOTOOLCHAIN": "local", "CGO_ENABLED": "0"},
    factors=LimitFactors(1, 2),
    other_version=(
        r"requires [gG]o ?>?=? ?1|invalid go version|undefined: (min|max|clear)\b|cannot range over"
        r" .*\bint\b|package (slices|maps|cmp|iter|math/rand/v2) is not in"
    ),
    missing_library=r"no required module provides|module lookup disabled|missing go.sum entry",
    frame=r"^\t(?P<file>/.+):(?P<line>\d{1,9})",
)
_RUST = Language(
    "Rust",
    [".rs"],
    "{root}/bin/rustc -O -A warnings --cfg ONLINE_JUDGE -o {build}/program {entry}",
    "{build}/program",
    by_patterns(entry=r"\bfn\s+main\s*\(", imports=r"\bmod\s+(\w+)\s*;"),
    "fn main() {}",
    attempts={
        "": "--edition=2021",
        "compiled as Rust 2024": "--edition=2024",
        "compiled as Rust 2015": "--edition=2015",
    },
    find_root="rustc --print sysroot",
    environment={"RUST_BACKTRACE": "0"},  # The panic names its line, and a backtrace is slow.
    other_version=r"E0658|only allowed in Rust 20",
    missing_library=r"undeclared crate|unlinked crate|missing crate|can't find crate|E0432.*`\w+`$",
    frame=r"panicked at (?:'.*', )?(?P<file>[^:\n]{1,999}+):(?P<line>\d{1,9})",
)

LANGUAGES = _C, _CPP, _JAVA, _PYTHON, _JAVASCRIPT, _GO, _RUST


def language_of(suffix: str) -> Language | None:
    """Return the language of a file with this suffix. Case counts first, since `.C` is C++."""
    spellings = suffix, suffix.lower()
    return next((each for s in spellings for each in LANGUAGES if s in each.suffixes), None)
