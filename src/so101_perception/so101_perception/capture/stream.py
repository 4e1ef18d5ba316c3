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


class Stream(Protocol):
    mode: Mode
    warnings: list[str]

    def read(self, timeout: float) -> list[LazyFrame]:
        """The frames since the last call, oldest first, stamped by time.monotonic.

        None if the wait for one ran out.
        """

    def close(self) -> None: ...
