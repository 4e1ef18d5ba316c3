"""The ways in which the driver's guard holds a command back, and a job's tally of them."""

from collections import defaultdict
from enum import Enum


class Limit(str, Enum):
    NONE = ""
    SPEED = "speed"
    RANGE = "range"
    SLOWED = "slowed"
    BODY = "body"
    TABLE = "table"
    CONTACT = "contact"

    def __str__(self) -> str:
        return str(self.value)

    @property
    def holds(self) -> bool:
        """Whether the arm gets no farther that way, however long it is given."""
        return self in (Limit.BODY, Limit.TABLE, Limit.CONTACT)

    @property
    def phrase(self) -> str:
        return _PHRASES[self]


_PHRASES = {
    Limit.NONE: "free",
    Limit.SPEED: "behind a command that it could not keep up with",
    Limit.RANGE: "held at the end of a joint's range",
    Limit.SLOWED: "slowed near the table or its own body",
    Limit.BODY: "held off its own body",
    Limit.TABLE: "held at the table",
    Limit.CONTACT: "kept to a light touch on something",
}


class LimitLog:
    def __init__(self) -> None:
        self._seconds: dict[Limit, float] = defaultdict(float)

    def add(self, limit: Limit, seconds: float) -> None:
        if limit:
            self._seconds[limit] += seconds

    def seconds(self) -> dict[str, float]:
        return {str(kind): round(self._seconds[kind], 2) for kind in Limit if kind in self._seconds}

    def __str__(self) -> str:
        """A sentence, or nothing if the arm was always free."""
        parts = [f"{Limit(kind).phrase} for {time:g} s" for kind, time in self.seconds().items()]
        return f"The arm was {'; '.join(parts)}." if parts else ""
