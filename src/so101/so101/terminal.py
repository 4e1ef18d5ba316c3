"""The terminal: notes on it, the Operator port on it, and its keys one by one."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from so101_core.operator import Operator, OperatorRequest

if sys.platform == "win32":
    from so101.keyboard import windows as keyboard
else:
    from so101.keyboard import posix as keyboard

_ANSWERS = {"y": True, "yes": True, "n": False, "no": False, "?": None}
_KEY_NAMES = {" ": "space", "\n": "enter", "\r": "enter", "\x1b": "escape", "\x04": "escape"}

_rewordings: list[Callable[[str], str]] = []


@contextmanager
def rewording(reword: Callable[[str], str]) -> Iterator[None]:
    """All that is shown meanwhile, by any thread, passes through this function."""
    _rewordings.append(reword)
    try:
        yield
    finally:
        _rewordings.remove(reword)


def reworded(text: str) -> str:
    return _rewordings[-1](text) if _rewordings else text


def note(text: str) -> None:
    """Progress and warnings. A closed terminal must not keep an arm from parking."""
    with suppress(OSError):
        print(reworded(text), file=sys.stderr, flush=True)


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
    return TerminalOperator() if keyboard.is_there() else None


@contextmanager
def keys() -> Iterator[Callable[[], list[str]]]:
    """Yields a function that never waits, and returns the keys pressed since, in lower case."""
    with keyboard.keys() as pressed:
        yield lambda: [_KEY_NAMES.get(key, key.lower()) for key in pressed()]


def _prompt(text: str, meanwhile: Callable[[], None] | None = None) -> str | None:
    """A line typed after the prompt, in lower case; None at the end of input."""
    keyboard.discard_typed()  # an Enter too many must not skip a step
    print(f"\n{reworded(text)}", end="", file=sys.stderr, flush=True)
    line = keyboard.read_line(meanwhile)
    return None if line is None else line.strip().lower()
