"""The files of a program, and reading one just well enough to tell which others it needs.

No compiler is asked, since a folder is sorted into programs before anything in it is run.
"""

import ast
import re
import sys
import warnings
from collections.abc import Callable, Iterator, Sequence
from collections.abc import Set as AbstractSet
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import NamedTuple

from tempter.puzzles.text import decode

_COMMENT_OR_LITERAL = re.compile(
    r"//[^\n]*|/\*.*?\*/|\"(?:\\.|[^\"\\\n])*\"|'(?:\\\w+|\\.|[^'\\\n]){1,4}'", re.S
)


@dataclass(frozen=True)
class File:
    """One file as it was given."""

    name: str
    """What the user would call it."""
    path: PurePosixPath
    """Its place among the program's files."""
    content: bytes

    @property
    def text(self) -> str:
        """Its text. Bytes that are not UTF-8, as in a string in another script, pass through."""
        text = decode(self.content, stray_bytes={})
        return re.sub(r"\r\n?", "\n", text).replace("\N{NO-BREAK SPACE}", " ")

    def line(self, number: int) -> str:
        """Return the line of that number, counted from 1, fit to be shown."""
        line = "".join(self.text.split("\n")[number - 1 : number])
        return line.encode(errors="surrogateescape").decode(errors="replace").strip()


def code_of(text: str) -> str:
    """Return the text of a C-like language, less its comments and literals."""
    return _COMMENT_OR_LITERAL.sub(" ", text)


@dataclass(frozen=True)
class SourceInfo:
    """What one file needs of others, and has for them."""

    has_entry: bool
    """Whether a program can start in it."""
    paths: Sequence[str] = ()
    """The files and folders that it may import, perhaps without their suffixes."""
    wants: AbstractSet[str] = frozenset()
    """Names that another file may have to define."""
    offers: AbstractSet[str] = frozenset()
    """Names that it defines."""
    lends: AbstractSet[str] = frozenset()
    """Those that another program may use even though this file has an entry."""
    implements: AbstractSet[str] = frozenset()
    """The headers that it includes: a program with one of them needs this file too."""
    package: tuple[str, ...] = ()
    """The folders that it should be in, below the one that its imports are counted from."""


def by_patterns(entry: str, imports: str = "(?!)") -> Callable[[str], SourceInfo]:
    """Return a scanner for a language that names the files it needs, as the group of `imports`."""
    return lambda text: SourceInfo(bool(re.search(entry, code_of(text))), re.findall(imports, text))


_C_PARAMETERS = r"\s*\((?:[^;{}()]|\([^;{}()]*\))*\)\s*(?:const\s*)?"


def scan_c(text: str) -> SourceInfo:
    """Scan C or C++. A file wants the functions that it declares, and offers those it defines."""
    code = code_of(text)
    included = re.findall(r'^[ \t]*#\s*include\s*[<"]([^">\n]+\.\w+)[">]', text, re.M)
    paths = [path.replace("\\", "/") for path in included]
    declared = re.findall(rf"\b(?!return|else|new)\w+[\s*&>]+(\w+){_C_PARAMETERS};", code)
    defined = re.findall(rf"\b(?!(?:if|for|while|switch)\b)([\w:]+){_C_PARAMETERS}\{{", code)
    return SourceInfo(
        bool(re.search(r"\b(_t)?main\s*\(|define\s+\w+.*\bmain\b", code)),
        paths,
        wants=set(declared),
        offers=set(defined),
        implements={PurePosixPath(path).name for path in paths},
    )


class JavaType(NamedTuple):
    """A class, or the like, that is inside no other."""

    name: str
    is_public: bool
    has_main: bool


_JAVA_MAIN = r"\bvoid\s+main\s*\("


def java_package(code: str) -> list[str]:
    """Return the parts of the name in its package line."""
    found = re.search(r"\bpackage\s+([\w.]+)\s*;", code)
    return found[1].split(".") if found else []


def java_types(code: str) -> list[JavaType]:
    """Return the outermost types, in order."""
    heading = r"(\bpublic\s+(?:\w+\s+)*?)?\b(?:class|interface|enum|record)\s+([\w$]+)"
    outermost = [
        found
        for found in re.finditer(heading, code)
        if code.count("{", 0, found.start()) == code.count("}", 0, found.start())
    ]
    ends = [*(found.start() for found in outermost[1:]), len(code)]
    return [
        JavaType(found[2], bool(found[1]), bool(re.search(_JAVA_MAIN, code[found.start() : end])))
        for found, end in zip(outermost, ends, strict=False)
    ]


def scan_java(text: str) -> SourceInfo:
    """Scan Java. Any name in a file may be a class of the same package."""
    code = code_of(text)
    types = java_types(code)
    imported = re.findall(r"\bimport\s+(?:static\s+)?([\w.]*\w)", code)
    return SourceInfo(
        bool(re.search(_JAVA_MAIN, code)),
        [_java_path(name.split(".")) for name in imported],
        wants=set(re.findall(r"\w+", code)),
        offers=set(re.findall(r"\b(?:class|interface|enum|record)\s+(\w+)", code)),
        lends={each.name for each in types if each.is_public or each.has_main},
        package=tuple(java_package(code)),
    )


def _java_path(parts: Sequence[str]) -> str:
    is_member_of_a_class = len(parts) > 1 and parts[-2][:1].isupper()
    return "/".join(parts[:-1] if is_member_of_a_class else parts)


def scan_go(text: str) -> SourceInfo:
    """Scan Go. The files of package main share their names, and other packages are folders."""
    code = code_of(text)
    has_entry = bool(re.search(r"\bfunc\s+main\s*\(", code))
    imports = "".join(re.findall(r'^import\s*(?:\([^)]*\)|.*")', text, re.M))
    # A path begins with the module's name, which may have any number of parts.
    imported = [path.split("/") for path in re.findall(r'"([^"]+)"', imports)]
    paths = ["/".join(parts[skip:]) for parts in imported for skip in range(1, len(parts))]
    if not (has_entry or re.search(r"^package\s+main\b", code, re.M)):
        return SourceInfo(False, paths)
    names = r"(\w+(?:\s*,\s*\w+)*)"
    defined = re.findall(rf"^(?:func\s*(?:\([^)]*\))?|type|var|const)\s*{names}", code, re.M)
    for group in re.findall(r"^(?:type|var|const)\s*\((.*?)^\)", code, re.M | re.S):
        defined += re.findall(rf"^\s*{names}", group, re.M)
    offers = set(re.findall(r"\w+", " ".join(defined)))
    return SourceInfo(has_entry, paths, wants=set(re.findall(r"\w+", code)), offers=offers)


def scan_python(text: str) -> SourceInfo:
    """Scan Python. A file has an entry if running it does more than define things."""
    try:
        with warnings.catch_warnings(action="ignore"):
            module = ast.parse(text.encode(errors="replace"))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return SourceInfo(True)  # Building it will say what is wrong.
    definitions = ast.FunctionDef, ast.ClassDef
    functions = {each.name for each in module.body if isinstance(each, definitions)}
    has_entry = any(_acts(statement, functions) for statement in module.body)
    return SourceInfo(has_entry, list(_imported(module)))


def _acts(statement: ast.stmt, functions: AbstractSet[str]) -> bool:
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return False
    called = {ast.unparse(node.func) for node in ast.walk(statement) if isinstance(node, ast.Call)}
    if functions and isinstance(statement, ast.Assign | ast.AnnAssign):
        return not called.isdisjoint({"print", "input", *functions})
    return isinstance(statement, ast.While | ast.Raise) or bool(called - {"sys.setrecursionlimit"})


def _imported(module: ast.Module) -> Iterator[str]:
    for node in ast.walk(module):
        match node:
            case ast.Import(names=names):
                yield from (path for each in names for path in _module_files(each.name))
            case ast.ImportFrom(module=package, names=names, level=level):
                for each in names:
                    yield from _module_files(f"{package or ''}.{each.name}".strip("."), level)
            case ast.Call(args=[ast.Constant(value=str(name))]):
                if ast.unparse(node.func).endswith(("import_module", "__import__")):
                    yield from _module_files(name)


def _module_files(name: str, level: int = 0) -> Iterator[str]:
    """Yield the files that an import may mean. A classmate's `queue.py` is never one."""
    parts = name.split(".")
    if level or parts[0] not in sys.stdlib_module_names:
        for length in range(1, len(parts) + 1):
            stem = "../" * (level - 1) + "/".join(parts[:length])
            yield from (f"{stem}.py", f"{stem}/__init__.py")
