"""Somebody's program: finding it, and building a copy. The original is never changed."""

import codecs
import os
import re
import shlex
import shutil
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from tempter.checking.execution import running
from tempter.checking.execution.adjustments import Source
from tempter.checking.execution.languages import LANGUAGES, Language, language_of
from tempter.checking.execution.running import Command
from tempter.puzzles.errors import InputError
from tempter.puzzles.formats import open_bytes
from tempter.puzzles.judging import Verdict

_COMPILE_SECONDS = 60
_LARGEST_PROGRAM = 256 << 20
_EXECUTABLE_MARKS = b"\x7fELF", b"#!", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe\x00\x00\x00\x02"
_SHELL_WORDS = {"|", "||", "&&", ";", "<", ">", "2>", "2>&1", "2>/dev/null"}
_HIDDEN = ".", "__pycache__", "__MACOSX", "__init__.py"
_NOT_PROGRAMS = {".in", ".out", ".ans", ".txt", ".md", ".h", ".hpp", ".o", ".class", ".pyc", ".pdf"}
_NOT_PROGRAMS |= {".csv", ".html", ".json", ".png", ".jpg", ".svg", ".docx", ".db", ".yaml", ""}


@dataclass(frozen=True)
class Program:
    """It carries its own bytes, so that a worker on another machine can build it."""

    name: str
    home: str
    content: bytes | None = None
    """None if `name` is a command line."""

    @classmethod
    def from_file(cls, file: Path) -> "Program":
        with open_bytes(file) as stream:
            return cls(str(file), str(file.resolve().parent), stream.read(_LARGEST_PROGRAM))

    @classmethod
    def from_command(cls, line: str) -> "Program":
        try:
            if not shlex.split(line):
                raise ValueError("it is empty")
        except ValueError as error:
            raise InputError(f"cannot read the command {line!r}: {error}") from None
        return cls(line, str(Path.cwd()))


@dataclass(frozen=True)
class Build:
    command: Command
    allowance: int = 1
    adjustments: tuple[str, ...] = ()
    folder: Path | None = None
    warnings: tuple[str, ...] = ()


class NotBuilt(Exception):
    def __init__(self, verdict: Verdict, message: str) -> None:
        super().__init__(message)
        self.verdict = verdict


def find_programs(path: Path, passed_over: Callable[[Path], None]) -> Iterator[Program]:
    """A file, or all that may be a program in a folder, so that no submission goes unlisted."""
    if not path.is_dir():
        yield Program.from_file(path)
        return
    for file in sorted(path.rglob("*")):
        hidden = any(part.startswith(_HIDDEN) for part in file.relative_to(path).parts)
        if file.is_file() and not hidden:
            program = Program.from_file(file)
            if file.suffix.lower() not in _NOT_PROGRAMS or _is_executable(program):
                yield program
            else:
                passed_over(file)


_builds: dict[tuple[Program, bool], Build] = {}


def build(program: Program, sanitize: bool = False) -> Build:
    """Built once in each process. Raises NotBuilt."""
    built = _builds.get((program, sanitize))
    if built is None or (built.folder and not built.folder.exists()):
        built = _builds[program, sanitize] = _build(program, sanitize)
    return built


def _build(program: Program, sanitize: bool) -> Build:
    language = language_of(Path(program.name).suffix) if program.content is not None else None
    if sanitize and not (language and language.sanitizer):
        raise NotBuilt(Verdict.UNSUPPORTED, "only C and C++ sources can be sanitized")
    if program.content is None:
        return _command_line(program)
    if language:
        return _compile(program, language, sanitize)
    if not _is_executable(program):
        known = ", ".join(each.name for each in LANGUAGES)
        raise NotBuilt(Verdict.UNSUPPORTED, f"it is neither executable nor in {known}: use --cmd")
    return _executable(program)


def _is_executable(program: Program) -> bool:
    return (program.content or b"").startswith(_EXECUTABLE_MARKS)


def _executable(program: Program) -> Build:
    """In its own folder it finds the files beside it. Elsewhere we run a copy."""
    content = program.content or b""
    shebang = content[2:200].split(b"\n")[0].decode("latin-1") if content[:2] == b"#!" else ""
    if tools := [word for word in shebang.split() if Path(word).name != "env" and word[0] != "-"]:
        _require_installed(tools[0])
    file, folder = Path(program.home, Path(program.name).name), None
    if not (os.access(file, os.X_OK) and file.read_bytes() == content):
        folder = running.new_folder()
        file = folder / "program"
        file.write_bytes(content)
        file.chmod(0o700)
    return Build(Command([str(file)]), _allowance(shebang), folder=folder)


def _command_line(program: Program) -> Build:
    """It runs in a scratch folder, so the files that it names get their full paths."""
    words = shlex.split(program.name)
    for index, word in enumerate(words):
        is_path = index > 0 or os.sep in word
        if word and is_path and os.path.exists(file := Path(program.home, word)):  # noqa: PTH110
            words[index] = str(file)
    if re.match(r"\w+=", words[0]):
        words.insert(0, "env")
    _require_installed(words[0])
    if _SHELL_WORDS.intersection(words):
        quoted = [word if word in _SHELL_WORDS else shlex.quote(word) for word in words]
        end_of_first = next(index for index, word in enumerate(words) if word in _SHELL_WORDS)
        quoted.insert(end_of_first, '"$@"')  # A run's arguments are for the first command.
        words = ["sh", "-c", " ".join(quoted), "sh"]
    return Build(Command(words, _environment(program)), _allowance(program.name))


def _allowance(command: str) -> int:
    named = (each for each in LANGUAGES if re.search(rf"\b{re.escape(each.name.lower())}", command))
    return max((language.allowance for language in named), default=1)


def _environment(program: Program) -> dict[str, str]:
    """Lets a program find the modules and classes beside it, without writing there."""
    paths = {
        name: os.pathsep.join(filter(None, [program.home, os.environ.get(name)]))
        for name in ("PYTHONPATH", "CLASSPATH")
    }
    return paths | {"PYTHONDONTWRITEBYTECODE": "1", "PYTHONHASHSEED": "0"}


def _compile(program: Program, language: Language, sanitize: bool) -> Build:
    source = language.adjust(Source(_source_text(program.content or b"")))
    folder = running.new_folder()
    copy = folder / (source.stem + language.suffixes[0])
    copy.write_bytes(source.text.encode(errors="surrogateescape"))
    values = {"source": str(copy), "build": str(folder), "home": program.home, "main": source.main}
    compiler = language.words(language.compile + f" {language.sanitizer}" * sanitize, **values)
    command = Command(language.words(language.run, **values), _environment(program))
    if sanitize:  # The sanitizer maps terabytes, so it has to watch its own size.
        watchful = {"ASAN_OPTIONS": "detect_leaks=0:hard_rss_limit_mb=2048"}
        command = replace(command, environment=watchful, data_bytes=None)
    _require_installed(compiler[0])
    complaints = []
    for report, extra in {"": "", **language.retries}.items():
        done = running.run(Command([*compiler, *extra.split()]), "", _COMPILE_SECONDS)
        if done.timed_out:
            raise NotBuilt(Verdict.BUILD_ERROR, f"it did not compile in {_COMPILE_SECONDS} s")
        if done.code == 0:
            _require_installed(command.words[0])
            adjustments = source.adjustments + (report,) * bool(report)
            # Such a program often works for its author, and breaks once it is optimised.
            lines = re.findall(r":(\d+):\d+: warning: (?:control reaches|no return)", done.errors)
            warnings = (f"a function can end without a return, on line {line}" for line in lines)
            return Build(command, language.allowance, adjustments, folder, tuple(warnings))
        complaints.append((done.errors + done.output).replace(str(copy), program.name))
    raise NotBuilt(Verdict.BUILD_ERROR, complaints[0].strip()[:2000])


def _source_text(content: bytes) -> str:
    """Bytes that are not UTF-8, as in a comment in another script, pass through unchanged."""
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        text = content.decode("utf-16", "replace")
    else:
        text = content.decode("utf-8-sig", "surrogateescape")
    return re.sub(r"\r\n?", "\n", text).replace("\N{NO-BREAK SPACE}", " ")


def _require_installed(tool: str) -> None:
    if not shutil.which(tool):
        raise NotBuilt(Verdict.UNSUPPORTED, f"{tool} is not installed, or cannot be run")
