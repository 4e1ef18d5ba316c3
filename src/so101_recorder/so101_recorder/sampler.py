"""Turns the driver's cycles and the cameras' frames into a dataset's episodes."""

import threading
from collections.abc import Mapping
from concurrent.futures import Future

import numpy as np

from so101_core.errors import BadInputError, BusLostError, So101Error
from so101_core.ports import FrameBuffer
from so101_data.episode_buffer import STALE_AFTER
from so101_data.geometry import PickGeometry
from so101_data.notes import Gains, Outcome
from so101_data.spec import Sample, Spec, Telemetry
from so101_data.units import from_ticks
from so101_data.writer import DatasetWriter, EncoderBehindError
from so101_hardware.driver.cycle import Cycle


class Sampler:
    """Each frame takes the cycle nearest to its time, and the pictures that had arrived by then.

    `feed` may be called from another thread than the rest. It never raises, so that a fault in the
    recording does not cut a motion short: `finish` does.
    """

    def __init__(
        self, writer: DatasetWriter, spec: Spec, cameras: Mapping[str, FrameBuffer], first: Cycle
    ) -> None:
        self._writer, self._spec, self._cameras = writer, spec, cameras
        self._lock = threading.Lock()
        self._began: float | None = None
        self._failure: So101Error | None = None
        self.latest, self.frames = first, 0

    @property
    def spoiled(self) -> bool:
        return self._failure is not None

    def start(self, task: str) -> None:
        p, i, d = map(tuple, self.latest.gains.tolist())
        with self._lock:
            self._writer.begin(task, Gains(p=p, i=i, d=d))
            self._began, self._failure, self.frames = self.latest.time, None, 0

    def feed(self, cycle: Cycle) -> None:
        with self._lock:
            before, self.latest = self.latest, cycle
            try:
                while self._began is not None:
                    if (due := self._began + self.frames / self._spec.fps) > cycle.time:
                        break
                    nearest = before if due - before.time < cycle.time - due else cycle
                    self._check(before, cycle)
                    self._writer.add(self._sample(nearest, due))
                    self.frames += 1
            except So101Error as error:
                self._writer.discard()
                self._began, self._failure = None, error

    def pause(self) -> None:
        """Take no more frames. The episode waits for `finish` or `abandon`."""
        with self._lock:
            self._began = None

    def finish(
        self,
        outcome: Outcome,
        failure_class: str | None = None,
        places: Mapping[str, tuple[float, float]] | None = None,
        geometry: PickGeometry | None = None,
    ) -> int:
        """The episode's number, once it is on disk. Raises whatever kept it from there."""
        return self.commit(outcome, failure_class, places, geometry).result()

    def commit(
        self,
        outcome: Outcome,
        failure_class: str | None = None,
        places: Mapping[str, tuple[float, float]] | None = None,
        geometry: PickGeometry | None = None,
    ) -> Future[int]:
        """As `finish`, without waiting for the disk. The future is as the writer's."""
        with self._lock:
            self._began, failure, self._failure = None, self._failure, None
            if failure is None and not self.frames:
                self._writer.discard()
                failure = BusLostError("The servo driver sent no readings.", "Check that it runs.")
            if failure is not None:
                raise failure
            return self._writer.commit(outcome, failure_class, places, geometry)

    def abandon(self) -> None:
        with self._lock:
            self._began = self._failure = None
            self._writer.discard()

    def _check(self, before: Cycle, cycle: Cycle) -> None:
        if (pause := cycle.time - before.time) > STALE_AFTER:
            raise EncoderBehindError(
                f"No readings came for {pause:.1f} s, so this episode is discarded.",
                "Close other programs, and check the arm's cable.",
            )
        if cycle.calibration.identity != self._spec.calibration:
            raise BadInputError("The arm's calibration has changed.", "Record in a new folder.")

    def _sample(self, cycle: Cycle, due: float) -> Sample:
        positions, _, load, voltage, temperature, current, status = np.transpose(cycle.readings)
        state, action = from_ticks([positions, cycle.goals], cycle.calibration, self._spec.units)
        frames = {name: camera.newest_at(due) for name, camera in self._cameras.items()}
        pictures = {name: frame for name, frame in frames.items() if frame is not None}
        telemetry = Telemetry(load, current, voltage, temperature, status)
        return Sample(cycle.time, state, action, pictures, telemetry)
