"""Switches the servos' torque on without a jump, and off."""

import numpy as np

from so101_core.frames import Array
from so101_hardware import gripper_control
from so101_hardware import sts3215 as sts
from so101_hardware.bus import ServoBus
from so101_hardware.calibration import SERVO_IDS, JointMap

_FULL_TORQUE = np.array([1000] * 5 + [gripper_control.TORQUE_LIMIT])
_EASE_IN_TIME = 0.8
_STALE_GOAL = 300


class Power:
    def __init__(self, bus: ServoBus, p_gain: int) -> None:
        self._bus, self._p_gain = bus, p_gain
        self._strength = np.ones(6)

    def is_limp(self) -> bool:
        return 1 not in self._bus.read(sts.TORQUE_ENABLE, SERVO_IDS).values()

    def switch_on(self, joints: JointMap) -> tuple[Array, Array]:
        """A limp servo gets its position as its goal; one that holds keeps the goal it has.

        Returns the positions and the goals, in ticks.
        """
        bus = self._bus
        enabled, goals = (
            np.array(list(bus.read(register, SERVO_IDS).values()))
            for register in (sts.TORQUE_ENABLE, sts.GOAL_POSITION)
        )
        readings = bus.readings(SERVO_IDS).values()
        positions = np.array([reading.position for reading in readings])
        tripped = np.array([bool(reading.status & sts.Alarm.OVERLOAD) for reading in readings])
        holding = (enabled == 1) & ~tripped & (np.abs(goals - positions) < _STALE_GOAL)
        goals = np.where(holding, goals, positions)
        # A servo outside its range heads for the range whatever its goal, so it starts weak.
        outside = np.clip(positions, joints.lowest, joints.highest) != positions
        self._strength = np.where((enabled != 1) & outside, 0.0, 1.0)
        # Under the lock, settings last until power-off and spare the servos' flash.
        settings = {
            sts.LOCK: 1,
            sts.P_GAIN: self._p_gain,
            sts.ACCELERATION: 0,
            sts.GOAL_VELOCITY: 0,
        }
        for register, value in settings.items():
            bus.ensure(register, dict.fromkeys(SERVO_IDS, value))
        bus.ensure(sts.TORQUE_LIMIT, by_id(_FULL_TORQUE * self._strength))
        bus.ensure(sts.GOAL_POSITION, by_id(goals))
        bus.ensure(sts.TORQUE_ENABLE, dict.fromkeys(SERVO_IDS, 1))
        return positions, goals

    @property
    def weak(self) -> bool:
        return bool(self._strength.min() < 1)

    def ease_in(self, dt: float) -> None:
        if self.weak:
            self._strength = np.minimum(1, self._strength + dt / _EASE_IN_TIME)
            write = self._bus.send if self.weak else self._bus.ensure
            write(sts.TORQUE_LIMIT, by_id(_FULL_TORQUE * self._strength))

    def weaken(self, share: float) -> None:
        self._bus.send(sts.TORQUE_LIMIT, by_id(_FULL_TORQUE * share))

    def switch_off(self) -> None:
        """No goal may follow, since writing one switches the torque on again."""
        self._bus.ensure(sts.TORQUE_ENABLE, dict.fromkeys(SERVO_IDS, 0))
        self._bus.ensure(sts.TORQUE_LIMIT, by_id(_FULL_TORQUE))


def by_id(values: Array) -> dict[int, int]:
    return {servo: int(value) for servo, value in zip(SERVO_IDS, values, strict=True)}
