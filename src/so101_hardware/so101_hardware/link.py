"""The wire under the bus: bytes out, bytes in."""

import errno
import select
import termios
from typing import Protocol

import serial

from so101_core.errors import BadInputError, BusLostError

_PORT_ERRORS = (OSError, termios.error)


class Link(Protocol):
    def write(self, data: bytes) -> None: ...

    def read(self, timeout: float) -> bytes:
        """Whatever has arrived, waiting up to `timeout` seconds for the first byte."""

    def close(self) -> None: ...


class SerialLink:
    def __init__(self, path: str, baud_rate: int) -> None:
        self._path = path
        try:
            self._serial = serial.Serial(
                path, baud_rate, timeout=0, write_timeout=1, exclusive=True
            )
        except (*_PORT_ERRORS, ValueError) as error:
            remedy = {
                errno.ENOENT: "it does not exist. Plug the arm in, and look in /dev/serial/by-id",
                errno.EACCES: "permission denied. Run 'sudo usermod -aG dialout $USER', re-login",
                errno.EAGAIN: "another program is using it. End that program first",
            }.get(getattr(error, "errno", 0), "it is not a serial port. Look in /dev/serial/by-id")
            raise BadInputError(f"Cannot open {path}: {remedy}.") from None

    def write(self, data: bytes) -> None:
        try:
            self._serial.write(data)
        except _PORT_ERRORS as error:
            raise self._gone() from error

    def read(self, timeout: float) -> bytes:
        try:
            if not select.select([self._serial], [], [], timeout)[0]:
                return b""
            return bytes(self._serial.read(4096))
        except _PORT_ERRORS as error:
            raise self._gone() from error

    def close(self) -> None:
        self._serial.close()

    def _gone(self) -> BusLostError:
        return BusLostError(f"{self._path} has gone. Check the USB cable, then restart the driver.")
