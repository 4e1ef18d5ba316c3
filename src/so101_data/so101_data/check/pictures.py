"""Whether the videos show what the tables say. Every frame is decoded."""

from collections.abc import Mapping
from itertools import combinations, islice

import av
import cv2
import numpy as np
from av.video.reformatter import VideoReformatter
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from scipy.optimize import nnls

from so101_core.frames import Array
from so101_core.joints import GRIPPER
from so101_data import layout
from so101_data.check.findings import DatasetFindings
from so101_data.check.freezes import Standstill, standstills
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
_SURELY_FROZEN = 0.6  # share of the arm's path; a standstill this long counts, however usual
_FROZEN_MARGIN = 0.1  # share of the path by which a standstill must exceed twice the usual one
_IN_STEP = 0.25  # s; a sound camera's delay stays under this
_FARTHEST_LAG = 2.0  # s; bounds the search for a lag
_ALIKE = 0.4  # correlation; the twin's sound videos reach 0.4 to 0.7 with the arm's speed
_SURE = 0.75  # correlation above that range, at which one episode alone is believed
_BETTER = 0.7  # of the misfit in step, under which a lag explains more than chance would
_POSTER_WIDTH = 160  # pixels; bounds the report's size
_MORE_ALIKE = 0.3  # correlation by which a lag or a swap must beat its absence, against chance


class PictureCheck:
    def __init__(self, dataset: Dataset, found: DatasetFindings) -> None:
        self._dataset, self._found, self._fps = dataset, found, dataset.info.fps
        self._stills: dict[str, dict[int, list[Standstill]]] = {c: {} for c in dataset.cameras}
        self.posters: dict[tuple[int, str], bytes] = {}
        """By episode and camera: a small JPEG from the middle."""
        self._lags: dict[str, list[tuple[int, float, float]]] = {c: [] for c in dataset.cameras}
        self._openings: dict[str, dict[int, Array]] = {camera: {} for camera in dataset.cameras}

    def add(self, episode: Episode, arms: Mapping[str, Joints]) -> None:
        for camera in self._dataset.cameras:
            try:
                seen = self._watch(episode, camera)
            except DamagedError as error:
                blame_file(self._found, [episode.index], error, camera)
                continue
            # A camera that is named after an arm may see that one alone.
            own = [joints for name, joints in arms.items() if name in camera] or [*arms.values()]
            if seen is not None and own and len(own[0].state) == len(seen) > 1:
                state = np.hstack([joints.state[:, :GRIPPER] for joints in own])
                still = standstills(seen[:, 0], seen[:, 1], state, self._fps)
                self._stills[camera][episode.index] = list(still)
                self._lag(episode.index, camera, seen[1:, 0], np.abs(np.diff(state, axis=0)))

    def finish(self) -> None:
        for camera in self._lags:
            self._frozen(camera)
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
            if count == episode.length // 2:
                self.posters[episode.index, camera] = _poster(frame)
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

    def _frozen(self, camera: str) -> None:
        """A sound camera may lose sight of the arm toward the end of every episode."""
        stills = self._stills[camera]
        lasting = [sum(s.share for s in each if not s.thaws) for each in stills.values()]
        unusual = min(_SURELY_FROZEN, 2 * float(np.median(lasting or [0])) + _FROZEN_MARGIN)
        blind = bool(lasting) and min(lasting) == 1
        for episode, each in stills.items():
            for still in (s for s in each if s.thaws or s.share >= unusual):
                evidence = (
                    f"{camera} stands still from {still.start:.1f} to {still.end:.1f} s, while a "
                    f"joint moves by {still.travel:.0f}."
                )
                self._found.of(episode, "video_frozen" + "/blind" * blind, evidence, camera)

    def _lag(self, episode: int, camera: str, changes: Array, speeds: Array) -> None:
        """Whether the picture moves as the arm does, but at another time."""
        steps = np.linalg.norm(speeds, axis=1)
        farthest = min(round(_FARTHEST_LAG * self._fps), len(steps) // 3)
        if farthest <= _IN_STEP * self._fps:
            return
        # Keyframes make the changes ripple, and fast motion saturates them.
        changes, steps, speeds = (
            np.sqrt(sliding_window_view(a, 4, axis=0).sum(axis=-1))
            for a in (changes, steps, speeds)
        )
        lags = np.arange(-farthest, farthest + 1, max(1, farthest // 100))
        alike = np.array([_correlation(changes, steps, lag) for lag in lags.tolist()])
        in_step = alike[np.abs(lags) <= _IN_STEP * self._fps / 2].max(initial=-1.0)
        best = int(alike.argmax())
        lag, is_peak = lags[best] / self._fps, 0 < best < len(lags) - 1
        if is_peak and abs(lag) > _IN_STEP and alike[best] >= max(_ALIKE, in_step + _MORE_ALIKE):
            # A camera shows some joints more than others, and smooth motion fits a lag by chance.
            near = lags[(lags >= 0) & (lags <= _IN_STEP * self._fps)].tolist()
            otherwise = min((_misfit(changes, speeds, each) for each in near), default=np.inf)
            if _misfit(changes, speeds, int(lags[best])) < _BETTER * otherwise:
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


def _poster(frame: av.VideoFrame) -> bytes:
    height = min(max(1, _POSTER_WIDTH * frame.height // frame.width), 2 * _POSTER_WIDTH)
    bgr = frame.to_ndarray(width=_POSTER_WIDTH, height=height, format="bgr24")
    return cv2.imencode(".jpg", bgr, [cv2.IMWRITE_JPEG_QUALITY, 60])[1].tobytes()


def _misfit(changes: Array, speeds: Array, lag: int) -> float:
    """The RMS of the picture's changes that no weighing of the joints' speeds explains."""
    later, earlier = max(lag, 0), max(-lag, 0)
    seen, moved = changes[later : len(changes) - earlier], speeds[earlier : len(speeds) - later]
    return float(nnls(moved - moved.mean(axis=0), seen - seen.mean())[1] / np.sqrt(len(seen)))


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
