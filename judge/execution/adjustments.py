"""Making our copy of a program build and read its input, as it did on its author's machine."""

import re
from dataclasses import replace
from pathlib import Path, PurePosixPath

from tempter.judge.execution import outlines
from tempter.judge.execution.sources import Copy, code_of

SUPPLIES = Path(__file__).with_name("supplies.h").resolve()
"""What other C libraries have, and ours lacks."""

_GO_STACK = """
func init() {
	size, _ := tempter_strconv.Atoi(tempter_os.Getenv("TEMPTER_STACK_BYTES"))
	tempter_debug.SetMaxStack(size)
}
"""
_GO_IMPORTS = 'import (tempter_debug "runtime/debug"; tempter_os "os"; tempter_strconv "strconv")'


def for_c(copy: Copy) -> Copy:
    """For C and C++: what only Windows has, what the standard dropped, and left-over files."""
    windows_only = r'^[ \t]*#\s*include\s*[<"](stdafx|pch|conio|tchar|[wW]indows)\.h[">]'
    copy = copy.without("dropped a header that only Windows has", windows_only)
    if not re.search(r"\b(int|char|define)\s+_?getch\b", copy.code):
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
    is_own = re.search(rf"define\s+{function}\b|\b{function}\s*\([^;()]*\)\s*\{{", copy.code)
    if is_own or not re.search(rf"\b{function}\s*\(", copy.code):
        return copy
    renamed = re.sub(rf"\b(std::)?{function}\b", f"tempter_{function}", copy.text)
    include = f'#include "{SUPPLIES}"\n#line 1\n'
    return copy.adjusted(report, include + renamed.removeprefix(include))


def for_java(copy: Copy) -> Copy:
    """Each file goes where the compiler looks for its class, whatever it was called."""
    copy = replace(copy, text=_in_unicode(copy.text))
    copy = copy.without("renamed the reserved package", r"^[ \t]*package\s+java\b", "package java_")
    copy = copy.without("ignored System.setIn", r"System\.setIn\(new File.*\);", ";")
    package, types = outlines.java_package(copy.code), outlines.java_types(copy.code)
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


def _in_unicode(text: str) -> str:
    """A file that is not UTF-8 is read as Latin-1, unless only GBK makes letters of its names."""
    content = text.encode(errors="surrogateescape")
    if content.decode(errors="replace") == text:
        return text
    latin = content.decode("latin-1")
    if all(each.isascii() or each.isalpha() for each in code_of(latin)):
        return latin
    return content.decode("gb18030", "replace")


def for_python(copy: Copy) -> Copy:
    """A file that imports from its own package is run as a module."""
    redirect = r"^([ \t]*)sys\.std(in|out)\s*=\s*open\(\s*r?['\"](?!/dev/).*$"
    copy = copy.without("ignored a redirection to a file", redirect, r"\1pass")
    if copy.is_entry and re.search(r"^\s*from\s+\.[\w.]*\s+import\b", copy.text, re.M):
        return replace(copy, start=("-m", ".".join(["source", *copy.path.with_suffix("").parts])))
    return copy


def for_javascript(copy: Copy) -> Copy:
    """Some judges start a program in the root folder, and some take a module under any name."""
    copy = copy.without(
        "read dev/stdin as /dev/stdin", r"""(['"`])(\./)?dev/stdin""", r"\1/dev/stdin"
    )
    if copy.is_entry and re.search(r"""^import\b[^(\n]*['"{]""", copy.text, re.M):
        return replace(copy, path=copy.path.with_suffix(".mjs"))
    return copy


def for_go(copy: Copy) -> Copy:
    """Go's stack ignores the system's limit, and would grow to a gigabyte before it overflowed."""
    if not copy.is_entry:
        return replace(copy, is_listed=bool(re.search(r"^package\s+main\b", copy.code, re.M)))
    clause = r"^package[ \t]+main\b"
    text, found = re.subn(clause, f"package main; {_GO_IMPORTS}", copy.text, count=1, flags=re.M)
    if found:
        return replace(copy, text=text + _GO_STACK)
    # A file from a folder of exercises often has that folder's name as its package.
    renamed = copy.without("made its package main", r"^package[ \t]+\w+", "package main")
    return copy if renamed is copy else for_go(renamed)
