"""Least squares over the lens, the board's pose in each view, and the board's true shape.

OpenCV takes the board to be flat and true to scale. Half a millimetre of bow then puts the focal
length out by most of a percent, with little sign of it in the residuals.
"""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from so101_core.frames import Array
from so101_core.ports import Lens
from so101_perception.intrinsics.board import COLUMNS, ROWS, SQUARE, BoardView

_HALF_BOARD = np.array([COLUMNS, ROWS]) * SQUARE / 2
_USUAL_SHAPE = np.array([0.003, 0.003, 0.003, 0.0005])
"""Sigmas. They hold the shape only where the views say nothing of it."""
_LENS = 9  # unknowns: the camera matrix's four, and five of distortion
_SHARED = 13  # unknowns that all views share: those, and the board's shape
_MOST_STEPS = 40  # bounds a fit that does not converge
_SIMPLE = (
    cv2.CALIB_FIX_ASPECT_RATIO
    | cv2.CALIB_FIX_PRINCIPAL_POINT
    | cv2.CALIB_ZERO_TANGENT_DIST
    | cv2.CALIB_FIX_K3
)


@dataclass(frozen=True)
class State:
    lens: Lens
    shape: Array
    """Metres at the board's edge: its bow along x and along y, its twist, its stretch along y."""
    poses: Array
    """camera_from_board for each view: a rotation vector, then a translation."""

    @property
    def bow(self) -> float:
        return float(np.abs(self.shape[:3]).max())

    def moved(self, step: Array) -> "State":
        matrix = self.lens.matrix.copy()
        matrix[[0, 1, 0, 1], [0, 1, 2, 2]] += step[:4]
        distortion = self.lens.distortion + step[4:_LENS]
        lens = replace(self.lens, matrix=matrix, distortion=distortion, rectified=matrix)
        poses = self.poses + step[_SHARED:].reshape(-1, 6)
        return State(lens, self.shape + step[_LENS:_SHARED], poses)


@dataclass(frozen=True)
class Solution:
    state: State
    misses: list[Array]
    """For each view, each corner's distance from where the state puts it, in pixels."""
    focal_sigma: float
    """The focal length's standard error, as a share of it."""


def first_guess(views: list[BoardView], width: int, height: int) -> State:
    """With few parameters free, lest a strong barrel settle in a false minimum."""
    focal = 0.8 * max(width, height)
    _, found, distortion, turns, shifts = cv2.calibrateCamera(
        [view.points.astype(np.float32) for view in views],
        [view.pixels.astype(np.float32) for view in views],
        (width, height),
        np.array([[focal, 0, (width - 1) / 2], [0, focal, (height - 1) / 2], [0, 0, 1]]),
        np.zeros(5),
        flags=_SIMPLE | cv2.CALIB_USE_INTRINSIC_GUESS | cv2.CALIB_USE_LU,
    )
    matrix = np.asarray(found, float)
    lens = Lens(width, height, matrix, np.ravel(distortion).astype(float), matrix)
    return State(lens, np.zeros(4), np.hstack([turns, shifts], dtype=float).reshape(-1, 6))


def adjust(views: list[BoardView], state: State) -> Solution:
    """Levenberg-Marquardt, from a state that is near."""
    errors, normal, gradient = _linearise(views, state)
    damping, prior = 1e-6, np.zeros(len(gradient))
    for _ in range(_MOST_STEPS):
        variance = _squares(errors) / (2 * sum(map(len, errors)) - len(gradient))
        prior[_LENS:_SHARED] = weights = variance / _USUAL_SHAPE**2
        pull = gradient.copy()
        pull[_LENS:_SHARED] += weights * state.shape
        step = np.linalg.solve(normal + np.diag(prior + damping * normal.diagonal()), -pull)
        trial = state.moved(step.astype(float))
        linearised = _linearise(views, trial)
        before = _squares(errors) + weights @ state.shape**2
        gain = 1 - (_squares(linearised[0]) + weights @ trial.shape**2) / before
        if gain > 0:
            state, (errors, normal, gradient) = trial, linearised
        damping *= 0.1 if gain > 0 else 10
        if abs(gain) < 1e-6:
            break
    spread = np.sqrt(np.abs(variance * np.linalg.inv(normal + np.diag(prior)).diagonal()[:2]))
    sigma = float(np.abs(spread / state.lens.matrix.diagonal()[:2]).max())
    return Solution(state, [np.linalg.norm(error, axis=1) for error in errors], sigma)


def _squares(errors: list[Array]) -> float:
    return float(np.sum(np.vstack(errors) ** 2))


def _linearise(views: list[BoardView], state: State) -> tuple[list[Array], Array, Array]:
    """Each view's errors e, and over all views J'J and J'e, in the order of State.moved's step."""
    count, lens, errors = _SHARED + state.poses.size, state.lens, []
    normal, gradient = np.zeros((count, count)), np.zeros(count)
    for index, (view, pose) in enumerate(zip(views, state.poses, strict=True)):
        flat = view.points
        x, y = (flat[:, :2] / _HALF_BOARD - 1).T
        warps = np.zeros((len(flat), 3, 4))
        warps[:, 2, :3], warps[:, 1, 3] = np.column_stack([x * x, y * y, x * y]), y
        pixels, slopes = cv2.projectPoints(
            flat + warps @ state.shape, pose[:3], pose[3:], lens.matrix, lens.distortion
        )
        by_shape = slopes[:, 3:6].reshape(-1, 2, 3) @ cv2.Rodrigues(pose[:3])[0] @ warps
        jacobian = np.hstack([slopes[:, 6:], by_shape.reshape(-1, 4), slopes[:, :6]])
        own = np.append(np.arange(_SHARED), _SHARED + 6 * index + np.arange(6))
        errors.append(pixels.reshape(-1, 2) - view.pixels)
        normal[np.ix_(own, own)] += jacobian.T @ jacobian
        gradient[own] += jacobian.T @ errors[-1].ravel()
    return errors, normal, gradient
