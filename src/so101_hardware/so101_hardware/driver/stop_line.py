"""Lets `so101 stop` reach every process of this user that drives an arm, with or without ROS."""

import os
import socket
import socketserver
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from so101_core.folders import runtime_folder
from so101_core.port_names import device_of
from so101_hardware.driver import stop_sockets

_ANSWER_TIME = 2.0  # s; bounds the wait for a process that hangs, so that the others are stopped
_POLL_PERIOD = 0.05  # s; bounds how long the listener takes to shut down


@contextmanager
def listening(port: str, stop: Callable[[], None]) -> Iterator[None]:
    """`port` may be another name for the arm. `stop` is called from another thread."""
    name = Path(port).absolute() if sys.platform != "win32" and os.path.lexists(port) else port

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
    try:
        with stop_sockets.bound(path, Handler) as server:
            threading.Thread(target=server.serve_forever, args=(_POLL_PERIOD,), daemon=True).start()
            try:
                yield
            finally:
                server.shutdown()
    finally:
        with suppress(OSError):  # On Windows, `so101 stop` may be reading it, and removes it later.
            path.unlink()


def stop_arms(only: Path | None = None) -> list[str]:
    """Stop every arm, or the one on this port. Returns the ports of those that were stopped."""
    stopped = []
    for line in _living_lines():
        with suppress(OSError), line.makefile("rb") as answers:
            port = os.fsdecode(answers.readline().removesuffix(b"\n"))
            if only is None or device_of(port) == device_of(only):
                line.sendall(b"stop\n")
                stopped += [port] if answers.readline() == b"stopped\n" else []
    return stopped


def clear_dead_lines() -> None:
    for line in _living_lines():
        line.close()


def _living_lines() -> Iterator[socket.socket]:
    """Connects to each in turn, and removes those whose process was killed."""
    for path in sorted(runtime_folder().glob("*.stop")):
        with suppress(OSError), stop_sockets.connected(path, _ANSWER_TIME) as line:
            yield line
