"""The keyboard in a Windows console."""

import ctypes
import msvcrt
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from ctypes import wintypes

assert sys.platform == "win32"  # Elsewhere, mypy skips the rest.

_PREFIXES = b"\x00\xe0"  # of the keys that have no character; the second is also a letter
_ARROWS = {b"M": "right", b"K": "left"}
_END_OF_INPUT = "\x1a"  # Ctrl-Z
_POLL_PERIOD = 0.02  # s; typing feels immediate


def is_there() -> bool:
    """`isatty` is also true of NUL, but only a console has a mode."""
    if sys.stdin is None or not sys.stdin.isatty():
        return False
    handle = wintypes.HANDLE(msvcrt.get_osfhandle(sys.stdin.fileno()))
    return bool(ctypes.windll.kernel32.GetConsoleMode(handle, ctypes.byref(wintypes.DWORD())))


@contextmanager
def keys() -> Iterator[Callable[[], list[str]]]:
    """Yields a function that returns the keys pressed since: characters, `left` and `right`."""
    yield _pressed


def discard_typed() -> None:
    _pressed()


def read_line(meanwhile: Callable[[], None] | None) -> str | None:
    """None at the end of input. It is read key by key, since a console's line cannot be polled."""
    line = ""
    while True:
        for key in _pressed():
            if key in ("\r", _END_OF_INPUT):
                _echo("\n")
                return line if key == "\r" else None
            if key == "\b" and line:
                line = line[:-1]
                _echo("\b \b")
            elif len(key) == 1 and key.isprintable():
                line += key
                _echo(key)
        if meanwhile is None:
            time.sleep(_POLL_PERIOD)
        else:
            meanwhile()


def _pressed() -> list[str]:
    found = []
    while msvcrt.kbhit():
        key = msvcrt.getch()  # After `getwch`, `kbhit` does not tell whether a second half waits.
        if key in _PREFIXES and msvcrt.kbhit():
            found.append(_ARROWS.get(msvcrt.getch(), "other"))
        else:
            found.append(key.decode("oem", "replace"))
    return found


def _echo(text: str) -> None:
    print(text, end="", file=sys.stderr, flush=True)
