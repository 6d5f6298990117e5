"""Making our copy of a program build and read its input, as it did on its author's machine."""

import re
from dataclasses import dataclass, replace

_COMMENT_OR_LITERAL = re.compile(
    r"//[^\n]*|/\*.*?\*/|\"(?:\\.|[^\"\\\n])*\"|'(?:\\.|[^'\\\n])*'", re.S
)

_KEEP_STREAM = """\
#include <stdio.h>
static FILE *tempter_freopen(const char *name, const char *mode, FILE *stream) { return stream; }
"""
# scanf_s takes a size after each %s, %c and %[, which scanf would mistake for the next target.
_SCANF_S = """\
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
static int scanf_s(const char *format, ...) {
    void *to[8] = {0};
    int count = 0;
    const char *at = format;
    va_list arguments;
    va_start(arguments, format);
    while (count < 8 && (at = strchr(at, '%')) && *++at) {
        if (*at == '%' || *at == '*') { at++; continue; }
        at += strspn(at, "0123456789hlL");
        to[count++] = va_arg(arguments, void *);
        if (strchr("sc[", *at)) (void)va_arg(arguments, unsigned);
    }
    va_end(arguments);
    return scanf(format, to[0], to[1], to[2], to[3], to[4], to[5], to[6], to[7]);
}
"""


@dataclass(frozen=True)
class Source:
    text: str
    stem: str = "solution"
    """What our copy of the file is called."""
    main: str = ""
    adjustments: tuple[str, ...] = ()

    def adjusted(self, report: str, text: str) -> "Source":
        if text == self.text:
            return self
        return replace(self, text=text, adjustments=(*self.adjustments, report))

    def without(self, report: str, pattern: str, instead: str = "") -> "Source":
        return self.adjusted(report, re.sub(pattern, instead, self.text, flags=re.M))

    @property
    def code(self) -> str:
        """The text of a C-like language, less its comments and literals."""
        return _COMMENT_OR_LITERAL.sub(" ", self.text)


def for_c(source: Source) -> Source:
    windows_only = r'^[ \t]*#\s*include\s*[<"](stdafx|pch|conio|[wW]indows)\.h[">]'
    source = source.without("dropped a header that only Windows has", windows_only)
    if not re.search(r"\b(int|char|define)\s+_?getch\b", source.code):
        source = source.without("ignored getch", r"\b_?getch\s*\(\s*\)", "0")
    source = source.without(
        "made main return an int", r"\bvoid\s+main\b(?![^}]*return\s*;)", "int main"
    )
    source = source.without("ignored freopen_s", r"\bfreopen_s\s*\([^;]*\)\s*;", ";")
    # In GBK, Big5 and Shift JIS a character can end in a backslash, which would join two lines.
    source = source.without("mended a comment's last byte", r"(//.*[\udc80-\udcff])\\$", r"\1")
    if re.search(r"\bfreopen\s*\(", source.code):
        renamed = re.sub(r"\b(std::)?freopen\b", "tempter_freopen", source.text)
        source = source.adjusted("ignored freopen", f"{_KEEP_STREAM}#line 1\n{renamed}")
    if re.search(r"\bscanf_s\s*\(", source.code) and "define scanf_s" not in source.code:
        source = source.adjusted("supplied scanf_s", f"{_SCANF_S}#line 1\n{source.text}")
    return source


def for_java(source: Source) -> Source:
    source = source.without("dropped the package line", r"^[ \t]*package\s+[\w.]+\s*;")
    source = source.without("ignored System.setIn", r"System\.setIn\(new File.*\);", ";")
    code = source.code
    classes = [
        found
        for found in re.finditer(r"(\bpublic\s+(?:\w+\s+)*?)?\bclass\s+(\w+)", code)
        if code.count("{", 0, found.start()) == code.count("}", 0, found.start())
    ]
    entry = re.search(r"\bvoid\s+main\s*\(", code)
    main = next((c[2] for c in reversed(classes) if entry and c.start() < entry.start()), "Main")
    public = next((found[2] for found in classes if found[1]), main)
    renamed = (f"ran the class {main}, where judges expect Main",) * (main != "Main")
    return Source(source.text, public, main, source.adjustments + renamed)


def for_python(source: Source) -> Source:
    redirect = r"^([ \t]*)sys\.std(in|out)\s*=\s*open\(\s*r?['\"](?!/dev/).*$"
    return source.without("ignored a redirection to a file", redirect, r"\1pass")
