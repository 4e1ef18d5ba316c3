"""The terminal: notes on it, the Operator port on it, and its keys one by one."""

import os
import re
import select
import sys
import termios
import tty
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from so101_core.operator import Operator, OperatorRequest

_ANSWERS = {"y": True, "yes": True, "n": False, "no": False, "?": None}
_KEY = re.compile(r"\x1b[\[O][0-9;]*[A-Za-z~]|.", re.DOTALL)
_KEY_NAMES = {" ": "space", "\n": "enter", "\r": "enter", "\x1b": "escape", "\x04": "escape"}
_KEY_NAMES |= {f"\x1b{mode}{c}": n for mode in "[O" for c, n in (("C", "right"), ("D", "left"))}


def note(text: str) -> None:
    """Progress and warnings. A closed terminal must not keep an arm from parking."""
    with suppress(OSError):
        print(text, file=sys.stderr, flush=True)


class TerminalOperator:
    def do(self, request: OperatorRequest, meanwhile: Callable[[], None] | None = None) -> bool:
        line = _prompt(f"{request.text}\n  Enter when done, q to give up: ", meanwhile)
        return line is not None and line not in ("q", "quit")

    def says(self, request: OperatorRequest) -> bool | None:
        while (line := _prompt(f"{request.text} [y/n/?] ")) is not None:
            if line in _ANSWERS:
                return _ANSWERS[line]
        return None


def terminal_operator() -> Operator | None:
    """None without a terminal, so that nothing waits for a key."""
    return TerminalOperator() if sys.stdin is not None and sys.stdin.isatty() else None


@contextmanager
def keys() -> Iterator[Callable[[], list[str]]]:
    """Yields a function that never waits, and returns the keys pressed since, in lower case."""
    keyboard = sys.stdin.fileno()

    def pressed() -> list[str]:
        if not select.select([keyboard], [], [], 0)[0]:
            return []
        typed = os.read(keyboard, 4096).decode(errors="replace") or "\x04"
        return [_KEY_NAMES.get(key, key.lower()) for key in _KEY.findall(typed)]

    before = termios.tcgetattr(keyboard)
    tty.setcbreak(keyboard)
    try:
        yield pressed
    finally:
        with suppress(termios.error):
            termios.tcsetattr(keyboard, termios.TCSAFLUSH, before)


def _prompt(text: str, meanwhile: Callable[[], None] | None = None) -> str | None:
    """A line typed after the prompt, in lower case; None at the end of input."""
    keyboard = sys.stdin.fileno()
    termios.tcflush(keyboard, termios.TCIFLUSH)  # an Enter too many must not skip a step
    print(f"\n{text}", end="", file=sys.stderr, flush=True)
    while meanwhile is not None and not select.select([keyboard], [], [], 0)[0]:
        meanwhile()
    line = os.read(keyboard, 4096)
    return line.decode(errors="replace").strip().lower() if line else None
