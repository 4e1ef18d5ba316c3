"""What can go wrong in a pick, by cause. The names are the constants of the Setback message."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

FailureClass = Literal["perception_offset", "collision", "sag", "slip", "gripper_timing"]

RECOVERIES: dict[FailureClass, str] = {
    "perception_offset": "Looked again.",
    "collision": "Backed off, waited, and went on more slowly.",
    "sag": "Slowed down, and let each move settle.",
    "slip": "Took it again, more firmly, and carried it more slowly.",
    "gripper_timing": "Waited for the jaw.",
}


@dataclass(frozen=True)
class Setback:
    failure_class: FailureClass
    phase: str
    evidence: str
    recovery: str

    def __str__(self) -> str:
        return f"{self.failure_class}, in {self.phase}: {self.evidence} {self.recovery}"


def first_class(setbacks: Sequence[Setback]) -> str:
    """Later setbacks often follow from the first, so that one names the failure."""
    return setbacks[0].failure_class if setbacks else ""
