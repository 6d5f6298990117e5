import pytest

from tempter.judge.execution.building import build
from tempter.judge.execution.running import run
from tempter.judge.execution.submissions import find_programs
from tests.support import require_compiler


@pytest.fixture
def tree(file, tmp_path, monkeypatch):
    """Writes files into the current folder, by their paths."""
    monkeypatch.chdir(tmp_path)

    def write(files):
        for name, content in files.items():
            file(content, name)

    return write


@pytest.fixture
def built(tree, tmp_path):
    """Builds the one program that these files make, from the folder `work`."""

    def make(files, sandboxed=False, trace=False):
        require_compiler(next(iter(files)))
        tree({f"work/{name}": content for name, content in files.items()})
        (program,) = find_programs([(tmp_path / "work").relative_to(tmp_path)], sandboxed)[0]
        return build(program, program.language.tracer if trace else "")

    return make


@pytest.fixture
def printed():
    """What a build prints, on a run that has to end well."""

    def output(build, text="", megabytes=64):
        done = run(build.within(megabytes), text, 30)
        assert done.code == 0, done.errors
        return done.output.strip()

    return output
