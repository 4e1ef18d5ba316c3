"""Puts several files into a folder, so that a crash ends with all of them there or none.

They are written in a draft folder. Renaming that folder decides the matter; the files then move
to their places one by one, in a given order, and whoever finds some left over moves the rest.
"""

import shutil
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote, unquote

from so101_core.files import flush_to_disk
from so101_data.folder import Folder

DRAFT, DECIDED = ".so101-draft", ".so101-decided"


class FileJournal:
    """Files are named by their paths within `root`."""

    def __init__(self, root: Path) -> None:
        self._root, self._draft, self._decided = root, root / DRAFT, root / DECIDED

    def begin(self) -> None:
        self.abandon()
        self._draft.mkdir()

    def draft(self, name: str) -> Path:
        """Where to write a file."""
        return self._draft / quote(name, safe="")

    def abandon(self) -> None:
        shutil.rmtree(self._draft, ignore_errors=True)

    def commit(self, order: Sequence[str]) -> None:
        for place, name in enumerate(order):
            draft = self.draft(name)
            flush_to_disk(draft)
            draft.rename(draft.with_name(f"{place:04d}-{draft.name}"))
        flush_to_disk(self._draft)
        self._draft.rename(self._decided)
        flush_to_disk(self._root)
        self.finish()

    def pending(self) -> dict[str, Path]:
        """The files that are decided on and have yet to move, in order."""
        paths = sorted(self._decided.glob("[0-9][0-9][0-9][0-9]-*"))
        return {unquote(path.name.partition("-")[2]): path for path in paths}

    def finish(self) -> None:
        for name, path in self.pending().items():
            target = Folder(self._root).path(name)
            _make(target.parent)
            path.replace(target)
            flush_to_disk(target.parent)
        shutil.rmtree(self._decided, ignore_errors=True)


def _make(folder: Path) -> None:
    if not folder.is_dir():
        _make(folder.parent)
        folder.mkdir()
        flush_to_disk(folder.parent)
