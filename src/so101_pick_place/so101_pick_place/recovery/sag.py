"""Tells from the servos' efforts whether the arm sags."""

import numpy as np

from so101_core.joints import ELBOW, JOINTS, LIFT
from so101_core.kinematics import ArmModel
from so101_core.ports import Arm, Clock
from so101_hardware.bus import sts3215 as sts

HEAVIEST_CUBE = 0.6  # N
# An arm sags if holding itself takes this much more than its model says: times, and N*m.
_FACTOR, _TORQUE = 1.5, 0.1
_SPEED_WINDOW = 0.06


def sag_evidence(model: ArmModel, arm: Arm, clock: Clock, payload: float) -> str | None:
    """A sentence, if a joint works much harder than it should to hold the arm and this many N."""
    q, efforts = arm.joints(), arm.efforts()
    gravity, levers = model.gravity_torque(q), model.point_and_jacobian(q, (0, 0, 0))[1][2]
    speeds = (q - arm.joints_at(clock.now() - _SPEED_WINDOW)) / _SPEED_WINDOW
    driven = np.sign(gravity) * sts.motor_torque(efforts.duties, efforts.volts, speeds)
    for joint in (LIFT, ELBOW):
        raising = 1 + sts.LOAD_FRICTION[joint]
        expected = raising * abs(gravity[joint]) + sts.DRY_FRICTION
        most = _FACTOR * expected + _TORQUE + raising * payload * abs(levers[joint])
        if abs(gravity[joint]) > _TORQUE and driven[joint] > most:
            return (
                f"{JOINTS[joint]} works at {driven[joint]:.2f} N*m in a pose that should take "
                f"at most {expected:.2f}."
            )
    return None
