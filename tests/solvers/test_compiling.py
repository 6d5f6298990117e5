import os

import numba
import pytest

from tempter.solvers import compiling
from tests.disk import room_for

pytestmark = pytest.mark.slow

KERNEL = """
from tempter.solvers.compiling import compiled

@compiled("(i8,)")
def double(number):
    return 2 * number

print(double(21))
"""


@pytest.fixture
def load(tmp_path, monkeypatch, capsys):
    """Imports the kernel afresh, and says whether it came from the cache."""
    (script := tmp_path / "kernel.py").write_text(KERNEL)
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))

    def was_cached(file=script):
        compiling._announce.cache_clear()  # It speaks once in a process.
        exec(compile(KERNEL, file, "exec"), names := {"__name__": __name__})
        out, err = capsys.readouterr()
        hit = bool(names["double"].stats.cache_hits)
        assert (out, "compiling" in err) == ("42\n", not hit)
        return hit

    return was_cached


def test_only_the_first_run_compiles_and_says_so(load):
    assert [load(), load()] == [False, True]


def test_it_works_with_nowhere_to_cache(load):
    # numba finds no folder for code that has no file, as it finds none on a read-only install.
    assert [load("<string>"), load("<string>")] == [False, False]


def test_it_works_with_no_room_in_the_cache(load):
    with room_for(100):
        assert [load(), load()] == [False, False]


@pytest.mark.parametrize(("suffix", "share"), [("nbi", 0), ("nbc", 0.5)])
def test_a_cache_file_that_was_cut_short_is_made_again(load, tmp_path, suffix, share):
    load()
    (cached,) = tmp_path.rglob(f"*.{suffix}")
    os.truncate(cached, int(cached.stat().st_size * share))
    assert [load(), load()] == [False, True]
