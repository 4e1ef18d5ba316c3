"""What a camera and the video file that stands in for it have in common."""

from dataclasses import dataclass
from typing import Protocol

from so101_core.ports import LazyFrame


@dataclass(frozen=True)
class Mode:
    width: int
    height: int
    rate: float
    """Frames a second; 0 if the driver does not say."""
    encoding: str

    def __str__(self) -> str:
        return f"{self.width}x{self.height} {self.encoding} at {self.rate:.4g} Hz"


@dataclass(frozen=True)
class Setting:
    automatic: bool
    value: float | None
    """This and its range are None if the camera has only the automatic mode's switch."""
    minimum: float | None
    maximum: float | None
    step: float | None


@dataclass(frozen=True)
class Settings:
    """Each is None if the camera has no control for it."""

    focus: Setting | None
    exposure_s: Setting | None


class Stream(Protocol):
    mode: Mode
    warnings: list[str]

    def read(self, timeout: float) -> list[LazyFrame]:
        """The frames since the last call, oldest first, stamped by time.monotonic.

        None if the wait for one ran out.
        """

    def close(self) -> None: ...
