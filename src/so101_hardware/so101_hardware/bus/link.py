"""The wire under the bus: bytes out, bytes in."""

import errno
import sys
import time
from contextlib import suppress
from typing import Protocol

import serial

from so101_core.errors import BadInputError, BusLostError, BusyError
from so101_hardware.bus import serial_ports
from so101_hardware.bus.port_watch import PortWatch

if sys.platform == "win32":
    from so101_hardware.bus import windows_port as system
else:
    from so101_hardware.bus import posix_port as system

_REOPEN_PERIOD = 0.5  # s; longer than the driver takes to notice a loss, so it checks what returns
_FTDI_TIMER = 16  # ms; the adapter's default latency, unless it is lowered


class Link(Protocol):
    holds_back: float
    """Seconds for which the adapter may keep the end of a reply."""

    def write(self, data: bytes) -> None: ...

    def read(self, timeout: float) -> bytes:
        """Whatever has arrived, waiting up to `timeout` seconds for the first byte."""

    def set_baud_rate(self, rate: int) -> bool:
        """Whether the adapter has that rate."""

    def close(self) -> None:
        """Let other programs have the port. The next read or write takes it again."""


class SerialLink:
    """One process has a port at a time. After USB is replugged, it opens the same adapter again.

    The kernel refuses the port to other programs, unless root runs them. While one of those has it
    open, every read and write raises BusLostError, since two on one bus garble each other.
    """

    def __init__(self, path: str, baud_rate: int) -> None:
        self._name, self._baud_rate = path, baud_rate
        self._serial: serial.Serial | None = _open(path, baud_rate)
        self._watch = PortWatch(path)
        self._path = serial_ports.stable_name(path)
        self._reopen_at = 0.0
        self._refusal: BusyError | None = None
        self.holds_back = _holding_time(path)

    def write(self, data: bytes) -> None:
        try:
            self._port().write(data)
        except system.ERRORS as error:
            raise self._lose() from error

    def read(self, timeout: float) -> bytes:
        try:
            return system.read(self._port(), timeout)
        except system.ERRORS as error:
            raise self._lose() from error

    def set_baud_rate(self, rate: int) -> bool:
        try:
            self._port().baudrate = rate
        except (*system.ERRORS, ValueError):
            return False
        self._baud_rate = rate
        return True

    def close(self) -> None:
        port, self._serial = self._serial, None
        if port is not None:
            self._watch.close()
            with suppress(*system.ERRORS):
                system.close(port)

    def _port(self) -> serial.Serial:
        if self._serial is None and time.monotonic() >= self._reopen_at:
            self._reopen_at = time.monotonic() + _REOPEN_PERIOD
            try:
                self._serial = _open(self._path, self._baud_rate)
            except (BadInputError, BusyError) as error:
                self._refusal = error if isinstance(error, BusyError) else None
            else:
                self._watch, self._refusal = PortWatch(self._path), None
                self.holds_back = _holding_time(self._path)
        if self._serial is None:
            raise self._gone()
        if self._watch.changed() and not self._watch.intruder:
            self._serial.baudrate = self._baud_rate  # which restores all the port's settings
        if self._watch.intruder:
            raise BusLostError(
                f"{self._name} was opened by {self._watch.intruder}, so nothing more is sent to "
                "the arm.",
                "End that program.",
            )
        return self._serial

    def _lose(self) -> BusLostError:
        self.close()
        self._reopen_at = time.monotonic() + _REOPEN_PERIOD
        return self._gone()

    def _gone(self) -> BusLostError:
        if self._refusal is not None:
            return BusLostError(self._refusal.cause, self._refusal.remedy)
        return BusLostError(f"{self._name} has gone.", "Plug the arm's USB cable in again.")


def _holding_time(path: str) -> float:
    """Only Linux says whether it is an FTDI adapter, which waits so long to fill a packet."""
    milliseconds = serial_ports.latency_timer_ms(path) if sys.platform == "linux" else _FTDI_TIMER
    return (milliseconds or 0) / 1000


def _open(path: str, baud_rate: int) -> serial.Serial:
    serial_ports.check_unambiguous(path)
    # Our own programs lock the port. LeRobot and the SDK do not, so we look for them as well.
    if user := serial_ports.other_user(path):
        raise BusyError(f"Cannot open {path}: {user} is using it.", "End that program first.")
    try:
        port = system.open_exclusively(path, baud_rate)
    except (*system.ERRORS, ValueError) as error:
        if (number := getattr(error, "errno", 0)) in (errno.EAGAIN, errno.EBUSY):
            cause = f"Cannot open {path}: another program is using it."
            raise BusyError(cause, "End that program first.") from None
        cause, remedy = {
            errno.ENOENT: ("it does not exist", "Plug the arm in; 'so101 devices' lists the ports"),
            errno.EACCES: ("permission denied", system.permission_remedy(path)),
        }.get(number, ("it is not a serial port", "'so101 devices' lists them"))
        raise BadInputError(f"Cannot open {path}: {cause}.", f"{remedy}.") from None
    # An FTDI adapter forgets this when it is unplugged. 'so101 devices' reports a refusal.
    if serial_ports.latency_timer_ms(path) is not None:
        with suppress(ValueError):
            port.set_low_latency_mode(True)
    return port
