"""The servo driver: one sync read and one sync write a cycle. Call `tick` at RATE.

This is what clients see. `LifeCycle` decides when the arm is driven, and `ControlLoop` drives it.
"""

import math
from collections.abc import Callable

import numpy as np

from so101_core.alignment import Alignment
from so101_core.config import Config
from so101_core.errors import BusyError, So101Error
from so101_core.frames import Array
from so101_core.kinematics import ArmModel
from so101_core.limits import Limit
from so101_core.paths import PathPlanner
from so101_core.trajectory import Trajectory
from so101_core.workcell import Workcell
from so101_hardware.bus.servo_bus import ServoBus
from so101_hardware.calibration.identify import Expectation
from so101_hardware.calibration.joint_map import Calibration, JointMap
from so101_hardware.driver.arm_control import ArmControl
from so101_hardware.driver.cycle import Cycle
from so101_hardware.driver.effort import EffortObserver
from so101_hardware.driver.gripper_control import GripperControl
from so101_hardware.driver.guard.guard import Form, Guard
from so101_hardware.driver.life_cycle import LifeCycle
from so101_hardware.driver.motion import Motion
from so101_hardware.driver.softness import Softness
from so101_hardware.driver.state import DriverState
from so101_hardware.driver.tolerances import Tolerances
from so101_hardware.dynamics_file import Dynamics

RATE = 100  # Hz; a sync read and a sync write fit well into a cycle at 1 Mbaud
PERIOD = 1 / RATE  # s; one cycle

_LONGEST_STEP = 5 * PERIOD  # s that a late tick makes up for, so that the goals do not jump
_SLOWEST_STEERING = 20  # Hz; bounds how long the arm goes on after its last plain goal
_LONGEST_STREAMED = 0.3  # s; a command that ends sooner, with nobody waiting, is part of a stream
_ANY_ARM = Expectation()


def steering_period(fps: float) -> float:
    """For `Driver.steer`, whose goal is never far ahead: a frame, or a whole part of a long one."""
    return 1 / (fps * math.ceil(_SLOWEST_STEERING / fps))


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
        self._life = life = LifeCycle(bus, model, config, now, expectation)
        self._lock, self.monitor, self.history = life.lock, life.monitor, life.history
        self.on_cycle: Callable[[], None] = lambda: None
        """Called after each tick in which the arm is driven or lies parked."""

    @property
    def state(self) -> DriverState:
        return self._life.state

    @property
    def fault(self) -> So101Error | None:
        """Why the arm may not be moved now."""
        return self._life.fault

    @property
    def parking(self) -> bool:
        return self.state.parking

    @property
    def parked(self) -> bool:
        return self.state.parked

    @property
    def lent(self) -> bool:
        return self.state.lent

    @property
    def moving(self) -> bool:
        return self.arm.moving or self.gripper.moving

    @property
    def retuning(self) -> bool:
        """The gains are on their way into or out of a soft mode."""
        return self.state.engaged and self._life.power.retuning

    @property
    def limit(self) -> Limit:
        """How the guard holds the present command back."""
        return self._life.loop.limit

    # These nine are replaced each time that the torque is switched on.

    @property
    def calibration(self) -> Calibration:
        return self._life.loop.calibrated.calibration

    @property
    def map(self) -> JointMap:
        return self._life.loop.calibrated.map

    @property
    def workcell(self) -> Workcell:
        return self._life.loop.calibrated.workcell

    @property
    def alignment(self) -> Alignment:
        return self.workcell.alignment

    @property
    def paths(self) -> PathPlanner:
        return self.workcell.paths

    @property
    def arm(self) -> ArmControl:
        return self._life.loop.arm

    @property
    def gripper(self) -> GripperControl:
        return self._life.loop.gripper

    @property
    def guard(self) -> Guard:
        return self._life.loop.guard

    @property
    def effort(self) -> EffortObserver:
        return self._life.loop.contacts.effort

    def joints(self) -> Array:
        """As measured, with the alignment's correction."""
        return self._life.loop.joints()

    def aligned(self, ticks: Array) -> Array:
        """The six angles that these ticks stand for, in the arm's present pose."""
        return self._life.loop.aligned(ticks)

    def within_range(self, angles: Array) -> Array:
        return self._life.loop.within_range(angles)

    def tracking_errors(self) -> Array:
        """Where each joint should be, less where it is. A jaw that holds something has none."""
        joints = self.joints()
        arm = np.zeros(5) if self.arm.rests_on_plain_goals else self.arm.reference - joints[:5]
        errors = np.append(arm, self.gripper.short_of_open(float(joints[5])))
        return errors if self.state.engaged else np.zeros(6)

    def cycle(self) -> Cycle:
        with self._lock:
            life, readings = self._life, [servo.telemetry for servo in self.monitor.servos]
            goals = life.loop.goals if self.state.engaged else self.monitor.ticks()
            gains = life.power.gain_registers()
            return Cycle(life.now, readings, goals, gains, self.calibration, self.limit)

    def check(self) -> None:
        """Raises unless the arm accepts commands."""
        self._life.check()

    def follow(
        self,
        trajectory: Trajectory,
        delay: float = 0.0,
        awaited: bool = False,
        tolerances: Tolerances | None = None,
    ) -> Motion:
        with self._lock:
            self.check()
            if self.arm.rests_on_plain_goals:
                self.arm.give_way(self.joints())
            streamed = not awaited and delay + trajectory.duration <= _LONGEST_STREAMED
            form = Form.STREAM if streamed else Form.TRAJECTORY
            motion = self.arm.follow(trajectory, self._life.now, form, delay, tolerances)
            motion.awaited |= awaited
            return motion

    def steer(self, ticks: Array, seconds: float, form: Form = Form.PLAIN) -> Motion:
        """Take the servos' goals to these within so long, with nothing fed forward.

        For teleoperation, replay and policies. The goal of a joint that is held up waits for it.
        """
        with self._lock:
            self.check()
            return self._life.loop.steer(ticks, seconds, form, self._life.now)

    def steer_by_policy(self, ticks: Array, seconds: float, poses: bool = False) -> Motion:
        """With `poses`, the ticks are where the joints are to be, as in a planned motion."""
        return self.steer(ticks, seconds, Form.POLICY_POSES if poses else Form.POLICY)

    def grip(self, position: float, effort: float | None = None) -> Motion:
        with self._lock:
            self.check()
            return self.gripper.move(position, effort)

    def soften(self, softness: Softness) -> None:
        """Until `stiffen`, `stop`, parking or a fault."""
        with self._lock:
            self.check()
            if self.arm.moving or self._life.power.weak:
                raise BusyError("The arm is moving.", "Wait until it is at rest, and ask again.")
            self._life.loop.soften(softness)

    def stiffen(self) -> None:
        with self._lock:
            self._life.loop.stiffen()

    def use(self, dynamics: Dynamics) -> None:
        """Feed these forward, and judge collisions by them."""
        with self._lock:
            self._life.loop.use(dynamics)

    def halt(self, reason: So101Error) -> None:
        """End the clients' motions with this reason, and hold the pose. Parking goes on."""
        with self._lock:
            self._life.halt(reason)

    def stop(self, reason: So101Error) -> None:
        """End every motion with this reason, and any soft mode, and hold the pose."""
        with self._lock:
            self._life.loop.stop(reason)

    def park(self) -> Motion:
        """Fold the arm, then switch its torque off. If this fails, the torque is still on."""
        return self._life.park()

    def wake(self) -> None:
        """Switch a parked arm's torque on where it lies, unless it is cooling."""
        with self._lock:
            self._life.wake()

    def lend_port(self) -> None:
        """Close the port for another program, until `take_port_back`. The servos hold."""
        with self._lock:
            self._life.lend_port()

    def take_port_back(self) -> None:
        with self._lock:
            self._life.take_port_back()

    def close(self) -> None:
        """Give up the port. Powered servos keep their pose."""
        with self._lock:
            self._life.close()

    def tick(self, now: float) -> None:
        with self._lock:
            dt = min(max(now - self._life.now, 0.0), _LONGEST_STEP)
            self._life.tick(now, dt, self.on_cycle)
