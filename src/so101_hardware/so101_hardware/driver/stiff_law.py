"""The goals with which the five arm servos follow a reference closely.

A servo is a soft spring between its goal and its shaft, so moving the goal asks for a torque:

    goal = reference + lead + (gravity + inertia * a + damping * v + friction) / stiffness
           + feedback * error + trim

The lead makes up for the servo's dead time and its ramp. The gear's friction is nearly as large as
the load, so it is fed forward the way the joint must turn, also when only an error asks for that.
The trim is a slow, bounded integral of the tracking error, for what the model gets wrong.
"""

import math
from dataclasses import dataclass

from so101_hardware.bus import sts3215 as sts
from so101_hardware.driver.torques import Drive

_RAMP = 100 * sts.FASTEST_RAMP * sts.TICK  # rad/s^2; the register counts in 100 ticks/s^2
_SENDING_TIME = 0.004  # s from a reading until its goal is in force, beyond the look-ahead
_FEEDBACK = 1.5  # times the error, on top of the servo's own gain, which is too soft alone
_MOST_FEEDBACK = 0.015  # rad. A larger swing would saturate the ramp, whose lag then sustains it.
_ANTICIPATION = 0.04  # s ahead at which the error is judged, since a correction takes that long
_FRICTION_SHARE = 0.85  # share fed forward; more than there is would make the joint hunt
_SLIDING = 0.05  # rad/s at which friction is fed forward in full
_CATCH_UP = 8.0  # 1/s; turns an error into the speed that would close it
_DRIFT_TIME = 0.02  # s over which the error's rate is smoothed
_DEAD_BAND = 1.5 * sts.TICK  # rad; an error this small may be the encoder's rounding

_TRIM_RATE = 5.0  # 1/s; a steady error is gone in about the settling time
_TRIM_LIMIT = 0.06  # rad; bounds how hard the trim pushes a joint that is held up
# Against gravity it may go farther, for a weak servo or a load.
_LIFTING_TRIM = 0.25  # rad for each N*m of gravity, since a servo's weakness grows with its load
_MOST_LIFTING = 0.14  # rad; bounds that, for the outstretched arm
_TRIM_BELOW_SPEED = 0.8  # rad/s; a faster joint's error is lag, which the trim must not learn
_ENGAGE_TIME = 0.2  # s over which the servos' old goal gives way to ours, so that nothing jumps
_SURPLUS_TIME = 1.0  # s in which the trim takes over again from a soft mode


@dataclass(slots=True)
class StiffJoint:
    trim: float = 0.0
    handover: float = 0.0
    """Radians by which the servo's earlier goal differed from ours."""
    surplus: float = 0.0
    """N*m that a soft mode was giving beyond the model."""
    friction_shares: tuple[float, float] = (1.0, 1.0)
    """Of the model's friction, what it has lately met: turning back, and forward."""
    _error: float = 0.0
    _drift: float = 0.0

    def correction(
        self, dt: float, error: float, velocity: float, gravity: float, eager: bool
    ) -> float:
        """Learns from the error, and returns the part of it that is to be made up for now."""
        if eager and abs(error) > sts.TICK and abs(velocity) < _TRIM_BELOW_SPEED:
            self.trim += error * _TRIM_RATE * dt
        if abs(self.trim) > _TRIM_LIMIT:
            lifting = min(abs(gravity) * _LIFTING_TRIM, _MOST_LIFTING) * (self.trim * gravity > 0)
            self.trim = math.copysign(min(abs(self.trim), _TRIM_LIMIT + lifting), self.trim)
        if dt:
            self._drift += (error - self._error - self._drift * dt) / (_DRIFT_TIME + dt)
        self._error, coming = error, error + _ANTICIPATION * self._drift
        if not eager or abs(coming) <= _DEAD_BAND:
            return 0.0
        return coming - math.copysign(_DEAD_BAND, coming)

    def friction(self, drive: Drive, velocity: float, gravity: float) -> float:
        """N*m to feed forward."""
        full = drive.friction + drive.load_friction * abs(gravity)
        share = _FRICTION_SHARE * self.friction_shares[velocity > 0]
        return share * full * math.tanh(velocity / _SLIDING)

    def push(
        self,
        dt: float,
        drive: Drive,
        off: float,
        velocity: float,
        gravity: float,
        motion: float,
        stiffness: float,
    ) -> float:
        """Radians from the reference to the goal, without the lead. `off` is `correction`'s."""
        friction = self.friction(drive, velocity + _CATCH_UP * off, gravity)
        torque = gravity + motion + friction + self.surplus
        self.surplus *= math.exp(-dt / _SURPLUS_TIME)
        self.handover *= math.exp(-dt / _ENGAGE_TIME)
        feedback = _FEEDBACK * off
        if abs(feedback) > _MOST_FEEDBACK:
            feedback = math.copysign(_MOST_FEEDBACK, off)
        return torque / stiffness + feedback + self.trim + self.handover


def lead(drive: Drive, velocity: float) -> float:
    return velocity * (_SENDING_TIME + drive.dead_time + abs(velocity) / (2 * _RAMP))
