"""Joint values as LeRobot's SO-101 follower reports them."""

from collections.abc import Sequence
from typing import Literal, Protocol, cast

import numpy as np
from numpy.typing import ArrayLike

from so101_core.errors import BadInputError
from so101_core.frames import Array
from so101_core.joints import GRIPPER

Units = Literal["degrees", "percent"]
"""Of the five arm joints: degrees from the middle of the calibrated range, or -100 to 100 over it.
The gripper is 0 to 100 in both."""

DEGREES_A_TICK = 360 / 4095  # deg; LeRobot divides by 4095, though a turn has 4096 ticks


class JointRange(Protocol):
    """One joint's entry in a LeRobot calibration."""

    @property
    def range_min(self) -> int: ...

    @property
    def range_max(self) -> int: ...

    @property
    def drive_mode(self) -> int: ...


class JointRanges(Protocol):
    """As much of a calibration as the units depend on."""

    @property
    def joints(self) -> Sequence[JointRange]: ...


def parse_units(text: str | None) -> Units | None:
    if (name := (text or "").strip().lower()) not in ("", "degrees", "percent"):
        raise BadInputError(f"There are no units {name!r}.", "Choose degrees or percent.")
    return cast(Units | None, name or None)


def from_ticks(ticks: ArrayLike, calibration: JointRanges, units: Units = "degrees") -> Array:
    """The last axis is the six joints. As in LeRobot, degrees ignore `drive_mode`."""
    low, high, mirrored = _ranges(calibration)
    read = np.asarray(ticks, dtype=float)
    share = np.clip((read - low) / (high - low), 0, 1)
    share = np.where(mirrored, 1 - share, share)
    degrees = (read - (low + high) / 2) * DEGREES_A_TICK
    values = 200 * share - 100 if parse_units(units) == "percent" else degrees
    values[..., GRIPPER] = 100 * share[..., GRIPPER]
    return np.asarray(values)


def to_ticks(values: ArrayLike, calibration: JointRanges, units: Units = "degrees") -> Array:
    """The inverse of `from_ticks`, rounded, and not kept within the calibrated range."""
    low, high, mirrored = _ranges(calibration)
    given = np.asarray(values, dtype=float)
    share = (given + 100) / 200
    share[..., GRIPPER] = given[..., GRIPPER] / 100
    ticks = low + np.where(mirrored, 1 - share, share) * (high - low)
    if parse_units(units) != "percent":
        ticks[..., :GRIPPER] = (given / DEGREES_A_TICK + (low + high) / 2)[..., :GRIPPER]
    return np.asarray(np.round(ticks))


def _ranges(calibration: JointRanges) -> Array:
    return np.transpose([(j.range_min, j.range_max, j.drive_mode) for j in calibration.joints])
