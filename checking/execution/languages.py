"""The languages that a program may be written in: one row each."""

import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from tempter.checking.execution import adjustments
from tempter.checking.execution.adjustments import Source


@dataclass(frozen=True)
class Language:
    """In commands, `{source}` is our copy, `{build}` its folder, `{home}` the original's."""

    name: str
    suffixes: Sequence[str]
    compile: str
    run: str
    adjust: Callable[[Source], Source] = lambda source: source
    retries: Mapping[str, str] = field(default_factory=dict)
    """What to add to a compile command that fails, by how it is reported."""
    sanitizer: str = ""
    allowance: int = 1
    """How many times the judge's time and memory it gets."""

    def words(self, command: str, **values: str) -> list[str]:
        return [word.format(python=sys.executable, **values) for word in command.split()]


def _including(headers: str) -> str:
    return " ".join(f"-include {header}" for header in headers.split())


_C_HEADERS = "stdio.h stdlib.h string.h limits.h stdbool.h"
_CPP_HEADERS = f"{_C_HEADERS} math.h algorithm iostream queue string vector"
_GCC = "-O2 -Wreturn-type -DONLINE_JUDGE -iquote {home} -o {build}/program {source} -lm"
_SANITIZER = "-O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all"

LANGUAGES = (
    Language(
        "C",
        [".c"],
        f"gcc -Werror=implicit-function-declaration {_GCC}",
        "{build}/program",
        adjustments.for_c,
        {
            "supplied missing standard headers": _including(f"{_C_HEADERS} math.h"),
            "compiled as C89": "-std=gnu89 -w",
        },
        _SANITIZER,
    ),
    Language(
        "C++",
        [".cpp", ".cc", ".cxx", ".c++", ".C"],
        f"g++ {_GCC}",
        "{build}/program",
        adjustments.for_c,
        {
            "supplied missing C headers": _including(_C_HEADERS),
            "supplied missing standard headers": _including(_CPP_HEADERS),
            "compiled as C++20": "-std=gnu++20",
            # Old programs name variables `move`, `end` or `size`, which later standards took.
            "compiled as C++98, with the C headers": f"-std=gnu++98 {_including(_C_HEADERS)}",
        },
        _SANITIZER,
    ),
    Language(
        "Java",
        [".java"],
        "javac -J-XX:TieredStopAtLevel=1 -encoding ISO-8859-1 -d {build} {source}",
        # A small young generation keeps garbage from counting as the program's memory.
        "java -XX:+UseSerialGC -XX:-UsePerfData -XX:TieredStopAtLevel=1 -Xms8m -Xmn4m -Xmx1g "
        "-Xss64m -cp {build} {main}",
        adjustments.for_java,
        allowance=2,
    ),
    Language(
        "Python",
        [".py"],
        "{python} -m py_compile {source}",
        "{python} -B {source}",
        adjustments.for_python,
        allowance=2,
    ),
)


def language_of(suffix: str) -> Language | None:
    """Case counts first, since `.C` is C++."""
    spellings = suffix, suffix.lower()
    return next((each for s in spellings for each in LANGUAGES if s in each.suffixes), None)
