"""The servo driver: one sync read and one sync write a cycle. Call `tick` at RATE."""

import functools
import math
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Concatenate, ParamSpec, TypeVar

import numpy as np

from so101_core.alignment import stored_alignment
from so101_core.config import Config
from so101_core.errors import BusLostError, BusyError, CollisionError, ServoFaultError, So101Error
from so101_core.frames import Array
from so101_core.history import JointHistory
from so101_core.joints import ARM_JOINTS, GRIPPER, ROLL
from so101_core.kinematics import ROLL_SEAM, ArmModel
from so101_core.limits import Limit
from so101_core.trajectory import Trajectory
from so101_core.workcell import Workcell
from so101_hardware.bus import sts3215 as sts
from so101_hardware.bus.servo_bus import ServoBus
from so101_hardware.calibration.identify import Expectation, identify
from so101_hardware.calibration.joint_map import SERVO_IDS, Calibration, JointMap, read_calibration
from so101_hardware.calibration.roll_seam import require_roll_within_travel
from so101_hardware.driver import parking
from so101_hardware.driver.arm_control import ArmControl
from so101_hardware.driver.cycle import Cycle
from so101_hardware.driver.effort import EffortObserver
from so101_hardware.driver.gripper_control import GripperControl
from so101_hardware.driver.guard.guard import Form, Guard
from so101_hardware.driver.monitor import Monitor
from so101_hardware.driver.motion import Motion
from so101_hardware.driver.power import Power, by_id, is_limp
from so101_hardware.driver.softness import Softness
from so101_hardware.driver.tolerances import Tolerances
from so101_hardware.driver.torques import TorqueModel
from so101_hardware.dynamics_file import Dynamics, stored_dynamics

RATE = 100
PERIOD = 1 / RATE

_RETRY_PERIOD = 0.5
_SLOWEST_STEERING = 20
_LONGEST_STREAMED = 0.3  # s; a command that ends sooner, with nobody waiting, is part of a stream
_PAST_RANGE = 0.1  # rad; a leader's own travel may be this much longer
_JAW_FRICTION = 0.25  # N*m under which a stiff gear may not turn the jaw at all
_ROLL_HINT = "If that was the wrist's own stop, its zero is off: run 'so101 align'."
_ANY_ARM = Expectation()


class UnparkedError(ServoFaultError):
    """A kind of its own, so that it is reported after the heat that led to it."""


def steering_period(fps: float) -> float:
    """For `Driver.steer`, whose goal is never far ahead: a frame, or a whole part of a long one."""
    return 1 / (fps * math.ceil(_SLOWEST_STEERING / fps))


_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


def _atomic(
    method: Callable[Concatenate["Driver", _Arguments], _Result],
) -> Callable[Concatenate["Driver", _Arguments], _Result]:
    @functools.wraps(method)
    def locked(self: "Driver", /, *args: _Arguments.args, **kwargs: _Arguments.kwargs) -> _Result:
        with self._lock:
            return method(self, *args, **kwargs)

    return locked


class Driver:
    """One thread may tick it while another commands it."""

    def __init__(
        self,
        bus: ServoBus,
        model: ArmModel,
        config: Config,
        now: float,
        expectation: Expectation = _ANY_ARM,
    ) -> None:
        """Check the arm and switch its torque on where it stands.

        With servos missing it starts all the same: it reports the others, and waits for them.
        """
        self._bus, self._model, self._config = bus, model, config
        self._expectation, self._now = expectation, now
        self._lock = threading.RLock()
        self._power = Power(bus, config.arm.p_gain)
        self.history = JointHistory()
        self.monitor = Monitor(bus, now, config.arm.rest_temperature)
        self.fault = self.monitor.fault(now)
        """Why the arm may not be moved now."""
        self._parking: parking.Parking | None = None
        self._engaged = self._parked = self._resting = self._lent = False
        self._retry_at = now
        self._goals = self.monitor.ticks()
        self._gains: Array | None = None
        self._clipped = Limit.NONE
        self.on_cycle: Callable[[], None] = lambda: None
        """Called after each tick in which the arm is driven or lies parked."""
        present = [servo.id for servo in self.monitor.servos if not servo.silent(now)]
        self._adopt(expectation.in_use(read_calibration(bus, present)))
        if not isinstance(self.fault, BusLostError):
            self._parked = self._resting = self.monitor.hot is not None and is_limp(bus)
            if not self._parked:
                self._engage()
            self.history.add(now, self.joints())

    @property
    def moving(self) -> bool:
        return self.arm.moving or self.gripper.moving

    @property
    def parking(self) -> bool:
        return self._parking is not None

    @property
    def parked(self) -> bool:
        return self._parked

    @property
    def retuning(self) -> bool:
        """The gains are on their way into or out of a soft mode."""
        return self._engaged and self._power.retuning

    @property
    def limit(self) -> Limit:
        """How the guard holds the present command back."""
        steered = self.arm.plain and self.arm.moving
        return self.arm.limit or (self._clipped if steered else Limit.NONE)

    def joints(self) -> Array:
        """As measured, with the alignment's correction."""
        return self.aligned(self.monitor.ticks())

    @_atomic
    def cycle(self) -> Cycle:
        if self._gains is None:
            registers = sts.P_GAIN, sts.I_GAIN, sts.D_GAIN
            self._gains = np.array([[*self._bus.read(r, SERVO_IDS).values()] for r in registers])
        gains = self._gains.copy()
        gains[0, :5] = self._power.gains
        readings = [servo.telemetry for servo in self.monitor.servos]
        goals = self._goals if self._engaged else self.monitor.ticks()
        return Cycle(self._now, readings, goals, gains, self.calibration, self.limit)

    def aligned(self, ticks: Array) -> Array:
        """The six angles that these ticks stand for, in the arm's present pose."""
        return np.asarray(self.map.angles(ticks) + self._correction)

    def within_range(self, angles: Array) -> Array:
        return np.asarray(np.clip(angles, *self._range))

    def tracking_errors(self) -> Array:
        """Where each joint should be, less where it is. A jaw that holds something has none."""
        errors = np.append(self.arm.reference - self.joints()[:5], 0.0)
        return errors if self._engaged else np.zeros(6)

    def check(self) -> None:
        if self.fault is not None:
            raise self.fault
        if self._parked:
            raise BusyError("The arm is parked. Raise it with 'so101 home'.")
        if self._lent or self._parking is not None or not self._engaged:
            raise BusyError("The arm is being parked or examined. Wait for that to end.")

    @_atomic
    def follow(
        self,
        trajectory: Trajectory,
        delay: float = 0.0,
        awaited: bool = False,
        tolerances: Tolerances | None = None,
    ) -> Motion:
        self.check()
        streamed = not awaited and delay + trajectory.duration <= _LONGEST_STREAMED
        form = Form.STREAM if streamed else Form.TRAJECTORY
        motion = self.arm.follow(trajectory, self._now, form, delay, tolerances)
        motion.awaited |= awaited
        return motion

    @_atomic
    def steer(self, ticks: Array, seconds: float, form: Form = Form.PLAIN) -> Motion:
        """Take the servos' goals to these within so long, with nothing fed forward.

        For teleoperation, replay and policies. The goal of a joint that is held up waits for it.
        """
        self.check()
        angles = self.within_range(asked := self.aligned(ticks))
        step = self._config.arm.max_speed * seconds
        last = self.arm.wanted if self.arm.plain and self.arm.moving else self.arm.goal
        goal = np.clip(angles[:5], last - step, last + step)
        motion = self.arm.follow(Trajectory(np.array([seconds]), goal[None]), self._now, form)
        self.gripper.move(float(angles[GRIPPER]))
        self._clipped = Limit.SPEED if np.any(goal != angles[:5]) else Limit.NONE
        if np.abs(asked - angles)[:5].max() > _PAST_RANGE:
            self._clipped = Limit.RANGE
        return motion

    def steer_by_policy(self, ticks: Array, seconds: float) -> Motion:
        return self.steer(ticks, seconds, Form.POLICY)

    @_atomic
    def grip(self, position: float, effort: float | None = None) -> Motion:
        self.check()
        return self.gripper.move(position, effort)

    @_atomic
    def soften(self, softness: Softness) -> None:
        """Until `stiffen`, `stop`, parking or a fault."""
        self.check()
        if self.arm.moving or self._power.weak:
            raise BusyError("The arm is moving. Wait until it is at rest, and ask again.")
        self.arm.soften(softness, self.joints(), self._stiffness())
        self._power.retune(softness.gain)

    @_atomic
    def stiffen(self) -> None:
        self.arm.stiffen(self.joints())
        self._power.retune(None)

    @_atomic
    def use(self, dynamics: Dynamics) -> None:
        """Feed these forward, and judge collisions by them."""
        self.arm.torques = TorqueModel(self._model, dynamics, self.alignment.zeros)
        self.effort = EffortObserver(self.arm.torques, self._config.arm.collision_force)

    @_atomic
    def halt(self, reason: So101Error) -> None:
        """End the movers' motions with this reason, and hold the pose. Parking goes on."""
        if self._parking is None:
            self._end_motions(reason)

    @_atomic
    def stop(self, reason: So101Error) -> None:
        """End every motion with this reason, and any soft mode, and hold the pose."""
        self._end_motions(reason)
        self.stiffen()

    def _end_motions(self, reason: So101Error) -> None:
        self.arm.halt_where_it_is(reason, self.joints())
        self.gripper.halt(reason, self.joints()[GRIPPER])

    def park(self) -> Motion:
        """Fold the arm, then let go. If this fails, the torque is still on."""
        if self._parked:
            return Motion(done=True)
        if (under_way := self._parking) is not None:
            return under_way.motion
        if not self._engaged:
            raise self.fault or BusyError("Another program has the servos' port.")
        self.stiffen()
        path = self.paths.free_move(self.joints(), self.paths.park, parking.PACE)
        with self._lock:  # only now, since planning takes several cycles
            self._parking = self._parking or parking.Parking(self.arm.follow(path, self._now))
            return self._parking.motion

    @_atomic
    def wake(self) -> None:
        """Switch a parked arm's torque on where it lies, unless it is cooling."""
        if self._parked and not (self._resting or self._lent):
            self._parked = False
            self._engage_again()

    @_atomic
    def lend_port(self) -> None:
        """Close the port for another program, until `take_port_back`. The servos hold."""
        self.close()
        self._lent = True

    def take_port_back(self) -> None:
        self._lent = False

    @property
    def lent(self) -> bool:
        return self._lent

    @_atomic
    def close(self) -> None:
        """Give up the port. Powered servos keep their pose."""
        engaged = self._engaged
        self._disengage(BusLostError("The servo driver has given up its port."))
        if engaged:
            with suppress(So101Error):
                self._power.hand_back()
        self._bus.close()

    @_atomic
    def tick(self, now: float) -> None:
        dt, self._now = min(max(now - self._now, 0.0), 5 * PERIOD), now
        if self._lent:
            return
        self.monitor.poll(now)
        before, fault = self.fault, self.monitor.fault(now)
        if isinstance(fault, BusLostError):
            self.fault = fault
            self._disengage(fault)
            return
        self._correct()
        self.history.add(now, self.joints())
        if self._resting and self.monitor.hot is None:
            self._resting = self._parked = False
        if not (self._engaged or self._parked or self._engage_again()):
            return
        if self._resting and self._engaged and self._parking is None:
            fault = UnparkedError(
                "A servo is hot, and the arm has not been able to park, so its torque is still on. "
                "Hold the arm, and cut its power."
            )
        self.fault = fault
        if fault is not None and self._engaged:
            self.halt(fault)
            self.stiffen()
            if before is None and self._parking is None:
                self.arm.give_way(self.joints())
        # A write that fails shows as silence in the readings to come.
        with suppress(So101Error):
            if self.monitor.hot is not None and not self._resting:
                self._resting = True
                self.park()
        with suppress(BusLostError, ServoFaultError):
            if self._engaged and not self._fade():
                self._command(dt)
            self.on_cycle()

    def _adopt(self, calibration: Calibration) -> None:
        config, arm, expected = self._config, self._config.arm, self._expectation
        self.calibration, self.map = calibration, JointMap(calibration, self._model)
        fits = expected.fits if expected.aligned else None
        bind = config if expected.whole_config else None
        self.alignment = aligned = stored_alignment(fits, calibration.identity, bind)
        self.workcell = workcell = Workcell(config, aligned)
        model, self.paths = workcell.model, workcell.paths
        self._correct()
        zeros = np.append(aligned.zeros, 0.0)
        lower, upper = self.map.lower + zeros, self.map.upper + zeros
        # The roll's range is the whole turn, which says nothing of its stops.
        stops = (model.lower[ROLL], model.upper[ROLL])
        if not expected.aligned:  # `align` finds out where they are, and keeps clear of them.
            stops = -ROLL_SEAM, ROLL_SEAM
        lower[ROLL], upper[ROLL] = max(lower[ROLL], stops[0]), min(upper[ROLL], stops[1])
        self._range = lower, upper
        self.guard = Guard(model, workcell.config, workcell.aligned, lower[:5], upper[:5])
        self.guard.observe(self.joints(), 0.0)
        self.arm = ArmControl(TorqueModel(self._model), self.guard, arm.max_speed)
        fits = self._expectation.fits if self._expectation.with_dynamics else None
        self.use(stored_dynamics(fits, calibration.identity))
        self.gripper = GripperControl(lower[GRIPPER], upper[GRIPPER], arm.grip_effort)

    def _correct(self) -> None:
        measured = self.map.angles(self.monitor.ticks())
        self._correction = self.alignment.joint_correction(self._model, measured)

    def _engage(self) -> None:
        self._adopt(identify(self._bus, self._model, self._expectation))
        require_roll_within_travel(self.map, self._bus, self.alignment)
        # From now on no other arm will do, should one appear on this port.
        self._expectation = replace(self._expectation, calibration=self.calibration)
        ticks = self._power.switch_on(self.map)
        positions, goals = map(self.aligned, ticks)
        self._goals, self._gains = ticks[1], None
        self.arm.engage(positions, goals, self._stiffness())
        self.gripper.engage(goals[GRIPPER])
        self._engaged = True

    def _engage_again(self) -> bool:
        """The power may have been off, the arm may lie anywhere, and it may be another arm."""
        if self._now >= self._retry_at:
            try:
                self._engage()
            except So101Error as error:
                self.fault, self._retry_at = error, self._now + _RETRY_PERIOD
        return self._engaged

    def _disengage(self, reason: So101Error) -> None:
        """Leave the servos that can still be reached with a goal that stands still."""
        self.stop(reason)
        if self._engaged and not (self._parking and self._parking.fading):
            with suppress(So101Error):
                self._power.finish_retuning(confirm=False)
                self._command(0.0)
        if self._parking is not None:
            self._parking.motion.finish(reason)
        self._engaged, self._parking = False, None
        self._resting &= self._parked  # A hot arm tries again when it is back.

    def _fade(self) -> bool:
        """Take parking a step on. Whether the torque is going, so that no goal may be sent."""
        if (plan := self._parking) is None:
            return False
        strength = plan.strength(self._now)
        if strength == 0:
            self._power.switch_off()
            self._engaged, self._parked = False, True
            plan.motion.finish()
        elif strength is not None:
            self._power.weaken(strength)
        if plan.motion.done:
            self._parking = None
        return strength is not None

    def _stiffness(self) -> Array:
        return (
            self.arm.torques.strength * self._power.gains * sts.stiffness(1, self.monitor.volts())
        )

    def _feel(self, dt: float, joints: Array, volts: float) -> None:
        arm, monitor, sign = self.arm, self.monitor, self.map.sign[:5]
        duties, speeds = sign * monitor.duties()[:5], sign * monitor.speeds()[:5]
        torque = arm.torques.stall_torque(duties, volts) - arm.torques.damping(volts) * speeds
        self.effort.update(dt, torque, speeds, arm.gravity)
        arm.friction_shares, arm.speed = self.effort.friction_shares, speeds
        if arm.backing_off:
            return
        off = None
        if arm.softness is None:
            off = self.guard.feel(dt, arm.torques, torque, arm.heading, arm.gravity)
        if collision := self._collision(joints, off):
            if collision.joint == ROLL and not self.alignment.fitted:
                collision = CollisionError(
                    collision.cause, f"{collision.remedy} {_ROLL_HINT}", joint=ROLL
                )
            arm.back_off(collision, self._now, joints)
        elif off is not None:
            arm.let_go(joints, off, self._stiffness())

    def _collision(self, joints: Array, off: Array | None) -> CollisionError | None:
        arm = self.arm
        if not (arm.moving and self._config.arm.collision_force):
            return None
        if arm.softness is not None and not arm.softness.wary:
            return None
        if off is not None and (joint := arm.pressed_joint(joints, -np.sign(off))) is not None:
            return CollisionError(
                f"{ARM_JOINTS[joint]} has met something, such as the table or the arm itself. The "
                "arm has backed off.",
                "Clear its way, or raise arm.contact_force to let it push.",
                joint=joint,
            )
        watched = arm.clear_of_stops(arm.heading)
        return self.effort.collision(joints, arm.heading, watched, arm.plain)

    def _command(self, dt: float) -> None:
        self._power.ease_gains(dt)
        joints, stiffness, volts = self.joints(), self._stiffness(), self.monitor.volts()
        jaw_stiffness = sts.stiffness(self._config.arm.p_gain, volts)
        self.guard.observe(joints, dt)
        if self._power.weak:
            self.arm.postpone(dt)
        elif dt:
            self._feel(dt, joints, volts)
        goals = np.append(
            self.arm.update(self._now, dt, joints, stiffness, volts),
            self.gripper.update(self._now, joints[GRIPPER], jaw_stiffness, self._config.arm.p_gain),
        )
        if goals[GRIPPER] > joints[GRIPPER]:
            drag = sts.motor(volts).back_emf * self.guard.opening_speed()
            goals[GRIPPER] = min(
                goals[GRIPPER], joints[GRIPPER] + (_JAW_FRICTION + drag) / jaw_stiffness
            )
        self._goals = self.map.ticks(goals - self._correction)
        self._bus.send(sts.GOAL_POSITION, by_id(self._goals))
        self._power.ease_in(dt)
        self._power.limit_jaw(self.gripper.torque_limit)
