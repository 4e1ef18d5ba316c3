"""Lets a name on Hugging Face stand for a folder. Nothing is fetched that is here already."""

import os
import re
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal

from so101_core.errors import BadInputError

RepoType = Literal["model", "dataset"]

_FILES: dict[RepoType, list[str]] = {
    "model": ["*.json", "*.safetensors", "*.model", "*.txt", "*.jinja"],  # and so no pickle
    "dataset": ["meta/*", "data/*", "videos/*", "so101/*"],
}
_UNUSED = ["*training_state/*"]
_WHOLE = "so101-whole"  # marks a download that has ended, since an interrupted one looks alike


def is_hub_name(path: Path) -> bool:
    """OWNER/NAME, unless OWNER is a folder here: a slip in a path must not go on the network."""
    named = re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", path.as_posix(), re.ASCII)
    return bool(named) and not os.path.lexists(path.parts[0])


def local_folder(path: Path, kind: RepoType) -> Path:
    """The path itself, unless it is a name on Hugging Face."""
    if not is_hub_name(path):
        return path
    name = path.as_posix()
    if kind == "dataset" and (recorded_by_lerobot(name) / "meta").is_dir():
        return recorded_by_lerobot(name)
    return download(name, kind)


def recorded_by_lerobot(name: str) -> Path:
    """Where `lerobot-record` keeps the dataset of this name."""
    from huggingface_hub.constants import HF_HOME

    return Path(os.environ.get("HF_LEROBOT_HOME", f"{HF_HOME}/lerobot"), name).expanduser()


def download(name: str, kind: RepoType) -> Path:
    """Announces the size first. An interrupted download resumes."""
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import snapshot_download

    def snapshot(**options: bool) -> Any:
        return snapshot_download(
            name, repo_type=kind, allow_patterns=_FILES[kind], ignore_patterns=_UNUSED, **options
        )

    with suppress(OSError, ValueError):
        if _mark(folder := Path(str(snapshot(local_files_only=True)))).exists():
            return folder
    try:
        size = sum(file.file_size for file in snapshot(dry_run=True) if file.will_download)
        print(f"so101: downloading {name} from Hugging Face: {size / 1e6:.0f} MB.", file=sys.stderr)
        folder = Path(str(snapshot()))
    except Exception as error:  # The library lets those of its HTTP client through.
        raise BadInputError(
            f"{name} is no folder here, and Hugging Face does not give such a {kind} "
            f"({type(error).__name__}).",
            "Check the name and the network. For a private one, run 'hf auth login'.",
        ) from None
    _mark(folder).touch()
    return folder


def _mark(snapshot: Path) -> Path:
    return snapshot.parents[1] / f".{_WHOLE}-{snapshot.name}"
