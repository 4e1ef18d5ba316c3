"""Temporary folders that a graph's start can clear, if their process is killed."""

import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

PREFIX = "so101-"
LEDGER = "so101-scratch"
"""A file in each folder, on which its users hold a shared lock."""


@contextmanager
def scratch_folder() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix=PREFIX) as name, ExitStack() as stack:
        if sys.platform != "win32":  # which runs no graph
            import fcntl

            ledger = stack.enter_context(Path(name, "new").open("w"))
            fcntl.flock(ledger, fcntl.LOCK_SH)
            Path(ledger.name).rename(Path(name, LEDGER))  # so that it is never seen unlocked
        yield Path(name)
