"""Somebody's program, and building a copy of it. The original is never changed."""

import os
import re
import shlex
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from tempter.judge.execution import running
from tempter.judge.execution.built import Build, NotBuilt, Obstacle
from tempter.judge.execution.compiling import Job, compile_sources, require_installed
from tempter.judge.execution.gathering import Gatherer
from tempter.judge.execution.languages import LANGUAGES, Language, Leeway, language_of
from tempter.judge.execution.running import Command
from tempter.judge.execution.sandbox import NoSandbox, Sandbox, installation_of
from tempter.judge.execution.sources import File
from tempter.puzzles.errors import InputError, trying_to
from tempter.puzzles.text import Notify

_LARGEST_PROGRAM = 256 << 20
_EXECUTABLE_MARKS = b"\x7fELF", b"#!", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe\x00\x00\x00\x02"
_SHELL_WORDS = {"|", "||", "&&", ";", "<", ">", "2>", "2>&1", "2>/dev/null"}
_SANITIZERS = {
    # The sanitizer maps terabytes, so it has to watch its own size.
    "ASAN_OPTIONS": "detect_leaks=0:hard_rss_limit_mb=2048:handle_abort=1:handle_sigill=1"
    ":halt_on_error=0:print_legend=0:allocator_may_return_null=1",
    "UBSAN_OPTIONS": "print_stacktrace=1",
}


@dataclass(frozen=True)
class Program:
    """It carries its own bytes, so that a worker on another machine can build it."""

    name: str
    home: str
    files: tuple[File, ...] = ()
    """The one where it starts, and then those that it needs. None if `name` is a command line."""
    spares: tuple[File, ...] = ()
    """The rest of its author's sources."""
    sandboxed: bool = False

    @classmethod
    def from_file(cls, file: Path) -> "Program":
        """The program that starts in this file, with whatever it needs from beside it."""
        gatherer, entry = Gatherer(), file.resolve()
        root = gatherer.root_of(entry)
        return cls.from_files(file, root, gatherer.needed_by(entry, root)[1:])

    @classmethod
    def from_files(
        cls, entry: Path, root: Path, needed: Sequence[Path], spares: Sequence[Path] = ()
    ) -> "Program":
        """The `entry` is as the user would name it. The other paths are real ones under `root`."""
        home = entry.resolve().parent

        def read(file: Path) -> File:
            name = os.path.normpath(entry.parent / os.path.relpath(file, home))
            return File(name, PurePosixPath(file.relative_to(root)), _content(file))

        first = File(str(entry), PurePosixPath(home.relative_to(root), entry.name), _content(entry))
        return cls(str(entry), str(home), (first, *map(read, needed)), tuple(map(read, spares)))

    @classmethod
    def from_command(cls, line: str, sandboxed: bool = False) -> "Program":
        """A command line, whose paths are counted from the current folder."""
        try:
            if not shlex.split(line):
                raise ValueError("it is empty")
        except ValueError as error:
            raise InputError(f"cannot read the command {line!r}: {error}") from None
        return cls(line, str(Path.cwd()), sandboxed=sandboxed)

    @property
    def content(self) -> bytes:
        """That of the file where it starts."""
        return self.files[0].content if self.files else b""

    @property
    def helpers(self) -> list[str]:
        """The names of its files, other than one that it is named after."""
        return [file.name for file in (*self.files, *self.spares) if file.name != self.name]

    @property
    def language(self) -> Language | None:
        """None for a command line, an executable, or a language that we do not know."""
        return language_of(self.files[0].path.suffix) if self.files else None

    @property
    def is_in_unknown_language(self) -> bool:
        """Whether it is a file that we can neither build nor run."""
        return bool(self.files) and not (self.language or is_executable(self.content))


def _content(file: Path) -> bytes:
    with trying_to("read", file), file.open("rb") as stream:
        return stream.read(_LARGEST_PROGRAM)


def is_executable(beginning: bytes) -> bool:
    """Whether the system can run a file that begins so."""
    return beginning.startswith(_EXECUTABLE_MARKS)


_builds: dict[tuple[Program, str], Build] = {}


def build(program: Program, sanitize: bool = False, *, trace: bool = False) -> Build:
    """Built once in each process. Raises NotBuilt.

    With `sanitize` it stops at any undefined behaviour. With `trace` a crash says where it was.
    """
    language, options = program.language, ""
    if sanitize and not (language and language.sanitizer):
        raise NotBuilt(Obstacle.NO_SANITIZER)
    if language and (sanitize or trace):
        options = language.sanitizer if sanitize else language.tracer
    built = _builds.get((program, options))
    if built is None or (built.folder and not built.folder.exists()):
        built = _builds[program, options] = _build(program, options)
    return built


def _build(program: Program, options: str) -> Build:
    if not program.files:
        return _command_line(program)
    if program.language is None:
        return _executable(program)
    job = Job(program.language, program.files, program.spares, program.home, program.sandboxed)
    built = compile_sources(replace(job, options=options))
    if not options:
        return built
    environment = {**built.command.environment, **_SANITIZERS}
    return replace(built, command=replace(built.command, environment=environment, data_bytes=None))


def _executable(program: Program) -> Build:
    """In its own folder it finds the files beside it. Elsewhere we run a copy."""
    content = program.content
    if program.is_in_unknown_language:
        raise NotBuilt(Obstacle.UNKNOWN_LANGUAGE, ", ".join(each.name for each in LANGUAGES))
    shebang = content[2:200].split(b"\n")[0].decode("latin-1") if content[:2] == b"#!" else ""
    tools = [word for word in shebang.split() if Path(word).name != "env" and word[0] != "-"][:1]
    for tool in tools:
        require_installed(tool)
    file, folder = Path(program.home, Path(program.name).name), None
    if program.sandboxed or not (os.access(file, os.X_OK) and file.read_bytes() == content):
        folder = running.new_folder()
        file = folder / "program"
        file.write_bytes(content)
        file.chmod(0o700)
    # A submission must not choose what its sandbox shows, so only a tool on the PATH is added.
    sandbox = _sandbox(program, [Path(tool).name for tool in tools], [file])
    for tool in tools:
        _require_in(sandbox, tool)
    command = Command([str(file)], {"ONLINE_JUDGE": "true"}, sandbox=sandbox)
    return Build(command, _leeway(shebang), folder=folder)


def _command_line(program: Program) -> Build:
    """It runs in a scratch folder, so the files that it names get their full paths."""
    words, named = shlex.split(program.name), []
    for index, word in enumerate(words):
        is_path = index > 0 or os.sep in word
        if word and is_path and os.path.exists(file := Path(program.home, word)):  # noqa: PTH110
            words[index] = str(file)
            named.append(Path(os.path.normpath(file)))
    tool = next((word for word in words if not re.match(r"\w+=", word)), "env")
    if tool != words[0]:
        words.insert(0, "env")
    require_installed(tool)
    if _SHELL_WORDS.intersection(words):
        quoted = [word if word in _SHELL_WORDS else shlex.quote(word) for word in words]
        end_of_first = next(index for index, word in enumerate(words) if word in _SHELL_WORDS)
        quoted.insert(end_of_first, '"$@"')  # A run's arguments are for the first command.
        words = ["sh", "-c", " ".join(quoted), "sh"]
    command = Command(words, _environment(program), sandbox=_sandbox(program, [tool], named))
    _require_in(command.sandbox, tool)
    warnings = ["in the sandbox a command has only the files that it names"]
    return Build(
        command, _leeway(program.name), warnings=tuple(warnings if command.sandbox else ())
    )


def _sandbox(program: Program, tools: Sequence[str], files: Sequence[Path]) -> Sandbox | None:
    if not program.sandboxed:
        return None
    return Sandbox((*(path for tool in tools for path in installation_of(tool)), *files))


def _require_in(sandbox: Sandbox | None, tool: str) -> None:
    """A version manager's stand-in for a tool may need files that the sandbox does not show."""
    if sandbox and running.run(Command([tool, "--version"], sandbox=sandbox), "", 1).code > 125:
        raise NotBuilt(Obstacle.MISSING_TOOL, f"in the sandbox, {tool}")


def _leeway(command: str) -> Leeway:
    """That of the language whose interpreter the command names."""
    for language in LANGUAGES:
        interpreter = language.run.split()[0].strip("{}")
        if interpreter.isalpha() and re.search(rf"\b{interpreter}", command):
            return language.leeway
    return Leeway()


def _environment(program: Program) -> dict[str, str]:
    """Lets a command find the modules and classes beside it, without writing there."""
    paths = {
        name: os.pathsep.join(filter(None, [program.home, os.environ.get(name)]))
        for name in ("PYTHONPATH", "CLASSPATH")
    }
    return paths | {"PYTHONDONTWRITEBYTECODE": "1", "PYTHONHASHSEED": "0", "ONLINE_JUDGE": "true"}


def confine(
    programs: Sequence[Program], sandbox: bool | None, may_go_without: bool, notify: Notify
) -> list[Program]:
    """Return the programs, each sandboxed or not as the user chose. Raises NoSandbox.

    If the user made no choice, files are sandboxed and command lines are not. Where there can
    then be no sandbox, a lone file that `may_go_without` is run as any test runner would run it.
    """
    chosen = [
        replace(each, sandboxed=bool(each.files) if sandbox is None else sandbox)
        for each in programs
    ]
    if not (confined := [each for each in chosen if each.sandboxed]):
        return chosen
    try:
        running.require_sandbox()
    except NoSandbox as lack:
        if sandbox or len(confined) > 1 or not may_go_without:
            raise
        notify(f"{confined[0].name} runs with your rights, in no sandbox: {lack.reason}")
        return [replace(each, sandboxed=False) for each in chosen]
    return chosen
