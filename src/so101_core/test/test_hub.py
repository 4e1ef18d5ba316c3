from pathlib import Path
from types import SimpleNamespace

import huggingface_hub
import pytest

from so101_core.errors import BadInputError
from so101_core.hub import local_folder


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """Lists what went on the network. Only owner/name is there."""
    snapshot, calls = tmp_path / "cache/snapshots/abc", []

    def download(name, local_files_only=False, dry_run=False, **_):
        if not local_files_only:
            calls.append("size" if dry_run else "files")
        if name != "owner/name" or (local_files_only and not snapshot.exists()):
            raise OSError
        if dry_run:
            return [SimpleNamespace(file_size=3e6, will_download=True)]
        snapshot.mkdir(parents=True, exist_ok=True)
        return snapshot

    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HF_LEROBOT_HOME", str(tmp_path / "lerobot"))
    monkeypatch.setattr(huggingface_hub, "snapshot_download", download)
    return snapshot, calls


def test_a_name_is_fetched_once_after_its_size_is_said(hub, capsys):
    snapshot, calls = hub
    snapshot.mkdir(parents=True)  # as an interrupted download leaves it
    assert [local_folder(Path("owner/name"), "model") for _ in range(2)] == [snapshot] * 2
    assert calls == ["size", "files"]
    assert "3 MB" in capsys.readouterr().err
    with pytest.raises(BadInputError, match="no folder here"):
        local_folder(Path("owner/other"), "model")


def test_paths_and_what_lerobot_has_recorded_stay_off_the_network(hub, tmp_path):
    Path("runs").mkdir()
    for path in map(Path, ("runs/slip", "name", "a/b/c", "../name", "/owner/name")):
        assert local_folder(path, "model") == path
    (tmp_path / "lerobot/me/cubes/meta").mkdir(parents=True)
    assert local_folder(Path("me/cubes"), "dataset") == tmp_path / "lerobot/me/cubes"
    assert hub[1] == []
