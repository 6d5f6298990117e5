"""Files are written whole or not at all."""

import os
import stat

import pytest

from tempter import InputError
from tempter.files import write_file, write_folder
from tests.disk import room_for


def names(folder):
    return sorted(entry.name for entry in folder.iterdir())


def test_a_failed_write_keeps_the_earlier_file_and_names_it(file, tmp_path):
    page = file("earlier", "page.html")
    with room_for(100), pytest.raises(InputError, match=r"cannot write .*page\.html: File too"):
        write_file(page, "x" * 101)
    assert page.read_text() == "earlier" and names(tmp_path) == ["page.html"]


def test_a_replaced_file_keeps_its_link_and_its_permissions(file, tmp_path):
    target, link = file("earlier", "elsewhere/page.html"), tmp_path / "link.html"
    target.chmod(0o640)
    link.symlink_to(target)
    write_file(link, "later")
    assert link.is_symlink() and target.read_text() == "later"
    assert stat.S_IMODE(target.stat().st_mode) == 0o640


def test_a_file_gets_its_folders_and_the_usual_permissions(file, tmp_path):
    made = tmp_path / "a" / "b" / ("c" * 255)
    write_file(made, "×\n")
    assert made.read_bytes() == b"\xc3\x97\n" and made.stat().st_mode == file("").stat().st_mode


def test_a_named_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write_file(pipe, "text")
        assert reader.read() == b"text" and pipe.is_fifo()


def test_a_folder_that_fails_half_way_is_left_empty_for_the_retry(tmp_path):
    files = {"small.in": "1", "tools/run": "#!/bin/sh\n", "large.in": "x" * 101}
    with room_for(100), pytest.raises(InputError, match=r"cannot write .*suite: File too large"):
        write_folder(tmp_path / "suite", files)
    assert names(tmp_path / "suite") == []
    write_folder(tmp_path / "suite", files)
    assert names(tmp_path / "suite") == ["large.in", "small.in", "tools"]
    assert os.access(tmp_path / "suite/tools/run", os.X_OK)


def test_a_folder_that_holds_something_is_refused(file, tmp_path):
    mine = file("mine", "1.in")
    with pytest.raises(InputError, match="is not empty"):
        write_folder(tmp_path, {"1.in": "theirs"})
    assert mine.read_text() == "mine"
