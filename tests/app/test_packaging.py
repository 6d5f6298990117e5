import os
import shutil
import subprocess
import sys
import zipfile
from graphlib import TopologicalSorter

import grimp
import pytest

from tests.support import ROOT

LAYERS = "app", "puzzles", "audit", "models", "solvers", "proofs", "checking", "judge"
BESIDE_THE_SOURCE = "benchmarks", "docs", "examples", "tests"


def build(what, source, into):
    script = f"from setuptools.build_meta import build_{what} as b; b({str(into)!r})"
    subprocess.run([sys.executable, "-c", script], cwd=source, check=True, capture_output=True)


@pytest.mark.slow
def test_the_packages_hold_every_file_and_run_outside_the_checkout(tmp_path):
    source, unpacked = tmp_path / "source", tmp_path / "unpacked"
    for folder in *LAYERS, *BESIDE_THE_SOURCE:
        shutil.copytree(
            ROOT / folder, source / folder, ignore=shutil.ignore_patterns("__pycache__")
        )
    for name in "pyproject.toml", "README.md", "CHANGELOG.md", "LICENSE", "MANIFEST.in", "Makefile":
        shutil.copy(ROOT / name, source)
    everything = {file.relative_to(source) for file in source.rglob("*") if file.is_file()}
    files = [file for file in everything if file.parts[0] in LAYERS]

    build("sdist", source, tmp_path)
    shutil.unpack_archive(next(tmp_path.glob("*.tar.gz")), tmp_path / "sdist")
    (released,) = (tmp_path / "sdist").iterdir()
    assert [file for file in everything if not (released / file).exists()] == []

    build("wheel", released, tmp_path)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        packed = set(wheel.namelist())
        wheel.extractall(unpacked)
    assert {f"tempter/{file}".replace("/app/", "/") for file in files} <= packed

    main = "import tempter.__main__ as m; print(m.__file__); m.main()"
    command = sys.executable, "-c", main, "solve", "maze", "--solver", "sat"
    options = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(unpacked)}, "text": True}
    shown = subprocess.check_output(command, input="1 2 1\nSD\n", **options)
    assert shown.startswith(str(unpacked)) and shown.endswith("\nYES\n")


def test_no_modules_import_each_other_in_a_circle():
    found = grimp.build_graph("tempter", cache_dir=None)
    imports = {name: found.find_modules_directly_imported_by(name) for name in found.modules}
    assert len(list(TopologicalSorter(imports).static_order())) > 100  # It raises at a circle.
