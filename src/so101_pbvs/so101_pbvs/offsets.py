"""What the descent reveals about the joints' zeros.

The wrist camera and the overhead camera disagree about the cube mostly because the zeros are a few
degrees off. Fitting them lets the same episode put the cube down at the right place and height.
"""

import math
from collections.abc import Sequence

import numpy as np
from scipy.optimize import least_squares

from so101_core.frames import Array, length, rotation_vector
from so101_core.kinematics import ArmModel
from so101_pbvs.tracker import Sighting

# Standard deviations: of the unknowns (five zeros, and the base's x and y), and of one comparison.
_PRIOR = np.array([math.radians(3.5)] * 5 + [0.006] * 2)
_NOISE = np.array([0.003] * 3 + [math.radians(2)] * 3)
_SAMPLES = 5
_LARGEST_OFFSET = math.radians(15)
_LARGEST_MISFIT = 6.0


def fit_offsets(model: ArmModel, sightings: Sequence[Sighting], cube: Array) -> Array:
    """Radians to add to the measured joints for the sightings to show the cube at `cube`.

    Zero if no plausible offsets explain them, as when the cube was moved after it was located.
    """
    picks = np.unique(np.linspace(0, len(sightings) - 1, _SAMPLES).astype(int))

    def misfit(scaled: Array) -> Array:
        unknowns, rows = scaled * _PRIOR, []
        for pick in picks:
            sighting = sightings[pick]
            seen = model.camera_pose(sighting.joints[:5] + unknowns[:5]) @ sighting.camera_from_cube
            shift = seen[:3, 3] + (*unknowns[5:], 0) - cube[:3, 3]
            rows.append(np.append(shift, rotation_vector(seen[:3, :3] @ cube[:3, :3].T)) / _NOISE)
        # The sightings share their errors, so together they weigh as one.
        return np.append(np.ravel(rows) / math.sqrt(len(picks)), scaled)

    fit = least_squares(misfit, np.zeros(len(_PRIOR)), method="lm", xtol=1e-3, ftol=1e-3)
    offsets: Array = (fit.x * _PRIOR)[:5]
    plausible = np.abs(offsets).max() <= _LARGEST_OFFSET and length(fit.fun) <= _LARGEST_MISFIT
    return offsets if plausible else np.zeros(5)
