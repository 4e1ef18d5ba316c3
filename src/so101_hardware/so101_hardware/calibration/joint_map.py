"""A calibration in LeRobot's terms, and the map between servo ticks and joint angles it gives."""

import hashlib
from collections.abc import Sequence
from dataclasses import astuple, dataclass

import numpy as np

from so101_core.frames import Array, clamp
from so101_core.joints import GRIPPER, JOINTS, ROLL
from so101_core.kinematics import ArmModel, load_model
from so101_hardware.bus import sts3215 as sts
from so101_hardware.bus.servo_bus import ServoBus

SERVO_IDS = (1, 2, 3, 4, 5, 6)  # from the base to the jaw, as LeRobot numbers them
REGISTERS = (sts.HOMING_OFFSET, sts.MIN_POSITION, sts.MAX_POSITION)
MIDDLE = 2047  # ticks; where LeRobot puts the middle of a joint's travel


_SPARE_TICKS = 350  # ticks; published calibrations are up to 242 wider than the URDF's travel
_LEAST_SHARE = 0.7  # share of the URDF's travel; published calibrations are up to 7 % narrower


@dataclass(frozen=True)
class JointCalibration:
    homing_offset: int = 0
    range_min: int = 0
    range_max: int = sts.TICKS - 1
    drive_mode: int = 0
    """1 if the ticks fall as the angle rises. The servo does not hold this one."""

    @property
    def registers(self) -> tuple[int, int, int]:
        return self.homing_offset, self.range_min, self.range_max

    @property
    def span(self) -> int:
        return self.range_max - self.range_min

    def __str__(self) -> str:
        return f"offset {self.homing_offset}, range {self.range_min} to {self.range_max}"


@dataclass(frozen=True)
class Calibration:
    joints: tuple[JointCalibration, ...]

    @property
    def ends(self) -> Array:
        """Each joint's lowest tick, and each one's highest."""
        return np.transpose([(joint.range_min, joint.range_max) for joint in self.joints])

    @property
    def identity(self) -> str:
        """The same for the same values, wherever they were read from."""
        text = " ".join(str(value) for joint in self.joints for value in astuple(joint))
        return hashlib.sha256(text.encode()).hexdigest()[:12]

    def differences(self, other: "Calibration") -> list[int]:
        """The joints whose registers differ."""
        pairs = enumerate(zip(self.joints, other.joints, strict=True))
        return [index for index, (mine, theirs) in pairs if mine.registers != theirs.registers]


@dataclass(frozen=True)
class RangeFlaw:
    joint: int
    kind: str
    """unset, wide or narrow."""
    text: str


def range_flaws(calibration: Calibration, model: ArmModel) -> list[RangeFlaw]:
    """Ranges that cannot be this kind of arm's."""
    flaws = []
    nominal = np.array([(arm.upper - arm.lower) / sts.TICK for arm in (model, load_model())])
    for index, (name, joint) in enumerate(zip(JOINTS, calibration.joints, strict=True)):
        text = (
            f"{name}'s range is {sts.degrees(joint.span):.0f} deg, and the joint turns about "
            f"{sts.degrees(nominal[0, index]):.0f}"
        )
        # LeRobot leaves wrist_roll the whole turn.
        if joint.span <= 0 or (joint.registers == JointCalibration().registers and index != ROLL):
            flaws.append(RangeFlaw(index, "unset", f"{name} has never been calibrated"))
        elif joint.span > nominal[:, index].max() + _SPARE_TICKS and index != ROLL:
            flaws.append(RangeFlaw(index, "wide", text))
        elif joint.span < _LEAST_SHARE * nominal[:, index].min():
            flaws.append(RangeFlaw(index, "narrow", text))
    return flaws


class JointMap:
    """Zero is the middle of a joint's range. The gripper is closed at one end of its own."""

    def __init__(self, calibration: Calibration, model: ArmModel) -> None:
        values = np.array([astuple(joint) for joint in calibration.joints], dtype=float)
        _, self.lowest, self.highest, mirrored = values.T
        self.sign: Array = 1 - 2 * mirrored
        self.zero: Array = (self.lowest + self.highest) / 2
        closed = (self.highest if mirrored[GRIPPER] else self.lowest)[GRIPPER]
        self.zero[GRIPPER] = closed - self.sign[GRIPPER] * model.lower[GRIPPER] / sts.TICK
        self.lower, self.upper = np.sort([self.angles(self.lowest), self.angles(self.highest)], 0)

    def angles(self, ticks: Array) -> Array:
        return self.sign * (ticks - self.zero) * sts.TICK

    def ticks(self, angles: Array) -> Array:
        ticks = np.rint(self.zero + self.sign * angles / sts.TICK)
        return clamp(ticks, self.lowest, self.highest)


def read_calibration(bus: ServoBus, ids: Sequence[int] = SERVO_IDS) -> Calibration:
    """What the servos hold. Those left out of `ids` count as fresh from the factory."""
    columns = [bus.read(register, ids) for register in REGISTERS]
    found = {servo: JointCalibration(*(column[servo] for column in columns)) for servo in ids}
    return Calibration(tuple(found.get(servo, JointCalibration()) for servo in SERVO_IDS))


def write_calibration(bus: ServoBus, calibration: Calibration, keep: bool) -> None:
    """Switches the torque off. Unless it is to `keep`, the servos forget it at power-off."""
    bus.ensure(sts.TORQUE_ENABLE, dict.fromkeys(SERVO_IDS, 0))
    bus.ensure(sts.LOCK, dict.fromkeys(SERVO_IDS, 1))
    for servo, joint in zip(SERVO_IDS, calibration.joints, strict=True):
        values = dict(zip(REGISTERS, joint.registers, strict=True))
        if keep:
            bus.save(servo, values)
        else:
            for register, value in values.items():
                bus.ensure(register, {servo: value})
