"""Where we keep a user's files, by the XDG conventions on every system."""

import os
import sys
import tempfile
from pathlib import Path

from so101_core.errors import BadInputError


def data_folder(name: str) -> Path:
    """A folder under ~/.local/share/so101, made if need be."""
    return _folder("XDG_DATA_HOME", ".local/share", name)


def cache_folder(name: str) -> Path:
    """The same under ~/.cache/so101, for what can be made again."""
    return _folder("XDG_CACHE_HOME", ".cache", name)


def _folder(variable: str, default: str, name: str) -> Path:
    folder = Path(os.environ.get(variable) or Path.home() / default, "so101", name)
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def runtime_folder() -> Path:
    """A folder that only this user can enter, for sockets."""
    root = os.environ.get("XDG_RUNTIME_DIR", "")
    root = root if root and Path(root).is_dir() else ""
    if sys.platform == "win32":  # where each user has a temporary folder
        folder = Path(root or tempfile.gettempdir(), "so101")
        folder.mkdir(exist_ok=True)
        return folder
    folder = Path(root or "/tmp", f"so101-{os.getuid()}")
    folder.mkdir(mode=0o700, exist_ok=True)
    if folder.lstat().st_uid != os.getuid():
        raise BadInputError(
            f"{folder} is another user's. Set XDG_RUNTIME_DIR to a folder of yours."
        )
    return folder
