"""Inverse kinematics for five joints: a position, a pitch and a roll, within limits."""

import math
from dataclasses import dataclass

import numpy as np

from so101_core.errors import OutOfReachError
from so101_core.frames import Array, length
from so101_core.joints import ARM_JOINTS, ELBOW, PAN, ROLL
from so101_core.kinematics import ArmModel

POSITION_TOLERANCE = 2e-4  # m; less than one encoder tick moves the fingertips
PITCH_TOLERANCE = 2e-3  # rad; about one encoder tick
GRASP_MARGIN = 0.12
"""Radians of travel that a grasp leaves at each end, for the visual servo and for wrong zeros."""
_EQUAL_PITCH = 0.1  # m that a radian of pitch error costs; the two tolerances then weigh the same
_YIELDING_PITCH = 0.01  # m a radian; so little that the pitch yields to the position
_LARGEST_STEP = 0.5  # rad an iteration, beyond which the Jacobian no longer holds


@dataclass(frozen=True)
class ToolTarget:
    """Bring `point_in_tool` to `position` (in base_link) at this pitch and roll."""

    position: Array
    pitch: float
    roll: float
    point_in_tool: Array


@dataclass(frozen=True)
class Limits:
    lower: Array
    upper: Array

    @classmethod
    def of(cls, model: ArmModel, margin: float = 0.0) -> "Limits":
        """The arm joints' travel, elbow up, less a margin at each end."""
        lower = model.lower[:5].copy()
        lower[ELBOW] = max(lower[ELBOW], model.straight_elbow)
        return cls(lower + margin, model.upper[:5] - margin)

    def near(self, q: Array, step: float) -> "Limits":
        """What can be had from q with no joint moving more than `step`."""
        return Limits(
            np.clip(self.lower, q - step, q + step * 0.5),
            np.clip(self.upper, q - step * 0.5, q + step),
        )


def solve(model: ArmModel, target: ToolTarget, limits: Limits, seed: Array | None = None) -> Array:
    """The joints that meet the target. Raises OutOfReachError with the reason if none do."""
    q = _descend(model, target, limits, seed, _EQUAL_PITCH)
    position, _ = model.point_and_jacobian(q, target.point_in_tool)
    miss = length(target.position - position)
    turn = max(abs(target.pitch - model.pitch(q)), abs(target.roll - q[ROLL]))
    if miss <= POSITION_TOLERANCE and turn <= PITCH_TOLERANCE:
        return q
    raise OutOfReachError(
        f"({', '.join(f'{v:.3f}' for v in target.position)}) m at a pitch of "
        f"{math.degrees(target.pitch):.0f} deg is out of reach: {_obstacle(model, q, limits)}; "
        f"the nearest pose misses by {miss * 1e3:.0f} mm and {math.degrees(turn):.0f} deg"
    )


def nearest(
    model: ArmModel, target: ToolTarget, limits: Limits, seed: Array | None = None
) -> Array:
    """The joints that come nearest to the target: position first, then pitch and roll."""
    return _descend(model, target, limits, seed, _YIELDING_PITCH)


def _descend(
    model: ArmModel, target: ToolTarget, limits: Limits, seed: Array | None, pitch_weight: float
) -> Array:
    """Levenberg-Marquardt, damped by the remaining error so that singular poses stay calm."""
    if seed is None:
        q = model.pointing(model.pan_toward(target.position), target.pitch, target.roll)
    else:
        q = np.array(seed[:5], dtype=float)
    q[ROLL] = target.roll
    q = np.clip(q, limits.lower, limits.upper)
    moved = slice(PAN, ROLL)
    system, wanted = np.zeros((8, 4)), np.zeros(8)
    system[3] = pitch_weight * model.pitch_gradient[moved]

    def miss(q: Array) -> tuple[Array, Array]:
        position, jacobian = model.point_and_jacobian(q, target.point_in_tool)
        pitch = pitch_weight * (target.pitch - model.pitch(q))
        return np.append(target.position - position, pitch), jacobian[:3, moved]

    wanted[:4], system[:3] = miss(q)
    caution = 1.0
    for _ in range(60):
        cost = length(wanted)
        if cost < 1e-6:
            break
        system[4:] = caution * (1e-3 + 0.7 * cost) * np.eye(4)
        low = np.maximum(limits.lower - q, -_LARGEST_STEP)[moved]
        high = np.minimum(limits.upper - q, _LARGEST_STEP)[moved]
        step = np.linalg.solve(system.T @ system, system.T @ wanted)
        if np.any(step < low) or np.any(step > high):
            from scipy.optimize import lsq_linear  # see load_scipy

            step = lsq_linear(system, wanted, (low, high), method="bvls").x
        promised = cost - length(wanted[:4] - system[:4] @ step)
        if promised < 1e-4 * cost:
            break
        trial = q + np.append(step, 0.0)
        error, jacobian = miss(trial)
        gained = cost - length(error)
        # Beyond reach, the linear model promises too much and its steps swing past the answer.
        caution = 2 * caution if gained < 0.3 * promised else max(1.0, 0.8 * caution)
        if gained > 0:
            q, wanted[:4], system[:3] = trial, error, jacobian
    return np.clip(q, limits.lower, limits.upper)


def _obstacle(model: ArmModel, q: Array, limits: Limits) -> str:
    reasons = []
    for index, name in enumerate(ARM_JOINTS):
        at_lower = q[index] - limits.lower[index] < 1e-6
        if index == ELBOW and (at_lower or q[ELBOW] - model.straight_elbow < 0.1):
            reasons.append("it is too far even with the arm stretched")
        elif at_lower or limits.upper[index] - q[index] < 1e-6:
            reasons.append(f"{name} is at its limit of {math.degrees(q[index]):.0f} deg")
    return " and ".join(reasons) or "it lies too near the pan axis"
