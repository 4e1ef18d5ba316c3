"""Feels a gentle contact, which opens no sudden gap for the collision detector to find.

A joint has met something if it hardly turns, and works harder than its load and friction can
explain. That takes a few newtons, since both are known only roughly. A joint that was crawling
along has just shown what it needs, so there a much smaller rise tells.
"""

import numpy as np

from so101_core.frames import Array
from so101_hardware.driver.torques import TorqueModel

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


class Contact:
    def __init__(self, force: float) -> None:
        """`force` is in newtons, at the end of each joint's lever."""
        self._force = force
        self._cycles = np.zeros(5, dtype=int)
        self._torque, self._needed, self._turned, self.speed, self._pace = np.zeros((5, 5))
        self._heading, self._gain = np.zeros((2, 5))
        self._lagging = np.zeros(5, dtype=bool)
        self._last: Array | None = None

    def forget(self) -> None:
        self._cycles[:], self._turned = 0, np.zeros(5)

    def update(self, dt: float, measured: Array, torque: Array, heading: Array) -> None:
        """`torque` is each motor's, less what its speed takes. `heading` is the speed meant."""
        step, self._last = measured - (measured if self._last is None else self._last), measured
        share = dt / (_SMOOTHING + dt)
        self._torque += (torque - self._torque) * share
        self.speed += (step / dt - self.speed) * share
        onward = (heading * self._turned >= 0) & (np.abs(heading) > _TURNING)
        onward &= np.maximum(np.abs(heading), np.abs(self.speed)) < _HELD_UP
        self._pace += (step / dt - self._pace) * (dt / (_PACE_TIME + dt))
        faster = (np.abs(heading) - np.abs(self._heading)) / dt
        self._gain = np.maximum(faster, self._gain * (1 - dt / _PACE_TIME))
        self._heading = heading.copy()
        self._lagging = self._pace * np.sign(heading) < _LAGGING * np.abs(heading)
        self._turned = onward * (self._turned + step)
        weight = np.where(np.abs(self._turned) < _PROOF / 2, 1.0, np.abs(step) / _MEMORY)
        self._needed += (self._torque - self._needed) * np.minimum(weight, 1)

    def felt(self, torques: TorqueModel, gravity: Array, levers: Array, closing: Array) -> Array:
        """For each joint, the sign of the way in which it is held up; 0 if it is free.

        `closing` has the same signs for the joints that crawl toward something.
        """
        way = np.sign(self._torque)
        weight, push, loss = way * gravity, self._force * levers, torques.load_friction
        falling = np.maximum(
            _LEAST_TORQUE + (_WEIGHT_DOUBT - _FRICTION_DOUBT * loss) * weight,
            weight + push + torques.friction_under(weight + push),
        )
        lifting = _LEAST_TORQUE + (1 + loss) * (_LIFTING_DOUBT * weight + push)
        pressing = way * self._torque > np.where(weight > 0, lifting, falling)
        rising = (
            self._lagging
            & (closing * self._turned > _PROOF)
            & (
                closing * (self._torque - self._needed)
                > _RISE * self._force + _SPEEDING_UP * self._gain
            )
        )
        self._cycles = (self._cycles + 1) * ((pressing | rising) & (np.abs(self.speed) < _HELD_UP))
        sure = self._cycles >= np.where(rising, _CRAWLING_CYCLES, _CYCLES)
        return np.asarray(np.where(rising, closing, way) * sure)
