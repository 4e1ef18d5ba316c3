"""Folds the arm before its torque goes off, so that it has nowhere to fall."""

from so101_hardware.driver.motion import Motion

PACE = 0.7  # share of the usual speed; the folded arm comes close to itself and the table
WAKING_TIME = 0.6
"""Seconds in which a parked arm has its whole torque again."""


_FOLDED_STRENGTH = 0.2  # share of the torque that carries the folded arm; under it, the arm sinks
_FADE_TIME = 0.8  # s over which that fades, so that the arm sinks onto its stops and does not fall


class Parking:
    def __init__(self, folding: Motion) -> None:
        self.motion = Motion()
        self._folding, folding.awaited = folding, True
        self._folded_at: float | None = None

    @property
    def fading(self) -> bool:
        return self._folded_at is not None

    def strength(self, now: float) -> float | None:
        """The share of their torque that the servos keep; None until the arm is folded."""
        if self._folding.error is not None:
            self.motion.finish(self._folding.error)
        elif self._folding.done and self._folded_at is None:
            self._folded_at = now
        if self._folded_at is None:
            return None
        return _FOLDED_STRENGTH * max(0.0, 1 - (now - self._folded_at) / _FADE_TIME)
