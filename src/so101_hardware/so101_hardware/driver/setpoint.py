"""Plays a command through the guard. What comes out is the reference that the servos follow."""

import math

import numpy as np

from so101_core.frames import Array, clamp, largest, length
from so101_core.limits import Limit
from so101_core.trajectory import Trajectory
from so101_hardware.driver.guard.guard import Form, Guard

_LOOK_AHEAD = 0.02  # s over which speed and acceleration are taken
_INSTANTS = _LOOK_AHEAD * np.arange(3)
_HARDEST = 15.0  # rad/s^2; bounds the acceleration that is fed forward, such as at a corner
_CATCHING_UP = 1.5  # rad/s, beyond a stream's own speed, once the guard has held it back
_CRAWLING = 0.3  # rad/s, under which a change of speed is mostly noise
_MOST_LAG = 0.1  # rad, at which a trajectory that slides along something waits for the arm
_GAINING = 0.01  # rad/s, under which it waits no more
_HELD_TIME = 0.25  # s for which a stream's last command is tried against what holds it


class Setpoint:
    def __init__(self, guard: Guard, max_speed: float) -> None:
        self._guard, self._max_speed = guard, max_speed
        self.wanted, self.reference, self.velocity = np.zeros((3, 5))
        self._trajectory: Trajectory | None = None
        self.form, self.limit = Form.TRAJECTORY, Limit.NONE
        self._started, self._guarded, self._elapsed = 0.0, True, 0.0
        self.whole = False
        """Whether the command was checked whole, even if it now goes on as a stream."""
        self.pace = 1.0
        """The share of its own speed at which the trajectory's clock runs."""

    @property
    def timed(self) -> bool:
        return self._trajectory is not None and self._trajectory.velocities is not None

    def put(self, pose: Array) -> None:
        self.wanted = self.reference = pose.copy()

    def begin(self, trajectory: Trajectory, now: float, form: Form, delay: float) -> None:
        """Raises GuardError, and then goes on as before."""
        whole = form is Form.TRAJECTORY
        # The sender of a stream goes on from its last command, or else from where the arm is.
        starts = [self.reference] if whole else [self.wanted, self.reference]
        start = min(starts, key=lambda pose: np.abs(trajectory.positions[0] - pose).max())
        trajectory = trajectory.starting_from(start, self.velocity)
        self._guard.check(trajectory, start, max(0.0, -delay), whole)
        self._trajectory, self.form, self.wanted = trajectory, form, start
        self.whole = whole
        if whole:
            self._guard.forget_touches()
        self._started, self._guarded, self.pace = now + delay, True, 1.0

    def retreat(self, trajectory: Trajectory, now: float) -> None:
        """Along a way that the arm has just come, which needs no guard."""
        self._trajectory, self.form, self.limit = trajectory, Form.TRAJECTORY, Limit.NONE
        self._started, self._guarded, self.pace = now, False, 1.0

    def end(self) -> None:
        self._trajectory, self.limit = None, Limit.NONE

    def let_go(self, pose: Array) -> None:
        """Draw the reference back from a contact. A trajectory goes on as a stream."""
        self.reference, self.limit = pose, Limit.CONTACT
        if self.form is Form.TRAJECTORY:
            self.form = Form.STREAM

    def keep_within(self, low: Array, high: Array) -> None:
        """Have the reference wait for the arm."""
        if np.any((self.reference < low) | (self.reference > high)):
            self.reference, self.limit = clamp(self.reference, low, high), self.limit or Limit.SPEED

    def postpone(self, seconds: float) -> None:
        self._started += seconds

    def overtime(self, now: float) -> float:
        """Seconds since the end of the command's time."""
        if self._trajectory is None:
            return -math.inf
        return now - self._started - self._trajectory.duration

    def at_rest(self, now: float) -> bool:
        """Whether the reference has come as near to the command's end as it can."""
        overtime = self.overtime(now)
        return (
            overtime >= _HELD_TIME
            if self.limit.holds
            else overtime >= 0 and not self.velocity.any()
        )

    def farthest(self, ways: Array) -> Array:
        """How far each joint is still to go, in the way of these signs."""
        if self._trajectory is None:
            return self.reference
        rest = self._trajectory.positions[self._trajectory.times >= self._elapsed]
        rest = np.vstack([self.reference, rest])
        return np.where(ways > 0, rest.max(axis=0), rest.min(axis=0))

    def advance(self, now: float, dt: float, ahead: Array) -> Array:
        """Move the reference on. Returns its acceleration. `ahead` is for `Guard.step`."""
        if (trajectory := self._trajectory) is None:
            self.velocity, self.limit = np.zeros(5), Limit.NONE
            return np.zeros(5)
        guard, most, self._elapsed = self._guard, self._max_speed, now - self._started
        low, high = np.minimum(guard.lower, self.wanted), np.maximum(guard.upper, self.wanted)
        times = self._elapsed + self.pace * _INSTANTS
        here, soon, later = clamp(trajectory.sample(times), low, high)
        own = clamp(here - self.wanted, -most * dt, most * dt)
        behind, self.wanted = self.reference is not self.wanted, self.wanted + own
        if self._guarded and dt and (behind or np.count_nonzero(own)):
            before = self.velocity
            if self._hold_back(dt, own, ahead):
                braking = clamp((self.velocity - before) / dt, -_HARDEST, _HARDEST)
                return np.asarray(braking * (np.abs(before) > _CRAWLING))
        self.reference, self.limit = self.wanted, Limit.NONE
        self.velocity = clamp((soon - self.reference) / _LOOK_AHEAD, -most, most)
        if trajectory.velocities is None:
            return np.zeros(5)
        return clamp((later - 2 * soon + here) / _LOOK_AHEAD**2, -_HARDEST, _HARDEST)

    def _hold_back(self, dt: float, own: Array, ahead: Array) -> bool:
        """Whether the reference does not get to where it is wanted. If so, this has moved it."""
        way, form = self.wanted - self.reference, self.form
        longest = self._max_speed * dt + 1e-9
        if self.limit is not Limit.SPEED:
            longest = min(longest, largest(own) + _CATCHING_UP * dt)
        step = way / max(1.0, largest(way) / longest)
        step, limit = self._guard.step(step, self.wanted, dt, ahead, form)
        if step.tolist() == way.tolist():
            return False
        step = step / max(1.0, largest(step) / longest)
        self.reference, self.velocity = self.reference + step, step / dt
        self.limit = limit or (Limit.SPEED if self.limit is Limit.SPEED else Limit.SLOWED)
        if form is Form.TRAJECTORY and limit.holds:
            self.form = Form.STREAM  # or it would never end
        elif form is Form.TRAJECTORY:
            self.postpone(dt * self.pace * (1 - largest(step) / largest(way)))
            self.wanted = self.reference
        elif self.whole and (lag := length(way)) > _MOST_LAG and step @ way > _GAINING * dt * lag:
            self.postpone(dt * self.pace)
        return True
