"""Switches the servos' torque on without a jump, and off, and changes their gain."""

import math

import numpy as np

from so101_core.frames import Array
from so101_core.joints import GRIPPER
from so101_hardware.bus import sts3215 as sts
from so101_hardware.bus.servo_bus import ServoBus
from so101_hardware.calibration.joint_map import SERVO_IDS, JointMap
from so101_hardware.driver import gripper_control

_FULL_TORQUE = np.array([sts.FULL_DUTY] * 5 + [gripper_control.TORQUE_LIMIT])
_EASE_IN_TIME = 0.8  # s over which a servo outside its range gets its torque, or it would jump
_STALE_GOAL = 300  # ticks; a goal this far off is left over, and is not what holds the joint up
_ARM_IDS = SERVO_IDS[:5]
LASTING_DUTY = 0.75
"""Share of the full duty that a soft or steered joint may use. Its overload trips at 0.8."""
_SOFT_DUTY = round(sts.FULL_DUTY * LASTING_DUTY)
_GAIN_RATE = 2.5
"""Per second, as a share. A servo's goal slews, so it could not keep up with a step of the gain."""


def is_torque_off(bus: ServoBus) -> bool:
    return 1 not in bus.read(sts.TORQUE_ENABLE, SERVO_IDS).values()


class Power:
    def __init__(self, bus: ServoBus, p_gain: int) -> None:
        self._bus, self._p_gain = bus, p_gain
        self._strength = np.ones(6)
        self.gains = self._exact_gains = np.full(5, float(p_gain))
        """Those that the arm's servos have now."""
        self._wanted_gain, self._soft = p_gain, False
        self.retuning = False
        self._jaw_limit = gripper_control.TORQUE_LIMIT
        self._own_limits = by_id(_FULL_TORQUE)
        """The limits of torque that the servos have after a power-up."""
        self._registers: Array | None = None

    def gain_registers(self) -> Array:
        """The position loop's P, I and D, in three rows. They are read once after `switch_on`."""
        if self._registers is None:
            rows = sts.P_GAIN, sts.I_GAIN, sts.D_GAIN
            self._registers = np.array([[*self._bus.read(r, SERVO_IDS).values()] for r in rows])
        gains = self._registers.copy()
        gains[0, :5] = self.gains
        return gains

    def switch_on(self, joints: JointMap) -> tuple[Array, Array]:
        """A servo with its torque off gets its position as its goal; any other keeps its goal.

        Returns the positions and the goals, in ticks.
        """
        bus = self._bus
        enabled, goals, gains = (
            np.array(list(bus.read(register, SERVO_IDS).values()))
            for register in (sts.TORQUE_ENABLE, sts.GOAL_POSITION, sts.P_GAIN)
        )
        readings = bus.readings(SERVO_IDS).values()
        positions = np.array([reading.position for reading in readings])
        tripped = np.array([bool(reading.status & sts.Alarm.OVERLOAD) for reading in readings])
        # A program that was killed in a soft mode has left low gains, and goals far off to match.
        gains = np.clip(gains, 1, self._p_gain)
        stale = np.abs(goals - positions) * gains / self._p_gain >= _STALE_GOAL
        holding = (enabled == 1) & ~tripped & ~stale
        gains = np.append(np.where(holding, gains, self._p_gain)[:5], self._p_gain)
        self.gains = self._exact_gains = gains[:5].astype(float)
        self._wanted_gain, self._soft = self._p_gain, False
        self.retuning = bool(gains.min() < self._p_gain)
        goals = np.where(holding, goals, positions)
        # A servo outside its range heads for the range whatever its goal, so it starts weak.
        outside = np.clip(positions, joints.lowest, joints.highest) != positions
        self._strength = np.where((enabled != 1) & outside, 0.0, 1.0)
        # Under the lock, settings last until power-off and spare the servos' flash.
        bus.ensure(sts.LOCK, dict.fromkeys(SERVO_IDS, 1))
        bus.ensure(sts.GOAL_VELOCITY, dict.fromkeys(SERVO_IDS, 0))
        # The ramp is worked out when ACCELERATION is written, and from both, whatever they read.
        for register in (sts.MAX_ACCELERATION, sts.ACCELERATION):
            bus.send(register, fastest := dict.fromkeys(SERVO_IDS, sts.FASTEST_RAMP))
            bus.ensure(register, fastest)
        self._jaw_limit = gripper_control.TORQUE_LIMIT
        self._own_limits = bus.read(sts.MAX_TORQUE, SERVO_IDS)
        bus.ensure(sts.P_GAIN, by_id(gains))
        bus.ensure(sts.TORQUE_LIMIT, by_id(_FULL_TORQUE * self._strength))
        bus.ensure(sts.GOAL_POSITION, by_id(goals))
        bus.ensure(sts.TORQUE_ENABLE, dict.fromkeys(SERVO_IDS, 1))
        self._registers = None
        return positions, goals

    @property
    def weak(self) -> bool:
        return bool(min(self._strength.tolist()) < 1)

    def ease_in(self, dt: float) -> None:
        if self.weak:
            self._strength = np.minimum(1, self._strength + dt / _EASE_IN_TIME)
            write = self._bus.send if self.weak else self._bus.ensure
            write(sts.TORQUE_LIMIT, by_id(_FULL_TORQUE * self._strength))

    def retune(self, soft_gain: int | None) -> None:
        """Head for this gain, under a lower limit of duty; or with None, for the usual ones."""
        if soft_gain is not None or self._soft:
            self._wanted_gain, self._soft = soft_gain or self._p_gain, soft_gain is not None
            self.retuning = True

    def ease_gains(self, dt: float) -> None:
        """A cycle's step. The goals must follow at once."""
        if self.retuning and not self.weak and np.all(self.gains == self._wanted_gain):
            self.finish_retuning(confirm=True)
        if not self.retuning:
            return
        step, exact = math.exp(_GAIN_RATE * dt), self._exact_gains
        self._exact_gains = np.clip(self._wanted_gain, exact / step, exact * step)
        self.gains = np.round(self._exact_gains)
        self._bus.send(sts.P_GAIN, dict(zip(_ARM_IDS, map(int, self.gains), strict=True)))

    def finish_retuning(self, confirm: bool) -> None:
        if self.retuning:
            self.gains = self._exact_gains = np.full(5, float(self._wanted_gain))
            write = self._bus.ensure if confirm else self._bus.send
            duty = _SOFT_DUTY if self._soft else sts.FULL_DUTY
            write(sts.TORQUE_LIMIT, dict.fromkeys(_ARM_IDS, duty))
            write(sts.P_GAIN, dict.fromkeys(_ARM_IDS, self._wanted_gain))
            self.retuning = False

    def limit_jaw(self, limit: int) -> None:
        if limit != self._jaw_limit and not self.weak:
            self._bus.ensure(sts.TORQUE_LIMIT, {SERVO_IDS[GRIPPER]: limit})
            self._jaw_limit = limit

    def weaken(self, share: float) -> None:
        self._bus.send(sts.TORQUE_LIMIT, by_id(_FULL_TORQUE * share))

    def switch_off(self) -> None:
        """No goal may follow, since writing one switches the torque on again."""
        self._bus.ensure(sts.TORQUE_ENABLE, dict.fromkeys(SERVO_IDS, 0))
        self._bus.ensure(sts.TORQUE_LIMIT, self._own_limits)

    def hand_back(self) -> None:
        """Give the jaw its own limit again. LeRobot sets that only for the next power-up."""
        jaw = SERVO_IDS[GRIPPER]
        self._bus.ensure(sts.TORQUE_LIMIT, {jaw: self._own_limits[jaw]})


def by_id(values: Array) -> dict[int, int]:
    return {servo: int(value) for servo, value in zip(SERVO_IDS, values.tolist(), strict=True)}
