"""An episode while it is being captured: pictures go straight to files, and numbers are kept."""

from array import array
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime, timezone

import numpy as np

from so101_core.errors import BadInputError, StaleCameraError
from so101_core.frames import Array
from so101_core.ports import Image, LazyFrame
from so101_data import layout
from so101_data.framing import fit
from so101_data.journal import FileJournal
from so101_data.notes import Gains
from so101_data.reader import Columns
from so101_data.spec import Sample, Spec, Telemetry
from so101_data.video import Encoder

STALE_AFTER = 0.5
"""Seconds between a picture and its sample, at which the camera counts as stopped."""
_LARGEST_VALUE = 1e6  # degrees or percent; far beyond any joint, and safe to square in float32
_SAMPLE_BYTES = 4096  # bytes counted for a sample's numbers, so that a queue of them is bounded too


@dataclass(frozen=True)
class Packed:
    """A checked copy of a sample, which the caller can no longer change."""

    numbers: Array
    pictures: Mapping[str, LazyFrame]

    @property
    def bytes(self) -> int:
        return _SAMPLE_BYTES + sum(frame.size for frame in self.pictures.values())


def pack(sample: Sample, spec: Spec) -> Packed:
    for name, values in (("state", sample.state), ("action", sample.action)):
        if np.shape(values) != (6,) or not np.all(np.abs(values) < _LARGEST_VALUE):
            raise BadInputError(f"The {name} is {values}.", "Give six finite joint values.")
    telemetry = np.full((5, 6), np.nan) if sample.telemetry is None else sample.telemetry
    if any(np.shape(values) != (6,) for values in telemetry):
        raise BadInputError("Give six values of each kind of telemetry.")
    if unknown := sorted(sample.pictures.keys() - spec.cameras.keys()):
        raise BadInputError(
            f"There is no camera {unknown[0]!r}.", f"Give: {', '.join(spec.cameras)}."
        )
    pictures = {name: _frame(sample, name) for name in spec.cameras}
    return Packed(np.hstack([sample.action, sample.state, *telemetry, sample.time]), pictures)


def _frame(sample: Sample, name: str) -> LazyFrame:
    picture = sample.pictures.get(name)
    if picture is None or not abs(sample.time - picture.stamp) <= STALE_AFTER:
        raise StaleCameraError(
            f"The {name} camera has given no picture within {STALE_AFTER} s, so this episode is "
            "discarded.",
            "Check its cable.",
        )
    if isinstance(picture, LazyFrame):
        return picture
    rgb = picture.rgb
    if rgb.dtype != np.uint8 or rgb.ndim != 3 or rgb.shape[2] != 3 or not rgb.size:
        raise BadInputError(f"The {name} picture is {rgb.dtype} {rgb.shape}.", "Give 8-bit RGB.")
    copy = rgb.copy()
    return LazyFrame(picture.stamp, lambda: copy, copy.nbytes)


class _VideoTrack:
    """One camera's frames. A damaged one is replaced by the last whole one, or else the next."""

    def __init__(self, camera: str, size: tuple[int, int], encoder: Encoder) -> None:
        self._camera, self._size, self._encoder = camera, size, encoder
        self._rgb: Image | None = None
        self._stamp: float | None = None
        self._owed = 0

    def add(self, frame: LazyFrame) -> float:
        """Returns the stamp of the picture that it took."""
        fresh = self._rgb is None or frame.stamp != self._stamp
        if fresh and (rgb := frame.decode()) is not None:
            self._rgb, self._stamp = fit(rgb, self._size), frame.stamp
        self._stamp = frame.stamp if self._stamp is None else self._stamp
        if frame.stamp - self._stamp > STALE_AFTER:
            raise self._damaged()
        self._owed += 1
        while self._owed and self._rgb is not None:
            self._encoder.add(self._rgb)
            self._owed -= 1
        return self._stamp

    def finish(self) -> None:
        if self._owed:
            raise self._damaged()
        self._encoder.finish()

    def _damaged(self) -> StaleCameraError:
        return StaleCameraError(
            f"The {self._camera} camera's frames come damaged. The finished episodes are safe.",
            "Check its cable, use no hub, and record again to resume.",
        )


class EpisodeBuffer:
    def __init__(
        self, spec: Spec, journal: FileJournal, index: int, task: str, gains: Gains
    ) -> None:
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
        self._tracks = {
            name: _VideoTrack(name, size, self.encoders[name])
            for name, size in spec.cameras.items()
        }

    def add(self, packed: Packed) -> None:
        stamps = [track.add(packed.pictures[name]) for name, track in self._tracks.items()]
        self._numbers.extend([*packed.numbers, *stamps])
        self.length += 1

    def finish(self) -> None:
        for track in self._tracks.values():
            track.finish()

    def columns(self) -> tuple[Columns, Columns]:
        """The joint values for LeRobot, and the times and telemetry for our own table."""
        rows, keys = np.reshape(self._numbers, (self.length, -1)), Telemetry._fields
        *sixes, times = np.split(rows, 6 * np.arange(1, len(keys) + 3), axis=1)
        action, state, *telemetry = (six.astype(np.float32) for six in sixes)
        capture = dict(zip(["time", *(f"time.{n}" for n in self.encoders)], times.T, strict=True))
        joints = {layout.ACTION: action, layout.STATE: state}
        return joints, capture | dict(zip(keys, telemetry, strict=True))
