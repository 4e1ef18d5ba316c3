"""The Operator port: the hands and eyes beside the arm."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

REQUEST_TOPIC = "owner_requests"


@dataclass(frozen=True)
class OperatorRequest:
    kind: str
    """For an operator that is a program."""
    text: str
    joint: int | None = None
    mass: float = 0.0
    """Kilograms of the weight that the text names."""


class Operator(Protocol):
    def do(self, request: OperatorRequest, meanwhile: Callable[[], None] | None = None) -> bool:
        """Whether the operator did it. `meanwhile` is called again and again until then."""

    def says(self, request: OperatorRequest) -> bool | None:
        """The answer to a question; None if the operator cannot tell."""
