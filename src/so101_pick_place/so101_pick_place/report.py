"""A controller's own account of one pick and place."""

from dataclasses import dataclass

from so101_core.errors import Code
from so101_pick_place.recovery.setbacks import Setback


@dataclass(frozen=True)
class Report:
    code: Code
    message: str
    duration_s: float
    phases: tuple[str, ...]
    attempts: int = 0
    failure_class: str = ""
    """That of the first setback, whether or not the arm recovered from it."""
    setbacks: tuple[Setback, ...] = ()
