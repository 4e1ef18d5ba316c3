"""Samples for the backbones: pictures, with the pixels where the geometry has their keypoints."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from so101_act.architecture import Architecture
from so101_act.keypoints.heat_maps import THING
from so101_act.keypoints.rig import at_start
from so101_act.positions import Floats
from so101_act.training.augment import augmented
from so101_act.training.picks.demonstrations import Demonstration, geometry_of
from so101_act.training.pictures import JpegCache
from so101_core.frames import Array, apply, inverse
from so101_core.ports import Image
from so101_data.layout import IMAGES

_NEAR = 0.15  # m from the thing, within which the wrist camera steers the jaws
_NEAR_WEIGHT = 6.0  # times as often are those pictures drawn
_EDGE = 0.04  # of the width beyond a picture, within which a thing is neither in it nor out of it
_MOST_TURN = 25.0, 8.0  # degrees, for the wrist's pictures and for the fixed camera's
_MOST_ZOOM = 0.15  # of the size
_MOST_SHIFT = 0.12  # of the width


class View(NamedTuple):
    picture: Image
    pixels: Floats
    """Of the thing and its destination: NaN if it is not known, and infinite if out of view."""
    turn: Floats
    """The thing's, as in Sightings; NaN if it is not known."""


class _Label(NamedTuple):
    reel: JpegCache
    number: int
    pixels: Array
    axes: Array
    """In the camera's frame: the way that the thing is turned, and up."""


class ViewSampler:
    """For one camera."""

    def __init__(
        self,
        picks: Sequence[tuple[Demonstration, JpegCache]],
        shape: Architecture,
        key: str,
        start: Array,
        frame_step: int,
    ) -> None:
        assert shape.rig is not None
        self._rig, self._size, self._step = shape.rig, shape.cameras[key], frame_step
        self._on_wrist = key == shape.rig.wrist_key
        weighted = [
            pair
            for one, reel in picks
            for pair in (
                self._wrist(one, reel) if self._on_wrist else self._fixed(one, reel, start)
            )
        ]
        self._labels = [label for label, _ in weighted]
        self._odds = np.cumsum([weight for _, weight in weighted])

    def sample(self, count: int, rng: np.random.Generator, augment: bool) -> list[View]:
        drawn = np.searchsorted(self._odds, rng.random(count) * self._odds[-1])
        return [self._view(self._labels[n], rng, augment) for n in drawn]

    def _wrist(self, one: Demonstration, reel: JpegCache) -> list[tuple[_Label, float]]:
        rig, shown, (closing, shut, release) = self._rig, one.shown, one.moments
        frames = np.arange(0, len(shown.state), self._step)
        taken = frames - (_ages(one, rig.wrist_key)[frames] + rig.delay) * shown.dataset.info.fps
        whole = np.arange(len(shown.state))
        tools = rig.tools(np.column_stack([np.interp(taken, whole, q) for q in shown.state.T]))
        things = np.where((taken < shut)[:, None], one.picked, rig.grips(tools))
        things = np.where((taken > release)[:, None], one.put, things)
        cameras = tools @ rig.wrist.pose
        points = np.einsum("nji,nj->ni", cameras[:, :3, :3], things - cameras[:, :3, 3])
        pixels = np.full((len(frames), 2, 2), np.nan)
        pixels[:, THING] = np.nan_to_num(rig.wrist.pixels(points, self._size), nan=np.inf)
        axes = np.array([[np.cos(one.yaw), np.sin(one.yaw), 0], [0, 0, 1]]) @ cameras[:, :3, :3]
        axes[taken > closing, 0] = np.nan
        near = (np.linalg.norm(rig.grips(tools) - things, axis=1) < _NEAR) & (taken < closing)
        weights = np.where(taken < closing, 2, 0.5) + _NEAR_WEIGHT * near
        return [(_Label(reel, n, pixels[n], axes[n]), weights[n]) for n in range(len(frames))]

    def _fixed(
        self, one: Demonstration, reel: JpegCache, start: Array
    ) -> list[tuple[_Label, float]]:
        """The pictures at the start and at the end, as only those are read."""
        noted, shown = geometry_of(one.shown), one.shown
        camera = noted.cameras.get(self._rig.fixed_key.removeprefix(IMAGES)) if noted else None
        if noted is None or camera is None:
            return []
        frames = np.arange(0, len(shown.state), self._step)
        home = at_start(shown.state[frames], start)
        before, after = home & (frames < one.moments.closing), home & (frames > one.moments.release)
        lying = np.array(noted.destination)
        lying[2] = max(lying[2], noted.thing[2])
        labels = []
        for chosen, thing, weight in (
            (before & (not shown.is_correction), noted.thing, 3),
            (after, lying, 1),
        ):
            points = apply(inverse(camera.pose), np.array([thing, noted.destination]))
            label = _Label(reel, 0, camera.pixels(points, self._size), np.full((2, 3), np.nan))
            labels += [
                (label._replace(number=int(n)), weight / chosen.sum())
                for n in np.flatnonzero(chosen)
            ]
        return labels

    def _view(self, label: _Label, rng: np.random.Generator, augment: bool) -> View:
        picture, pixels, (way, up) = label.reel.picture(label.number), label.pixels, label.axes
        known, size = np.isfinite(pixels), np.array(self._size)
        linear = np.diag([1.0 - 2 * self._rig.wrist.mirrored, 1.0])
        if augment:
            turn, zoom, *shift, flip = rng.uniform(-1, 1, 5)
            middle = (size - 1) / 2
            warp = cv2.getRotationMatrix2D((0, 0), turn * _MOST_TURN[not self._on_wrist], 1)
            # A wrist's keypoint may lie a little to one side of the thing's centre.
            warp[:, 0] *= 1 if flip < 0 or self._on_wrist else -1
            linear = warp[:, :2] @ linear
            warp *= np.exp(_MOST_ZOOM * zoom)
            warp[:, 2] = middle + _MOST_SHIFT * size[0] * np.array(shift) - warp[:, :2] @ middle
            warped = cv2.warpAffine(picture, warp, self._size, borderMode=cv2.BORDER_REPLICATE)
            picture, nudge = augmented(np.asarray(warped), rng)
            outside = _outside(pixels, size)
            moved = nudge.of(np.where(known, pixels, 0) @ warp[:, :2].T + warp[:, 2])
            pixels = np.where(np.isfinite(outside), moved, outside)
        # As the camera would have seen it, had it been turned and mirrored as its picture is.
        way, up = (np.append(linear @ each[:2], each[2]) for each in (way, up))
        yaw = np.arctan2(up[2] * way[1] - up[1] * way[2], way[0]) * self._rig.sides
        pixels = _outside(pixels, size)
        if not self._on_wrist:
            pixels[np.isinf(pixels)] = np.nan
        return View(
            picture, pixels.astype(np.float32), np.array([np.cos(yaw), np.sin(yaw)], np.float32)
        )


def _outside(pixels: Array, size: Array) -> Array:
    """Infinite for those that are well outside the picture, and NaN for those at its edge."""
    beyond = np.maximum(-pixels, pixels - size + 1).max(axis=1, keepdims=True)
    return np.where(beyond > _EDGE * size[0], np.inf, np.where(beyond > 0, np.nan, pixels))


def _ages(one: Demonstration, key: str) -> Array:
    """Seconds from each picture's stamp to its frame."""
    shown = one.shown
    times = shown.dataset.capture(shown.episode)
    return np.asarray(times["time"] - times[f"time.{key.removeprefix(IMAGES)}"]).ravel()
