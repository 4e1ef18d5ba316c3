"""Turns one cycle's readings into the six servos' goals, for one calibrated arm."""

import numpy as np

from so101_core.errors import So101Error
from so101_core.frames import Array, clamp
from so101_core.joints import GRIPPER
from so101_core.limits import Limit
from so101_core.trajectory import Trajectory
from so101_hardware.bus import sts3215 as sts
from so101_hardware.bus.servo_bus import ServoBus
from so101_hardware.driver.arm_control import ArmControl
from so101_hardware.driver.calibrated_arm import CalibratedArm
from so101_hardware.driver.contact_monitor import ContactMonitor
from so101_hardware.driver.gripper_control import GripperControl
from so101_hardware.driver.guard.guard import Form, Guard
from so101_hardware.driver.monitor import Monitor
from so101_hardware.driver.motion import Motion
from so101_hardware.driver.power import Power, by_id
from so101_hardware.driver.softness import Softness
from so101_hardware.driver.torques import TorqueModel
from so101_hardware.dynamics_file import Dynamics

_PAST_RANGE = 0.1  # rad; a leader's own travel may be this much longer
_JAW_FRICTION = 0.25  # N*m under which a stiff gear may not turn the jaw at all


class ControlLoop:
    """It knows nothing of faults or parking: its caller decides when it runs."""

    def __init__(
        self, calibrated: CalibratedArm, bus: ServoBus, monitor: Monitor, power: Power
    ) -> None:
        self.calibrated, self._bus, self._monitor, self._power = calibrated, bus, monitor, power
        self._map, self._alignment = calibrated.map, calibrated.workcell.alignment
        self._config = config = calibrated.workcell.configured.arm
        lower, upper = calibrated.lower, calibrated.upper
        self.goals = monitor.ticks()
        """Ticks, as last written."""
        self._clipped = Limit.NONE
        self._corrected_for = b""
        self.update_correction()
        self.guard = Guard(calibrated.workcell, lower[:5], upper[:5])
        self.guard.observe(self.joints(), 0.0)
        self.arm = ArmControl(TorqueModel(calibrated.nominal), self.guard, config.max_speed)
        self.use(calibrated.dynamics)
        self.gripper = GripperControl(lower[GRIPPER], upper[GRIPPER], config.grip_effort)

    @property
    def limit(self) -> Limit:
        steered = self.arm.plain and self.arm.moving
        return self.arm.limit or (self._clipped if steered else Limit.NONE)

    def update_correction(self) -> None:
        """After each reading, since the links' sag depends on the pose."""
        ticks = self._monitor.ticks()
        if (reading := ticks.tobytes()) != self._corrected_for:
            measured, self._corrected_for = self._map.angles(ticks), reading
            self._correction = self._alignment.joint_correction(self.calibrated.nominal, measured)
            self._joints = measured + self._correction

    def joints(self) -> Array:
        """As of the last `update_correction`."""
        return self._joints.copy()

    def aligned(self, ticks: Array) -> Array:
        return np.asarray(self._map.angles(ticks) + self._correction)

    def within_range(self, angles: Array) -> Array:
        return clamp(angles, self.calibrated.lower, self.calibrated.upper)

    def use(self, dynamics: Dynamics) -> None:
        self.arm.torques = TorqueModel(self.calibrated.nominal, dynamics, self._alignment.zeros)
        aligned = self.calibrated.workcell.aligned
        self.contacts = ContactMonitor(self.arm, self._config.collision_force, aligned)

    def switch_on(self) -> None:
        """The torque, without a jump."""
        positions, self.goals = self._power.switch_on(self._map)
        goals = self.aligned(self.goals)
        self.arm.engage(self.aligned(positions), goals, self._stiffness())
        self.gripper.engage(goals[GRIPPER])

    def steer(self, ticks: Array, seconds: float, form: Form, now: float) -> Motion:
        angles = self.within_range(asked := self.aligned(ticks))
        step = self._config.max_speed * seconds
        last = self.arm.goal if form.plain else self.arm.reference
        if self.arm.plain == form.plain and self.arm.moving:
            last = self.arm.wanted
        goal = clamp(angles[:5], last - step, last + step)
        motion = self.arm.follow(Trajectory(np.array([seconds]), goal[None]), now, form)
        self.gripper.move(float(angles[GRIPPER]))
        self._clipped = Limit.SPEED if np.any(goal != angles[:5]) else Limit.NONE
        if np.abs(asked - angles)[:5].max() > _PAST_RANGE:
            self._clipped = Limit.RANGE
        return motion

    def soften(self, softness: Softness) -> None:
        self.arm.soften(softness, self.joints(), self._stiffness())
        self._power.retune(softness.gain)

    def stiffen(self) -> None:
        self.arm.stiffen(self.joints())
        self._power.retune(None)

    def end_motions(self, reason: So101Error) -> None:
        self.arm.halt_where_it_is(reason, self.joints())
        self.gripper.halt(reason, self.joints()[GRIPPER])

    def stop(self, reason: So101Error) -> None:
        self.end_motions(reason)
        self.stiffen()

    def write_goals(self, now: float, dt: float) -> None:
        monitor, power, p_gain = self._monitor, self._power, self._config.p_gain
        power.ease_gains(dt)
        joints, stiffness, volts = self._joints, self._stiffness(), monitor.volts()
        jaw_stiffness = sts.stiffness(p_gain, volts)
        self.guard.observe(joints, dt)
        if power.weak:
            self.arm.postpone(dt)
        elif dt:
            sign = self._map.sign[:5]
            duties, speeds = sign * monitor.duties()[:5], sign * monitor.speeds()[:5]
            self.contacts.update(now, dt, joints, duties, speeds, volts, stiffness)
        goals = np.empty(6)
        goals[:GRIPPER] = self.arm.update(now, dt, joints, stiffness, volts)
        goals[GRIPPER] = self.gripper.update(now, float(joints[GRIPPER]), jaw_stiffness, p_gain)
        if goals[GRIPPER] > joints[GRIPPER] + _JAW_FRICTION / jaw_stiffness:
            drag = sts.motor(volts).back_emf * self.guard.opening_speed()
            goals[GRIPPER] = min(
                goals[GRIPPER], joints[GRIPPER] + (_JAW_FRICTION + drag) / jaw_stiffness
            )
        self.goals = self._map.ticks(goals - self._correction)
        self._bus.send(sts.GOAL_POSITION, by_id(self.goals))
        power.ease_in(dt)
        power.limit_jaw(self.gripper.torque_limit)

    def _stiffness(self) -> Array:
        """N*m/rad of each arm servo, at its present gain and supply."""
        per_gain = sts.stiffness(1, self._monitor.volts())
        return self.arm.torques.strength * self._power.gains * per_gain
