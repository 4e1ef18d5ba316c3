"""Turns trajectories into goals for the five arm servos, and supervises how they follow.

A planned motion's goals come from the stiff law or a soft one. A plain motion's is its reference.
"""

import math

import numpy as np

from so101_core.errors import (
    BlockedError,
    BusyError,
    CancelledError,
    CollisionError,
    GoalToleranceError,
    PathToleranceError,
    So101Error,
)
from so101_core.frames import Array
from so101_core.joints import ARM_JOINTS, is_folded
from so101_core.limits import Limit
from so101_core.trajectory import Trajectory
from so101_hardware.driver.guard.guard import Form, Guard
from so101_hardware.driver.motion import Motion
from so101_hardware.driver.path_history import Mark, PathHistory
from so101_hardware.driver.power import LASTING_DUTY
from so101_hardware.driver.setpoint import Setpoint
from so101_hardware.driver.softness import SoftLaw, Softness
from so101_hardware.driver.stiff_law import StiffJoint, lead
from so101_hardware.driver.tolerances import Tolerances
from so101_hardware.driver.torques import TorqueModel, low_supply_advice

_ARRIVED = 0.015  # rad; with every joint this near its goal, a move ends without settling
_GOAL_TOLERANCE = 0.17  # rad allowed after settling; loose, since our clients check by camera
_PATH_TOLERANCE = 0.4  # rad allowed on the way; beyond that a joint is blocked, and not just late
_SETTLE_TIME = 0.25  # s after a trajectory's end in which the trim may still close the error
_GOAL_TIME = 1.0  # s after a trajectory's end at which a joint that is still off is blocked

# A servo at its full duty falls behind the others, which bends the path. So the trajectory's clock
# slows until the hardest-working one has a little to spare.
_HARDEST_DUTY = 0.95  # share of the full duty; the rest is left for corrections
_PACE_RATE = 12.0  # 1/s for each unit of duty over that; sets how fast the clock adapts
_FULL_DUTY = np.ones(5)
_SLOWEST_PACE = 0.35  # share of the planned speed; a blocked joint must not stop the clock

_OVERSHOOT_TIME = 0.4  # s after a sudden halt; a trim that learned from it would make the arm sway
_HEADING_TIME = 0.1  # s over which the reference's speed is averaged, since a stream's is jerky
_BACKING_TIME = 0.3  # s for the way back after a collision; short, to end the push soon
_BACKING_PAUSE = 0.15  # s after that, for the servos to catch up before the motion ends
_STUCK = 0.04  # rad; a joint this far from where it backed off to is caught, and stays where it is
_LIGHT_PRESS = 0.04  # rad that a trajectory may ask of a joint beyond a contact, as in setting down
_PLAIN_LAG = 0.12  # s by which a servo trails a plain goal
_LEAD_TIME = 0.1  # s of its own speed by which a plain goal may lead a joint, beyond a stalled one
_MOST_LEAD = 0.36  # rad, which is inside the path's tolerance
_NEAR_STOP = 0.17  # rad; with its zero 8 deg off, a joint meets its stop this far inside its range


class ArmControl:
    def __init__(self, torques: TorqueModel, guard: Guard, max_speed: float) -> None:
        self.torques, self.guard = torques, guard
        self._setpoint = Setpoint(guard, max_speed)
        self._tolerances: Tolerances | None = None
        self._due = 0.0
        self.speed = np.zeros(5)
        """As measured."""
        self.joints = [StiffJoint() for _ in ARM_JOINTS]
        self.motion = Motion(done=True)
        self.halts = 0
        self._trim_pause = 0.0
        self.gravity = np.zeros(5)
        """N*m that holding the reference takes, by the model."""
        self.heading = np.zeros(5)
        """The reference's speed of late."""
        self._path = PathHistory(torques.model)
        self._soft: SoftLaw | None = None
        self.goal = np.zeros(5)
        """As last given to the servos."""
        self._backing: tuple[CollisionError, Mark] | None = None
        self._untold: CollisionError | None = None
        self.plain = self._was_plain = False

    @property
    def reference(self) -> Array:
        return self._setpoint.reference

    @property
    def wanted(self) -> Array:
        """Where the reference would be without the guard."""
        return self._setpoint.wanted

    @property
    def limit(self) -> Limit:
        return self._setpoint.limit

    @property
    def _velocity(self) -> Array:
        return self._setpoint.velocity

    @property
    def _trim(self) -> Array:
        return np.array([joint.trim for joint in self.joints])

    @_trim.setter
    def _trim(self, angles: Array) -> None:
        for joint, angle in zip(self.joints, angles.tolist(), strict=True):
            joint.trim = angle

    @property
    def moving(self) -> bool:
        return not self.motion.done

    @property
    def rests_on_plain_goals(self) -> bool:
        """The reference is then no pose: it lies beyond each joint by that joint's sag."""
        return self.plain and not self.moving

    @property
    def backing_off(self) -> bool:
        return self._backing is not None

    @property
    def softness(self) -> Softness | None:
        return self._soft.softness if self._soft else None

    def soften(self, softness: Softness, measured: Array, stiffness: Array) -> None:
        """From rest. Each joint goes on with the torque that it has."""
        held = stiffness * (self.goal - measured[:5])
        if not softness.bare:
            self.stiffen(measured)
            self._setpoint.put(measured[:5])
        self._soft = SoftLaw(softness, self.torques, measured, held)
        self.plain = self._was_plain = False
        for joint in self.joints:
            joint.trim = joint.handover = joint.surplus = 0.0
        self.halts += 1

    def stiffen(self, measured: Array) -> None:
        """Hold where the arm is, wherever a hand has taken it."""
        if self._soft is not None:
            for joint, torque in zip(self.joints, self._soft.surplus(self.gravity), strict=True):
                joint.surplus = float(torque)
            self._soft = None
            self.halt(CancelledError("The soft mode has ended. The arm holds its pose."))
            self.give_way(measured)
            self._path.clear()

    def refuse_if_guided(self) -> None:
        if self.softness is not None and self.softness.guided:
            raise BusyError("The arm is being guided by hand.", "End that, or run 'so101 stop'.")

    def clear_of_stops(self, ways: Array) -> Array:
        """The joints that cannot be running into their own ends, in the way of these signs."""
        up, down = self.guard.upper - self.reference, self.reference - self.guard.lower
        return np.asarray(np.where(ways > 0, up, down) > _NEAR_STOP)

    def untold_collision(self) -> CollisionError | None:
        """Once: the collision that ended a motion for which nobody waited."""
        collision, self._untold = self._untold, None
        return collision

    def engage(self, measured: Array, goal: Array, stiffness: Array) -> None:
        """Take over from the goal that the servos have now, without a step."""
        self._setpoint.put(measured[:5])
        self.gravity = self.torques.gravity(measured)
        self.goal = goal[:5]
        handovers = goal[:5] - self.reference - self.gravity / stiffness
        for joint, handover in zip(self.joints, handovers.tolist(), strict=True):
            joint.trim, joint.handover = 0.0, handover
        self._path.clear()

    def follow(
        self,
        trajectory: Trajectory,
        now: float,
        form: Form = Form.TRAJECTORY,
        delay: float = 0.0,
        tolerances: Tolerances | None = None,
    ) -> Motion:
        """Nothing replaces backing off: a command meanwhile shares the fate of the one before."""
        self.refuse_if_guided()
        if form.plain and self._soft is not None:
            raise BusyError("The arm is soft.", "Make it stiff first, with 'so101 soft --off'.")
        if self.backing_off:
            return self.motion
        if collision := self.untold_collision():
            raise collision
        if form.plain and not self.plain:
            self._setpoint.put(self.goal)
            self._trim = np.zeros(5)
        self._setpoint.begin(trajectory, now, form, delay)
        self.motion.finish(CancelledError("A newer trajectory replaced this one."))
        self.plain, self.motion = form.plain, Motion()
        self._tolerances, self._due = tolerances, now + delay + trajectory.duration
        return self.motion

    def postpone(self, seconds: float) -> None:
        self._setpoint.postpone(seconds)

    def halt(self, reason: So101Error) -> None:
        if self._velocity.any():
            self._trim_pause = _OVERSHOOT_TIME
        self._setpoint.end()
        self.halts += 1
        self._backing, self._untold, self.heading = None, None, np.zeros(5)
        self.motion.finish(reason)

    def halt_where_it_is(self, reason: So101Error, measured: Array) -> None:
        """As `halt`, and a joint that was being held up stops pushing."""
        driven = (self.moving or self.plain) and self._soft is None
        self.halt(reason)
        if driven and np.abs(self.reference - measured[:5]).max() > _GOAL_TOLERANCE:
            self.give_way(measured)

    def back_off(self, collision: CollisionError, now: float, measured: Array) -> None:
        """Stop pushing, go back a little the way the arm came, and then end the motion."""
        mark = self._path.way_back(measured[:5]) or Mark(measured[:5], measured[:5], np.zeros(5))
        if self.plain:
            mark = Mark(mark.measured, mark.measured, np.zeros(5))
        self.give_way(measured)
        self._setpoint.put(measured[:5] + mark.reference - mark.measured)
        way = np.array([self.reference, mark.reference])
        self._setpoint.retreat(Trajectory(np.array([0, _BACKING_TIME]), way, np.zeros((2, 5))), now)
        self._trim, self._backing, self.halts = mark.trim, (collision, mark), self.halts + 1
        self._trim_pause = _BACKING_TIME + _BACKING_PAUSE

    def give_way(self, measured: Array) -> None:
        """Hold where the arm is instead of pushing on."""
        self._setpoint.put(measured[:5])
        self._trim, self.plain, self._was_plain = np.zeros(5), False, False

    def let_go(self, measured: Array, off: Array, stiffness: Array) -> None:
        """Of a contact. A plain goal goes to where the servos just bear the arm's weight."""
        self._setpoint.let_go(measured[:5] + (self.gravity / stiffness if self.plain else off))
        self._trim = self._trim * (off * self._trim >= 0)

    def pressed_joint(self, measured: Array, ways: Array) -> int | None:
        """One that has met something which its trajectory would take it through.

        A folded arm may rest on itself, and a joint on its own stop.
        """
        if self._setpoint.form is not Form.TRAJECTORY:
            return None
        ahead = self._setpoint.farthest(ways)
        beyond = ways * (ahead - measured[:5]) * self.clear_of_stops(ways)
        resting = is_folded(measured)
        return int(beyond.argmax()) if beyond.max() > _LIGHT_PRESS and not resting else None

    def update(
        self, now: float, dt: float, measured: Array, stiffness: Array, volts: float
    ) -> Array:
        if self._backing is None:
            self._supervise(now, measured, volts)
            self._path.extend(Mark(measured[:5], self.reference, self._trim), dt, self.moving)
        elif self._setpoint.overtime(now) >= _BACKING_PAUSE:
            self._end_backing(*self._backing, measured)
        acceleration = self._setpoint.advance(now, dt, self._ahead(measured[:5]))
        self.heading += (self._velocity - self.heading) * (dt / (_HEADING_TIME + dt))
        motion = self.torques.inertias(self.reference) * acceleration
        motion += self.torques.damping(volts) * self._velocity
        if self.moving and self._setpoint.form is Form.POLICY_POSES:  # It waits for a late joint.
            self._setpoint.keep_within(measured[:5] - _MOST_LEAD, measured[:5] + _MOST_LEAD)
        if self.plain:
            self.gravity = self.torques.gravity(measured)
            stalled = self.torques.stall_torque(np.full(5, LASTING_DUTY), volts) / stiffness
            most = np.minimum(stalled + _LEAD_TIME * np.abs(self.speed), _MOST_LEAD)
            self._setpoint.keep_within(measured[:5] - most, measured[:5] + most)
            self.goal, self._was_plain = self.reference, True
        elif self._soft is None:
            if self._was_plain:
                self._was_plain = False
                for joint in self.joints:
                    joint.surplus = 0.0
                self.engage(self.reference, self.goal, stiffness)
            self.goal = self._stiff_goal(dt, measured[:5], motion, stiffness, volts)
        else:
            self.goal = self._soft_goal(self._soft, measured[:5], motion, stiffness)
        return self.goal

    def _ahead(self, measured: Array) -> Array:
        """How far the arm would still move if its reference stood still from now on."""
        if not self.plain:
            return self.reference - measured
        faster = np.abs(self.heading) > np.abs(self.speed)
        return _PLAIN_LAG * np.where(faster, self.heading, self.speed)

    def _soft_goal(self, law: SoftLaw, measured: Array, motion: Array, stiffness: Array) -> Array:
        soft = law.softness
        self.gravity = self.torques.gravity(self.reference if soft.bare else measured, soft.payload)
        if soft.guided:
            self._setpoint.put(law.dragged(self.reference, measured, self.gravity, stiffness))
        rows = zip(self.joints, self.torques.drives, self._velocity, self.gravity, strict=True)
        motion = motion + [j.friction(drive, float(v), load) for j, drive, v, load in rows]
        torque = law.torque(self.reference - measured, self.gravity, motion, stiffness)
        return measured + torque / stiffness

    def _stiff_goal(
        self, dt: float, measured: Array, motion: Array, stiffness: Array, volts: float
    ) -> Array:
        torques, reference = self.torques, self.reference
        self.gravity = torques.gravity(reference)
        self._trim_pause = max(0.0, self._trim_pause - dt)
        # On a surface, making up for lost ground would slam the motors across their gears' play.
        eager = not (self._trim_pause or (self.limit is Limit.SLOWED and self.guard.near))
        strongest = torques.stall_torque(_FULL_DUTY, volts)
        columns = reference - measured, self._velocity, self.gravity, motion, stiffness, strongest
        rows = zip(*(column.tolist() for column in columns), strict=True)
        shifts, hardest = [], 0.0
        for joint, drive, closing, row in zip(
            self.joints, torques.drives, self.guard.closing, rows, strict=True
        ):
            error, velocity, gravity, torque, spring, stall = row
            off = joint.correction(dt, error, velocity, gravity, eager and not closing)
            push = joint.push(dt, drive, off, velocity, gravity, torque, spring)
            shifts.append(lead(drive, velocity) + push)
            if velocity:
                hardest = max(hardest, (error + push) * math.copysign(spring / stall, velocity))
        self._govern(dt, hardest)
        return np.asarray(reference + shifts)

    def _govern(self, dt: float, hardest_duty: float) -> None:
        """A stream, which has no velocities, keeps its sender's time."""
        if (setpoint := self._setpoint).timed and not self.backing_off:
            pace = setpoint.pace + _PACE_RATE * dt * (_HARDEST_DUTY - hardest_duty)
            setpoint.pace = min(1.0, max(_SLOWEST_PACE, pace))
            setpoint.postpone(dt * (1 - setpoint.pace))

    def _end_backing(self, collision: CollisionError, mark: Mark, measured: Array) -> None:
        short = measured[:5] - mark.measured
        self._setpoint.put(np.where(np.abs(short) > _STUCK, measured[:5], self.reference))
        self.halt(collision)
        self._path.clear()
        self._untold = None if self.motion.awaited else collision

    def _supervise(self, now: float, measured: Array, volts: float) -> None:
        setpoint = self._setpoint
        # What the guard withholds from a stream is no fault of the arm's.
        meant = setpoint.wanted if setpoint.whole and self.moving else self.reference
        errors = np.abs(meant - measured[:5])
        worst, allowed = int(errors.argmax()), _PATH_TOLERANCE
        kind: type[BlockedError] = PathToleranceError
        overtime = setpoint.overtime(now)
        breach = self._breach(now, overtime, measured[:5])
        if setpoint.at_rest(now):
            near = _GOAL_TOLERANCE if overtime >= _SETTLE_TIME else _ARRIVED
            near = near if self._soft is None else _PATH_TOLERANCE
            by_default = True if self._tolerances is None else np.isnan(self._tolerances.goal[0])
            if (errors * by_default).max() <= near and breach is None:
                setpoint.end()
                self.motion.finish()
            elif overtime > _GOAL_TIME and breach is None:
                allowed, kind = _GOAL_TOLERANCE, GoalToleranceError
        if errors[worst] > allowed:
            lifting = (self.reference[worst] - measured[worst]) * self.gravity[worst] > 0
            advice = low_supply_advice(worst, volts) if lifting else ""
            self.halt(
                kind(
                    f"{ARM_JOINTS[worst]} is {math.degrees(errors[worst]):.0f} deg from where it "
                    f"should be, and {math.degrees(allowed):.0f} are allowed.",
                    f"Clear whatever is in the arm's way, or lighten its load.{advice}",
                )
            )
            self.give_way(measured)
        elif isinstance(breach, PathToleranceError) or (breach and self._too_late(now, overtime)):
            self.halt(breach)
            self.give_way(measured)

    def _breach(self, now: float, overtime: float, measured: Array) -> BlockedError | None:
        """Of the goal's own tolerances."""
        if (tolerances := self._tolerances) is None or not self.moving:
            return None
        errors = np.array([self.wanted - measured, self._velocity - self.speed])
        if overtime >= 0:
            return tolerances.off_goal(errors)
        if self._too_late(now, overtime):
            return GoalToleranceError(
                f"The arm is {-overtime:.2f} s behind the trajectory, since it was slowed for a "
                "servo's strength or by the guard.",
                "Loosen goal_time_tolerance.",
            )
        return tolerances.off_path(errors)

    def _too_late(self, now: float, overtime: float) -> bool:
        if self._tolerances is None or self._tolerances.goal_time is None:
            return overtime > _GOAL_TIME
        return now - self._due > self._tolerances.goal_time
