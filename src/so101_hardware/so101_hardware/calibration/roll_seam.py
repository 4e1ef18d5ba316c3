"""wrist_roll's encoder jumps by a whole turn at one angle, which its servo cannot cross.

With the zero far off, that seam lies between the wrist's stops.
"""

import math

from so101_core.alignment import Alignment
from so101_core.errors import ServoFaultError
from so101_core.joints import ROLL
from so101_hardware.bus import sts3215 as sts
from so101_hardware.bus.servo_bus import ServoBus
from so101_hardware.calibration.joint_map import SERVO_IDS, JointMap

_ON_THE_SEAM = 12  # ticks; free play alone would carry the reading across
TURN_BY_HAND = (
    "With the torque off, turn the wrist by hand until its camera is on top, and a little farther "
    "toward the middle of its travel."
)


def require_roll_within_travel(joints: JointMap, bus: ServoBus, alignment: Alignment) -> None:
    """From beyond the seam, the way back that the servo knows leads into the stop."""
    tick = bus.readings([SERVO_IDS[ROLL]])[SERVO_IDS[ROLL]].position
    angle = joints.sign[ROLL] * (tick - joints.zero[ROLL]) * sts.TICK + alignment.zeros[ROLL]
    beyond = alignment.fitted and abs(angle) > math.pi
    if beyond or min(tick, sts.TICKS - 1 - tick) < _ON_THE_SEAM:
        raise ServoFaultError(
            f"wrist_roll is {'beyond' if beyond else 'on'} its encoder's seam, which its servo "
            "cannot cross.",
            f"{TURN_BY_HAND} 'so101 calibrate' moves the seam out of the way.",
        )
