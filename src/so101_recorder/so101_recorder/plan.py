"""What a recording is asked to be, and what came of it."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from so101_core.config import Config
from so101_core.errors import BadInputError
from so101_data.notes import Summary
from so101_data.spec import Spec, check_task
from so101_perception.things.words import sentence_for

TASK = "Put the cube on the plate"
MOST_EPISODES = 100_000  # bounds a count, so that a slip of the finger is refused
LONGEST_WAIT = 3600.0  # s; bounds how long an unattended arm waits for a person
_FASTEST = 60  # Hz; the highest rate that a camera may be configured for


@dataclass(frozen=True)
class RecordingFormat:
    """Where the episodes go, and in which shape. Raises BadInputError if that cannot be."""

    folder: Path
    task: str = TASK
    cameras: tuple[str, ...] | None = None
    """Whose pictures are stored. None is every camera that is configured."""
    size: tuple[int, int] = (320, 240)
    fps: int = 30

    def __post_init__(self) -> None:
        check_task(self.task)
        if not 1 <= self.fps <= _FASTEST:
            raise BadInputError(
                f"The rate is {self.fps}.", f"Give 1 to {_FASTEST} frames a second."
            )
        Spec("any", {"recorded": self.size}, self.fps)  # It checks the size.

    def camera_names(self, config: Config) -> tuple[str, ...]:
        """In the configuration's order. Raises MissingCameraError."""
        if self.cameras is None:
            return config.cameras.names
        for name in self.cameras:
            config.cameras.named(name)
        return tuple(name for name in config.cameras.names if name in self.cameras)

    def spec(self, calibration: str, config: Config) -> Spec:
        return Spec(calibration, dict.fromkeys(self.camera_names(config), self.size), self.fps)


def task_for(what: str, where: str) -> str:
    """The label of a pick that is given in these words, of which either may be empty."""
    return sentence_for(what, where or "plate") if what else TASK


def parse_cameras(text: str) -> tuple[str, ...] | None:
    """Names parted by commas, or `none`. Empty text gives None, which is all of them."""
    names = tuple(name for name in re.split(r"[\s,]+", text.lower()) if name)
    return () if names == ("none",) else names or None


def parse_size(text: str) -> tuple[int, int]:
    if not (found := re.fullmatch(r"\s*([0-9]{1,5})\s*[xX×]\s*([0-9]{1,5})\s*", text)):
        raise BadInputError(f"The size is {text!r}.", "Give a width and a height, such as 320x240.")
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
    what: str = ""
    where: str = ""
    """Words for a thing without tags and its destination. Empty for the cube and the plate."""
    seed: int = 0
    """Recordings that differ in it choose other starts."""

    def __post_init__(self) -> None:
        for name, value, least, most in (
            ("episodes", self.episodes, 1, MOST_EPISODES),
            ("rest_every", self.rest_every, 0, MOST_EPISODES),
            ("patience", self.patience, 0, LONGEST_WAIT),
        ):
            if not least <= value <= most:
                raise BadInputError(f"{name} is {value}.", f"Give {least} to {most:.0f}.")

        if self.where and not self.what:
            raise BadInputError(
                "The tagged cube is recorded only onto the plate.", "Say what to pick, too."
            )

    def needed_cameras(self, config: Config) -> tuple[str, ...]:
        """The wrist's and the fixed one, to pick with, and those to store.

        It raises MissingCameraError, so call it before taking the arm.
        """
        picking = config.cameras.require("wrist"), config.cameras.require("fixed")
        return tuple(dict.fromkeys((*picking, *self.format.camera_names(config))))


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
