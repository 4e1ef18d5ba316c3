"""Changes to an observation that must not change what the arm does."""

from typing import NamedTuple

import cv2
import numpy as np

from so101_act.positions import Floats
from so101_core.ports import Image

_NUDGE = 0.008  # of the width; the policy is not told of it, so more would blur positions
_DISPLACEMENT = 0.05  # of the width; the keypoints are moved back by it
_LEVELS = np.linspace(0, 1, 256, dtype=np.float32)[:, None]
_MOST_BLOTS = 3  # in one picture, so that most of it stays visible
_BLOT = (0.03, 0.14)  # least and most of the width, about like things on a table
_DOUBT = 0.15  # of the joints' recent motion, so that the pictures stay the better guide


class Move(NamedTuple):
    """Takes a picture's x and y in pixels to `signs * (x, y) + shift`."""

    signs: tuple[int, int] = 1, 1
    shift: tuple[int, int] = 0, 0

    def of(self, pixels: Floats) -> Floats:
        return np.asarray(pixels * self.signs + self.shift, np.float32)

    def back(self, pixels: Floats) -> Floats:
        return np.asarray((pixels - self.shift) * self.signs, np.float32)


def displaced(rgb: Image, rng: np.random.Generator) -> tuple[Image, Move]:
    """Shifted, and perhaps mirrored. Only for keypoints, whose places can be moved back."""
    mirrored = rng.random() < 0.5
    picture, (x, y) = _shifted(
        np.asarray(cv2.flip(rgb, 1)) if mirrored else rgb, _DISPLACEMENT, rng
    )
    return picture, Move((1 - 2 * mirrored, 1), (x + mirrored * (rgb.shape[1] - 1), y))


def augmented(rgb: Image, rng: np.random.Generator) -> tuple[Image, Move]:
    """Another light, a nudged camera, and small things in the way."""
    height, width = rgb.shape[:2]
    gamma, gain, *tint = np.exp(rng.uniform(-0.25, 0.25, 5)).tolist()
    curves = np.minimum(_LEVELS**gamma * (255 * gain * np.array(tint, np.float32)), 255)
    nudged, shift = _shifted(rgb, _NUDGE, rng)
    picture = cv2.LUT(nudged, curves.astype(np.uint8)[None])
    for draws in rng.random((rng.integers(_MOST_BLOTS + 1), 10)).tolist():
        across, down, turn, kind, shade, *rest = draws
        sides = [width * (_BLOT[0] + share * (_BLOT[1] - _BLOT[0])) for share in rest[:2]]
        outline = (across * width, down * height), sides, 180 * turn
        colour = [255 * shade**3 * share for share in rest[2:]]
        if kind < 0.5:
            cv2.ellipse(picture, outline, colour, -1)
        else:
            cv2.fillConvexPoly(picture, cv2.boxPoints(outline).round().astype(np.int32), colour)
    return np.asarray(picture), Move(shift=shift)


def doubted(states: Floats, rng: np.random.Generator) -> Floats:
    """The first of these states, misread by a share of the way to the last. The jaw is spared.

    In a scripted move the joints alone tell where it leads, and a policy would stop looking.
    """
    noise = np.asarray(rng.standard_normal(states.shape[1]), np.float32)
    noise[-1] = 0
    return np.asarray(states[0] + _DOUBT * np.abs(states[-1] - states[0])[:-1].max() * noise)


def _shifted(rgb: Image, share: float, rng: np.random.Generator) -> tuple[Image, tuple[int, int]]:
    height, width = rgb.shape[:2]
    most = round(share * width)
    x, y = rng.integers(2 * most + 1, size=2).tolist()
    padded = cv2.copyMakeBorder(rgb, most, most, most, most, cv2.BORDER_REPLICATE)
    return np.asarray(padded[y : y + height, x : x + width]), (most - x, most - y)
