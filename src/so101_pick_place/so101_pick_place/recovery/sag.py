"""Tells from the servos' efforts whether the arm sags."""

import numpy as np

from so101_core.joints import ELBOW, JOINTS, LIFT
from so101_core.kinematics import ArmModel
from so101_core.ports import Arm, Clock
from so101_hardware.bus import sts3215 as sts

HEAVIEST_PAYLOAD = 0.6  # N; a solid plastic cube of the largest size weighs about half of it
# An arm sags if holding itself takes this much more than its model says.
_FACTOR = 1.5  # times; a sound servo's friction scatters by less
_TORQUE = 0.1  # N*m, for the poses in which gravity asks for little
_SPEED_WINDOW = 0.06  # s, over which a creeping joint turns by more than one tick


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
