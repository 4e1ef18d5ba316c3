"""What all episodes of a dataset share, and what a recorder hands the writer."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, get_args

from so101_core.errors import BadInputError
from so101_core.frames import Array
from so101_core.ports import Image, LazyFrame
from so101_data.units import Units

_FASTEST = 240  # frames a second; more than the bus or a webcam gives, so it only stops mistakes
_SMALLEST = 16  # pixels on a side; one block of H.264
_LARGEST = 4096  # pixels on a side; bounds the memory that a frame takes
_LONGEST_TASK = 1000  # characters; bounds the list of tasks, which each commit rewrites


def check_task(task: str) -> None:
    if not task.strip() or len(task) > _LONGEST_TASK or not task.isprintable():
        raise BadInputError(f"Give the task as one line of 1 to {_LONGEST_TASK} characters.")


@dataclass(frozen=True)
class Spec:
    calibration: str
    """The identity of the arm's calibration."""
    cameras: Mapping[str, tuple[int, int]] = field(default_factory=dict)
    """Each one's width and height as stored. See `framing.fit` for pictures of another."""
    fps: int = 30
    units: Units = "degrees"

    def __post_init__(self) -> None:
        if not isinstance(self.fps, int) or not 1 <= self.fps <= _FASTEST:
            raise BadInputError(
                f"The rate is {self.fps}.", f"Give a whole number, 1 to {_FASTEST}."
            )
        if self.units not in get_args(Units):
            raise BadInputError(f"There are no units {self.units!r}.", "Choose degrees or percent.")
        if not 1 <= len(self.calibration) <= 64:
            raise BadInputError("Give the calibration's identity, in 1 to 64 characters.")
        for name, size in self.cameras.items():
            if not re.fullmatch(r"[a-z0-9_]{1,40}", name):
                raise BadInputError(
                    f"A camera cannot be called {name!r}.", "Use up to 40 of a-z, 0-9 and _."
                )
            if len(size) != 2 or not all(
                isinstance(side, int) and side % 2 == 0 and _SMALLEST <= side <= _LARGEST
                for side in size
            ):
                raise BadInputError(
                    f"The {name} camera's size is {size}.",
                    f"Give an even width and height, {_SMALLEST} to {_LARGEST}.",
                )


class Picture(NamedTuple):
    stamp: float
    """When it was taken, on the sample's clock."""
    rgb: Image


class Telemetry(NamedTuple):
    """Six values of each."""

    load: Array
    """Duty, from -1 to 1."""
    current: Array
    voltage: Array
    temperature: Array
    """Amperes, volts and degrees Celsius."""
    status: Array
    """Each servo's alarm bits; 0 for none."""


@dataclass(frozen=True)
class Sample:
    """One frame of an episode. Joint values are in the spec's units: see `units.from_ticks`."""

    time: float
    """When the joints were read: seconds, on any steady clock."""
    state: Array
    action: Array
    """The goals as written to the servos."""
    pictures: Mapping[str, Picture | LazyFrame] = field(default_factory=dict)
    """A LazyFrame is decoded in the writer's thread. One whose stamp repeats is decoded once."""
    telemetry: Telemetry | None = None
