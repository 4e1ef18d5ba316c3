"""A socket with a name in this user's runtime folder, by which `so101 stop` finds a process.

On Windows, Python has no Unix sockets. There the file holds the number of a TCP port on loopback,
and its owner keeps it open, so that nobody can remove it while that process lives.
"""

import socket
import socketserver
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

Handler = type[socketserver.BaseRequestHandler]

if sys.platform == "win32":
    _LOOPBACK = "127.0.0.1"

    @contextmanager
    def bound(path: Path, handler: Handler) -> Iterator[socketserver.TCPServer]:
        with socketserver.TCPServer((_LOOPBACK, 0), handler) as server, path.open("w") as file:
            print(server.server_address[1], file=file, flush=True)
            yield server

    def connected(path: Path, timeout: float) -> socket.socket:
        try:
            path.unlink()
        except PermissionError:
            if number := path.read_text().strip():
                return socket.create_connection((_LOOPBACK, int(number)), timeout)
        raise ConnectionRefusedError

else:

    @contextmanager
    def bound(path: Path, handler: Handler) -> Iterator[socketserver.TCPServer]:
        with socketserver.UnixStreamServer(str(path), handler) as server:
            yield server

    def connected(path: Path, timeout: float) -> socket.socket:
        """Raises ConnectionRefusedError, and removes the name, if its process was killed."""
        line = socket.socket(socket.AF_UNIX)
        line.settimeout(timeout)
        try:
            line.connect(str(path))
        except OSError as error:
            line.close()
            if isinstance(error, ConnectionRefusedError):
                path.unlink()
            raise
        return line
