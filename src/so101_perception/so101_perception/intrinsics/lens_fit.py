"""Fits a lens to views of the board, and refuses a fit that they do not support."""

import math
from dataclasses import dataclass, replace
from itertools import compress

import cv2
import numpy as np

from so101_core.errors import PoorViewsError
from so101_core.frames import Array
from so101_core.ports import Lens
from so101_perception.intrinsics.board import BoardView
from so101_perception.intrinsics.lens_adjustment import Solution, State, adjust, first_guess
from so101_perception.intrinsics.lenses import implausible, reach

FEWEST_VIEWS = 12  # more than one for each of the picture's nine parts
MOST_FOCAL_SIGMA = 0.002  # of the focal length, or about 1 mm at the table's distance
_LEAST_TILT_DEG = 25.0
"""Between the two most different views, both from side to side and from top to bottom."""
_MOST_ERROR = 0.001
"""Root mean square, as a share of the picture's diagonal."""
_MOST_BOW = 0.003  # m; more is no longer the gentle curve that is fitted
_TILT = "Add views with the board tilted by about 30 degrees: left, right, up and down."


@dataclass(frozen=True)
class LensFit:
    lens: Lens
    views: int
    error_px: float
    """Root mean square, over the corners that were kept."""
    focal_sigma: float
    """The focal length's standard error, as a share of it."""
    bow: float
    """How far the board's middle stands from its edges, in metres."""


def fit_lens(views: list[BoardView], width: int, height: int) -> LensFit:
    try:
        _count(views)
        solution = adjust(views, first_guess(views, width, height))
        for _ in range(2):
            views, state = _trim(views, solution)
            _count(views)
            solution = adjust(views, state)
    except (cv2.error, np.linalg.LinAlgError):
        raise PoorViewsError(f"No lens fits these views. {_TILT}") from None
    state, error = solution.state, math.sqrt(np.mean(np.hstack(solution.misses) ** 2))
    fit = LensFit(state.lens, len(views), error, solution.focal_sigma, state.bow)
    _judge(fit, state.poses)
    return fit


def _count(views: list[BoardView]) -> None:
    if len(views) < FEWEST_VIEWS:
        raise PoorViewsError(
            f"Only {len(views)} different views of the board are usable, and {FEWEST_VIEWS} are "
            "needed. Add views with the board flat, sharp and still."
        )


def _trim(views: list[BoardView], solution: Solution) -> tuple[list[BoardView], State]:
    """Drops false corners, and those that lie far outside the rectified picture.

    A wide lens's rim follows no polynomial, and would bend the fit where it is used.
    """
    state, trimmed = solution.state, []
    limit, rim = max(0.3, 4 * float(np.median(np.hstack(solution.misses)))), 1.1 * reach(state.lens)
    for view, misses, pose in zip(views, solution.misses, state.poses, strict=True):
        rays = view.points @ cv2.Rodrigues(pose[:3])[0].T + pose[3:]
        good = (misses <= limit) & (np.hypot(rays[:, 0], rays[:, 1]) <= rim * rays[:, 2])
        trimmed.append(BoardView(view.ids[good], view.pixels[good]))
    usable = [view.usable() for view in trimmed]
    return list(compress(trimmed, usable)), replace(state, poses=state.poses[usable])


def _judge(fit: LensFit, poses: Array) -> None:
    lens = fit.lens
    most_error = _MOST_ERROR * math.hypot(lens.width, lens.height)
    if not fit.error_px <= most_error:
        raise PoorViewsError(
            f"The best lens misses the corners by {fit.error_px:.2f} px, and at most "
            f"{most_error:.2f} is allowed. Glue the board to something flat, hold it still, and "
            "switch autofocus off."
        )
    normals = np.array([cv2.Rodrigues(pose[:3])[0][:2, 2] for pose in poses])
    tilt = float(np.ptp(np.degrees(np.arcsin(normals.clip(-1, 1))), axis=0).min())
    if tilt < _LEAST_TILT_DEG:
        raise PoorViewsError(
            f"The board's tilt varies by only {tilt:.0f} degrees in one direction, and "
            f"{_LEAST_TILT_DEG:.0f} are needed to tell focal length from distance. {_TILT}"
        )
    if not 0 < fit.focal_sigma <= MOST_FOCAL_SIGMA:
        raise PoorViewsError(
            f"The views leave the focal length uncertain by {fit.focal_sigma:.2%}, and at most "
            f"{MOST_FOCAL_SIGMA:.2%} is allowed. Come closer. {_TILT}"
        )
    if fit.bow > _MOST_BOW:
        raise PoorViewsError(
            f"The board is bowed by {fit.bow * 1e3:.1f} mm, and at most {_MOST_BOW * 1e3:g} are "
            "allowed. Glue the board to something flat."
        )
    if findings := implausible(lens):
        raise PoorViewsError(f"The fit cannot be right. {findings[0].message}")
