"""Serves a virtual bus on a pseudo-terminal, which any program can open as a serial port."""

import os
import select
import time
import tty
from contextlib import suppress
from pathlib import Path

from so101_core.errors import BadInputError
from so101_sim.twin import Twin
from so101_sim.wire import VirtualBus

_FRAME_GAP = 0.05
_STEP = 0.004
_MOST_CATCH_UP = 0.02


class VirtualPort:
    def __init__(self, bus: VirtualBus, link: Path) -> None:
        self._bus, self._link = bus, link
        # A twin that was killed leaves a link to nothing. Anything else there is not ours.
        if link.is_symlink() and not link.exists():
            link.unlink()
        # Holding the far end open keeps the port alive between one program and the next.
        self._near, self._far = os.openpty()
        tty.setraw(self._far)
        os.set_blocking(self._near, False)
        try:
            link.symlink_to(os.ttyname(self._far))
        except OSError as error:
            self._close_ends()
            raise BadInputError(
                f"Cannot make the link {link}: {error.strerror}. Choose a new name in a folder "
                "that you may write to."
            ) from None
        self.last_heard = 0.0

    def serve(self, timeout: float) -> None:
        """Answer what has come, or comes within the timeout."""
        if not select.select([self._near], [], [], timeout)[0]:
            if time.monotonic() - self.last_heard > _FRAME_GAP:
                self._bus.line_idle()
            return
        self.last_heard = time.monotonic()
        with suppress(BlockingIOError):  # as on a real wire, replies that nobody reads are lost
            os.write(self._near, self._bus.exchange(os.read(self._near, 4096)))

    def close(self) -> None:
        self._link.unlink(missing_ok=True)
        self._close_ends()

    def _close_ends(self) -> None:
        os.close(self._near)
        os.close(self._far)


class RealTime:
    """Keeps a twin level with the wall clock while its port is served."""

    def __init__(self, twin: Twin, port: VirtualPort) -> None:
        self._twin, self._port = twin, port
        self._zero = time.monotonic() - twin.time

    def step(self) -> None:
        self._port.serve(max(0.0, _STEP - self._behind()))
        if (behind := self._behind()) >= _STEP:
            self._twin.advance(min(behind, _MOST_CATCH_UP))

    def _behind(self) -> float:
        return time.monotonic() - self._zero - self._twin.time
