"""Changes to a picture that must not change what the arm does."""

import cv2
import numpy as np

from so101_core.ports import Image

_SHIFT = 0.012
"""Of the width. Much more would blur where things lie."""
_LEVELS = np.linspace(0, 1, 256)[:, None]
_MOST_BLOTS, _BLOT = 2, (0.02, 0.07)


def augmented(rgb: Image, rng: np.random.Generator) -> Image:
    """Another light, a nudged camera, and small things in the way."""
    height, width = rgb.shape[:2]
    gamma, gain = np.exp(rng.uniform(-0.25, 0.25, 2))
    curves = 255 * gain * rng.uniform(0.9, 1.1, 3) * _LEVELS**gamma
    lit = cv2.LUT(rgb, np.clip(curves, 0, 255).astype(np.uint8)[None])
    x, y = rng.uniform(-_SHIFT, _SHIFT, 2) * width
    shift = np.array([[1, 0, x], [0, 1, y]])
    moved = cv2.warpAffine(lit, shift, (width, height), borderMode=cv2.BORDER_REPLICATE)
    for _ in range(rng.integers(_MOST_BLOTS + 1)):
        centre, axes = rng.uniform(0, (width, height)), rng.uniform(*_BLOT, 2) * width
        outline = tuple(centre), tuple(2 * axes), rng.uniform(0, 180)
        cv2.ellipse(moved, outline, (rng.uniform(0, 255, 3) * rng.random() ** 2).tolist(), -1)
    return np.asarray(moved)
