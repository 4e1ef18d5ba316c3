"""Feels a gentle contact, which opens no sudden gap for the collision detector to find.

A joint has met something if it hardly turns, and works harder than its load and friction can
explain. That takes a few newtons, since both are known only roughly. A joint that was crawling
along has just shown what it needs, so there a much smaller rise tells.
"""

import math
from dataclasses import dataclass

from so101_hardware.driver.torques import Drive

_HELD_UP = 0.3  # rad/s, under which a joint hardly turns
_CYCLES = 7  # cycles in which a free joint would have got going, however hard it sets out
_CRAWLING_CYCLES = 2  # cycles; it is already turning, so only one odd reading must be ruled out
_SMOOTHING = 0.02  # s, against the noise in the duty and the steps in the speed

# How much harder than its model a free joint may have to work.
_LEAST_TORQUE = 0.25  # N*m, for a stiff gear on a weak servo
_FRICTION_DOUBT = 1.35  # times the model's load friction, for a stiffer gear than those fitted
_WEIGHT_DOUBT = 0.7  # share of gravity that surely helps a falling joint; links may be lighter
_LIFTING_DOUBT = 2.0  # times the model's gravity, for a weak servo under a heavy arm

_PROOF = 0.02  # rad that a joint must have turned one way, to have shown what it needs
_TURNING = 0.02  # rad/s of its reference, under which a joint is not meant to turn
_MEMORY = 0.02  # rad over which what it needs is averaged
_PACE_TIME = 0.1  # s over which a crawl's speed is averaged, as its reference's is
_LAGGING = 0.8  # share of its reference's speed, under which a crawling joint is falling behind
_SPEEDING_UP = 0.2  # N*m more for each rad/s^2 by which its reference has lately sped up
_RISE = 0.052  # N*m for each newton allowed; a rise this large in a crawl is a contact


@dataclass(slots=True)
class JointContact:
    force: float
    """Newtons, at the end of the joint's lever."""
    speed: float = 0.0
    _cycles: int = 0
    _torque: float = 0.0
    _needed: float = 0.0
    _turned: float = 0.0
    _pace: float = 0.0
    _heading: float = 0.0
    _gain: float = 0.0
    _last: float | None = None

    def forget(self) -> None:
        self._cycles, self._turned = 0, 0.0

    def update(self, dt: float, measured: float, torque: float, heading: float) -> None:
        """`torque` is the motor's, less what its speed takes. `heading` is the speed meant."""
        step, self._last = 0.0 if self._last is None else measured - self._last, measured
        share, meant = dt / (_SMOOTHING + dt), abs(heading)
        self._torque += (torque - self._torque) * share
        self.speed += (step / dt - self.speed) * share
        self._pace += (step / dt - self._pace) * (dt / (_PACE_TIME + dt))
        self._gain = max((meant - abs(self._heading)) / dt, self._gain * (1 - dt / _PACE_TIME))
        self._heading = heading
        crawls = _TURNING < meant < _HELD_UP and abs(self.speed) < _HELD_UP
        self._turned = self._turned + step if crawls and heading * self._turned >= 0 else 0.0
        weight = 1.0 if abs(self._turned) < _PROOF / 2 else min(abs(step) / _MEMORY, 1.0)
        self._needed += (self._torque - self._needed) * weight

    def felt(self, drive: Drive, gravity: float, lever: float, closing: bool) -> float:
        """The sign of the way in which it is held up; 0 if it is free.

        `closing` is whether it crawls toward something.
        """
        rising = closing and self._is_rising()
        if abs(self.speed) >= _HELD_UP or not (rising or self._presses(drive, gravity, lever)):
            self._cycles = 0
            return 0.0
        self._cycles += 1
        if self._cycles < (_CRAWLING_CYCLES if rising else _CYCLES):
            return 0.0
        return math.copysign(1, self._heading if rising else self._torque)

    def _is_rising(self) -> bool:
        way = math.copysign(1, self._heading)
        allowed = _RISE * self.force + _SPEEDING_UP * self._gain
        return (
            way * self._pace < _LAGGING * abs(self._heading)
            and way * self._turned > _PROOF
            and way * (self._torque - self._needed) > allowed
        )

    def _presses(self, drive: Drive, gravity: float, lever: float) -> bool:
        weight, push = math.copysign(1, self._torque) * gravity, self.force * lever
        loss = drive.load_friction
        if weight > 0:
            most = _LEAST_TORQUE + (1 + loss) * (_LIFTING_DOUBT * weight + push)
        else:
            most = max(
                _LEAST_TORQUE + (_WEIGHT_DOUBT - _FRICTION_DOUBT * loss) * weight,
                weight + push + drive.friction + loss * abs(weight + push),
            )
        return abs(self._torque) > most
