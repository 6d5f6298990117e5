"""The first lesson runs in a real kernel, where its models are in no file."""

import nbclient
import nbformat
import pytest

from tests.support import EXAMPLES


@pytest.mark.slow
def test_the_lesson_runs_and_shows_its_drawings(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lesson = nbformat.read(EXAMPLES / "first_lesson.ipynb", as_version=4)
    nbclient.NotebookClient(lesson, timeout=300).execute()
    outputs = [output for cell in lesson.cells for output in cell.get("outputs", [])]
    shown = [output["data"] for output in outputs if "data" in output]
    assert len(shown) == sum(cell.cell_type == "code" for cell in lesson.cells)
    assert all(each.keys() & {"image/svg+xml", "image/png", "text/html"} for each in shown)
    assert any("this constraint refuses it" in each.get("text/html", "") for each in shown)
