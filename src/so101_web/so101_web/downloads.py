"""What the page fetches beside its own files. A fetch changes nothing, and moves nothing."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from so101_core.errors import BadInputError

Query = Mapping[str, str]


@dataclass(frozen=True)
class Download:
    body: bytes
    kind: str
    """Its media type."""

    @classmethod
    def json(cls, content: Any) -> "Download":
        text = json.dumps(content, allow_nan=False, separators=(",", ":"))
        return cls(text.encode(), "application/json")


Route = Callable[[Query], Download]
"""Raises So101Error for what cannot be given."""


def whole_number(query: Query, key: str) -> int:
    if not (text := query.get(key, "0")).isdecimal() or len(text) > 9:
        raise BadInputError(f"{key} is {text[:20]!r}.", "Give a whole number from 0.")
    return int(text)
