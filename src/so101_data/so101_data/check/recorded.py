"""What our own notes tell of an episode."""

import numpy as np

from so101_core.frames import Array
from so101_core.joints import JOINTS
from so101_data.check.findings import DatasetFindings
from so101_data.metadata import Episode
from so101_data.notes import Gains
from so101_data.reader import Columns, Dataset

_LONGEST_GAP = 0.25  # s between two captures; a longer one shows as a jump in the motion
_GAP_IN_STEPS = 2.5  # times the usual step that a gap must also exceed, for a slow camera
_RATE_SLACK = 0.05  # share by which the true rate may differ from fps, at which a policy runs
_SLOW = 8.0  # Hz; a fixed camera gives 10 by default, which is enough for a table at rest
_LEAST_FRESH = 0.7  # share of its rate under which a camera has slowed, and not just lost a frame


class NoteCheck:
    def __init__(self, dataset: Dataset, found: DatasetFindings) -> None:
        self._dataset, self._found = dataset, found
        self._gains: Gains | None = None
        self._rates: dict[str, dict[int, float]] = {}
        self.without: list[int] = []
        """The episodes that have no note."""

    def add(self, episode: Episode, table: Columns) -> None:
        note, spec, index = self._dataset.note(episode, table), self._dataset.spec, episode.index
        if note is None or spec is None:
            self.without.append(index)
            return
        if note.calibration != spec.calibration:
            evidence = f"its calibration is {note.calibration}, not {spec.calibration}."
            self._found.of(index, "calibration_boundary", evidence, note.calibration)
        self._gains = self._gains or note.gains
        if note.gains != self._gains:
            evidence = f"the servos' gains are {note.gains}, and were first {self._gains}."
            self._found.of(index, "gains_changed", evidence)
        if note.outcome in ("failure", "reset"):
            kind = f" ({note.failure_class})" if note.failure_class else ""
            self._found.of(index, "failed_episode", f"it was recorded as a {note.outcome}{kind}.")
        capture = self._dataset.capture(episode)
        self._times(index, capture)
        for joint in np.flatnonzero((capture["status"] > 0).any(axis=0)).tolist():
            self._found.of(index, "servo_alarm", f"{JOINTS[joint]} raised an alarm.", JOINTS[joint])

    def finish(self, advice: DatasetFindings) -> None:
        """A camera may be slower than the table by choice, but not slower than itself."""
        fps = self._dataset.info.fps
        for camera, rates in self._rates.items():
            best = max(rates.values())
            for episode, rate in rates.items():
                if rate < _LEAST_FRESH * best:
                    evidence = f"the {camera} camera falls from {best:.0f} to {rate:.0f} Hz."
                    self._found.of(episode, "capture_gaps", evidence, camera)
            if best < min(_SLOW, _LEAST_FRESH * fps):
                evidence = (
                    f"The {camera} camera gives {best:.0f} new pictures a second, not {fps:g}."
                )
                advice.add("slow_camera", [], evidence, camera)

    def _times(self, episode: int, capture: Columns) -> None:
        fps = self._dataset.info.fps
        for key, times in capture.items():
            kind, _, camera = key.partition(".")
            if kind != "time" or len(times) <= max(1, fps):
                continue
            steps, who = np.diff(times), f"the {camera} camera" if camera else "the joints"
            usual = np.median(steps[steps > 0]) if np.any(steps > 0) else 0.0
            if steps.max() > max(_LONGEST_GAP, _GAP_IN_STEPS * usual):
                evidence = f"{who} paused for {steps.max():.2f} s after frame {steps.argmax()}."
                self._found.of(episode, "capture_gaps", evidence, camera)
            if camera:
                self._rates.setdefault(camera, {})[episode] = _camera_rate(steps, fps)
            elif abs(steps.mean() * fps - 1) > _RATE_SLACK:
                evidence = (
                    f"{who} were read every {steps.mean() * 1e3:.0f} ms, not {1e3 / fps:.0f}."
                )
                self._found.of(episode, "capture_gaps", evidence)


def _camera_rate(steps: Array, fps: float) -> float:
    """Pictures that arrive just as frames fall due are now and then passed over: one in three."""
    if not len(fresh := steps[steps > 0]):
        return 0.0
    return float(min(fps, 1 / np.quantile(fresh, 0.25), 1.5 * fps * len(fresh) / len(steps)))
