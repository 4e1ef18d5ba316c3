"""Paths that come from other processes, and writing that no crash or rival spoils."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from so101_core.errors import BadInputError, BusyError


def path_from_afar(text: str) -> Path:
    """Its sender's working folder is unknown, so it must be absolute, or begin with ~/."""
    path = Path(text.replace("~", str(Path.home()), text.startswith("~/")))
    if not path.is_absolute():
        raise BadInputError(f"The folder is {text!r}. Begin it with / or ~/.")
    return path


@contextmanager
def locked(root: Path, writer: str) -> Iterator[None]:
    """The lock is on the folder itself, and ends with the process, however that ends."""
    try:
        root.mkdir(parents=True, exist_ok=True)
        descriptor = os.open(root, os.O_RDONLY | os.O_DIRECTORY)
    except OSError as error:
        raise BadInputError(f"{root}: {error.strerror}. Name a folder to write in.") from None
    try:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise BusyError(
                f"Another {writer} is writing in {root}. End it, or name another folder."
            ) from None
        try:
            yield
        finally:
            fcntl.flock(descriptor, fcntl.LOCK_UN)  # or a forked child would keep it
    finally:
        os.close(descriptor)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a name to write to. The file takes the place of `path` only if all goes well."""
    draft = path.with_name(f".{path.stem}.{os.getpid()}{path.suffix}")
    try:
        yield draft
        with draft.open("rb") as file:
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        if error.filename == str(draft):
            error.filename = str(path)
        raise
    finally:
        draft.unlink(missing_ok=True)


def write_whole(path: Path, text: str) -> None:
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8")
