"""How closely a trajectory must be followed, as ros2_control's trajectory controller has it."""

import math
from dataclasses import dataclass, field

import numpy as np

from so101_core.errors import GoalToleranceError, PathToleranceError
from so101_core.frames import Array
from so101_core.joints import ARM_JOINTS


def _unchecked() -> Array:
    return np.full((2, 5), np.nan)


@dataclass(frozen=True)
class Tolerances:
    """Rows are radians, and radians a second. NaN leaves one to the driver."""

    path: Array = field(default_factory=_unchecked)
    goal: Array = field(default_factory=_unchecked)
    goal_time: float | None = None
    """Seconds after the trajectory's own end, however much it was slowed down."""

    def off_path(self, errors: Array) -> PathToleranceError | None:
        text = _worst(errors, self.path)
        return PathToleranceError(f"On the way, {text}", "Loosen path_tolerance.") if text else None

    def off_goal(self, errors: Array) -> GoalToleranceError | None:
        text = _worst(errors, self.goal)
        remedy = "Clear whatever is in the arm's way, or loosen goal_tolerance."
        return GoalToleranceError(f"At the end, {text}", remedy) if text else None


def _worst(errors: Array, allowed: Array) -> str:
    row, joint = np.unravel_index(np.argmax(np.nan_to_num(np.abs(errors) / allowed)), errors.shape)
    error, most = abs(math.degrees(errors[row, joint])), math.degrees(allowed[row, joint])
    unit = "deg/s" if row else "deg"
    text = f"{ARM_JOINTS[joint]} is {error:.2f} {unit} off, and {most:.2f} are allowed."
    return text if error > most else ""
