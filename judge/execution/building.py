"""Building an adjusted copy of a program, and telling whose fault a failure is."""

import math
import os
import re
import shlex
import shutil
import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path, PurePosixPath

from tempter.judge.execution import running
from tempter.judge.execution.adjustments import SUPPLIES, Copy
from tempter.judge.execution.languages import LANGUAGES, Language, LimitFactors, language_of
from tempter.judge.execution.program import Build, CannotRun, Obstacle, Program, find_obstacle
from tempter.judge.execution.running import Command
from tempter.judge.execution.sandbox import SYSTEM_PREFIXES, Sandbox, installation_of
from tempter.judge.execution.sources import File

_COMPILE_SECONDS = 60
_KEPT_OF_COMPLAINT = 2000
_PLAIN_QUOTES = {0x2018: "'", 0x2019: "'"}
_FIRST_ERROR = re.compile(r"^[^\n:]+:(\d+):(?:\d+:)? (?:fatal )?error", re.M)
_NO_RETURN = re.compile(r"^(.+):(\d+):\d+: warning: (?:control reaches|no return)", re.M)
_SHELL_WORDS = {"|", "||", "&&", ";", "<", ">", "2>", "2>&1", "2>/dev/null"}
_SANITIZERS = {
    # The sanitizer maps terabytes, so it has to watch its own size.
    "ASAN_OPTIONS": "detect_leaks=0:hard_rss_limit_mb=2048:handle_abort=1:handle_sigill=1"
    ":halt_on_error=0:print_legend=0:allocator_may_return_null=1",
    "UBSAN_OPTIONS": "print_stacktrace=1",
}


_builds: dict[tuple[Program, str], Build] = {}


def build(program: Program, options: str = "") -> Build:
    """Build it, once in each process, with a sanitizer's `options` if any. Raises CannotRun."""
    built = _builds.get((program, options))
    if built is None or (built.folder and not built.folder.exists()):
        if program.language:
            built = _compile(program, program.language, options)
        else:
            built = _executable(program) if program.files else _command_line(program)
        _builds[program, options] = built
    return built


def _executable(program: Program) -> Build:
    """Run it in its own folder, where it finds the files beside it, or else run a copy."""
    content = program.content
    if program.is_in_unknown_language:
        raise CannotRun(Obstacle.UNKNOWN_LANGUAGE, ", ".join(each.name for each in LANGUAGES))
    shebang = content[2:200].split(b"\n")[0].decode("latin-1") if content[:2] == b"#!" else ""
    tools = [word for word in shebang.split() if Path(word).name != "env" and word[0] != "-"][:1]
    for tool in tools:
        _require_installed(tool)
    file, folder = Path(program.home, Path(program.name).name), None
    if program.sandboxed or not (os.access(file, os.X_OK) and file.read_bytes() == content):
        folder = running.new_folder()
        file = folder / "program"
        file.write_bytes(content)
        file.chmod(0o700)
    # A submission must not choose what its sandbox shows, so only a tool on the PATH is added.
    sandbox = _sandbox(program, [Path(tool).name for tool in tools], [file])
    command = Command([str(file)], {"ONLINE_JUDGE": "true"}, sandbox=sandbox)
    return Build(command, _factors(shebang), folder=folder, originals={file: program.files[0]})


def _command_line(program: Program) -> Build:
    """Give the files that it names their full paths, since it runs in a scratch folder."""
    words, named = shlex.split(program.name), []
    for index, word in enumerate(words):
        is_path = index > 0 or os.sep in word
        if word and is_path and os.path.exists(file := Path(program.home, word)):  # noqa: PTH110
            words[index] = str(file)
            named.append(Path(os.path.normpath(file)))
    tool = next((word for word in words if not re.match(r"\w+=", word)), "env")
    if tool != words[0]:
        words.insert(0, "env")
    _require_installed(tool)
    if _SHELL_WORDS.intersection(words):
        quoted = [word if word in _SHELL_WORDS else shlex.quote(word) for word in words]
        end_of_first = next(index for index, word in enumerate(words) if word in _SHELL_WORDS)
        quoted.insert(end_of_first, '"$@"')  # A run's arguments are for the first command.
        words = ["sh", "-c", " ".join(quoted), "sh"]
    environment = {"PYTHONDONTWRITEBYTECODE": "1", "PYTHONHASHSEED": "0", "ONLINE_JUDGE": "true"}
    for name in "PYTHONPATH", "CLASSPATH":  # So that it finds the modules and classes beside it.
        users = None if program.sandboxed else os.environ.get(name)
        environment[name] = os.pathsep.join(filter(None, [program.home, users]))
    command = Command(words, environment, sandbox=_sandbox(program, [tool], named))
    return Build(command, _factors(program.name))


def _sandbox(program: Program, tools: Sequence[str], files: Sequence[Path]) -> Sandbox | None:
    installed = (path for tool in tools for path in installation_of(tool))
    return Sandbox((*installed, *files)) if program.sandboxed else None


def _factors(command: str) -> LimitFactors:
    """Return those of the language whose interpreter the command names."""
    for language in LANGUAGES:
        interpreter = language.run.split()[0].strip("{}")
        if interpreter.isalpha() and re.search(rf"\b{interpreter}", command):
            return language.factors
    return LimitFactors()


def _require_installed(tool: str) -> None:
    if not shutil.which(tool):
        raise CannotRun(Obstacle.MISSING_TOOL, tool)


def _compile(program: Program, language: Language, options: str) -> Build:
    """Try each of the language's ways until one builds it."""
    has_entry = any(language.scan(file.text).has_entry for file in program.files)
    complaints = []
    for outcome in _attempts(program, language, options):
        if isinstance(outcome, Build) and has_entry:
            return outcome
        if isinstance(outcome, Build) or (not has_entry and re.search(r"\bmain\b", outcome)):
            raise CannotRun(Obstacle.NO_ENTRY)
        complaints.append(outcome)
    complaint = max(complaints, key=_progress)
    name = f"smallest{language.suffixes[0]}"
    smallest = File(name, PurePosixPath(name), language.smallest.encode())
    control = _attempts(replace(program, files=(smallest,), spares=()), language, options)
    if found := find_obstacle(program, complaint, program.home):
        obstacle = found.obstacle
    else:
        works = isinstance(next(control), Build)
        obstacle = Obstacle.COMPILE_ERROR if works else Obstacle.BROKEN_TOOL
    raise CannotRun(obstacle, complaint[:_KEPT_OF_COMPLAINT])


def _attempts(program: Program, language: Language, options: str) -> Iterator[Build | str]:
    """Yield the build, or the compiler's complaint, of each way in turn."""
    folder = _BuildDir(program, language, options)
    for report, further_options in language.attempts.items():
        yield folder.attempt(report, further_options)
    if (other := language.otherwise) and shutil.which(other.compile.split()[0]):
        for outcome in _attempts(program, other, options):
            if isinstance(outcome, Build):
                remarks = (f"compiled as {other.name}", *outcome.adjustments)
                outcome = replace(outcome, adjustments=remarks)
            yield outcome


def _progress(complaint: str) -> float:
    """Return how far the compiler came. The furthest attempt knows best what is wrong."""
    if found := _FIRST_ERROR.search(complaint):
        return int(found[1])
    return math.inf if "undefined reference" in complaint else 0


class _BuildDir:
    """A folder with the adjusted copies in it, and the commands that build and run them."""

    def __init__(self, program: Program, language: Language, options: str) -> None:
        self._program, self._language, self._options = program, language, options
        self._folder = running.new_folder()
        self._top = self._folder / "source"
        self._copies: dict[Path, Copy] = {}
        for copy in _copies(program, language):
            self._copies.setdefault(self._top / copy.path, copy)
        for file, copy in self._copies.items():
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(copy.text.encode(errors="surrogateescape"))
        self._entry = next(iter(self._copies))
        self._root = _installation(language.find_root)

    def attempt(self, report: str, options: str) -> Build | str:
        """Compile with these options, and return the build or the compiler's complaint."""
        language = self._language
        compiler, command = self._commands(f"{language.compile} {self._options} {options}")
        adjustments = [each for copy in self._copies.values() for each in copy.adjustments]
        built = Build(
            command,
            language.factors,
            tuple(dict.fromkeys(filter(None, [*adjustments, report]))),
            folder=self._folder,
            language=language,
            originals={file: copy.original for file, copy in self._copies.items()},
        )
        done = running.run(compiler, "", _COMPILE_SECONDS)
        if done.timed_out:
            raise CannotRun(Obstacle.ENDLESS_COMPILE, str(_COMPILE_SECONDS))
        said = built.in_given_names(done.errors + done.output).strip().translate(_PLAIN_QUOTES)
        said = re.sub(r"cc1: .*-fpermissive.*\n?", "", said)  # An older GCC remarks on it.
        if done.code != 0:
            return said or done.ending
        return replace(built, warnings=tuple(self._warnings(said)))

    def _commands(self, compile: str) -> tuple[Command, Command]:
        """Return the commands that build it and run it. Both need the compiler's libraries."""
        compiler, words = (
            [word for pattern in line.split() for word in self._filled(pattern)]
            for line in (compile, self._language.run)
        )
        tools = [each[0] for each in (compiler, words) if self._folder not in Path(each[0]).parents]
        for tool in tools:
            _require_installed(tool)
        environment = {"ONLINE_JUDGE": "true"} | {
            name: os.pathsep.join(self._filled(pattern))
            for name, pattern in self._language.environment.items()
        }
        roots = [self._root] if self._root and self._root not in SYSTEM_PREFIXES else []
        compilers = _sandbox(self._program, tools, [SUPPLIES, *roots])
        compiling = Command(
            compiler,
            environment | {"LC_ALL": "C.UTF-8", "LANGUAGE": "en"},  # Its complaints are read.
            sandbox=compilers and replace(compilers, writable=(self._folder,)),
            folder=self._top,
        )
        sandbox = _sandbox(self._program, tools, [self._folder])
        command = Command(words, environment, sandbox=sandbox)
        if self._options:
            command = replace(command, environment=environment | _SANITIZERS, data_bytes=None)
        return compiling, command

    def _filled(self, pattern: str) -> Sequence[str]:
        """Return the words that one word of a language's command stands for."""
        entry, headers = self._entry, sorted({str(file.parent) for file in self._copies})
        lists = {
            "{sources}": [str(file) for file, copy in self._copies.items() if copy.is_listed],
            "{start}": self._copies[entry].start or [str(entry)],
            "{import_path}": [str(entry.parent), str(self._top), str(self._folder)],
            "{includes}": [
                *(f"-iquote{folder}" for folder in [*headers, self._program.home]),
                *(f"-idirafter{folder}" for folder in headers),
            ],
        }
        single = {"python": sys.executable, "entry": entry, "build": self._folder}
        return lists[pattern] if pattern in lists else [pattern.format(root=self._root, **single)]

    def _warnings(self, said: str) -> Iterator[str]:
        """Yield a warning for each missing return, which often breaks only once it is optimised."""
        for file, line in _NO_RETURN.findall(said):
            place = "" if file == self._program.files[0].name else f" of {file}"
            yield f"a function can end without a return, on line {line}{place}"


def _copies(program: Program, language: Language) -> Iterator[Copy]:
    """Yield our copies. The entry is renamed, as tools give meanings to names like `random.py`."""
    entry, *needed = program.files
    adjust = language.adjust
    stem = "solution"
    while any(file.path.stem == stem for file in (*needed, *program.spares)):
        stem += "_"
    suffix = entry.path.suffix if entry.path.suffix in language.suffixes else None
    renamed = entry.path.with_name(stem + (suffix or language.suffixes[0]))
    yield adjust(Copy(entry, entry.text, renamed, is_entry=True))
    infos = [language.scan(file.text) for file in program.files]
    included = {name for info in infos for name in info.implements}
    for file in needed:
        is_unit = bool(language_of(file.path.suffix)) and file.path.name not in included
        yield adjust(Copy(file, file.text, file.path, is_listed=is_unit))
    unlisted = (*program.spares, entry) if needed or program.spares else ()
    for file in unlisted:  # The entry is among them, since some files import it.
        copy = adjust(Copy(file, file.text, file.path))
        yield replace(copy, is_listed=False, adjustments=())


@cache
def _installation(question: str) -> Path | None:
    """Ask a tool where it is installed, since a version manager would not work in a sandbox."""
    if not (words := question.split()):
        return None
    _require_installed(words[0])
    done = running.run(Command(words), "", _COMPILE_SECONDS)
    if done.code != 0:
        raise CannotRun(Obstacle.MISSING_TOOL, words[0])
    return Path(done.output.strip())
