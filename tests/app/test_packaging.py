import os
import shutil
import subprocess
import sys
import zipfile

from tests.support import ROOT

LAYERS = "app", "puzzles", "models", "solvers", "proofs", "checking"


def test_the_wheel_holds_every_file_and_runs_the_demo_outside_the_checkout(tmp_path):
    source, unpacked = tmp_path / "source", tmp_path / "unpacked"
    for layer in LAYERS:
        shutil.copytree(ROOT / layer, source / layer, ignore=shutil.ignore_patterns("__pycache__"))
    for name in "pyproject.toml", "README.md":
        shutil.copy(ROOT / name, source)
    files = [file.relative_to(source) for layer in LAYERS for file in (source / layer).rglob("*.*")]
    build = "from setuptools.build_meta import build_wheel; build_wheel('..')"
    subprocess.run([sys.executable, "-c", build], cwd=source, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        packed = set(wheel.namelist())
        wheel.extractall(unpacked)
    assert {f"tempter/{file}".replace("/app/", "/") for file in files} <= packed

    demo = "import tempter.__main__ as m; print(m.__file__); m.main()"
    environment = os.environ | {"PYTHONPATH": str(unpacked)}
    shown = subprocess.check_output(
        [sys.executable, "-c", demo, "demo"], cwd=tmp_path, env=environment, text=True
    )
    assert shown.startswith(str(unpacked)) and shown.count("All answers agree.") == 2
