"""Changes to an observation that must not change what the arm does."""

import cv2
import numpy as np

from so101_act.positions import Floats
from so101_core.ports import Image

_SHIFT = 0.008
"""Of the width. Much more would blur where things lie."""
_LEVELS = np.linspace(0, 1, 256, dtype=np.float32)[:, None]
_MOST_BLOTS, _BLOT = 3, (0.03, 0.14)
_DOUBT = 0.15


def augmented(rgb: Image, rng: np.random.Generator) -> tuple[Image, tuple[int, int]]:
    """Another light, a nudged camera, and small things in the way. Also how far it has moved."""
    height, width = rgb.shape[:2]
    gamma, gain, *tint = np.exp(rng.uniform(-0.25, 0.25, 5)).tolist()
    curves = np.minimum(_LEVELS**gamma * (255 * gain * np.array(tint, np.float32)), 255)
    most = round(_SHIFT * width)
    x, y = rng.integers(2 * most + 1, size=2).tolist()
    padded = cv2.copyMakeBorder(rgb, most, most, most, most, cv2.BORDER_REPLICATE)
    picture = cv2.LUT(padded[y : y + height, x : x + width], curves.astype(np.uint8)[None])
    for draws in rng.random((rng.integers(_MOST_BLOTS + 1), 10)).tolist():
        across, down, turn, kind, shade, *rest = draws
        sides = [width * (_BLOT[0] + share * (_BLOT[1] - _BLOT[0])) for share in rest[:2]]
        outline = (across * width, down * height), sides, 180 * turn
        colour = [255 * shade**3 * share for share in rest[2:]]
        if kind < 0.5:
            cv2.ellipse(picture, outline, colour, -1)
        else:
            cv2.fillConvexPoly(picture, cv2.boxPoints(outline).round().astype(np.int32), colour)
    return np.asarray(picture), (most - x, most - y)


def doubted(states: Floats, rng: np.random.Generator) -> Floats:
    """The first of these states, misread by a share of the way to the last. The jaw is spared.

    In a scripted move the joints alone tell where it leads, and a policy would stop looking.
    """
    noise = rng.standard_normal(states.shape[1]).astype(np.float32)
    noise[-1] = 0
    return np.asarray(states[0] + _DOUBT * np.abs(states[-1] - states[0])[:-1].max() * noise)
