"""Whether the videos show what the tables say. Every frame is decoded."""

from itertools import combinations, islice

import cv2
import numpy as np
from av.video.reformatter import VideoReformatter
from numpy.typing import NDArray

from so101_core.frames import Array
from so101_core.joints import GRIPPER
from so101_data import layout
from so101_data.check.findings import DatasetFindings
from so101_data.check.motion import Joints
from so101_data.check.structure import blame_file
from so101_data.folder import DamagedError
from so101_data.metadata import Episode
from so101_data.reader import Dataset

_THUMBNAIL = 64, 48  # pixels; small enough to average the noise away, and to be cheap
_UNCHANGED = 3  # grey levels by which encoding alone changes a still picture
_FEATURELESS = 2.0  # grey levels of standard deviation; less is noise on a plain picture
_BLACK = 20  # grey level under which a plain picture is that of a covered lens
_WHITE = 240  # grey level over which a plain picture is overexposed
_FROZEN_SECONDS = 1.0  # s; a shorter standstill may be a few dropped frames
_FROZEN_TRAVEL = 15.0  # deg of a joint meanwhile, which a camera that sees the arm must show
_SURELY_FROZEN = 0.6  # share of the arm's path; a standstill this long counts, however usual
_FROZEN_MARGIN = 0.1  # share of the path by which a standstill must exceed twice the usual one
_IN_STEP = 0.25  # s; a sound camera's delay stays under this
_FARTHEST_LAG = 2.0  # s; bounds the search for a lag
_ALIKE = 0.4  # correlation; the twin's sound videos reach 0.4 to 0.7 with the arm's speed
_SURE = 0.75  # correlation above that range, at which one episode alone is believed
_MORE_ALIKE = 0.3  # correlation by which a lag or a swap must beat its absence, against chance


class PictureCheck:
    def __init__(self, dataset: Dataset, found: DatasetFindings) -> None:
        self._dataset, self._found, self._fps = dataset, found, dataset.info.fps
        self._stills: dict[str, list[tuple[int, float, str]]] = {c: [] for c in dataset.cameras}
        self._lags: dict[str, list[tuple[int, float, float]]] = {c: [] for c in dataset.cameras}
        self._openings: dict[str, dict[int, Array]] = {camera: {} for camera in dataset.cameras}

    def add(self, episode: Episode, joints: Joints | None) -> None:
        for camera in self._dataset.cameras:
            try:
                seen = self._watch(episode, camera)
            except DamagedError as error:
                blame_file(self._found, [episode.index], error, camera)
                continue
            if seen is not None and joints is not None and len(joints.state) == len(seen) > 1:
                steps = np.linalg.norm(np.diff(joints.state[:, :GRIPPER], axis=0), axis=1)
                self._longest_still(episode.index, camera, seen[:, 1], joints, steps)
                self._lag(episode.index, camera, seen[1:, 0], steps)

    def finish(self) -> None:
        # A sound camera may lose sight of the arm for a part of every episode.
        for camera, stills in self._stills.items():
            usual = np.median([share for _, share, _ in stills]) if stills else 0.0
            for episode, share, evidence in stills:
                if evidence and share >= min(_SURELY_FROZEN, 2 * usual + _FROZEN_MARGIN):
                    self._found.of(episode, "video_frozen", evidence, camera)
        for camera in self._lags:
            self._out_of_step(camera)
        for pair in combinations(self._openings, 2):
            self._swaps(*pair)

    def _watch(self, episode: Episode, camera: str) -> Array | None:
        """For each frame, its change from the last, and the first frame that looked the same."""
        shape, shrinker = self._dataset.info.features[camera].shape, VideoReformatter()
        seen, problem, is_blank = [], "", True
        last = anchor = np.full(_THUMBNAIL[::-1], -255, dtype=np.int16)
        since = 0
        frames = islice(self._dataset.timed_frames(episode, camera), 2 * episode.length + 1)
        for count, (time, frame) in enumerate(frames):
            due = count / self._fps
            if not problem and abs(time - due) > layout.TIME_TOLERANCE:
                problem = f"has frame {count} at {time:.4f} s, not {due:.4f}"
            if (frame.height, frame.width) not in (shape[:2], shape[1:]):
                problem = (
                    f"is {frame.width}x{frame.height}, and its shape is given as {list(shape)}"
                )
            small = shrinker.reformat(frame, *_THUMBNAIL, format="gray", interpolation="AREA")
            grey = small.to_ndarray().astype(np.int16)
            if np.abs(grey - anchor).max() > _UNCHANGED:
                anchor, since = grey, count
            if not count:
                self._openings[camera][episode.index] = _outlines(grey)
            is_blank = is_blank and grey.std() < _FEATURELESS and not _BLACK < grey.mean() < _WHITE
            seen.append((np.maximum(np.abs(grey - last) - 1, 0).mean(), since))
            last = grey
        if len(seen) != episode.length:
            number = len(seen) if len(seen) <= 2 * episode.length else f"over {len(seen) - 1}"
            problem = f"has {number} frames for {episode.length} rows"
        if problem:
            self._found.of(episode.index, "video_mismatch", f"{camera} {problem}.", camera)
        elif seen and is_blank:
            self._found.of(episode.index, "video_blank", f"{camera} is all black or white.", camera)
        return None if problem or is_blank else np.array(seen)

    def _longest_still(
        self, episode: int, camera: str, since: Array, joints: Joints, steps: Array
    ) -> None:
        """The stretch of one unchanging picture over which the arm moves most."""
        path = np.append(0, np.cumsum(steps))
        covered = path - path[since.astype(int)]
        end = int(covered.argmax())
        start = int(since[end])
        travel = np.ptp(joints.state[start : end + 1, :GRIPPER], axis=0).max()
        evidence = ""
        if travel >= _FROZEN_TRAVEL and end - start + 1 >= _FROZEN_SECONDS * self._fps:
            evidence = (
                f"{camera} stands still from {start / self._fps:.1f} to {end / self._fps:.1f} s, "
                f"while a joint moves by {travel:.0f}."
            )
        self._stills[camera].append((episode, covered[end] / max(path[-1], 1e-9), evidence))

    def _lag(self, episode: int, camera: str, changes: Array, steps: Array) -> None:
        """Whether the picture moves as the arm does, but at another time."""
        farthest = min(round(_FARTHEST_LAG * self._fps), len(steps) // 3)
        if farthest <= _IN_STEP * self._fps:
            return
        # Keyframes make the changes ripple, and fast motion saturates them.
        changes, steps = (np.sqrt(np.convolve(a, np.ones(4), "valid")) for a in (changes, steps))
        lags = np.arange(-farthest, farthest + 1, max(1, farthest // 100))
        alike = np.array([_correlation(changes, steps, lag) for lag in lags.tolist()])
        in_step = alike[np.abs(lags) <= _IN_STEP * self._fps / 2].max(initial=-1.0)
        best = int(alike.argmax())
        lag, is_peak = lags[best] / self._fps, 0 < best < len(lags) - 1
        if is_peak and abs(lag) > _IN_STEP and alike[best] >= max(_ALIKE, in_step + _MORE_ALIKE):
            self._lags[camera].append((episode, lag, alike[best]))

    def _out_of_step(self, camera: str) -> None:
        """A loose likeness may be chance, unless a third of the episodes have it at one lag."""
        lags = np.array([lag for _, lag, _ in self._lags[camera]])
        shared = np.abs(lags - np.median(lags if len(lags) else 0)) <= _IN_STEP / 2
        shared &= shared.sum() >= max(3, len(self._stills[camera]) / 3)
        for (episode, lag, likeness), is_shared in zip(self._lags[camera], shared, strict=True):
            if is_shared or likeness >= _SURE:
                when = f"{abs(lag):.2f} s {'after' if lag > 0 else 'before'}"
                self._found.of(
                    episode, "video_out_of_step", f"{camera} moves {when} the arm.", camera
                )

    def _swaps(self, one: str, other: str) -> None:
        """Follows two views from each episode's first frame to the next one's."""
        sides: tuple[list[int], list[int]] = ([], [])
        side, before = 0, None
        for episode, picture in self._openings[one].items():
            if episode in self._openings[other]:
                now = picture, self._openings[other][episode]
                if before is not None:
                    straight, crossed = (
                        np.mean([_correlation(*pair, 0) for pair in zip(now, views, strict=True)])
                        for views in (before, before[::-1])
                    )
                    side ^= bool(crossed >= max(_ALIKE, straight + _MORE_ALIKE))
                sides[side].append(episode)
                before = now
        if fewer := min(reversed(sides), key=len):
            evidence = f"{one} and {other} show what the other one does in the other episodes."
            self._found.add("cameras_swapped", fewer, evidence, one + other)


def _outlines(grey: NDArray[np.int16]) -> Array:
    """A moved lamp changes the broad shades, and can make one view's like the other's."""
    coarse = grey.reshape(12, 4, 16, 4).mean((1, 3))
    return np.asarray(coarse - cv2.blur(coarse, (5, 5), borderType=cv2.BORDER_REPLICATE)).ravel()


def _correlation(later: Array, earlier: Array, lag: int) -> float:
    if lag < 0:
        return _correlation(earlier, later, -lag)
    a, b = later[lag:], earlier[: len(earlier) - lag]
    a, b = a - a.mean(), b - b.mean()
    return float(a @ b / (np.linalg.norm(a) * np.linalg.norm(b) + 1e-9))
