"""Fits most of the pictures, tries the fit on the rest, and says whether it may be used."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timezone
from typing import Any

import numpy as np

from so101_align.fit import Fit, Fitter
from so101_align.views import View
from so101_core import ik
from so101_core.alignment import Alignment
from so101_core.config import Config
from so101_core.frames import Array, rotation_vector
from so101_core.joints import ARM_JOINTS

FEWEST_POSES, FEWEST_CORNERS = 16, 3
WORST_ERROR, MOST_DOUBT = 0.006, 0.003

_LEFT_OUT = 4  # one pose in this many
_DEGREES, _MM = (math.degrees(1), "deg"), (1e3, "mm")
_TIGHTEN = "Tighten the screws in the arm's joints."
_REMOUNT = "Fix the wrist camera on the standard mount."
_CLAMP = "Clamp the base flat on the table, where 'so101 tags print' shows it."
# Beyond these, something is wrong that a fit must not paper over: name, limit, unit, what to do.
_PLAUSIBLE = {
    "zeros": ("error of the zero", math.radians(15), _DEGREES, "Run 'so101 calibrate'."),
    "sag": ("sag", 0.06, (math.degrees(1), "deg per N*m"), _TIGHTEN),
    "play": ("play", 0.04, _DEGREES, _TIGHTEN),
    "base_shift": ("shift of the base", 0.05, _MM, _CLAMP),
    "base_tilt": ("tilt of the base", math.radians(4), _DEGREES, _CLAMP),
    "camera_shift": ("shift of the wrist camera", 0.02, _MM, _REMOUNT),
    "camera_turn": ("turn of the wrist camera", math.radians(15), _DEGREES, _REMOUNT),
}


@dataclass(frozen=True)
class AlignResult:
    alignment: Alignment | None
    """None if the fit is refused."""
    refusal: str
    error_before: float
    error_after: float
    """Metres, RMS, on the poses left out: from where the arm finds a tag to where it is."""
    poses_fitted: int
    poses_left_out: int
    arm_time: float

    def summary(self) -> dict[str, Any]:
        """As JSON types."""
        return {
            "accepted": self.alignment is not None,
            "refusal": self.refusal or None,
            "error_before_mm": round(self.error_before * 1e3, 2),
            "error_after_mm": round(self.error_after * 1e3, 2),
            "poses_fitted": self.poses_fitted,
            "poses_left_out": self.poses_left_out,
            "arm_time_s": round(self.arm_time, 1),
            "alignment": self.alignment and self.alignment.model_dump(),
        }


def conclude(
    config: Config,
    fitter: Fitter,
    views: Sequence[View],
    cube: Array | None,
    overhead: Array,
    calibration: str,
    arm_time: float,
) -> AlignResult:
    still = [view for view in views if not view.sweeping]
    left_out = still[_LEFT_OUT - 1 :: _LEFT_OUT]
    used = [view for view in views if not any(view is other for other in left_out)]
    fit = fitter.fit(used, working_poses(config))
    before = fitter.error(left_out, Alignment(), cube)
    after = fitter.error(left_out, fit.alignment, fit.cube)
    refusal = _refusal(fit, after, len(still), len(fitter.corners_seen(still)))
    alignment = None
    if not refusal:
        position = overhead[:3, 3] - fit.alignment.base_shift
        alignment = Alignment.model_validate(
            fit.alignment.model_dump()
            | {
                "calibration": calibration,
                "created": datetime.now(timezone.utc).isoformat(timespec="seconds"),
                "overhead": (*position, *rotation_vector(overhead)),
                "error": after,
            }
            | ({} if len(still) < len(views) else {"stamp_delay": None})
        )
    counts = len(still) - len(left_out), len(left_out)
    return AlignResult(alignment, refusal, before, after, *counts, arm_time)


def working_poses(config: Config) -> list[Array]:
    """The jaws just above the table, across the arm's reach."""
    model, poses = config.arm.nominal, []
    for reach, pitch in ((0.14, 1.5), (0.26, 1.3), (0.38, 0.7)):
        for pan in (-1.0, 0.0, 1.0):
            spot = model.pan_axis * (1, 1, 0) + reach * model.outward(pan) + (0, 0, 0.015)
            target = ik.ToolTarget(spot, pitch, model.level_roll, np.zeros(3))
            poses.append(ik.nearest(model, target, ik.Limits.of(model)))
    return poses


def _refusal(fit: Fit, error: float, poses: int, corners: int) -> str:
    if not error <= WORST_ERROR:
        return (
            f"The best fit misses the tags by {error * 1e3:.0f} mm on poses left out of it, and "
            f"{WORST_ERROR * 1e3:.0f} are allowed. Check that the wrist camera, the base and the "
            "cube stay put, that the corner tags lie as configured, and the camera's intrinsics."
        )
    if poses < FEWEST_POSES or corners < FEWEST_CORNERS or not fit.doubt <= MOST_DOUBT:
        return (
            f"The wrist camera saw {corners} corner tags, from {poses} poses, which leaves the "
            f"jaws' place open by {fit.doubt * 1e3:.1f} mm. It takes {FEWEST_CORNERS} tags, "
            f"{FEWEST_POSES} poses and {MOST_DOUBT * 1e3:.0f} mm. Uncover the corner tags, put the "
            "cube in the middle of the table, and add light."
        )
    return implausible(fit)


def implausible(fit: Fit) -> str:
    """Why its values cannot be believed; empty if they can."""
    for key, (name, limit, (factor, unit), remedy) in _PLAUSIBLE.items():
        values = np.abs(getattr(fit.alignment, key))
        if values.max() > limit:
            where = f" of {ARM_JOINTS[int(values.argmax())]}" if len(values) == 5 else ""
            return (
                f"The fitted {name}{where} is {factor * values.max():.1f} {unit}, and "
                f"{factor * limit:.1f} is the most that is believed. {remedy}"
            )
    scale, delay = fit.alignment.tag_scale, fit.alignment.stamp_delay or 0.0
    if abs(scale - 1) > 0.04:
        return f"The tags look {scale:.0%} of their configured size. Print them at full size."
    if not -0.05 <= delay <= 0.25:
        return (
            f"The wrist camera's stamps are {delay:.2f} s off its exposures. Use a driver that "
            "stamps with the capture time, on this computer's clock."
        )
    return ""
