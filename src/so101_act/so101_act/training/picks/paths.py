"""All the demonstrations' paths end to end, without their pauses."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import gaussian_filter1d

from so101_act.keypoints.rig import KeypointRig
from so101_act.training.picks.demonstrations import Demonstration, Moments
from so101_core.frames import Array
from so101_core.joints import GRIPPER

_SMOOTHING = 0.05  # s; a joint's sticking and slipping is nothing to learn
_SLOWEST = 8.0  # degrees or percent a second; slower stretches are played at this speed
_QUICKEST = 5.0  # times as fast as a pause was, so that the jaw still has time to take hold
_EARLY = 0.13  # s by which the jaw opens sooner than it did
_SPARE = 0.003  # m higher than it was shown that the thing is let go, since a policy errs by that
_RAISED_WITHIN = 0.04  # m of the release
_SINGULAR = 0.01  # of the Jacobian's largest singular value; a stretched arm stays as it is
_ARRIVED = 0.16  # m from the thing, within which the expert hovers
_DETOUR = 0.035  # m by which the hand then leaves it again; more than a correction of its aim
_SHORTCUT_SPEED = 50.0  # degrees a second
_CLEAR = 0.045  # m from the grasp, where the jaws can move sideways over the thing


class Paths:
    """A pause would be a place where a policy that has no clock stays for good."""

    def __init__(
        self, demonstrations: Sequence[Demonstration], rig: KeypointRig, fps: float
    ) -> None:
        rows, marks, count = [], [], 0
        for one in demonstrations:
            path, moments = _without_pauses(*_without_detour(one, rig, fps), fps)
            _raise_release(path[int(moments[1]) :], one, rig)
            approach = rig.grips(rig.tools(path[: int(moments[0]) + 1]))
            far = np.flatnonzero(np.linalg.norm(approach - one.picked, axis=1) > _CLEAR)
            marks.append(count + np.array([0, far.max(initial=0), *moments, len(path) - 1]))
            rows.append(path)
            count += len(path)
        self.rows = np.concatenate(rows)
        """The six joints, and the jaw's goal."""
        self.episode = np.repeat(np.arange(len(rows)), [len(path) for path in rows])
        self.first, self.clear, self.closing, self.shut, self.release, self.last = np.transpose(
            marks
        )
        """Rows, by episode."""
        self.picked, self.put, self.places, self.yaw = (
            np.array([getattr(one, name) for one in demonstrations])
            for name in ("picked", "put", "places", "yaw")
        )
        self.put[:, 2] += _SPARE

    def at(self, rows: Array, episodes: NDArray[np.int64]) -> Array:
        """Between rows, and kept within each one's episode. `rows` has a line for each episode."""
        rows = np.clip(rows, self.first[episodes, None], self.last[episodes, None])
        before = rows.astype(int)
        after, share = np.minimum(before + 1, len(self.rows) - 1), (rows - before)[..., None]
        return np.asarray((1 - share) * self.rows[before] + share * self.rows[after])


def _raise_release(path: Array, one: Demonstration, rig: KeypointRig) -> None:
    """The guard knows the table, but not the plate or the bowl that the fingertips would touch."""
    angles = rig.angles(one.shown.state[[int(one.moments.release)]])[0]
    _, jacobian = rig.arm.point_and_jacobian(angles, rig.grip)
    lift = np.degrees(np.linalg.lstsq(jacobian, [0, 0, _SPARE, 0, 0, 0], rcond=_SINGULAR)[0])
    distances = np.linalg.norm(rig.grips(rig.tools(path)) - one.put, axis=1)
    path[:, :GRIPPER] += np.outer(np.clip(1 - distances / _RAISED_WITHIN, 0, 1), lift * rig.signs)


def _without_detour(one: Demonstration, rig: KeypointRig, fps: float) -> tuple[Array, Moments]:
    """The expert may leave a thing again for a look from the side, which a policy does not need.

    A correction's way back is its lesson, and stays.
    """
    path = np.column_stack([one.shown.state, one.shown.action[:, GRIPPER]]).astype(float)
    approach = rig.grips(rig.tools(path[: int(one.moments.closing) + 1]))
    distances = np.linalg.norm(approach - one.picked, axis=1)
    nearest = np.minimum.accumulate(distances)
    away = np.flatnonzero((nearest < _ARRIVED) & (distances > nearest + _DETOUR))
    if one.shown.is_correction or not len(away):
        return path, one.moments
    left, back = int(distances[: away[0]].argmin()), away[-1]
    back += int(np.argmax(distances[back:] < nearest[back]))
    frames = 1 + int(np.abs(path[back] - path[left]).max() / _SHORTCUT_SPEED * fps)
    shortcut = np.linspace(path[left], path[back], frames, endpoint=False)
    moments = Moments(*np.add(one.moments, frames - (back - left)))
    return np.vstack([path[:left], shortcut, path[back:]]), moments


def _without_pauses(path: Array, moments: Moments, fps: float) -> tuple[Array, Array]:
    """With its moments, as rows of that."""
    path[:, :GRIPPER] = gaussian_filter1d(
        path[:, :GRIPPER], _SMOOTHING * fps, axis=0, mode="nearest"
    )
    # A thing that is held nearer to the fingertips lands sooner, and the hand gets no lower.
    early, release = round(_EARLY * fps), int(moments.release)
    if release > moments.shut + early:
        path[release - early : len(path) - early, GRIPPER:] = path[release:, GRIPPER:]
        release -= early
    speeds = np.abs(np.diff(path, axis=0)).max(axis=1, initial=0) * fps
    times = np.append(0, np.clip(speeds / _SLOWEST, 1 / _QUICKEST, 1).cumsum())
    frames = np.arange(np.ceil(times[-1]) + 1)
    even = np.column_stack([np.interp(frames, times, column) for column in path.T])
    return even, times[[int(moments.closing), int(moments.shut), release]]
