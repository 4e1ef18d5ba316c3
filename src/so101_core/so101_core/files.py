"""Paths that come from other processes, and writing that no crash or rival spoils."""

import hashlib
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from so101_core.errors import BadInputError, BusyError
from so101_core.folders import runtime_folder


def path_from_afar(text: str) -> Path:
    """Its sender's working folder is unknown, so it must be absolute, or begin with ~/."""
    path = Path(text.replace("~", str(Path.home()), text.startswith("~/")))
    if not path.is_absolute():
        raise BadInputError(f"The folder is {text!r}. Begin it with / or ~/.")
    return path


@contextmanager
def locked(root: Path, writer: str) -> Iterator[None]:
    """The lock leaves no file in the folder, and ends with the process, however that ends."""
    from filelock import lock_descriptor, unlock_descriptor

    try:
        root.mkdir(parents=True, exist_ok=True)
        descriptor = _open_to_lock(root)
    except OSError as error:
        raise BadInputError(f"{root}: {error.strerror}. Name a folder to write in.") from None
    try:
        if not lock_descriptor(descriptor, blocking=False):
            raise BusyError(
                f"Another {writer} is writing in {root}. End it, or name another folder."
            )
        try:
            yield
        finally:
            unlock_descriptor(descriptor)  # or a forked child would keep it
    finally:
        os.close(descriptor)


def _open_to_lock(folder: Path) -> int:
    """Windows cannot lock a folder, so there a file elsewhere stands for it."""
    if sys.platform == "win32":
        name = hashlib.sha256(os.fsencode(os.path.normcase(folder.resolve()))).hexdigest()
        return os.open(runtime_folder() / f"{name[:32]}.lock", os.O_RDWR | os.O_CREAT)
    return os.open(folder, os.O_RDONLY | os.O_DIRECTORY)


def flush_to_disk(path: Path) -> None:
    """A file's contents, or a folder's list of names. Windows has no such call for a folder."""
    if sys.platform == "win32" and path.is_dir():
        return
    descriptor = os.open(path, os.O_RDWR if sys.platform == "win32" else os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a name to write to. The file takes the place of `path` only if all goes well."""
    draft = path.with_name(f".{path.stem}.{os.getpid()}{path.suffix}")
    try:
        yield draft
        flush_to_disk(draft)
        draft.replace(path)
    except OSError as error:
        if error.filename == str(draft):
            error.filename = str(path)
        raise
    finally:
        draft.unlink(missing_ok=True)


def write_whole(path: Path, text: str) -> None:
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8", newline="\n")
