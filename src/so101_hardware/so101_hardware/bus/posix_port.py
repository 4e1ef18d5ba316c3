"""A serial port on Linux and macOS."""

import errno
import fcntl
import grp
import os
import select
import termios
from contextlib import suppress
from pathlib import Path

import serial

ERRORS = (OSError, termios.error)


def open_exclusively(path: str, baud_rate: int) -> serial.Serial:
    port = serial.Serial(path, baud_rate, timeout=0, write_timeout=1, exclusive=True)
    fcntl.ioctl(port, termios.TIOCEXCL)  # pyserial's `exclusive` is only an advisory flock
    return port


def read(port: serial.Serial, timeout: float) -> bytes:
    """Whatever has arrived, waiting up to `timeout` seconds for the first byte."""
    if not select.select([port.fileno()], [], [], timeout)[0]:
        return b""
    try:
        data = os.read(port.fileno(), 4096)
    except BlockingIOError:
        return b""
    if not data:
        raise OSError(errno.ENODEV, "the port has gone")
    return data


def close(port: serial.Serial) -> None:
    with suppress(*ERRORS):
        fcntl.ioctl(port, termios.TIOCNXCL)
    port.close()


def permission_remedy(path: str) -> str:
    group = "dialout"
    with suppress(OSError, KeyError):
        if gid := Path(path).stat().st_gid:
            group = grp.getgrgid(gid).gr_name
    return f"To have it for good, run 'sudo usermod -aG {group} $USER', then log out and in"
