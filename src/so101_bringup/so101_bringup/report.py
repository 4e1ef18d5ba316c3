"""A controller's own account of one pick and place."""

from dataclasses import dataclass

from so101_core.errors import Code


@dataclass(frozen=True)
class Report:
    code: Code
    message: str
    duration_s: float
    phases: tuple[str, ...]
