"""A camera that another program serves on a Unix socket, as `so101 twin --cameras` does.

A client connects twice, and sends one byte on each line to say what it is for. On the first it gets
the MODE, and then a NOTICE as each frame arrives. On the second it sends a NOTICE back, and gets
that frame's RGB bytes after one byte that says whether the frame is still to be had.
"""

import select
import socket
import struct
import threading
from contextlib import suppress
from functools import partial
from pathlib import Path

import numpy as np

from so101_core.errors import StaleCameraError
from so101_core.ports import Image, LazyFrame
from so101_perception.capture.stream import Mode

FOR_NOTICES, FOR_PIXELS = b"n", b"p"
MODE = struct.Struct("<HHd")
"""Width, height and rate."""
NOTICE = struct.Struct("<qd")
"""The frame's number, and its stamp by time.monotonic."""
PATIENCE = 2.0  # s


def receive(line: socket.socket, size: int) -> bytearray:
    data = bytearray(size)
    rest = memoryview(data)
    while rest:
        if not (count := line.recv_into(rest)):
            raise ConnectionResetError("closed at the other end")
        rest = rest[count:]
    return data


class SocketStream:
    def __init__(self, path: Path) -> None:
        self._path, self._lock = path, threading.Lock()
        self._notices, self._pixels = (socket.socket(socket.AF_UNIX) for _ in range(2))
        self.warnings: list[str] = []
        try:
            for line, purpose in ((self._notices, FOR_NOTICES), (self._pixels, FOR_PIXELS)):
                line.settimeout(PATIENCE)
                line.connect(str(path))
                line.sendall(purpose)
            width, height, rate = MODE.unpack(receive(self._notices, MODE.size))
        except OSError as error:
            self.close()
            raise self._silent(error) from None
        self.mode = Mode(width, height, rate, "RGB")

    def read(self, timeout: float) -> list[LazyFrame]:
        frames: list[LazyFrame] = []
        try:
            while select.select([self._notices], [], [], 0 if frames else timeout)[0]:
                notice = receive(self._notices, NOTICE.size)
                frames.append(LazyFrame(NOTICE.unpack(notice)[1], partial(self._fetch, notice)))
        except OSError as error:
            raise self._silent(error) from None
        return frames

    def close(self) -> None:
        self._notices.close()
        self._pixels.close()

    def _fetch(self, notice: bytearray) -> Image | None:
        shape = self.mode.height, self.mode.width, 3
        with self._lock:
            try:
                self._pixels.sendall(notice)
                if receive(self._pixels, 1)[0]:
                    data = receive(self._pixels, int(np.prod(shape)))
                    return np.frombuffer(data, np.uint8).reshape(shape)
            except OSError:  # Half a frame may be under way, so `read` must fail too, and reopen.
                with suppress(OSError):
                    self._notices.shutdown(socket.SHUT_RDWR)
        return None

    def _silent(self, error: OSError) -> StaleCameraError:
        return StaleCameraError(
            f"The camera {self._path} does not answer ({error.strerror or error}). Start the "
            "twin that serves it."
        )
