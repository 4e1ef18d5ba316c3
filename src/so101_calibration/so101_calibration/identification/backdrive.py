"""The gear's friction, and the torque that it takes to turn a joint from outside, through it.

Gravity drives the joints down while the motors hold it back, and then they lift against it. The two
efforts differ by twice the gear's friction under that load. Several speeds give its value at rest,
and several loads, with the arm upright among them, how it grows.
"""

import numpy as np

from so101_calibration.identification.arm_under_test import ArmUnderTest
from so101_calibration.identification.estimate import Estimate, Raw, judged, regression
from so101_core.frames import Array
from so101_core.joints import ARM_JOINTS
from so101_hardware.bus import sts3215 as sts
from so101_hardware.driver.torques import HINGES, TorqueModel

_PASS_TIMES = (2.4, 1.3, 0.9)  # s for a pass; three speeds give the friction at rest
_GAIN = 32  # P gain; high, so that friction holds the joint back by only a little
_NOISE = 0.006  # N*m; the least that is assumed, since a few points may fit well by chance


def measure(tested: ArmUnderTest, pose: Array) -> Raw:
    tested.go(pose)
    tested.tune(_GAIN)
    passes = [tested.sweep(pose, seconds, np.ones(5)) for seconds in _PASS_TIMES]
    return {
        "payload": tested.payload,
        "volts": tested.volts,
        "joints": np.mean([r.joints for both in passes for r in both], axis=0).tolist(),
        "speeds": [((up.speed - down.speed) / 2).tolist() for down, up in passes],
        "duties": [((up.duty - down.duty) / 2).tolist() for down, up in passes],
    }


def resistance(raw: Raw, torques: TorqueModel) -> tuple[Array, Array]:
    """By sweep and joint: the speed, and the N*m with which the joint resists at it."""
    return np.array(raw["speeds"]), torques.stall_torque(np.array(raw["duties"]), raw["volts"])


def fit(raws: list[Raw], torques: TorqueModel) -> list[Estimate]:
    speeds, efforts = np.hstack([resistance(raw, torques) for raw in raws])
    loads = np.abs([torques.gravity(np.array(raw["joints"]), raw["payload"]) for raw in raws])
    estimates = []
    for joint, name in enumerate(ARM_JOINTS):
        load = np.repeat(loads[:, joint], len(_PASS_TIMES))
        columns = np.column_stack([np.ones(len(load)), speeds[:, joint], load])
        if name not in ARM_JOINTS[HINGES]:  # What little load they have counts as usual.
            efforts[:, joint] -= sts.LOAD_FRICTION[joint] * load
            columns = columns[:, :2]
        values, sigmas = regression(columns, efforts[:, joint], _NOISE)
        estimates.append(judged("friction", name, values[0], sigmas[0], "N*m", (0, 0.4)))
        if name in ARM_JOINTS[HINGES]:
            unit = "of the load"
            estimates.append(judged("load friction", name, values[2], sigmas[2], unit, (0, 2)))
    return estimates
