"""What the guide tells whoever shows it: a terminal, or the page."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from so101.session.base import Session
from so101_core.ports import Image

State = Literal["waiting", "running", "done", "skipped", "failed"]
TITLES = {
    "arm": "Find the arm",
    "calibration": "Calibrate the servos",
    "doctor": "Check the arm",
    "cameras": "Find the cameras",
    "wrist": "Measure the wrist camera",
    "fixed": "Measure the fixed camera",
    "trial": "Pick something up",
}
"""The steps, in their order."""


@dataclass(frozen=True)
class Step:
    name: str
    state: State = "waiting"
    detail: str = ""
    """What it is doing, what it has found, or why it has failed."""

    @property
    def title(self) -> str:
        return TITLES[self.name]


class Listener:
    """Its methods are called in the guide's thread, and must return at once."""

    def on_session(self, session: Session) -> None:
        """From now on `session.stop()` ends any motion, from any thread."""

    def on_step(self, step: Step) -> None:
        """One has changed."""

    def on_picture(self, camera: str, rgb: Image) -> None:
        """One that the guide has just used."""


@dataclass(frozen=True)
class SetupResult:
    ready: bool
    message: str
    """How accurate the arm is; or what has failed, and the remedy."""
    steps: tuple[Step, ...]
    config: Path
    """The configuration's file, which exists once the cameras have been found."""
    next_commands: tuple[str, ...] = ()
    figures: dict[str, Any] = field(default_factory=dict)
    """As JSON types."""
