"""What the guard remembers of a contact, in order to keep the arm off it."""

import numpy as np
from numpy.typing import NDArray

from so101_core.frames import Array, length
from so101_core.joints import LIFT
from so101_hardware.driver.guard.surroundings import Surroundings

LIFT_OFF = 0.008  # rad by which the arm keeps off what it has touched

_LEFT = 0.01  # m from a surface, at which the arm has left it
_SLOPE = 0.2  # m that it rises for each m it slides; the surface may be tilted, and gears stick
_HIGHEST = 0.008  # m; bounds that rise, to less than _LEFT
_SLID = 0.015  # m along it, after which the touch is sought anew once the arm has come to rest
_AT_REST = 0.3  # s in which the fingertips have moved less than _STIRRING
_STIRRING = 0.003  # m; the fingertips move this much by free play alone, so less is no motion
_ANOTHER_COMMAND = 0.15  # rad of any joint but the pan, beyond which the old touch is forgotten
_RETRY = 1.0  # s after which a joint feels whether an unknown thing is still there
_GONE = 0.06  # rad that it has then turned on, if the thing has gone


class SurfaceTouch:
    """Of the table or the arm itself. Any of several gaps may be the one that has closed."""

    def __init__(self, around: Surroundings, rows: NDArray[np.bool_]) -> None:
        self._floors = np.where(rows, around.gaps + LIFT_OFF * around.levers, -np.inf)
        self._origin = self._resting_place = around.fingertips
        self._rested = self._rise = 0.0
        self._wanted: Array | None = None

    @property
    def floors(self) -> Array:
        """The least that each gap is to be."""
        return self._floors + self._rise

    def bears_on(self, wanted: Array) -> bool:
        """Another command may be free, though it closes a gap that was wrongly suspected."""
        self._wanted = wanted if self._wanted is None else self._wanted
        return bool(np.abs(wanted - self._wanted)[LIFT:].max() < _ANOTHER_COMMAND)

    def lasts(self, around: Surroundings, dt: float) -> bool:
        tips, self._rested = around.fingertips, self._rested + dt
        if length(tips - self._resting_place) > _STIRRING:
            self._resting_place, self._rested = tips, 0.0
        slid = length(tips - self._origin)
        self._rise = min(_SLOPE * max(0.0, slid - _STIRRING), _HIGHEST)
        if slid > _SLID:  # The arm's own parts are small, and by now meet elsewhere if at all.
            self._floors[around.model.body_rows] = -np.inf
        risen = tips[2] - self._origin[2] - self._rise
        left = max(risen, (around.gaps - self.floors).min()) > _LEFT
        return not (left or (slid > _SLID and self._rested > _AT_REST))


class JointTouch:
    """Of something that the guard knows nothing about, but which joints it holds up."""

    def __init__(self, pose: Array, ways: Array) -> None:
        self._pose, self._ways, self._age = pose, ways, 0.0

    def lasts(self, pose: Array, dt: float) -> bool:
        self._age += dt
        return bool(np.abs(pose - self._pose).max() < _GONE)

    def held(self, step: Array, crawl: float) -> Array:
        """The step, without what would press on. `crawl` is the most that is tried."""
        most = crawl if self._age > _RETRY else 0.0
        return np.asarray(step - self._ways * np.maximum(0, self._ways * step - most))
