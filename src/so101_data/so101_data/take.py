"""An episode while it is being captured: pictures go straight to files, and numbers are kept."""

from array import array
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime, timezone

import numpy as np

from so101_core.errors import BadInputError, StaleCameraError
from so101_core.frames import Array
from so101_core.ports import Image
from so101_data import layout
from so101_data.journal import Journal
from so101_data.notes import Gains
from so101_data.reader import Columns
from so101_data.spec import Sample, Spec, Telemetry
from so101_data.video import Encoder

STALE_AFTER = 0.5
"""Seconds between a picture and its sample, at which the camera counts as stopped."""
_LARGEST_VALUE, _STRETCH = 1e6, 0.02


@dataclass(frozen=True)
class Packed:
    """A checked copy of a sample, which the caller can no longer change."""

    numbers: Array
    pictures: Mapping[str, Image]

    @property
    def bytes(self) -> int:
        return 4096 + sum(rgb.nbytes for rgb in self.pictures.values())


def pack(sample: Sample, spec: Spec) -> Packed:
    for name, values in (("state", sample.state), ("action", sample.action)):
        if np.shape(values) != (6,) or not np.all(np.abs(values) < _LARGEST_VALUE):
            raise BadInputError(f"The {name} is {values}. Give six finite joint values.")
    telemetry = np.full((5, 6), np.nan) if sample.telemetry is None else sample.telemetry
    if any(np.shape(values) != (6,) for values in telemetry):
        raise BadInputError("Give six values of each kind of telemetry.")
    if unknown := sorted(sample.pictures.keys() - spec.cameras.keys()):
        raise BadInputError(f"There is no camera {unknown[0]!r}. Give: {', '.join(spec.cameras)}.")
    pictures = {name: _picture(sample, name, size) for name, size in spec.cameras.items()}
    times = [sample.time, *(sample.pictures[name].stamp for name in spec.cameras)]
    return Packed(np.concatenate([sample.action, sample.state, *telemetry, times]), pictures)


def _picture(sample: Sample, name: str, size: tuple[int, int]) -> Image:
    picture = sample.pictures.get(name)
    if picture is None or not abs(sample.time - picture.stamp) <= STALE_AFTER:
        raise StaleCameraError(
            f"The {name} camera has given no picture within {STALE_AFTER} s, so this episode is "
            "discarded. Check its cable."
        )
    rgb = picture.rgb
    if rgb.dtype != np.uint8 or rgb.ndim != 3 or rgb.shape[2] != 3 or not rgb.size:
        raise BadInputError(f"The {name} picture is {rgb.dtype} {rgb.shape}. Give 8-bit RGB.")
    if abs(rgb.shape[1] * size[1] / (rgb.shape[0] * size[0]) - 1) > _STRETCH:
        raise BadInputError(
            f"The {name} picture is {rgb.shape[1]}x{rgb.shape[0]}, and {size[0]}x{size[1]} would "
            "stretch it. Choose a size of the same proportions."
        )
    return rgb.copy()


class Take:
    def __init__(self, spec: Spec, journal: Journal, index: int, task: str, gains: Gains) -> None:
        self.task, self.gains = task, gains
        self.started = datetime.now(timezone.utc).isoformat(timespec="seconds")
        self._numbers, self.length = array("d"), 0
        self.files = {
            name: layout.own_file(layout.VIDEO_PATH, index, layout.IMAGES + name)
            for name in spec.cameras
        }
        self.encoders = {
            name: Encoder(journal.draft(self.files[name]), size, spec.fps)
            for name, size in spec.cameras.items()
        }

    def add(self, packed: Packed) -> None:
        for name, encoder in self.encoders.items():
            encoder.add(packed.pictures[name])
        self._numbers.extend(packed.numbers)
        self.length += 1

    def columns(self) -> tuple[Columns, Columns]:
        """The joint values for LeRobot, and the times and telemetry for our own table."""
        rows, keys = np.reshape(self._numbers, (self.length, -1)), Telemetry._fields
        *sixes, times = np.split(rows, 6 * np.arange(1, len(keys) + 3), axis=1)
        action, state, *telemetry = (six.astype(np.float32) for six in sixes)
        capture = dict(zip(["time", *(f"time.{n}" for n in self.encoders)], times.T, strict=True))
        joints = {layout.ACTION: action, layout.STATE: state}
        return joints, capture | dict(zip(keys, telemetry, strict=True))
