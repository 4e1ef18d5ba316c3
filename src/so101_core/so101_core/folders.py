"""Where we keep a user's files, by the XDG conventions."""

import os
from pathlib import Path


def data_folder(name: str) -> Path:
    """A folder under ~/.local/share/so101, made if need be."""
    root = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local" / "share")
    folder = root / "so101" / name
    folder.mkdir(parents=True, exist_ok=True)
    return folder
