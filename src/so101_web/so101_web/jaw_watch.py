"""Notices a jaw that stands and presses. The bus cannot tell a grip from a jam, so nor can this."""

from so101_core.holding import THINNEST
from so101_core.joints import GAP_PER_RADIAN

_PRESSING = -0.06  # duty; more than a free jaw's friction leaves, and less than any grip takes
_STILL = 0.02  # rad; a jaw that stays within this stands
_LEAST_TIME = 0.3  # s; a free jaw sets off sooner


class JawWatch:
    def __init__(self, closed: float) -> None:
        self._closed = closed
        self._since: tuple[float, float] | None = None
        self.gap = 0.0
        """Metres between the jaws."""
        self.pressing = False

    def add(self, time: float, angle: float, duty: float) -> None:
        self.gap = (angle - self._closed) * GAP_PER_RADIAN
        if duty > _PRESSING or angle - self._closed < THINNEST:
            self._since = None
        elif self._since is None or abs(angle - self._since[1]) > _STILL:
            self._since = time, angle
        self.pressing = self._since is not None and time - self._since[0] >= _LEAST_TIME
