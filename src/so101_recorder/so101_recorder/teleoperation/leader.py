"""A leader arm. It is only ever read, since a goal would switch its torque on."""

import numpy as np

from so101_core.errors import BadInputError, BusLostError, ServoFaultError
from so101_core.frames import Array
from so101_core.joints import GRIPPER, JOINTS, ROLL
from so101_core.kinematics import ArmModel
from so101_data.units import from_ticks, to_ticks
from so101_hardware.bus import sts3215 as sts
from so101_hardware.bus.servo_bus import ServoBus
from so101_hardware.calibration.identify import Expectation, mismatch, outside_range, wrong_setting
from so101_hardware.calibration.joint_map import (
    SERVO_IDS,
    Calibration,
    JointMap,
    range_flaws,
    read_calibration,
)

_LONGEST_SILENCE = 0.25  # s; a dozen readings, so that a few lost replies do not end a run


class Leader:
    def __init__(self, bus: ServoBus, model: ArmModel, expectation: Expectation) -> None:
        """Raises if it is not fit to be followed."""
        self._bus, self._model = bus, model
        try:
            held = read_calibration(bus)
            powered = 1 in bus.read(sts.TORQUE_ENABLE, SERVO_IDS).values()
            positions = [reading.position for reading in bus.readings(SERVO_IDS).values()]
            wrong = wrong_setting(bus)
        except BusLostError as error:
            raise BusLostError(
                f"The leader does not answer. {error.cause}", "Check the leader's power and cables."
            ) from None
        if powered:
            raise BadInputError(
                "The leader's torque is on, so it may be the follower.",
                "Check which port is which; if they are right, switch the leader off and on.",
            )
        self.calibration = expectation.in_use(held)
        if found := mismatch(held, self.calibration):
            raise BadInputError(
                f"This is another leader: {found[1]}", "Check the port and the file."
            )
        # A leader's handle has other stops than a jaw, so no range is checked against the URDF.
        unset = [(f.joint, f"{f.text}.") for f in range_flaws(held, model) if f.kind == "unset"]
        if found := wrong or next(iter(unset), None) or outside_range(held, positions):
            raise ServoFaultError(f"On the leader: {found[1]}", "Calibrate it.")
        self._map, self._ticks = JointMap(self.calibration, model), np.array(positions, float)
        self._heard: Array | None = None
        self.roll_offset = 0.0
        """Radians added to wrist_roll, whose zero is wherever it was held in calibrating."""

    def read(self, now: float) -> None:
        self._heard = np.full(6, now) if self._heard is None else self._heard
        try:
            readings = self._bus.telemetry(SERVO_IDS)
        except BusLostError:
            readings = {}
        for servo, reading in readings.items():
            # wrist_roll turns through its encoder's end, and the follower must not go the long way.
            step = reading.position - self._ticks[index := servo - 1]
            self._ticks[index] += (step + sts.TICKS / 2) % sts.TICKS - sts.TICKS / 2
            self._heard[index] = now
        if now - self._heard.min() > _LONGEST_SILENCE:
            raise BusLostError(
                f"The leader's {JOINTS[self._heard.argmin()]} has stopped answering, and the "
                "follower holds its pose.",
                "Check the leader's power and cables.",
            )

    def ticks_for(self, follower: Calibration) -> Array:
        """The same angles on that arm, and the same share of its gripper's range."""
        angles = self._map.angles(self._ticks)
        angles[ROLL] += self.roll_offset
        ticks = JointMap(follower, self._model).ticks(angles)
        ticks[GRIPPER] = to_ticks(from_ticks(self._ticks, self.calibration), follower)[GRIPPER]
        return ticks
