"""The keyboard on Linux and macOS."""

import os
import re
import select
import sys
import termios
import tty
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

_KEY = re.compile(r"\x1b[\[O][0-9;]*[A-Za-z~]|.", re.DOTALL)
_ARROWS = {f"\x1b{mode}{c}": name for mode in "[O" for c, name in (("C", "right"), ("D", "left"))}


def is_there() -> bool:
    return sys.stdin is not None and sys.stdin.isatty()


@contextmanager
def keys() -> Iterator[Callable[[], list[str]]]:
    """Yields a function that returns the keys pressed since: characters, `left` and `right`."""
    keyboard = sys.stdin.fileno()

    def pressed() -> list[str]:
        if not select.select([keyboard], [], [], 0)[0]:
            return []
        typed = os.read(keyboard, 4096).decode(errors="replace") or "\x04"
        return [_ARROWS.get(key, key) for key in _KEY.findall(typed)]

    before = termios.tcgetattr(keyboard)
    tty.setcbreak(keyboard)
    try:
        yield pressed
    finally:
        with suppress(termios.error):
            termios.tcsetattr(keyboard, termios.TCSAFLUSH, before)


def discard_typed() -> None:
    termios.tcflush(sys.stdin.fileno(), termios.TCIFLUSH)


def read_line(meanwhile: Callable[[], None] | None) -> str | None:
    """None at the end of input."""
    keyboard = sys.stdin.fileno()
    while meanwhile is not None and not select.select([keyboard], [], [], 0)[0]:
        meanwhile()
    return os.read(keyboard, 4096).decode(errors="replace") or None
