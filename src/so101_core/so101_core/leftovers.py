"""Clears the scratch folders and the shared memory that a graph leaves if it is killed.

A scratch folder's ledger lists its users' files in Fast DDS's shared memory, whose names do not say
which program made them.
"""

import atexit
import fcntl
import os
import re
import shutil
import signal
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from pathlib import Path

from so101_core.scratch import LEDGER, PREFIX, scratch_folder

SHARED_MEMORY = Path("/dev/shm")
_GRAPH_LEDGER = "SO101_LEDGER"  # an environment variable
_SEGMENT = re.compile(r"fastrtps_(?:[0-9a-f]{16}|port\d+)")
_LOCK_SUFFIXES = ("_el", "_sl")  # Fast DDS's exclusive and shared lock files


@contextmanager
def graph_folder() -> Iterator[Path]:
    """A scratch folder whose ledger the processes that are started meanwhile write in too.

    A port outlasts even an orderly end of its owner, if a process that sent to it was killed.
    """
    with scratch_folder() as folder:
        os.environ[_GRAPH_LEDGER] = str(ledger := folder / LEDGER)
        try:
            yield folder
        finally:
            os.environ.pop(_GRAPH_LEDGER, None)
            with suppress(OSError):
                _remove_segments(ledger.read_text())


@contextmanager
def keeping_graph_folder() -> Iterator[None]:
    """For a node, which may outlive the process that made the folder."""
    with ExitStack() as stack:
        with suppress(KeyError, OSError):
            ledger = stack.enter_context(Path(os.environ[_GRAPH_LEDGER]).open())
            fcntl.flock(ledger, fcntl.LOCK_SH)
        yield


@cache
def _own_ledger() -> Path:
    """It lasts as long as the process, since DDS may keep its memory after ROS has shut down."""
    stack = ExitStack()
    atexit.register(stack.close)
    return stack.enter_context(scratch_folder()) / LEDGER


def note_shared_memory() -> None:
    """Lists the segments and ports whose lock files this process has open."""
    names = []
    for descriptor in Path("/proc/self/fd").glob("*"):
        with suppress(OSError):
            if (path := descriptor.readlink()).parent == SHARED_MEMORY.resolve():
                names.append(path.name)
    with (
        suppress(OSError),
        Path(os.environ.get(_GRAPH_LEDGER) or _own_ledger()).open("a") as ledger,
    ):
        print(*names, file=ledger)


def clear_leftovers() -> None:
    """Removes this user's scratch folders that nobody holds, and what their ledgers list."""
    for path in Path(tempfile.gettempdir()).glob(f"{PREFIX}*"):
        with suppress(OSError):
            if path.is_symlink() or path.stat().st_uid != os.getuid():
                continue
            with (path / LEDGER).open(errors="replace") as ledger:
                fcntl.flock(ledger, fcntl.LOCK_EX | fcntl.LOCK_NB)
                _remove_segments(ledger.read())
                shutil.rmtree(path)


def _remove_segments(ledger: str) -> None:
    """As `fastdds shm clean` does. A port stays if any program still has it open."""
    for name in set(_SEGMENT.findall(ledger)):
        locks = [SHARED_MEMORY / f"{name}{suffix}" for suffix in _LOCK_SUFFIXES]
        with suppress(OSError), ExitStack() as stack:
            for path in filter(Path.exists, locks):
                fcntl.flock(stack.enter_context(path.open()), fcntl.LOCK_EX | fcntl.LOCK_NB)
            if "port" in name:
                stack.enter_context(_opened_alone(SHARED_MEMORY / name))
            for path in (SHARED_MEMORY / name, SHARED_MEMORY / f"sem.{name}_mutex", *locks):
                path.unlink(missing_ok=True)


@contextmanager
def _opened_alone(port: Path) -> Iterator[None]:
    """Raises OSError if the port is open or mapped elsewhere, for then Linux grants no lease.

    Senders hold no lock, and the last to let go removes the port by its name. Had we removed it
    first, that could be a new node's port, and the node would never hear another message.
    """
    with port.open("rb") as file:
        # A lease signals when someone opens the file. Unlike SIGIO, SIGURG does not end us.
        fcntl.fcntl(file, fcntl.F_SETSIG, signal.SIGURG)
        fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_WRLCK)
        yield
