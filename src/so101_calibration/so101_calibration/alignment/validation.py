"""Fits most of the pictures, tries the fit on the rest, and says whether it may be used."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timezone
from typing import Any

import numpy as np

from so101_calibration.alignment.fit import Fit, Fitter
from so101_calibration.alignment.views import WristView
from so101_core import ik
from so101_core.alignment import Alignment
from so101_core.config import Config
from so101_core.errors import MisalignedError
from so101_core.fitted_with import FittedWith
from so101_core.frames import Array, rotation_vector
from so101_core.joints import ARM_JOINTS, ROLL
from so101_core.kinematics import ArmModel
from so101_core.mounts import MOUNTS
from so101_core.ports import TagFrame

FEWEST_POSES = 16  # poses; with fewer, too few are left out to test the fit on
FEWEST_CORNERS = 3  # corner tags; fewer do not span the table's plane
WORST_ERROR = 0.006  # m, RMS, on the poses left out; more than the camera's own error explains
MOST_DOUBT = 0.003  # m, RMS; bounds what the fit may leave open of the jaws' place

_LEFT_OUT = 4  # one pose in this many tests the fit, which leaves most to make it
_DEGREES = (math.degrees(1), "deg")  # for messages: a factor from radians, and its unit
_MM = (1e3, "mm")  # for messages: a factor from metres, and its unit
_TIGHTEN = "Tighten the screws in the arm's joints."
REMOUNT = "Tighten the wrist camera, and set arm.camera_mount to its mount: see docs/mounts.md."
_RETAPE = "Tape the corner tags where 'so101 tags print' shows them, and the same way up."
_CLEARLY_BETTER = 12.0  # of the fit's cost, which is half a sum of variances
_FARTHEST_FROM_LEVEL = math.radians(20)  # rad; a grasp needs the camera about on top
_LEAST_ROLL_TRAVEL = math.radians(100)  # rad; a cube's faces repeat every 90 deg
_MOST_SCALE_ERROR = 0.04  # share of a tag's size; beyond that, the page was scaled in printing
_EARLIEST_STAMP = -0.05  # s after the exposure; the least that an alignment's file may hold
_LATEST_STAMP = 0.25  # s after the exposure; the most that it may hold
_CLAMP = "Clamp the base flat on the table: among corner tags, where 'so101 tags print' shows it."
# Beyond these, something is wrong that a fit must not hide: name, limit in SI units, unit, remedy.
_PLAUSIBLE = {
    "corner_shifts": ("shift of a corner tag", 0.03, _MM, _RETAPE),
    "corner_turns": ("turn of a corner tag", math.radians(15), _DEGREES, _RETAPE),
    "zeros": ("error of the zero", math.radians(18), _DEGREES, "Run 'so101 calibrate'."),
    "sag": ("sag", 0.06, (math.degrees(1), "deg per N*m"), _TIGHTEN),
    "play": ("play", 0.04, _DEGREES, _TIGHTEN),
    "base_shift": ("shift of the base", 0.05, _MM, _CLAMP),
    "base_height": ("height of the base", 0.02, _MM, "Set table.height to where the table is."),
    "base_tilt": ("tilt of the base", math.radians(4), _DEGREES, _CLAMP),
    "camera_shift": ("shift of the wrist camera", 0.02, _MM, REMOUNT),
    "camera_turn": ("turn of the wrist camera", math.radians(15), _DEGREES, REMOUNT),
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
    fitter: Fitter,
    views: Sequence[WristView],
    fixed_frames: Sequence[TagFrame],
    found: dict[str, Any],
    arm_time: float,
) -> AlignResult:
    """`found` holds what the alignment is to say besides the fit."""
    still = [view for view in views if not view.sweeping]
    left_out = still[_LEFT_OUT - 1 :: _LEFT_OUT]
    used = [view for view in views if not any(view is other for other in left_out)]
    poses = working_poses(fitter.config)
    trial = fitter.fit(used, fixed_frames, poses)
    before, after = fitter.error(left_out, fitter.unfitted), fitter.error(left_out, trial)
    fit = fitter.fit(views, fixed_frames, poses)
    refusal = _refusal(fit, after, len(still), len(fitter.corners_seen(still)))
    alignment = None
    if not refusal:
        position = fit.fixed_camera[:3, 3] - fit.alignment.base_shift
        alignment = Alignment.model_validate(
            fit.alignment.model_dump()
            | found
            | {
                "created": datetime.now(timezone.utc).isoformat(timespec="seconds"),
                "fitted_with": FittedWith.of(fitter.config),
                "overhead": (*position, *rotation_vector(fit.fixed_camera)),
                "error": after,
            }
            | ({} if len(still) < len(views) else {"stamp_delay": None})
        )
    counts = len(still) - len(left_out), len(left_out)
    return AlignResult(alignment, refusal, before, after, *counts, arm_time)


def unusable_wrist(model: ArmModel, jaw_on_the_other_side: bool) -> str:
    """Why an arm with this roll's zero must go no further; empty if it may."""
    if jaw_on_the_other_side:
        other = "integrated" if model.camera_side > 0 else "hex_nut or menagerie"
        return (
            "The wrist camera sees the moving jaw on the wrong side, so it sits across the gripper "
            f"from where it is configured. Set arm.camera_mount to {other}: see docs/mounts.md."
        )
    low, high, level = model.lower[ROLL], model.upper[ROLL], model.level_roll
    if max(low - level, level - high) > _FARTHEST_FROM_LEVEL or high - low < _LEAST_ROLL_TRAVEL:
        return (
            f"wrist_roll's encoder has its seam inside the wrist's travel, and on this side of it "
            f"leaves only {math.degrees(low):.0f} to {math.degrees(high):.0f} deg. Park the arm. "
            "Turn the wrist by hand until its camera is on top, and a little farther toward the "
            "middle of its travel; then align again. Or run 'so101 calibrate', to move the seam."
        )
    return ""


def require_configured_mount(
    fitter: Fitter, fit: Fit, views: Sequence[WristView], fixed_frames: Sequence[TagFrame]
) -> None:
    """Raises if the pictures clearly fit another mount on the same side of the gripper."""
    arm = fitter.config.arm
    for name in () if arm.camera_pose else set(MOUNTS) - {arm.camera_mount}:
        config = fitter.config.changed("arm", camera_mount=name)
        if config.arm.nominal.camera_side == arm.nominal.camera_side:
            other = Fitter(config, fitter.start, fitter.cube, fitter.fixed_camera)
            if (
                other.fit(views, fixed_frames, working_poses(config)).cost
                < fit.cost - _CLEARLY_BETTER
            ):
                raise MisalignedError(
                    f"The wrist camera sits as on the {name} mount, and arm.camera_mount is "
                    f"{arm.camera_mount}.",
                    f"Set that to {name}, and align again: see docs/mounts.md.",
                )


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
            "cube stay put, that the corner tags lie flat and in order, and the intrinsics."
        )
    if objection := implausible(fit.alignment):
        return objection
    if poses < FEWEST_POSES or corners < FEWEST_CORNERS or not fit.doubt <= MOST_DOUBT:
        return (
            f"The wrist camera saw {corners} corner tags, from {poses} poses, which leaves the "
            f"jaws' place open by {fit.doubt * 1e3:.1f} mm. It takes {FEWEST_CORNERS} tags, "
            f"{FEWEST_POSES} poses and {MOST_DOUBT * 1e3:.0f} mm. Uncover the corner tags, put the "
            "cube in the middle of the table, and check the light and the camera's focus."
        )
    return ""


def implausible(found: Alignment) -> str:
    """Why its values cannot be believed; empty if they can."""
    corners = np.array(found.corner_tags or np.zeros((4, 3)))
    derived = {
        "corner_shifts": corners[:, :2].ravel(),
        "corner_turns": corners[:, 2],
        "zeros": np.array([*found.zeros[:ROLL], 0]),  # The roll's may be anything.
        "base_height": np.array(found.base_shift[2:]),
    }
    for key, (name, limit, (factor, unit), remedy) in _PLAUSIBLE.items():
        values = np.abs(derived[key] if key in derived else getattr(found, key))
        if values.max() > limit:
            where = f" of {ARM_JOINTS[int(values.argmax())]}" if len(values) == 5 else ""
            return (
                f"The fitted {name}{where} is {factor * values.max():.1f} {unit}, and "
                f"{factor * limit:.1f} is the most that is believed. {remedy}"
            )
    scale, delay = found.tag_scale, found.stamp_delay or 0.0
    if abs(scale - 1) > _MOST_SCALE_ERROR:
        return f"The tags look {scale:.0%} of their configured size. Print them at full size."
    if not _EARLIEST_STAMP <= delay <= _LATEST_STAMP:
        return (
            f"The wrist camera's stamps are {delay:.2f} s off its exposures. Use a driver that "
            "stamps with the capture time, on this computer's clock."
        )
    return ""
