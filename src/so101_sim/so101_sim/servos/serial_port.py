"""Serves a virtual bus on a pseudo-terminal, which any program can open as a serial port."""

import array
import fcntl
import os
import select
import termios
import time
from contextlib import suppress
from pathlib import Path

import serial
from serial import serialposix

from so101_core.errors import BadInputError
from so101_sim.servos.wire import VirtualBus
from so101_sim.twin import Twin

_FRAME_GAP = 0.05  # s of silence, after which an unfinished packet is dropped
_OUTPUT_SPEED = 10  # c_ospeed, in struct termios2
_TIOCGEXCL = 0x80045440  # Linux's ioctl that reads a terminal's exclusive mode
_STEP = 0.004  # s of physics at a time; under half of the driver's period
_MOST_CATCH_UP = 0.02  # s of physics before the port is served again


class VirtualPort:
    def __init__(self, bus: VirtualBus, link: Path) -> None:
        self._bus, self._link = bus, link
        self._ends: tuple[int, serial.Serial] | None = None
        self._last_heard = 0.0
        # A twin that was killed leaves a link to nothing. Anything else there is not ours.
        if link.is_symlink() and not link.exists():
            link.unlink()
        self._plug_in()
        if not bus.plugged_in:
            self.close()

    def serve(self, timeout: float) -> None:
        """Answer what has come, or comes within the timeout."""
        if not self._bus.plugged_in:
            self.close()
            time.sleep(timeout)
            return
        near, far = self._ends or self._plug_in()
        if not select.select([near], [], [], timeout)[0]:
            if time.monotonic() - self._last_heard > _FRAME_GAP:
                self._bus.line_idle()
                _end_stale_exclusion(far.fileno())
            return
        self._last_heard, self._bus.baud_rate = time.monotonic(), _baud_rate(far.fileno())
        with suppress(BlockingIOError):  # as on a real wire, replies that nobody reads are lost
            os.write(near, self._bus.exchange(os.read(near, 4096)))

    def close(self) -> None:
        if self._ends is not None:
            self._link.unlink(missing_ok=True)
            os.close(self._ends[0])
            self._ends[1].close()
            self._ends = None

    def _plug_in(self) -> tuple[int, serial.Serial]:
        near, far = os.openpty()
        os.set_blocking(near, False)
        try:
            self._link.symlink_to(os.ttyname(far))
            # Holding the far end open keeps the port alive between one program and the next.
            self._ends = near, serial.Serial(os.ttyname(far), self._bus.baud_rate)
        except OSError as error:
            os.close(near)
            raise BadInputError(
                f"Cannot make the link {self._link}: {error.strerror}. Choose a new name in a "
                "folder that you may write to."
            ) from None
        finally:
            os.close(far)
        return self._ends


def _end_stale_exclusion(terminal: int) -> None:
    """A real port's exclusive mode ends when its user is killed. A pseudo-terminal's would last."""
    with suppress(OSError):
        if any(fcntl.ioctl(terminal, _TIOCGEXCL, bytes(4))):
            fcntl.flock(terminal, fcntl.LOCK_EX | fcntl.LOCK_NB)  # fails while our driver lives
            fcntl.ioctl(terminal, termios.TIOCNXCL)
            fcntl.flock(terminal, fcntl.LOCK_UN)


def _baud_rate(terminal: int) -> int:
    """What the program at the far end has set."""
    settings = array.array("i", [0] * 64)
    fcntl.ioctl(terminal, serialposix.TCGETS2, settings)
    return settings[_OUTPUT_SPEED]


class RealTime:
    """Keeps a twin level with the wall clock while its port is served."""

    def __init__(self, twin: Twin, port: VirtualPort) -> None:
        self._twin, self._port = twin, port
        self.zero = time.monotonic() - twin.time
        """time.monotonic at the twin's time 0."""

    def step(self) -> None:
        self._port.serve(max(0.0, _STEP - self._behind()))
        if (behind := self._behind()) >= _STEP:
            self._twin.advance(min(behind, _MOST_CATCH_UP))

    def _behind(self) -> float:
        return time.monotonic() - self.zero - self._twin.time
