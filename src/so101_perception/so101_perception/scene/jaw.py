"""Finds the moving jaw in a fixed camera, by what changes between two of its angles.

That needs neither a tag nor the arm's colour. Only the jaw's finger must have the model's shape.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from so101_core.collision import placed_boxes
from so101_core.frames import Array, apply, inverse, length
from so101_core.joints import GRIPPER
from so101_core.kinematics import ArmModel
from so101_core.ports import Arm, Camera, Clock, Frame, Image, Lens
from so101_perception.intrinsics.rectify import raw_pixels
from so101_perception.tags.small_tags import parabola_peak
from so101_perception.things.views import CORNERS

Plane = NDArray[np.float32]

ANGLES = (0.3, 1.0)  # rad; the finger then lies clear of the fixed jaw, and of its other place
SWAYING = 0.15  # s after a move; also more than a webcam's stamps are late by

_FINGER = 0.025  # m from the hinge, beyond which the jaw's two places do not overlap
_NOISE = 9.0  # levels that the sensor and JPEG change a pixel by
_FAINTEST = 12.0  # levels on top of that, from which a change counts in full
_STEADY = (0.15, 0.05)  # shares by which a pixel may change and still count as the same, in turn
_RING = 0.006  # m around a finger, in which nothing should change
_LEAST_FREE = 0.6  # of a finger must show against something else than the arm
_LEAST_MATCH = 0.3  # how much more of it changes than of what is around it
_BLOBS = 2  # in one picture: the jaw, and its shadow
_JOINING = 0.015  # of the picture's width, over which the two fingers make one blob
_SUBPIXEL = 4  # bits


def change_between(one: Image, other: Image) -> Plane:
    """From 0 to 1, and a half at the edge of what has moved. The lamps' flicker is left out."""
    first, second = (
        cv2.GaussianBlur(each, (0, 0), 0.8).astype(np.float32) for each in (one, other)
    )
    gains = _row_gains(first[:, ::4].sum(axis=2), second[:, ::4].sum(axis=2))[:, None, None]
    changes = cv2.absdiff(np.minimum(first, 255 * gains), np.minimum(second * gains, 255))
    change = cv2.max(cv2.max(changes[..., 0], changes[..., 1]), changes[..., 2])
    peak = np.maximum(cv2.dilate(change, np.ones((7, 7), np.uint8)), _NOISE + _FAINTEST)
    return np.asarray(np.where(change > _NOISE, change / peak, 0), np.float32)


def _row_gains(first: Plane, second: Plane) -> Plane:
    """By how much each row is brighter in the first picture, where nothing has moved."""
    gains = (first.sum(axis=1) + 1) / (second.sum(axis=1) + 1)
    for leeway in _STEADY:
        steady = np.abs(first - second * gains[:, None]) < leeway * first + _NOISE
        gains = ((first * steady).sum(axis=1) + gains) / ((second * steady).sum(axis=1) + 1)
    return np.asarray(gains, np.float32)


@dataclass(frozen=True, eq=False)
class Sighting:
    joints: Array
    """2 x 6: as measured for each of the two pictures."""
    change: Plane

    def flipped(self) -> "Sighting":
        return replace(self, change=np.ascontiguousarray(self.change[:, ::-1]))

    @cached_property
    def blobs(self) -> Array:
        """The middles of the largest patches that have changed."""
        solid = cv2.morphologyEx(
            (self.change > 0.5).astype(np.uint8), cv2.MORPH_OPEN, np.ones((5, 5), np.uint8)
        )
        span = round(_JOINING * solid.shape[1])
        _, labels = cv2.connectedComponents(cv2.dilate(solid, np.ones((span, span), np.uint8)))
        rows, columns = np.nonzero(solid)
        owners = labels[rows, columns]
        areas = np.bincount(owners)
        largest = [label for label in np.argsort(-areas)[:_BLOBS] if areas[label] > 3 * span]
        middles = [(columns[owners == n].mean(), rows[owners == n].mean()) for n in largest]
        return np.reshape(middles, (-1, 2))


def sight_jaw(arm: Arm, camera: Camera, clock: Clock) -> tuple[Sighting, Frame]:
    """Moves the jaw of an arm that stands still. Also returns the last picture."""
    frames, joints = [], []
    for angle in sorted(ANGLES, key=lambda angle: abs(angle - arm.joints()[GRIPPER])):
        arm.grip(angle)
        frames.append(camera.next_frame(clock.now() + SWAYING))
        joints.append(arm.joints())
    clock.spent("scene")
    return Sighting(np.array(joints), change_between(frames[0].rgb, frames[1].rgb)), frames[1]


@dataclass(frozen=True, eq=False)
class FoundFinger:
    pixel: Array
    """Of its middle."""
    shift: Array
    """Pixels from where it was expected."""
    match: float
    """How much more of it changes than of what is around it, up to 1."""


class Finger:
    """The moving jaw's, as a camera would show it."""

    def __init__(self, model: ArmModel) -> None:
        boxes = placed_boxes(model)
        self._bodies = np.array([box.body for box in boxes])
        self._corners = np.array([apply(b.body_from_box, CORNERS * b.half_size) for b in boxes])
        self._is_jaw = self._bodies == GRIPPER + 1
        far = np.array([length(box.body_from_box[:2, 3]) > _FINGER for box in boxes])
        self._is_finger = self._is_jaw & far
        self.middle: Array = self._corners[self._is_finger].mean(axis=(0, 1))
        """In the jaw's own frame."""

    def shown(self, bodies: Array, camera: Array, lens: Lens) -> float:
        """The share of it that would show. `bodies` are the arm's poses, as ArmModel gives them."""
        drawn = self._drawn(bodies, camera, lens, 0)
        return 0.0 if drawn is None else drawn[2]

    def pixel(self, bodies: Array, camera: Array, lens: Lens) -> Array:
        """Where its middle is expected."""
        return raw_pixels(lens, apply(inverse(camera) @ bodies[GRIPPER + 1], self.middle))

    def find(
        self, change: Plane, places: Sequence[Array], camera: Array, lens: Lens, reach: int
    ) -> FoundFinger | None:
        """Within `reach` pixels of where it is expected.

        `places` are the arm's bodies for each picture. They share one shift and give their mean
        pixel, since the finger alone may fit its other place or its shadow as well.
        """
        maps = [self._scores(change, bodies, camera, lens, reach) for bodies in places]
        shown = [each for each in maps if each is not None]
        if len(shown) < len(places):
            return None
        scores = np.mean(shown, axis=0)
        _, best, _, (x, y) = cv2.minMaxLoc(scores)
        worst = min(each[y, x] for each in shown)
        if worst < _LEAST_MATCH or not (0 < x < 2 * reach and 0 < y < 2 * reach):
            return None
        between = parabola_peak(*scores[y, x - 1 : x + 2]), parabola_peak(*scores[y - 1 : y + 2, x])
        shift = np.add((x - reach, y - reach), between)
        expected = np.mean([self.pixel(bodies, camera, lens) for bodies in places], axis=0)
        return FoundFinger(expected + shift, shift, float(best))

    def _scores(
        self, change: Plane, bodies: Array, camera: Array, lens: Lens, reach: int
    ) -> Plane | None:
        """How well it fits at each shift. None if too little of it would show."""
        if (drawn := self._drawn(bodies, camera, lens, reach)) is None or drawn[2] < _LEAST_FREE:
            return None
        (left, top), weights, _ = drawn
        size = np.add(weights.shape[::-1], 2 * reach).tolist()
        window = cv2.warpAffine(
            change, np.array([[1.0, 0, reach - left], [0, 1, reach - top]]), size
        )
        return np.asarray(cv2.matchTemplate(window, weights, cv2.TM_CCORR), np.float32)

    def _drawn(
        self, bodies: Array, camera: Array, lens: Lens, reach: int
    ) -> tuple[NDArray[np.int_], Plane, float] | None:
        """A window's corner, its weights, and the share that shows."""
        poses = (inverse(camera) @ bodies)[self._bodies]
        points = self._corners @ poses[:, :3, :3].transpose(0, 2, 1) + poses[:, None, :3, 3]
        middle = apply(poses[self._is_jaw][0], self.middle)
        pixels = raw_pixels(lens, points)
        own = pixels[self._is_finger].reshape(-1, 2)
        inside = (own > -reach).all() and (own < np.add((lens.width, lens.height), reach)).all()
        if not (inside and middle[2] > 0.1):
            return None
        ring = max(3, round(_RING * lens.matrix[0, 0] / middle[2]))
        corner = np.floor(own.min(axis=0)).astype(int) - ring
        width, height = np.ceil(own.max(axis=0)).astype(int) + ring - corner

        def mask(chosen: NDArray[np.bool_]) -> Plane:
            canvas = np.zeros((height, width), np.uint8)
            for box in np.rint((pixels[chosen] - corner) * 2**_SUBPIXEL).astype(np.int32):
                cv2.fillConvexPoly(canvas, cv2.convexHull(box), (255,), cv2.LINE_AA, _SUBPIXEL)
            return np.asarray(canvas / 255, np.float32)

        finger, free = mask(self._is_finger), 1 - mask(~self._is_jaw)
        disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * ring + 1,) * 2)
        root = cv2.dilate(mask(self._is_jaw & ~self._is_finger), disc)
        shown, around = finger * free, (cv2.dilate(finger, disc) - finger) * (1 - root)
        weights = shown / (shown.sum() + 1) - around / (around.sum() + 1)
        share = float(shown.sum() / (finger.sum() + 1))
        return corner, np.asarray(weights, np.float32), share
