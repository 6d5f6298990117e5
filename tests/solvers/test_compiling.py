import os
import subprocess
import sys

import pytest

from tests.disk import room_for

pytestmark = pytest.mark.slow

KERNEL = """
from tempter.solvers.compiling import compiled

@compiled("(i8,)")
def double(number):
    return 2 * number

print(double(21))
"""


def run_kernel(*arguments, cache):
    env = {**os.environ, "NUMBA_CACHE_DIR": str(cache)}
    done = subprocess.run([sys.executable, *arguments], capture_output=True, text=True, env=env)
    assert done.stdout == "42\n", done.stderr
    return done.stderr


def test_only_the_first_run_compiles(tmp_path):
    (script := tmp_path / "kernel.py").write_text(KERNEL)
    assert "compiling" in run_kernel(script, cache=tmp_path)
    assert run_kernel(script, cache=tmp_path) == ""


def test_it_works_with_nowhere_to_cache(tmp_path):
    # numba finds no folder for code that has no file, as it finds none on a read-only install.
    assert "compiling" in run_kernel("-c", KERNEL, cache=tmp_path)


def test_it_works_with_no_room_in_the_cache(tmp_path):
    (script := tmp_path / "kernel.py").write_text(KERNEL)
    with room_for(100):
        assert "compiling" in run_kernel(script, cache=tmp_path)


@pytest.mark.parametrize(("suffix", "share"), [("nbi", 0), ("nbc", 0.5)])
def test_a_cache_file_that_was_cut_short_is_made_again(tmp_path, suffix, share):
    (script := tmp_path / "kernel.py").write_text(KERNEL)
    run_kernel(script, cache=tmp_path)
    (cached,) = tmp_path.rglob(f"*.{suffix}")
    os.truncate(cached, int(cached.stat().st_size * share))
    assert "compiling" in run_kernel(script, cache=tmp_path)
    assert run_kernel(script, cache=tmp_path) == ""
