"""One cycle on the bus in the servos' own terms, which is what a dataset holds."""

from collections.abc import Sequence
from dataclasses import dataclass

from so101_core.frames import Array
from so101_core.limits import Limit
from so101_hardware.bus.replies import ServoTelemetry
from so101_hardware.calibration.joint_map import Calibration


@dataclass(frozen=True)
class Cycle:
    time: float
    readings: Sequence[ServoTelemetry]
    goals: Array
    """Ticks as written after those readings. With the torque off, the positions."""
    gains: Array
    """The position loop's P, I and D registers, in three rows."""
    calibration: Calibration
    limit: Limit = Limit.NONE
    """How the guard held those goals back."""
