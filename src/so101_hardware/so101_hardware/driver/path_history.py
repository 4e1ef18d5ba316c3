"""The last few degrees of the way that the arm came, which is the one way known to be free."""

from collections import deque
from typing import NamedTuple

from so101_core.frames import Array, largest, length
from so101_core.kinematics import ArmModel

# The angles are those of the joint that moved most.
_SPACING = 0.01  # rad between two marks; bounds how many are kept
_LEAST = 0.07  # rad that the arm goes back at least, to cover free play and the links' give
_MOST = 0.25  # rad; bounds the way back, where the fingertips hardly move
_CLEARANCE = 0.02  # m that the fingertips go back, to be clear of what they met
_STALE_AFTER = 0.3  # s of rest, in which the jaws may have gripped or released something


class Mark(NamedTuple):
    measured: Array
    reference: Array
    trim: Array


class PathHistory:
    def __init__(self, model: ArmModel) -> None:
        self._model = model
        self._marks: deque[Mark] = deque(maxlen=round(2 * _MOST / _SPACING))
        self._rested = 0.0

    def clear(self) -> None:
        self._marks.clear()

    def extend(self, mark: Mark, dt: float, moving: bool) -> None:
        """After a rest it starts anew, since the jaws may have taken or left something."""
        self._rested = 0.0 if moving else self._rested + dt
        if self._rested > _STALE_AFTER:
            self.clear()
        if not self._marks or _apart(self._marks[-1], mark.measured) >= _SPACING:
            self._marks.append(mark)

    def way_back(self, measured: Array) -> Mark | None:
        tips = self._model.tool_pose(measured)[:3, 3]
        for mark in reversed(self._marks):
            clear = length(self._model.tool_pose(mark.measured)[:3, 3] - tips) >= _CLEARANCE
            if _apart(mark, measured) >= (_LEAST if clear else _MOST):
                return mark
        return self._marks[0] if self._marks else None


def _apart(mark: Mark, measured: Array) -> float:
    return largest(mark.measured - measured)
