"""Between servo ticks and joint angles."""

from dataclasses import dataclass

import numpy as np

from so101_core.errors import ServoFaultError
from so101_core.frames import Array
from so101_core.kinematics import GRIPPER, JOINTS, ROLL, ArmModel
from so101_hardware import sts3215 as sts
from so101_hardware.bus import ServoBus

SERVO_IDS = (1, 2, 3, 4, 5, 6)


@dataclass(frozen=True)
class Calibration:
    zero: Array
    """For each joint, the tick at which its angle is zero."""
    lowest: Array
    highest: Array
    """The ticks between which the servo accepts goals."""

    def angles(self, ticks: Array) -> Array:
        return (ticks - self.zero) * sts.TICK

    def ticks(self, angles: Array) -> list[int]:
        ticks = np.clip(np.round(self.zero + angles / sts.TICK), self.lowest, self.highest)
        return [int(tick) for tick in ticks]


def read_calibration(bus: ServoBus, model: ArmModel) -> Calibration:
    """What LeRobot leaves in the servos: zero at mid-range, the jaw shut at its lowest."""
    lowest, highest = (
        np.array(list(bus.read(register, SERVO_IDS).values()), dtype=float)
        for register in (sts.MIN_POSITION, sts.MAX_POSITION)
    )
    for index, name in enumerate(JOINTS):
        travel = highest[index] - lowest[index]
        # wrist_roll is never swept, and keeps the whole turn.
        if travel < sts.TICKS / 8 or (travel >= sts.TICKS - 1 and index != ROLL):
            raise ServoFaultError(
                f"{name} is not calibrated: its servo's range is {lowest[index]:.0f} to "
                f"{highest[index]:.0f} ticks. Calibrate the arm first, with lerobot-calibrate."
            )
    zero = (lowest + highest) / 2
    zero[GRIPPER] = lowest[GRIPPER] - model.lower[GRIPPER] / sts.TICK
    return Calibration(zero, lowest, highest)
