"""Steady error under gravity, against e = (gravity - feed-forward) / kp.

Each pose is passed both ways, so that friction cancels. Gravity's dependence on the pose gives the
links' masses and the joints' zeros; a known weight tells a heavy link from a weak servo.
"""

from dataclasses import dataclass

import numpy as np

from so101_calibration.identification.arm_under_test import ArmUnderTest
from so101_calibration.identification.estimate import Estimate, Raw, gauss_newton, judged
from so101_core.frames import Array
from so101_core.joints import ARM_JOINTS
from so101_core.kinematics import GRAVITY, ArmModel
from so101_hardware.bus import sts3215 as sts
from so101_hardware.driver.torques import HINGES, with_masses

LINKS = ("upper arm", "forearm", "hand")
# Radians of shoulder_lift, elbow_flex and wrist_flex, chosen to load each in different ways.
POSES = (
    (-0.6, -0.2, 0.8),
    (-0.9, 0.3, 0.1),
    (0.0, -0.8, 0.9),
    (-0.7, -0.7, 1.3),
    (0.2, -1.1, 0.3),
    (0.1, -0.2, -0.9),
    (0.6, -1.2, -0.9),
    (-0.4, -1.3, -0.8),
    (-1.0, 0.1, -0.6),
)
EASY_POSE = POSES[3]
"""Where a weight loads the arm least."""
HELD_OUT = ((-0.3, -0.4, 0.5), (0.4, -0.9, -0.2), (-0.8, 0.1, -0.2))
"""Radians, likewise. They are left out of the fit, in order to check it."""
_LOADED_POSES = 5  # poses; in the first so many, a weight hangs clear of the arm
_TUNINGS = ((16, 1.0), (24, 0.7), (32, 0.3), (20, 0.8))
"""A P gain, and the share of gravity fed forward with it. They vary, so that the law is tested."""
_HINGES = np.array([0, 1, 1, 1, 0])  # a mask of the joints that gravity loads
_PASS_TIME = 1.3  # s; slow, so that damping takes little torque
_NOISE = 0.008  # N*m of error in one steady reading, which weighs the data against the prior
_MOST_NOISE = 0.04  # N*m, RMS; a larger miss means that something touched the arm
_PRIOR = np.array([1.0] * 6 + [0.0] * 3), np.array([0.3] * 3 + [0.2] * 3 + [0.15] * 3)
"""Strengths, masses and zeros: what they are taken for without data, and how surely."""


def measure(tested: ArmUnderTest) -> Raw:
    trials = []
    for index, hinges in enumerate(POSES[: _LOADED_POSES if tested.payload else None]):
        if tested.bears(pose := tested.pose(hinges), tested.payload):
            trials.append(trial(tested, pose, *_TUNINGS[index % len(_TUNINGS)]))
    return {"trials": trials}


def trial(tested: ArmUnderTest, pose: Array, gain: int | None, share: float) -> Raw:
    tested.go(pose)
    tested.tune(gain, share)
    readings = tested.sweep(pose, _PASS_TIME, _HINGES)
    means = np.mean([(r.joints, r.goal - r.reference, r.duty, r.speed) for r in readings], axis=0)
    (joints, shift, duty, speed), gain = means, gain or tested.config.arm.p_gain
    # How far from its goal the joint would rest without friction. The two passes' speeds differ.
    torque = sts.motor_torque(duty, tested.volts, speed) - sts.VISCOUS_FRICTION * speed
    deflection = torque / sts.stiffness(gain, tested.volts)
    return {
        "gain": gain,
        "payload": tested.payload,
        "volts": tested.volts,
        "joints": joints.tolist(),
        "error": (deflection - shift)[HINGES].tolist(),
        "shift": shift[HINGES].tolist(),
    }


@dataclass(frozen=True)
class SagFit:
    strengths: Array
    masses: Array
    zeros: Array
    weighed: bool
    predicted: Array
    """The steady errors, by trial and joint."""
    estimates: list[Estimate]
    objection: str | None


def fit(model: ArmModel, trials: list[Raw]) -> SagFit:
    joints, errors, shifts = (
        np.array([t[k] for t in trials]) for k in ("joints", "error", "shift")
    )
    nominal = np.array([[sts.stiffness(t["gain"], t["volts"])] for t in trials])
    payloads = np.array([t["payload"] for t in trials])

    def predict(values: Array) -> Array:
        arm, poses = with_masses(model, list(values[3:6])), joints + np.pad(values[6:], 1)
        torques = np.array([arm.gravity_torque(q)[:5] for q in poses])
        for row in np.flatnonzero(payloads):
            lever = arm.point_and_jacobian(poses[row], (0, 0, 0))[1][2]
            torques[row] += payloads[row] * GRAVITY * lever
        return np.asarray(torques[:, HINGES] / (values[:3] * nominal) - shifts)

    def residuals(values: Array) -> Array:
        misses = (predict(values) - errors) * nominal / _NOISE
        return np.append(misses, (values - _PRIOR[0]) / _PRIOR[1])

    values, sigmas = gauss_newton(residuals, _PRIOR[0])
    predicted, weighed = predict(values), bool(payloads.any())
    noise = float(np.sqrt(np.mean(((predicted - errors) * nominal) ** 2)))
    note = "" if weighed else "No weight was hung, so only mass over strength is measured."
    kinds = (
        ("strength", ARM_JOINTS[HINGES], "of the datasheet's", (0.35, 2.5), 0.3, note),
        ("mass", LINKS, "of the URDF's", (0.35, 2.5), 0.5, note),
        ("zero", ARM_JOINTS[HINGES], "rad", (-0.25, 0.25), np.inf, "As gravity shows it."),
    )
    rows = [(kind, part) for kind in kinds for part in kind[1]]
    estimates = [
        judged(kind[0], part, value, sigma, *kind[2:])
        for (kind, part), value, sigma in zip(rows, values, sigmas, strict=True)
    ]
    objection = next(
        (f"The {e.quantity} of {e.part}: {e.note}" for e in estimates if e.value is None), None
    )
    if not noise <= _MOST_NOISE:
        objection = f"The steady errors miss the law by {noise:.3f} N*m; {_MOST_NOISE} are allowed."
    return SagFit(values[:3], values[3:6], values[6:], weighed, predicted, estimates, objection)
