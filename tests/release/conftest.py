import pytest

from tests.release.released import copy_files


@pytest.fixture(autouse=True)
def _in_a_users_folder(monkeypatch, tmp_path):
    copy_files(tmp_path)
    monkeypatch.chdir(tmp_path)
