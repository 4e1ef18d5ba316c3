"""Fits a lens to views of the board, and refuses a fit that they do not support."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from so101_core.errors import So101Error
from so101_core.frames import Array
from so101_core.ports import Lens
from so101_perception.board import BoardView
from so101_perception.lenses import implausible, reach

FEWEST_VIEWS = 12
MOST_FOCAL_SIGMA = 0.002
_LEAST_TILT_DEG = 25.0
"""Between the two most different views, both from side to side and from top to bottom."""
_MOST_ERROR = 0.001
"""Root mean square, as a share of the picture's diagonal."""
_ENOUGH = cv2.TERM_CRITERIA_EPS + cv2.TERM_CRITERIA_COUNT, 60, 1e-9
_SIMPLE = (
    cv2.CALIB_FIX_ASPECT_RATIO
    | cv2.CALIB_FIX_PRINCIPAL_POINT
    | cv2.CALIB_ZERO_TANGENT_DIST
    | cv2.CALIB_FIX_K3
)
_TILT = "Add views with the board tilted by about 30 degrees: left, right, up and down."


class PoorViewsError(So101Error):
    """The message says which views to add."""


@dataclass(frozen=True)
class LensFit:
    lens: Lens
    views: int
    error_px: float
    """Root mean square, over the corners that were kept."""
    focal_sigma: float
    """The focal length's standard error, as a share of it."""


@dataclass(frozen=True)
class _Solution:
    fit: LensFit
    rotations: list[Array]
    misses: list[Array]
    radii: list[Array]
    """For each corner, the tangent of its angle from the axis."""


def fit_lens(views: list[BoardView], width: int, height: int) -> LensFit:
    focal = 0.8 * max(width, height)
    matrix = np.array([[focal, 0, (width - 1) / 2], [0, focal, (height - 1) / 2], [0, 0, 1]])
    # With every parameter free from the start, a strong barrel can settle in a false minimum.
    solution = _solve(views, Lens(width, height, matrix, np.zeros(5), matrix), _SIMPLE)
    for _ in range(3):
        solution = _solve(views, solution.fit.lens)
        views = _trim(views, solution)
    solution = _solve(views, solution.fit.lens)
    _judge(solution)
    return solution.fit


def _trim(views: list[BoardView], solution: _Solution) -> list[BoardView]:
    """Drops false corners, and those that lie far outside the rectified picture.

    A wide lens's rim follows no polynomial, and would bend the fit where it is used.
    """
    limit, rim = 4 * np.median(np.hstack(solution.misses)), 1.1 * reach(solution.fit.lens)
    trimmed = []
    for view, misses, radii in zip(views, solution.misses, solution.radii, strict=True):
        good = (misses <= max(limit, 0.3)) & (radii <= rim)
        trimmed.append(BoardView(view.ids[good], view.pixels[good]))
    return [view for view in trimmed if view.usable()]


def _solve(views: list[BoardView], guess: Lens, flags: int = 0) -> _Solution:
    if len(views) < FEWEST_VIEWS:
        raise PoorViewsError(
            f"Only {len(views)} different views of the board are usable, and {FEWEST_VIEWS} are "
            "needed. Add views with the board flat, sharp and still."
        )
    try:
        error, matrix, distortion, turns, shifts, sigmas, _, _ = cv2.calibrateCameraExtended(
            [view.points.astype(np.float32) for view in views],
            [view.pixels.astype(np.float32) for view in views],
            (guess.width, guess.height),
            guess.matrix.copy(),
            guess.distortion.copy(),
            flags=flags | cv2.CALIB_USE_INTRINSIC_GUESS | cv2.CALIB_USE_LU,
            criteria=_ENOUGH,
        )
    except cv2.error:
        raise PoorViewsError(f"No lens fits these views. {_TILT}") from None
    rotations, misses, radii = [], [], []
    for view, turn, shift in zip(views, turns, shifts, strict=True):
        rotations.append(np.asarray(cv2.Rodrigues(turn)[0], float))
        expected = cv2.projectPoints(view.points, turn, shift, matrix, distortion)[0]
        misses.append(np.linalg.norm(expected.reshape(-1, 2) - view.pixels, axis=1))
        rays = view.points @ rotations[-1].T + np.ravel(shift)
        radii.append(np.hypot(rays[:, 0], rays[:, 1]) / rays[:, 2])
    pinhole = np.asarray(matrix, float)
    lens = Lens(guess.width, guess.height, pinhole, np.ravel(distortion).astype(float), pinhole)
    sigma = float(np.max(np.ravel(sigmas)[:2] / np.abs(pinhole.diagonal()[:2])))
    return _Solution(LensFit(lens, len(views), error, sigma), rotations, misses, radii)


def _judge(solution: _Solution) -> None:
    fit, lens = solution.fit, solution.fit.lens
    most_error = _MOST_ERROR * math.hypot(lens.width, lens.height)
    if not fit.error_px <= most_error:
        raise PoorViewsError(
            f"The best lens misses the corners by {fit.error_px:.2f} px, and at most "
            f"{most_error:.2f} is allowed. Glue the board to something flat, hold it still, and "
            "switch autofocus off."
        )
    normals = np.array([rotation[:2, 2] for rotation in solution.rotations])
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
    if findings := implausible(lens):
        raise PoorViewsError(f"The fit cannot be right. {findings[0].message}")
