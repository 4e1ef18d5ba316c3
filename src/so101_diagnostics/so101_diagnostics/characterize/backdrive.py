"""The torque that it takes to turn a joint from outside, through its gear.

A known weight drives the joints down while the motors hold it back, and then they lift it. The two
efforts differ by twice the gear's friction under that load. Several speeds give its value at rest.
"""

import numpy as np

from so101_core.frames import Array
from so101_core.joints import ARM_JOINTS
from so101_diagnostics.characterize.estimate import Estimate, Raw, judged, regression
from so101_diagnostics.characterize.sag import EASY_POSE
from so101_diagnostics.characterize.stand import Stand
from so101_hardware.torques import HINGES, TorqueModel

_SWING = 0.12
_SPEEDS = (0.1, 0.2, 0.3)
_MIDDLE = 0.045
_NOISE = 0.003  # N*m


def measure(stand: Stand) -> Raw:
    pose, sweeps = stand.pose(EASY_POSE), []
    stand.go(pose - _SWING)
    stand.tune()
    for speed in _SPEEDS:
        down, up = (stand.glide(pose + side * _SWING, 2 * _SWING / speed) for side in (1, -1))
        middle = np.median([reading.joints for reading in down + up], axis=0)
        duties = []
        for readings in (down, up):
            near = np.abs([reading.joints - middle for reading in readings]) < _MIDDLE
            duty = np.array([reading.duty for reading in readings]) * near
            duties.append(duty.sum(axis=0) / np.maximum(near.sum(axis=0), 1))
        sweeps.append([speed, *((duties[0] - duties[1]) / 2).tolist()])
    return {"payload": stand.payload, "volts": stand.volts, "sweeps": sweeps}


def resistance(raw: Raw, torques: TorqueModel) -> tuple[Array, Array]:
    """The speeds, and the N*m with which each joint resists at each."""
    sweeps = np.array(raw["sweeps"])
    return sweeps[:, 0], torques.stall_torque(sweeps[:, 1:], raw["volts"])


def fit(raw: Raw, torques: TorqueModel) -> list[Estimate]:
    """With no weight it is the joints' own friction."""
    quantity, joints = "friction", slice(5)
    if raw["payload"]:
        quantity, joints = f"back-drive torque under {raw['payload'] * 1e3:g} g", HINGES
    speeds, efforts = resistance(raw, torques)
    columns, estimates = np.column_stack([np.ones(len(speeds)), speeds]), []
    for name, effort in zip(ARM_JOINTS[joints], efforts.T[joints], strict=True):
        values, sigmas = regression(columns, effort, _NOISE)
        estimates.append(judged(quantity, name, values[0], sigmas[0], "N*m", (0, 0.4)))
    return estimates
