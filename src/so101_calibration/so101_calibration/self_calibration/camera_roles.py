"""Tells the wrist camera from a fixed one, and both from any other, by moving the arm."""

import cv2
import numpy as np

from so101_calibration.alignment.touring import JAW, Tour
from so101_core.config import Config, Role
from so101_core.joints import FLEX, PAN
from so101_core.ports import Arm, Camera, Clock, Image
from so101_perception.scene.jaw import change_between

_TURN = 0.35  # rad of the pan, and half of that of the wrist; the hand moves by its own width
_CLOSED = 0.1  # rad; here the jaw fills a good part of a wrist camera's picture
_SETTLING = 0.25  # s after a move; also more than a webcam's stamps are late by
_EXPOSING = 1.0  # s in which a camera that has just been opened finds its exposure
_WIDTH = 320  # pixels to which the pictures are scaled
_NEAR_JAW = 0.015  # of the picture; a wrist camera has over twice that, and a fixed one a third
_WHOLE_PICTURE = 0.4  # of it, which only a moving camera changes
_AN_ARM = 0.001  # of it; less is noise


class RoleFinder:
    def __init__(self, config: Config, clock: Clock, arm: Arm) -> None:
        """The arm must report its joints as measured. It goes home."""
        self._clock, self._arm, self._tour = clock, arm, Tour(config, clock, arm)
        self._tour.rise()

    def role_of(self, camera: Camera) -> tuple[Role | None, float, Image]:
        """None if its picture does not follow the arm. Also how much of it does, and a picture.

        Only what changes with a move and changes back counts, and so not someone who walks by.
        """
        arm, tour, chooser = self._arm, self._tour, self._tour.unrolled()
        camera.next_frame(self._clock.now() + _EXPOSING)
        first = self._picture(camera)
        arm.grip(_CLOSED)
        closed = self._picture(camera)
        arm.start_grip(JAW)
        turned = chooser.home + _TURN * np.eye(5)[PAN]
        if not tour.go(chooser, turned + _TURN / 2 * np.eye(5)[FLEX]):
            tour.go(chooser, turned)
        moved = self._picture(camera)
        tour.go_home(chooser)
        last = self._picture(camera)
        by_jaw, by_arm = (_followed(first, each, last) for each in (closed, moved))
        if by_jaw > _NEAR_JAW or by_arm > _WHOLE_PICTURE:
            return "wrist", by_jaw + by_arm, first
        return "fixed" if by_arm > _AN_ARM else None, by_arm, first

    def _picture(self, camera: Camera) -> Image:
        return camera.next_frame(self._clock.now() + _SETTLING).rgb


def _followed(before: Image, during: Image, after: Image) -> float:
    """The share of the picture that was another during a move, and the same again after it."""
    scale = _WIDTH / before.shape[1]
    a, b, c = (
        np.asarray(
            cv2.resize(rgb, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA), np.uint8
        )
        for rgb in (before, during, after)
    )
    changed = (change_between(a, b) > 0.5) & (change_between(c, b) > 0.5)
    return float(np.mean(changed & (change_between(a, c) < 0.5)))
