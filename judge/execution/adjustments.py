"""Making our copy of a program build and read its input, as it did on its author's machine."""

import re
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from tempter.judge.execution.sources import File, code_of, java_package, java_types

SUPPLIES = Path(__file__).with_name("supplies.h").resolve()
"""What other C libraries have, and ours lacks."""

_AS_LETTERS = {0xDC80 + byte: 0x100 + byte for byte in range(0x80)}
"""A letter for each byte that is not UTF-8, so that a name in any legacy encoding is a name."""
_GO_STACK = """
func init() {
	size, _ := tempter_strconv.Atoi(tempter_os.Getenv("TEMPTER_STACK_BYTES"))
	tempter_debug.SetMaxStack(size)
}
"""
_GO_IMPORTS = 'import (tempter_debug "runtime/debug"; tempter_os "os"; tempter_strconv "strconv")'


@dataclass(frozen=True)
class Copy:
    """Our copy of a file. Whatever is changed in it, each line keeps its number."""

    original: File
    text: str
    path: PurePosixPath
    is_entry: bool = False
    """Whether the program starts in it."""
    is_listed: bool = True
    """Whether the compiler is given it, or only finds it when another file asks for it."""
    start: tuple[str, ...] = ()
    """What to tell the interpreter in order to start here, if not the file's name."""
    adjustments: tuple[str, ...] = ()

    def adjusted(self, report: str, text: str) -> "Copy":
        """Return the copy with this text, and with `report` on record if that is a change."""
        if text == self.text:
            return self
        return replace(self, text=text, adjustments=(*self.adjustments, report))

    def without(self, report: str, pattern: str, instead: str = "") -> "Copy":
        """Return the copy with each match replaced. The line breaks of a match stay."""

        def replacement(found: re.Match[str]) -> str:
            return found.expand(instead) + "\n" * found[0].count("\n")

        return self.adjusted(report, re.sub(pattern, replacement, self.text, flags=re.M))


def for_c(copy: Copy) -> Copy:
    """Replace what only Windows has and what the standard dropped, and ignore local test files."""
    windows_only = r'^[ \t]*#\s*include\s*[<"](stdafx|pch|conio|tchar|[wW]indows)\.h[">]'
    copy = copy.without("dropped a header that only Windows has", windows_only)
    if not re.search(r"\b(int|char|define)\s+_?getch\b", code_of(copy.text)):
        copy = copy.without("ignored getch", r"\b_?getch\s*\(\s*\)", "0")
    copy = copy.without("renamed _tmain", r"\b_tmain\s*\(([^)]*)\)", "main(int argc, char **argv)")
    copy = copy.without(
        "made main return an int", r"\bvoid\s+main\b(?![^}]*return\s*;)", "int main"
    )
    copy = copy.without("ignored freopen_s", r"\bfreopen_s\s*\([^;]*\)\s*;", ";")
    # In GBK, Big5 and Shift JIS a character can end in a backslash, which would join two lines.
    copy = copy.without("mended a comment's last byte", r"(//.*[\udc80-\udcff])\\$", r"\1")
    copy = _with_ours("ignored freopen", "freopen", copy)
    for function in "scanf_s", "gets", "gets_s":
        copy = _with_ours(f"supplied {function}", function, copy)
    return copy


def _with_ours(report: str, function: str, copy: Copy) -> Copy:
    """Have it call the function of that name in SUPPLIES, unless it has one of its own."""
    code = code_of(copy.text)
    is_own = re.search(rf"define\s+{function}\b|\b{function}\s*\([^;()]*\)\s*\{{", code)
    if is_own or not re.search(rf"\b{function}\s*\(", code):
        return copy
    renamed = re.sub(rf"\b(std::)?{function}\b", f"tempter_{function}", copy.text)
    include = f'#include "{SUPPLIES}"\n#line 1\n'
    return copy.adjusted(report, include + renamed.removeprefix(include))


def for_java(copy: Copy) -> Copy:
    """Put a file where the compiler looks for its class, whatever it was called."""
    copy = replace(copy, text=copy.text.translate(_AS_LETTERS))
    copy = copy.without("renamed the reserved package", r"^[ \t]*package\s+java\b", "package java_")
    copy = copy.without("ignored System.setIn", r"System\.setIn\(new File.*\);", ";")
    package, types = java_package(code_of(copy.text)), java_types(code_of(copy.text))
    with_main = [each.name for each in types if each.has_main]
    public = [each.name for each in types if each.is_public]
    name = (*public, *with_main, *(each.name for each in types), "Main")[0]
    path = PurePosixPath(*package, f"{name}.java")
    if not copy.is_entry:  # Then a file that only seemed to be needed is never compiled.
        return replace(copy, path=path, is_listed=len(types) > 1 and not with_main)
    main = name if name in with_main else (*with_main, name)[0]
    remarks = [] if main == "Main" else [f"ran the class {main}, where judges expect Main"]
    start = (".".join([*package, main]),)
    return replace(copy, path=path, start=start, adjustments=(*copy.adjustments, *remarks))


def for_python(copy: Copy) -> Copy:
    """Ignore local test files, and run as a module an entry that imports from its package."""
    redirect = r"^([ \t]*)sys\.std(in|out)\s*=\s*open\(\s*r?['\"](?!/dev/).*$"
    copy = copy.without("ignored a redirection to a file", redirect, r"\1pass")
    if copy.is_entry and re.search(r"^\s*from\s+\.[\w.]*\s+import\b", copy.text, re.M):
        return replace(copy, start=("-m", ".".join(["source", *copy.path.with_suffix("").parts])))
    return copy


def for_javascript(copy: Copy) -> Copy:
    """Allow what some judges do: a start in the root folder, and a module under any name."""
    copy = copy.without(
        "read dev/stdin as /dev/stdin", r"""(['"`])(\./)?dev/stdin""", r"\1/dev/stdin"
    )
    if copy.is_entry and re.search(r"""^import\b[^(\n]*['"{]""", copy.text, re.M):
        return replace(copy, path=copy.path.with_suffix(".mjs"))
    return copy


def for_go(copy: Copy) -> Copy:
    """Limit the stack, which in Go ignores the system's limit and would grow to a gigabyte."""
    clause = r"^package[ \t]+main\b"
    if not copy.is_entry:
        return replace(copy, is_listed=bool(re.search(clause, code_of(copy.text), re.M)))
    text, found = re.subn(clause, f"package main; {_GO_IMPORTS}", copy.text, count=1, flags=re.M)
    if found:
        return replace(copy, text=text + _GO_STACK)
    # A file from a folder of exercises often has that folder's name as its package.
    renamed = copy.without("made its package main", r"^package[ \t]+\w+", "package main")
    return copy if renamed is copy else for_go(renamed)
