"""Lets `so101 stop` reach every process of this user that drives an arm, with or without ROS."""

import os
import socket
import socketserver
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from so101_core.folders import runtime_folder

_ANSWER_TIME = 2.0  # s; bounds the wait for a process that hangs, so that the others are stopped
_POLL_PERIOD = 0.05  # s; bounds how long the listener takes to shut down


@contextmanager
def listening(port: str, stop: Callable[[], None]) -> Iterator[None]:
    """`port` may be another name for the arm. `stop` is called from another thread."""
    name = Path(port).absolute() if os.path.lexists(port) else port

    class Handler(socketserver.StreamRequestHandler):
        timeout = _ANSWER_TIME

        def handle(self) -> None:
            with suppress(OSError):
                self.wfile.write(os.fsencode(name) + b"\n")
                if self.rfile.readline(16) == b"stop\n":
                    stop()
                    self.wfile.write(b"stopped\n")

    path = runtime_folder() / f"{os.getpid()}-{threading.get_native_id()}.stop"
    path.unlink(missing_ok=True)
    with socketserver.UnixStreamServer(str(path), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(_POLL_PERIOD,), daemon=True).start()
        try:
            yield
        finally:
            path.unlink(missing_ok=True)
            server.shutdown()


def stop_arms(only: Path | None = None) -> list[str]:
    """Stop every arm, or the one on this port. Returns the ports of those that were stopped."""
    stopped = []
    for line in _living_lines():
        with suppress(OSError), line.makefile("rb") as answers:
            port = os.fsdecode(answers.readline().removesuffix(b"\n"))
            if only is None or Path(port).resolve() == only.resolve():
                line.sendall(b"stop\n")
                stopped += [port] if answers.readline() == b"stopped\n" else []
    return stopped


def clear_dead_lines() -> None:
    for line in _living_lines():
        line.close()


def _living_lines() -> Iterator[socket.socket]:
    """Connects to each in turn, and removes those whose process was killed."""
    for path in sorted(runtime_folder().glob("*.stop")):
        with socket.socket(socket.AF_UNIX) as line, suppress(OSError):
            line.settimeout(_ANSWER_TIME)
            try:
                line.connect(str(path))
            except ConnectionRefusedError:
                path.unlink()
            else:
                yield line
