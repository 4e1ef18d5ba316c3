"""What a recording is asked to be, and what came of it."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from so101_core.errors import BadInputError
from so101_core.frames import CAMERAS
from so101_data.notes import Summary
from so101_data.spec import Spec, check_task

TASK = "Put the cube on the plate"
MOST_EPISODES, LONGEST_WAIT = 100_000, 3600.0
_FASTEST = 60


@dataclass(frozen=True)
class RecordingFormat:
    """Where the episodes go, and in which shape. Raises BadInputError if that cannot be."""

    folder: Path
    task: str = TASK
    cameras: tuple[str, ...] = CAMERAS
    size: tuple[int, int] = (320, 240)
    fps: int = 30

    def __post_init__(self) -> None:
        check_task(self.task)
        if unknown := [name for name in self.cameras if name not in CAMERAS]:
            raise BadInputError(
                f"There is no camera {unknown[0]!r}. Give wrist, overhead, both, or none."
            )
        if not 1 <= self.fps <= _FASTEST:
            raise BadInputError(f"The rate is {self.fps}. Give 1 to {_FASTEST} frames a second.")
        self.spec("any")

    def spec(self, calibration: str) -> Spec:
        return Spec(calibration, {n: self.size for n in CAMERAS if n in self.cameras}, self.fps)


def parse_cameras(text: str) -> tuple[str, ...]:
    names = tuple(name for name in re.split(r"[\s,]+", text.lower()) if name)
    return () if names == ("none",) else names


def parse_size(text: str) -> tuple[int, int]:
    if not (found := re.fullmatch(r"\s*([0-9]{1,5})\s*[xX×]\s*([0-9]{1,5})\s*", text)):
        raise BadInputError(f"The size is {text!r}. Give a width and a height, such as 320x240.")
    return int(found[1]), int(found[2])


@dataclass(frozen=True)
class RecordingPlan:
    format: RecordingFormat
    episodes: int
    """Successes that the dataset is to hold, those of earlier runs included."""
    rest_every: int = 5
    """Picks between two requests to move the plate; 0 for none."""
    patience: float = 60.0
    """Seconds after which the plate is left where it is."""
    keep_failures: bool = False
    keep_resets: bool = False

    def __post_init__(self) -> None:
        for name, value, least, most in (
            ("episodes", self.episodes, 1, MOST_EPISODES),
            ("rest_every", self.rest_every, 0, MOST_EPISODES),
            ("patience", self.patience, 0, LONGEST_WAIT),
        ):
            if not least <= value <= most:
                raise BadInputError(f"{name} is {value}. Give {least} to {most:.0f}.")


@dataclass
class Tally:
    episodes: int = 0
    """Successes in the dataset. The rest counts this run's work."""
    attempts: int = 0
    kept: int = 0
    resets: int = 0
    rests: int = 0
    plate_moves: int = 0
    calls_for_help: int = 0
    failures: Counter[str] = field(default_factory=Counter)
    """The attempts that were not kept, by failure class or result."""

    def count_earlier(self, earlier: Iterable[Summary]) -> None:
        self.episodes = sum(episode.outcome == "success" for episode in earlier)
