"""The servo driver: one sync read and one sync write a cycle. Call `tick` at RATE."""

from contextlib import suppress

import numpy as np

from so101_core.config import Config
from so101_core.errors import BusLostError, ServoFaultError, So101Error
from so101_core.frames import Array
from so101_core.history import JointHistory
from so101_core.kinematics import GRIPPER, JOINTS, ArmModel
from so101_core.trajectory import Trajectory
from so101_hardware import gripper_control
from so101_hardware import sts3215 as sts
from so101_hardware.arm_control import ArmControl
from so101_hardware.bus import ServoBus
from so101_hardware.calibration import SERVO_IDS, read_calibration
from so101_hardware.monitor import Monitor
from so101_hardware.motion import Motion

RATE = 100
PERIOD = 1 / RATE

_FULL_TORQUE = np.array([1000] * 5 + [gripper_control.TORQUE_LIMIT])
_EASE_IN_TIME = 1.5


class Driver:
    def __init__(self, bus: ServoBus, model: ArmModel, config: Config, now: float) -> None:
        """Check the arm and switch its torque on where it stands."""
        self._bus, self._p_gain = bus, config.arm.p_gain
        self.monitor = Monitor(bus, now)
        self._check_servos()
        self.calibration = read_calibration(bus, model)
        lower = np.maximum(model.lower, self.calibration.angles(self.calibration.lowest))
        upper = np.minimum(model.upper, self.calibration.angles(self.calibration.highest))
        self.arm = ArmControl(model, lower[:5], upper[:5], config.arm.max_speed)
        self.gripper = gripper_control.GripperControl(
            lower[GRIPPER], upper[GRIPPER], config.arm.grip_effort
        )
        self.history = JointHistory()
        self.fault: So101Error | None = None
        self._now = now
        self._strength = np.ones(6)
        self._powered = True
        self._engage()
        self.history.add(now, self.joints())

    @property
    def moving(self) -> bool:
        return self.arm.moving or self.gripper.moving

    def joints(self) -> Array:
        return self.calibration.angles(self.monitor.ticks())

    def check(self) -> None:
        if self.fault is not None:
            raise self.fault

    def follow(self, trajectory: Trajectory, delay: float = 0.0) -> Motion:
        self.check()
        return self.arm.follow(trajectory, self._now + delay)

    def grip(self, position: float, effort: float | None = None) -> Motion:
        self.check()
        return self.gripper.move(position, effort)

    def halt(self, reason: So101Error) -> None:
        """End every motion with this reason, and hold the pose."""
        self.arm.halt(reason)
        self.gripper.halt(reason, self.joints()[GRIPPER])

    def tick(self, now: float) -> None:
        dt, self._now = min(max(now - self._now, 0.0), 5 * PERIOD), now
        before, self.fault = self.fault, self.monitor.poll(now)
        joints = self.joints()
        if self.fault is not None:
            self.halt(self.fault)
        if not isinstance(self.fault, BusLostError):
            self.history.add(now, joints)
        if not self._powered or (isinstance(self.fault, BusLostError) and before is not None):
            return
        try:
            if isinstance(before, BusLostError):
                # The power may have been off, and the arm may lie anywhere.
                self._engage()
            if isinstance(self.fault, ServoFaultError) and before is None:
                self.arm.give_way(joints)
            self._command(now, dt, joints)
        except So101Error as error:
            if isinstance(before, BusLostError):
                self.fault = BusLostError(str(error))

    def weaken(self, share: float) -> None:
        """Stop commanding, and leave the servos this share of their torque."""
        self._powered = False
        self._bus.send(sts.TORQUE_LIMIT, _by_id(_FULL_TORQUE * share))

    def let_go(self) -> None:
        """Torque off. No goal may follow, since writing one switches the torque on again."""
        self._powered = False
        self._bus.ensure(sts.TORQUE_ENABLE, dict.fromkeys(SERVO_IDS, 0))
        self._bus.ensure(sts.TORQUE_LIMIT, _by_id(_FULL_TORQUE))

    def close(self) -> None:
        """Give up the port. Powered servos keep their pose."""
        if self._powered and self.fault is None:
            self.halt(BusLostError("The servo driver has ended. Start it again."))
            with suppress(So101Error):
                self._command(self._now, 0.0, self.joints())
        self._bus.close()

    def _stiffness(self) -> float:
        return sts.stiffness(self._p_gain, self.monitor.volts())

    def _command(self, now: float, dt: float, joints: Array) -> None:
        stiffness = self._stiffness()
        goals = np.append(
            self.arm.update(now, dt, joints, stiffness),
            self.gripper.update(now, joints[GRIPPER], stiffness),
        )
        self._bus.send(sts.GOAL_POSITION, _by_id(np.array(self.calibration.ticks(goals))))
        if self._strength.min() < 1:
            self._strength = np.minimum(1, self._strength + dt / _EASE_IN_TIME)
            write = self._bus.send if self._strength.min() < 1 else self._bus.ensure
            write(sts.TORQUE_LIMIT, _by_id(_FULL_TORQUE * self._strength))

    def _check_servos(self) -> None:
        expectations = (
            (sts.MODEL, 0xFFFF, sts.MODEL_NUMBER, "is not an STS3215. Check the port and the arm"),
            (sts.MODE, 0xFF, 0, "is not in position mode. Calibrate the arm again"),
            (sts.PHASE, sts.MULTI_TURN_PHASE_BIT, 0, "counts whole turns. Calibrate the arm again"),
        )
        for register, mask, wanted, problem in expectations:
            values = self._bus.read(register, SERVO_IDS).values()
            for name, value in zip(JOINTS, values, strict=True):
                if value & mask != wanted:
                    raise ServoFaultError(f"The {name} servo {problem}.")

    def _engage(self) -> None:
        """A limp servo gets its position as its goal; one that holds keeps the goal it has."""
        bus = self._bus
        holding, goals, positions = (
            np.array(list(bus.read(register, SERVO_IDS).values()))
            for register in (sts.TORQUE_ENABLE, sts.GOAL_POSITION, sts.POSITION)
        )
        allowed = np.clip(positions, self.calibration.lowest, self.calibration.highest)
        goals = np.where((holding == 1) & (np.abs(goals - positions) < 300), goals, positions)
        # A servo outside its range heads for the range whatever its goal, so it starts weak.
        self._strength = np.where((holding != 1) & (allowed != positions), 0.0, 1.0)
        # Under the lock, settings last until power-off and spare the servos' flash.
        settings = {
            sts.LOCK: 1,
            sts.P_GAIN: self._p_gain,
            sts.ACCELERATION: 0,
            sts.GOAL_VELOCITY: 0,
        }
        for register, value in settings.items():
            bus.ensure(register, dict.fromkeys(SERVO_IDS, value))
        bus.ensure(sts.TORQUE_LIMIT, _by_id(_FULL_TORQUE * self._strength))
        bus.ensure(sts.GOAL_POSITION, _by_id(goals))
        bus.ensure(sts.TORQUE_ENABLE, dict.fromkeys(SERVO_IDS, 1))
        angles = self.calibration.angles(goals)
        self.arm.engage(self.calibration.angles(positions), angles, self._stiffness())
        self.gripper.engage(angles[GRIPPER])


def _by_id(values: Array) -> dict[int, int]:
    return {servo: int(value) for servo, value in zip(SERVO_IDS, values, strict=True)}
