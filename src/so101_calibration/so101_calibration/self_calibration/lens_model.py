"""A lens as unknowns, for a camera of which only the picture's size is known."""

import math

import numpy as np

from so101_calibration.alignment.unknowns import Parts, Priors
from so101_core.frames import Array
from so101_core.ports import Lens
from so101_perception.intrinsics.lenses import reach

_USUAL_VIEW = math.radians(75)  # rad across the diagonal; webcams have 55 to 110 deg
# A lens's higher terms follow its first. Without that, the polynomial would turn back in the
# picture's corners, which the arm cannot show to a fixed camera.
_K2_SHARE = 1.3  # of k1 squared; an equidistant lens has 1.8, and the maker's wrist module 1.1
_OUTER = np.array([0.6, 0.8, 1.0])  # shares of the way to the picture's corner
_LEAST_SLOPE = 0.15  # of the distorted radius over the true one; real lenses keep twice that
LENS_PRIORS: Priors = {
    "focal": (0, [0.3, 0.002]),  # the logarithm over the usual one, and that of fy over fx
    "centre": (0, [0.012, 0.012]),  # shares of the diagonal
    "radial": ((-0.15, 0, 0), [0.25, 0.08, 0.03]),
    "tangential": (0, [0.0015, 0.0015]),
}


def lens_of(parts: Parts, size: tuple[int, int]) -> Lens:
    diagonal = math.hypot(*size)
    fx, fy = diagonal / 2 / math.tan(_USUAL_VIEW / 2) * np.exp(np.cumsum(parts["focal"]))
    cx, cy = (np.array(size) - 1) / 2 + diagonal * parts["centre"]
    matrix, (k1, k2, k3) = np.array([[fx, 0, cx], [0, fy, cy], [0, 0, 1]]), parts["radial"]
    distortion = np.array([k1, _K2_SHARE * k1**2 + k2, *parts["tangential"], k1**3 + k3])
    return Lens(*size, matrix, distortion, matrix)


def folding(lens: Lens) -> Array:
    """Misses that keep the distortion from turning back where no view has shown it."""
    (k1, k2, _, _, k3), squares = lens.distortion, (reach(lens) * _OUTER) ** 2
    slopes = np.polyval([7 * k3, 5 * k2, 3 * k1, 1], squares)
    return np.asarray(np.minimum(slopes - _LEAST_SLOPE, 0) / (_LEAST_SLOPE / 5))
