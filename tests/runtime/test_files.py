import errno
import os
import stat
import sys
from pathlib import Path

import pytest

from cgframe.runtime.files import write_whole

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs links, pipes and modes")


@posix
def test_a_link_and_its_files_mode_are_kept(tmp_path):
    link, file = tmp_path / "link", tmp_path / "file"
    link.symlink_to("file")
    write_whole(link, b"old")
    file.chmod(0o640)
    write_whole(link, b"new")
    assert link.is_symlink() and file.read_bytes() == b"new"
    assert stat.S_IMODE(file.stat().st_mode) == 0o640 and len(os.listdir(tmp_path)) == 2


@posix
def test_a_pipe_is_written_into(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with open(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write_whole(pipe, b"new")
        assert reader.read() == b"new" and pipe.is_fifo()


@posix
def test_an_open_stream_is_written_into(tmp_path):
    with open(tmp_path / "file", "w+b") as stream:
        write_whole(Path(f"/dev/fd/{stream.fileno()}"), b"new")
        stream.seek(0)
        assert stream.read() == b"new"


@pytest.mark.parametrize("code", [errno.EACCES, errno.EBUSY])
def test_a_file_that_cannot_be_replaced_is_written_into(tmp_path, monkeypatch, code):
    def refuse(*_):
        raise OSError(code, os.strerror(code))

    monkeypatch.setattr(Path, "replace", refuse)
    write_whole(tmp_path / "file", b"new")
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"new"]


def test_an_error_names_the_file_and_not_its_draft(tmp_path):
    with pytest.raises(FileNotFoundError) as caught:
        write_whole(path := tmp_path / "absent" / "file", b"new")
    assert caught.value.filename == str(path)
