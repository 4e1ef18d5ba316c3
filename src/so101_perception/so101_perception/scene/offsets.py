"""What the two cameras' disagreement about the cube reveals about the arm.

It comes mostly from the joints' zeros, which are degrees off before `align` and drift after it.
Fitting them lets the same episode put the cube down at the right place and height.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from so101_core.frames import Array, from_rotation_vector, length, rotation_vector, transform
from so101_core.kinematics import ArmModel


@dataclass(frozen=True)
class Sighting:
    joints: Array
    camera_from_cube: Array


@dataclass(frozen=True)
class Uncertainty:
    """Standard deviations, in metres and radians: of the unknowns, and of one comparison."""

    zeros: float
    base: float
    position: float
    rotation: float
    camera_shift: float = 0.0
    camera_turn: float = 0.0


UNALIGNED = Uncertainty(math.radians(3.5), 0.006, 0.003, math.radians(2))
UNCHECKED = Uncertainty(math.radians(4), 0.012, 0.002, math.radians(2), 0.012, math.radians(6))
ALIGNED = Uncertainty(math.radians(0.8), 0.001, 0.002, math.radians(2))
DRIFTED_ARM = Uncertainty(
    math.radians(1.5), 0.004, 0.0015, math.radians(1.5), 0.012, math.radians(5)
)
"""Only sightings from several rolls of the wrist tell the camera's share from the joints'."""


@dataclass(frozen=True)
class Offsets:
    joints: Array = field(default_factory=lambda: np.zeros(5))
    """To add to the five reported joints."""
    camera: Array = field(default_factory=lambda: np.eye(4))
    """The wrist camera's true pose in the model's."""


_SAMPLES = 5  # sightings that are fitted; more add time, and no information
_LARGEST_OFFSET = math.radians(15)  # more than a calibration by hand gets wrong
_LARGEST_MISFIT = 6.0  # standard deviations, of all residuals together


def fit_offsets(
    model: ArmModel, sightings: Sequence[Sighting], cube: Array, sigmas: Uncertainty = UNALIGNED
) -> Offsets | None:
    """Those with which the sightings show the cube at `cube`.

    None if no plausible offsets explain them, as when the cube was moved after it was located.
    """
    picks = np.unique(np.linspace(0, len(sightings) - 1, _SAMPLES).astype(int))
    prior = np.repeat(
        [sigmas.zeros, sigmas.base, sigmas.camera_shift, sigmas.camera_turn], [5, 2, 3, 3]
    )
    noise, free = np.repeat([sigmas.position, sigmas.rotation], 3), prior > 0
    # The sightings of one descent share their errors, so together they weigh as one.
    weight = 1.0 if sigmas.camera_turn else 1 / math.sqrt(len(picks))

    def unpack(scaled: Array) -> tuple[Offsets, Array]:
        values = np.zeros(len(prior))
        values[free] = scaled * prior[free]
        camera = transform(values[7:10], from_rotation_vector(values[10:]))
        return Offsets(values[:5], camera), np.append(values[5:7], 0)

    def misfit(scaled: Array) -> Array:
        (offsets, base), rows = unpack(scaled), []
        for pick in picks:
            sighting = sightings[pick]
            camera = model.camera_pose(sighting.joints[:5] + offsets.joints) @ offsets.camera
            seen = camera @ sighting.camera_from_cube
            turn = rotation_vector(seen[:3, :3] @ cube[:3, :3].T)
            rows.append(np.append(seen[:3, 3] + base - cube[:3, 3], turn) / noise)
        return np.append(np.ravel(rows) * weight, scaled)

    from scipy.optimize import least_squares  # see load_scipy

    fit = least_squares(misfit, np.zeros(free.sum()), method="lm", xtol=1e-3, ftol=1e-3)
    offsets, _ = unpack(fit.x)
    plausible = np.abs(offsets.joints).max() <= _LARGEST_OFFSET
    return offsets if plausible and length(fit.fun) <= _LARGEST_MISFIT else None
