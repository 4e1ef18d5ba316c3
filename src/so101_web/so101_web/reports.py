"""What the page is told of a job, while it runs and when it has ended."""

import itertools
from dataclasses import dataclass, field

from so101_core.errors import Code, So101Error

_serials = itertools.count(1)


@dataclass
class Progress:
    step: str = ""
    needs_hand: bool = False
    """The step asks something of the owner."""
    done: int = 0
    total: int = 0
    """0 for a job that counts nothing."""

    def say(self, step: str) -> None:
        self.step, self.needs_hand = step, False

    def ask(self, step: str) -> None:
        self.step, self.needs_hand = step, True


@dataclass
class Account:
    code: str = Code.SUCCESS.label
    message: str = ""
    details: list[str] = field(default_factory=list)
    findings: list[dict[str, str | None]] = field(default_factory=list)
    """The doctor's, each with the fields of a Finding."""
    figures: dict[str, str] = field(default_factory=dict)
    """Each is a label and its value, ready to be shown."""
    verdict: str = ""
    """Of a policy: success, failure or unjudged."""
    serial: int = field(default_factory=lambda: next(_serials))
    """Tells a new account from an earlier one with the same words."""

    @classmethod
    def of(cls, error: So101Error) -> "Account":
        return cls(error.code.label, str(error))
