"""Locking and replacing, which each system does in its own way."""

import pytest

from so101_core.errors import BusyError
from so101_core.files import flush_to_disk, locked, write_whole


def test_a_folder_has_one_writer_at_a_time_and_gets_no_file(tmp_path):
    with locked(folder := tmp_path / "out", "recorder"), locked(tmp_path / "other", "recorder"):
        with (
            pytest.raises(BusyError, match="Another job is writing"),
            locked(folder / ".." / "out", "job"),
        ):
            pass
        assert list(folder.iterdir()) == []
    with locked(folder, "job"):
        assert folder.is_dir()


def test_a_file_is_replaced_with_the_same_bytes_on_every_system(tmp_path):
    write_whole(path := tmp_path / "notes.txt", "old")
    write_whole(path, "σ\n")
    flush_to_disk(tmp_path)
    assert path.read_bytes() == "σ\n".encode()
    assert list(tmp_path.iterdir()) == [path]
