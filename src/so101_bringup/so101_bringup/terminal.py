"""The Owner port on the terminal."""

import os
import select
import sys
import termios
from collections.abc import Callable

from so101_core.owner import Owner, Request

_ANSWERS = {"y": True, "yes": True, "n": False, "no": False, "?": None}


class TerminalOwner:
    def do(self, request: Request, meanwhile: Callable[[], None] | None = None) -> bool:
        line = _prompt(f"{request.text}\n  Enter when done, q to give up: ", meanwhile)
        return line is not None and line not in ("q", "quit")

    def says(self, request: Request) -> bool | None:
        while (line := _prompt(f"{request.text} [y/n/?] ")) is not None:
            if line in _ANSWERS:
                return _ANSWERS[line]
        return None


def terminal_owner() -> Owner | None:
    """None without a terminal, so that nothing waits for a key."""
    return TerminalOwner() if sys.stdin is not None and sys.stdin.isatty() else None


def _prompt(text: str, meanwhile: Callable[[], None] | None = None) -> str | None:
    """A line typed after the prompt, in lower case; None at the end of input."""
    keyboard = sys.stdin.fileno()
    termios.tcflush(keyboard, termios.TCIFLUSH)  # an Enter too many must not skip a step
    print(f"\n{text}", end="", file=sys.stderr, flush=True)
    while meanwhile is not None and not select.select([keyboard], [], [], 0)[0]:
        meanwhile()
    line = os.read(keyboard, 4096)
    return line.decode(errors="replace").strip().lower() if line else None
