import os

import pytest

from sweepcheck import InputError
from sweepcheck.output.files import write_whole

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions and /dev/fd")


def test_a_replaced_file_keeps_its_permissions(tmp_path):
    path = tmp_path / "private.json"
    path.touch(0o600)
    write_whole(path, "ρ")
    assert (path.read_text("utf-8"), path.stat().st_mode & 0o777) == ("ρ", 0o600)


def test_a_failed_write_leaves_the_old_file_alone(tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    path = tmp_path / "old.json"
    path.write_text("old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match="No space left"):
        write_whole(path, "new")
    assert {file: file.read_text() for file in tmp_path.iterdir()} == {path: "old"}


def test_a_stream_that_leads_to_a_log_is_added_to(tmp_path):
    log = tmp_path / "log"
    log.write_text("old ")
    with log.open("a") as stream:
        write_whole(f"/dev/fd/{stream.fileno()}", "new")
    assert log.read_text() == "old new"
