"""Keeps one job from replacing the results of another."""

import hashlib
import itertools
import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from so101_core.errors import BadInputError
from so101_core.files import locked


@dataclass(frozen=True)
class Results:
    """What a job writes in its folder."""

    files: tuple[str, ...]
    """Names or glob patterns. The first is a JSON object, whose key `job` says whose they are."""
    job: str | None = None
    """From `job_identity`. None for a job that is never the same twice."""

    def require_room(self, folder: Path) -> None:
        if found := self._foreign_file(folder):
            raise BadInputError(
                f"{found} belongs to another job, and would be replaced. Name a new folder, such "
                f"as {self.first_free(folder)}, or move that job's files away."
            )

    def first_free(self, folder: Path) -> Path:
        """The first of `folder`, `folder-2` and so on that has room."""
        return next(path for path in _numbered(folder) if not self._foreign_file(path))

    @contextmanager
    def writing(self, folder: Path | None) -> Iterator[None]:
        """Makes the folder, if there is one, and keeps other jobs out of it meanwhile."""
        if folder is None:
            yield
            return
        with locked(folder, "job"):
            self.require_room(folder)
            yield

    def _foreign_file(self, folder: Path) -> Path | None:
        with suppress(OSError, ValueError, TypeError, KeyError, RecursionError):
            if self.job and json.loads((folder / self.files[0]).read_bytes())["job"] == self.job:
                return None
        return next((path for name in self.files for path in sorted(folder.glob(name))), None)


def job_identity(command: str, *request: object) -> str:
    """The same for the same command, which may resume or repeat itself."""
    return f"{command}-{hashlib.sha256(repr(request).encode()).hexdigest()[:12]}"


def unused_name(file: Path) -> Path:
    """The first of `name.png`, `name-2.png` and so on that does not exist."""
    names = (Path(f"{stem}{file.suffix}") for stem in _numbered(file.with_suffix("")))
    return next(name for name in names if not name.exists())


def _numbered(path: Path) -> Iterator[Path]:
    yield path
    base = path if path.name not in ("", "..") else path.resolve()
    yield from (Path(f"{base}-{number}") for number in itertools.count(2))
