"""A serial port's name is a path, except on Windows. Looking at it there would open the port."""

import os
import sys
from pathlib import Path

from serial.tools import list_ports


def device_of(path: str | Path) -> str:
    """The same for every name of one port."""
    if sys.platform == "win32":
        return str(path).upper().strip("\\.")
    return os.path.realpath(path)


def is_plugged_in(path: str | Path) -> bool:
    if sys.platform == "win32":
        return device_of(path) in (device_of(port.device) for port in list_ports.comports())
    return Path(path).exists()
