"""Words for a command that a message suggests."""

import re
import shlex
import sys
from pathlib import Path

_PLAIN = re.compile(r"[\w@%+=:,./\\-]+" if sys.platform == "win32" else r"[\w@%+=:,./-]+")
_READ_IN_DOUBLE_QUOTES = re.compile(r'["$`\\!]')


def quoted(word: str | Path) -> str:
    """In double quotes where those will do, since a suggestion itself stands in single ones."""
    text = str(word)
    if _PLAIN.fullmatch(text):
        return text
    if sys.platform != "win32" and _READ_IN_DOUBLE_QUOTES.search(text):
        return shlex.quote(text)
    return f'"{text}"'
