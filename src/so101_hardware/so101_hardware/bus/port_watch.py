"""Notices when another program opens a serial port, by Linux's inotify. Elsewhere it is idle."""

import ctypes
import os
import struct
import sys
from contextlib import suppress

from so101_hardware.bus import serial_ports

_IN_CLOSE = 0x18  # inotify's mask for both kinds of closing
_IN_OPEN = 0x20  # inotify's mask for opening
_EVENT = struct.Struct("iIII")  # struct inotify_event; a watch on a file gives no names
_MOST_EVENTS = 256  # events; bounds one read


class PortWatch:
    """Make it after opening the port, so that our own opening does not count."""

    def __init__(self, path: str) -> None:
        self._path, self._events = path, -1
        self.intruder: str | None = None
        """Who else has the port open, as of the last `changed`."""
        if sys.platform == "linux":
            libc = ctypes.CDLL(None)
            self._events = libc.inotify_init1(os.O_NONBLOCK | os.O_CLOEXEC)
            libc.inotify_add_watch(self._events, os.fsencode(path), _IN_OPEN | _IN_CLOSE)

    def changed(self) -> bool:
        """Whether anyone has opened or closed the port since the last call."""
        try:
            events = os.read(self._events, _MOST_EVENTS * _EVENT.size)
        except OSError:
            return False
        _, last, _, _ = _EVENT.unpack(events[-_EVENT.size :])
        # Both are needed: /proc hides other users' programs, and inotify merges like events.
        unnamed = "another program" if last & _IN_OPEN else None
        self.intruder = serial_ports.other_user(self._path) or unnamed
        return True

    def close(self) -> None:
        events, self._events = self._events, -1
        with suppress(OSError):
            os.close(events)
