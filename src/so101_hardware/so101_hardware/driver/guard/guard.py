"""The guard as the driver sees it: checks beforehand, and limits in each cycle."""

import math
from enum import Enum, auto

import numpy as np

from so101_core.frames import Array, clamp, length
from so101_core.joints import GRIPPER, LIFT
from so101_core.limits import Limit
from so101_core.trajectory import Trajectory
from so101_core.workcell import Workcell
from so101_hardware.driver.guard import damper, preview
from so101_hardware.driver.guard.contact import JointContact
from so101_hardware.driver.guard.damper import SHORTEST_LEVER
from so101_hardware.driver.guard.surroundings import Surroundings
from so101_hardware.driver.guard.touch import LIFT_OFF, JointTouch, SurfaceTouch
from so101_hardware.driver.torques import TorqueModel

# A touch is hardest when the motor has crossed its gear's free play, and its force goes with the
# motor's speed. So these are speeds of a joint that closes a gap on its own.
_CRAWL = 0.14  # rad/s; slow enough for a light blow, and fast enough to feel it soon
_ALIGNED_CRAWL = 0.07  # rad/s; its band is thin, so it can afford less
_CREEP = 0.025  # rad/s, where an aligned arm's model has it touch already, but it feels nothing
_STANDING_HELP = 0.1  # share of a still joint's help with a gap that is relied on; it may stick
_TURNING_HELP = 0.7  # share of that help once the joint turns; it may still lag
_LONG_LEVER = 0.22  # m; on a shorter one the same blow is harder, so it crawls slower still
_LEAST_SHARE = 0.65  # share of the crawl that the shortest lever keeps, so that it still arrives
_GRAZING = 0.015  # m; a joint with less lever moves along a surface, and is not held back by it
_BEYOND = 0.003  # m past a wall at which a command is still worth creeping after
# A hand that slides would scrape, so it rises with its speed.
_SKIM_TIME = 0.2  # s of its sliding speed by which the hand rises
_SKIM_FROM = 0.008  # m taken off that rise, so that a slow hand stays down
_SKIM_HEIGHT = 0.009  # m; bounds the rise, however fast it slides
_RUBBING = 0.0005  # m from its own body, where the arm may truly lie on it
_RUBBING_SPEED = 0.08  # rad/s at which it slides off, since two parts may catch on each other
_SURFACE = 0.001  # m from a surface at which an aligned arm is held
_STILL_CLOSING = 0.002  # m/s under which a gap is held, and not just slowed
_NO_REACH = np.zeros(GRIPPER)


class Form(Enum):
    TRAJECTORY = auto()
    """Known beforehand, and checked whole. The guard slows its clock, so that it keeps its path."""
    STREAM = auto()
    """It keeps its sender's time, and slides along what is in its way."""
    PLAIN = auto()
    """A stream of the servos' own goals."""
    POLICY = auto()
    """The same, kept arm.policy_clearance above the table."""
    POLICY_POSES = auto()
    """A STREAM that is kept as high."""

    @property
    def plain(self) -> bool:
        return self in (Form.PLAIN, Form.POLICY)


class Guard:
    def __init__(self, workcell: Workcell, lower: Array, upper: Array) -> None:
        """`lower` and `upper` are the range of the five arm joints."""
        arm, aligned = workcell.config.arm, workcell.aligned
        self._max_speed, self.lower, self.upper = arm.max_speed, lower, upper
        self.surroundings = Surroundings(workcell)
        force = max(arm.contact_force, arm.collision_force)
        self._contacts = [JointContact(force) for _ in range(GRIPPER)]
        self._crawl = _ALIGNED_CRAWL if aligned else _CRAWL
        self._policy_floors = np.full(self.surroundings.model.rows, -math.inf)
        if aligned:
            self._policy_floors[self.surroundings.model.table_rows] = arm.policy_clearance
        self._highest_floors = np.maximum(self._policy_floors, _SURFACE)
        table = self._highest_floors[self.surroundings.model.table_rows]
        np.maximum(table, _SKIM_HEIGHT, out=table)
        self._measured, self._heading = np.zeros(6), np.zeros(GRIPPER)
        self.closing = [False] * GRIPPER
        """The joints that are closing a gap within its band."""
        self._surface: SurfaceTouch | None = None
        self._thing: JointTouch | None = None

    @property
    def near(self) -> bool:
        """Whether the arm may touch something at any moment."""
        return bool(self.surroundings.room.min() < 0)

    def check(self, trajectory: Trajectory, start: Array, since: float, whole: bool) -> None:
        """Raises GuardError. The arm sets out from `start`, `since` seconds into the trajectory.

        Unless it is checked `whole`, it is left to `step` to keep it clear.
        """
        times, poses = preview.sampled(trajectory, since)
        preview.require_in_range(times, poses, start, self.lower, self.upper)
        preview.require_no_jump(times, poses, start, self._max_speed)
        if whole:
            preview.require_short_enough(poses)
            poses = np.insert(np.vstack([start, poses]), GRIPPER, self._measured[GRIPPER], axis=1)
            preview.require_clear(self.surroundings, np.append(times[0], times), poses)

    def check_recording(self, times: Array, poses: Array) -> None:
        """Raises GuardError if these six joints go into the table.

        A real arm has held them, so an overlap of its own parts is the model's fault.
        """
        around = self.surroundings
        preview.require_clear(around, times, poses, around.model.table_rows, leaving=False)

    def observe(self, measured: Array, dt: float) -> None:
        self._measured, around = measured, self.surroundings
        around.update(measured)
        if self._surface is not None and not self._surface.lasts(around, dt):
            self._surface = None
        if self._thing is not None and not self._thing.lasts(measured[:GRIPPER], dt):
            self._thing = None

    def step(
        self, step: Array, wanted: Array, dt: float, ahead: Array, form: Form
    ) -> tuple[Array, Limit]:
        """What is allowed of this step toward `wanted`. The arm is yet to move by `ahead`."""
        around, limit = self.surroundings, Limit.NONE
        if self._surface is not None and not self._surface.bears_on(wanted):
            self._surface = None
        if (
            self._thing is not None
            and ((held := self._thing.held(step, _CRAWL * dt)) != step).any()
        ):
            step, limit = held, Limit.CONTACT
        if around.aligned and around.gaps[around.model.body_rows].min() < _RUBBING:
            most = _RUBBING_SPEED * dt
            if (fastest := np.abs(step[LIFT:]).max()) > most:
                step, limit = step * most / fastest, limit or Limit.SLOWED
        gradients = around.arm_gradients
        coming = np.minimum(gradients.dot(ahead), 0)
        if self._surface is None and self._is_far(step / dt, coming):
            return step, limit
        relied_on: Array | float = _TURNING_HELP
        if form.plain:  # A gear sticks for a while when it sets out, so others may act without it.
            speeds = np.array([contact.speed for contact in self._contacts])
            following = clamp(speeds * dt / np.where(step, step, np.inf), 0, 1)
            relied_on = np.interp(following, (0, 1), (_STANDING_HELP, _TURNING_HELP))
        gradients = np.where(gradients * step > 0, relied_on * gradients, gradients)
        gradients = gradients * (np.abs(gradients) > _GRAZING)
        walls, touched = self._wall_speeds(around.gaps + coming, wanted, form)
        allowed = np.minimum(self._speeds(around.room + coming), np.minimum(walls, touched)) * dt
        rates = -(gradients @ step)
        if not (beyond := rates - allowed > 1e-9).any():
            return step, limit
        row = int(np.argmin(np.where(beyond, allowed, np.inf)))
        if touched[row] < min(walls[row], _STILL_CLOSING):
            limit = Limit.CONTACT
        elif walls[row] < _STILL_CLOSING + _CREEP * around.levers[row] * around.aligned:
            limit = Limit.TABLE if around.model.on_table(row) else Limit.BODY
        if form is Form.TRAJECTORY and not limit.holds:
            return step * float((allowed[beyond] / rates[beyond]).min()), Limit.SLOWED
        near = allowed < around.levers * length(step) + 1e-9
        step = damper.slid(step, gradients[near], allowed[near])
        return step, limit or Limit.SLOWED

    def opening_speed(self) -> float:
        """Radians a second at which the jaw may open."""
        around = self.surroundings
        rates = -around.gradients[:, GRIPPER] / self._speeds(around.room)
        return 1 / max(float(rates.max()), 1e-3)

    def feel(
        self, dt: float, torques: TorqueModel, torque: Array, heading: Array, gravity: Array
    ) -> Array | None:
        """At a new contact, the step that lifts the arm off it. `step` then keeps it off.

        `torque` is each motor's, less what its speed takes. `heading` is its reference's speed.
        """
        around, self._heading = self.surroundings, heading
        band, reaches = around.room < 0, _NO_REACH
        if (gradients := around.arm_gradients.compress(band, axis=0)).size:
            reaches = (gradients * -np.sign(heading)).max(axis=0)
        columns = self._measured[:GRIPPER], torque, heading, gravity, around.joint_levers, reaches
        rows = zip(*(column.tolist() for column in columns), strict=True)
        felt, self.closing = [], []
        for contact, drive, row in zip(self._contacts, torques.drives, rows, strict=True):
            angle, effort, speed, weight, lever, reach = row
            contact.update(dt, angle, effort, speed)
            if closes := reach > SHORTEST_LEVER / 2:
                lever = min(lever, reach)
            self.closing.append(closes and abs(speed) > _CREEP)
            felt.append(contact.felt(drive, weight, max(lever, SHORTEST_LEVER), closes))
        if not any(felt):
            return None
        ways = np.array(felt)
        for contact in self._contacts:
            contact.forget()
        band[band] = (-gradients * ways).max(axis=1) > SHORTEST_LEVER / 2
        if band.any():
            self._surface = SurfaceTouch(around, band)
        else:
            self._thing = JointTouch(self._measured[:GRIPPER], ways)
        return np.asarray(-LIFT_OFF * ways)

    def forget_touches(self) -> None:
        self._surface = self._thing = None

    def _is_far(self, speeds: Array, coming: Array) -> bool:
        """A quick proof that no damper acts, as in most cycles."""
        around = self.surroundings
        closing = (around.arm_levers.dot(np.abs(speeds)) - around.arm_gradients.dot(speeds)) / 2
        room = np.minimum(around.room, around.gaps - self._highest_floors) + coming
        return bool((room - damper.ample_room(closing)).min() > 0)

    def _speeds(self, room: Array) -> Array:
        levers = np.maximum(self.surroundings.levers, SHORTEST_LEVER)
        crawl = self._crawl * levers * clamp(levers / _LONG_LEVER, _LEAST_SHARE, 1)
        return np.asarray(crawl + damper.braking_speeds(room))

    def _wall_speeds(self, gaps: Array, wanted: Array, form: Form) -> tuple[Array, Array]:
        """How fast each gap may shrink: by the model, and by what the arm has touched."""
        around = self.surroundings
        floors = walls = around.walls(self._measured)
        if form in (Form.POLICY, Form.POLICY_POSES):
            floors = np.maximum(floors, self._policy_floors)
        sliding = length(around.jacobian[:2].dot(self._heading))
        if around.aligned and (rise := min(_SKIM_TIME * sliding - _SKIM_FROM, _SKIM_HEIGHT)) > 0:
            floors, table = floors.copy(), around.model.table_rows
            floors[table] = np.maximum(floors[table], rise)
        speeds = damper.wall_speeds(gaps - floors)
        if around.aligned:
            # A camera or a person may know better than the model, though not by much.
            way = wanted - self._measured[:GRIPPER]
            plausible = around.gaps + around.arm_gradients.dot(way) > walls - _BEYOND
            creep = _CREEP * around.levers * (plausible | form.plain)
            speeds = np.minimum(speeds, np.maximum(damper.wall_speeds(gaps - _SURFACE), creep))
        if self._surface is None:
            return speeds, np.full(len(gaps), np.inf)
        return speeds, damper.wall_speeds(gaps - self._surface.floors)
