"""The arm, the wrist camera's lens and mount, and the sheet, fitted together to its corners.

The arm's own links give the scale, so the sheet may be of any size. Nothing shows the pan's zero or
where the base stands, so base_link stays where the arm has it.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from scipy.sparse import block_diag

from so101_calibration.alignment.unknowns import (
    JOINT_NOISE,
    JOINT_PRIORS,
    MOUNT_PRIORS,
    TILT_PRIOR,
    Parts,
    Solution,
    Unknowns,
    alignment_values,
    solve,
)
from so101_calibration.alignment.validation import working_poses
from so101_calibration.self_calibration.lens_model import LENS_PRIORS, lens_of
from so101_calibration.self_calibration.sheet_views import HALF_SIZE, SheetView
from so101_core.alignment import Alignment
from so101_core.config import Config
from so101_core.frames import Array, apply, length, transform, turn_z
from so101_core.joints import PAN, ROLL
from so101_core.ports import Lens
from so101_perception.intrinsics.rectify import raw_pixels

_ARM_PRIORS = {**JOINT_PRIORS, **TILT_PRIOR, **MOUNT_PRIORS}
_PLACE = [0.1, 0.1, 0.5]  # m, m and rad by which the sheet may lie from the first guess
_TABLET = 0.008, [0.002]  # m from the table to a screen, and its standard deviation
_CORNER_NOISE = 0.35  # pixels by which each corner is misplaced on its own
_SWEEP_DISCOUNT = 4.0  # times the noise; a sweep's pictures share their errors, and only show delay
_KNOCKED = 40.0  # variances that a move of the sheet must explain; chance gives under 20
_FEWEST_BETWEEN = 2  # views on each side of a knock
_STEP = 1e-4  # m and rad, for a derivative


@dataclass(frozen=True, eq=False)
class SheetFit:
    alignment: Alignment
    """Unchecked: its values may lie beyond what a file allows."""
    lens: Lens
    sheets: tuple[Array, ...]
    """The sheet's pose in base_link: at first, and after each knock."""
    parts: Parts
    cost: float = 0.0

    @property
    def scale(self) -> float:
        return math.exp(self.parts["scale"][0])


class SheetFitter:
    def __init__(
        self, config: Config, start: Alignment, sheet: Array, views: Sequence[SheetView]
    ) -> None:
        """`start` has the roll's zero and the picture's turns. `sheet` is about where that lies."""
        self.config, self._start, self._sheet, self.views = config, start, sheet, list(views)
        self._solution: Solution | None = None
        self.knocks: list[int] = []
        """For each, the first view that shows it. Views are counted as `views` has them."""
        self._view = np.repeat(np.arange(len(views)), [len(view.points) for view in views])
        self._points = np.vstack([view.points for view in views])
        self._seen = np.vstack([view.corners.pixels for view in views])
        self._motions = np.array([view.motion[:, :5] for view in views])
        self._torques = np.zeros((len(views), 5))
        self._weights: Any = None

    def fit(self, like: SheetFit | None = None, roughly: bool = False) -> SheetFit:
        """From an earlier fit's values, if there is one."""
        unknowns = self._unknowns()
        parts = dict(like.parts) if like else {}
        parts.pop("knocks", None)
        scaled = unknowns.scaled(parts)
        for finely in (False,) if roughly else (False, True):
            self._weigh(self._unpack(unknowns, scaled))
            self._solution = solve(partial(self._weighted, unknowns), scaled, finely)
            scaled = self._solution.scaled
        assert self._solution is not None
        return replace(self._unpack(unknowns, scaled), cost=self._solution.cost)

    def knock(self, fit: SheetFit) -> int | None:
        """The view from which on the sheet has evidently lain elsewhere, after the last `fit`.

        Each moment is tried, by how much a shift of the sheet from then on would lower the cost.
        """
        assert self._solution is not None
        unknowns, scaled = self._unknowns(), self._solution.scaled
        misses = self._weighted(unknowns, scaled)

        def slopes(moved: Sequence[Array]) -> Array:
            return np.array([each - misses for each in moved]).T / _STEP

        others = slopes(
            [self._weighted(unknowns, scaled + step) for step in _STEP * np.eye(len(scaled))]
        )
        basis = np.linalg.qr(np.vstack([np.eye(len(scaled)), others]))[0]
        rest = np.append(scaled, misses)
        rest -= basis @ (basis.T @ rest)
        shifted = (
            replace(fit, sheets=tuple(_moved(sheet, step) for sheet in fit.sheets))
            for step in _STEP * np.eye(3)
        )
        moves = slopes([self._weights @ self._misses(each).ravel() for each in shifted])
        gains = {}
        for first in range(_FEWEST_BETWEEN, len(self.views) - _FEWEST_BETWEEN + 1):
            later = moves * (self._view >= first).repeat(2)[:, None]
            later = np.vstack([np.zeros((len(scaled), 3)), later])
            later -= basis @ (basis.T @ later)
            if first not in self.knocks:
                gains[first] = float(np.sum((np.linalg.qr(later)[0].T @ rest) ** 2))
        best = max(gains, key=gains.__getitem__, default=None)
        return best if best is not None and gains[best] > _KNOCKED else None

    def errors(self, fit: SheetFit) -> tuple[Array, Array]:
        """For each view: metres from where the arm finds the corners to where they lie; and pixels,
        RMS, by which the lens misses them from the pose that suits them best.
        """
        self._load(fit)
        cameras, lying, metres, pixels = self._cameras(fit), self._lying(fit), [], []
        for index, view in enumerate(self.views):
            points = lying[self._view == index]
            camera_from_base, middle = view.camera_from(points, fit.lens), points.mean(axis=0)
            metres.append(length(apply(cameras[index] @ camera_from_base, middle) - middle))
            misses = raw_pixels(fit.lens, apply(camera_from_base, points)) - view.corners.pixels
            pixels.append(math.sqrt(2 * np.mean(misses**2)))
        return np.array(metres), np.array(pixels)

    def doubts(self) -> tuple[float, float]:
        """Left open by the last fit: metres RMS at the jaws, and a share of the focal length."""
        assert self._solution is not None
        unknowns, poses = self._unknowns(), working_poses(self.config)

        def outcome(scaled: Array) -> Array:
            fit = self._unpack(unknowns, scaled)
            return np.append(
                tool_points(self.config, fit.alignment, self._start, poses), fit.parts["focal"][0]
            )

        *places, focal = self._solution.deviation(outcome)
        return float(np.linalg.norm(places) / math.sqrt(len(poses))), float(focal)

    def _unknowns(self) -> Unknowns:
        on_screen = self.views[0].corners.on_screen
        return Unknowns(
            {
                **_ARM_PRIORS,
                **LENS_PRIORS,
                "base_height": (0, [0.003 if on_screen else 0.006]),
                "thickness": _TABLET if on_screen else (0, [1e-4]),
                "place": (0, _PLACE),
                "scale": (
                    0,
                    [0.2, 0.003],
                ),  # its logarithm, and that of the length's over the width's
                "bow": (0, [1e-4 if on_screen else 0.001] * 3),
                "knocks": (0, _PLACE * len(self.knocks)),
            }
        )

    def _unpack(self, unknowns: Unknowns, scaled: Array) -> SheetFit:
        parts = unknowns.parts(scaled)
        zeros = parts["zeros"] * (np.arange(5) != PAN) + self._start.zeros
        values = alignment_values(parts | {"zeros": zeros}, list(_ARM_PRIORS))
        height = float(parts["base_height"][0])
        alignment = self._start.model_copy(update=values | {"base_shift": (0.0, 0.0, height)})
        sheets = [_moved(self._sheet, parts["place"])]
        sheets[0][2, 3] = self.config.table.height - height + parts["thickness"][0]
        for knock in parts["knocks"].reshape(-1, 3):
            sheets.append(_moved(sheets[-1], knock))
        return SheetFit(alignment, lens_of(parts, self.views[0].size), tuple(sheets), parts)

    def _cameras(self, fit: SheetFit, offset: Array | float = 0.0) -> Array:
        alignment, delay = fit.alignment, fit.alignment.stamp_delay or 0.0
        joints = (delay**2, delay, 1) @ self._motions + alignment.correction_under(self._torques)
        return alignment.model(self.config).camera_poses(joints + offset)

    def _lying(self, fit: SheetFit) -> Array:
        """Each corner in base_link."""
        x, y = (self._points[:, :2] / HALF_SIZE).T
        points = self._points * np.append(np.exp(np.cumsum(fit.parts["scale"])), 0)
        points[:, 2] = fit.parts["bow"] @ (x * x, y * y, x * y)
        sheets = np.array(fit.sheets)[np.searchsorted(self.knocks, self._view, side="right")]
        return np.asarray(np.einsum("nij,nj->ni", sheets[:, :3, :3], points) + sheets[:, :3, 3])

    def _misses(self, fit: SheetFit, offset: Array | float = 0.0) -> Array:
        cameras = self._cameras(fit, offset)[self._view]
        points = np.einsum("nji,nj->ni", cameras[:, :3, :3], self._lying(fit) - cameras[:, :3, 3])
        return raw_pixels(fit.lens, points) - self._seen

    def _weighted(self, unknowns: Unknowns, scaled: Array) -> Array:
        return np.asarray(self._weights @ self._misses(self._unpack(unknowns, scaled)).ravel())

    def _load(self, fit: SheetFit) -> None:
        model, poses = self.config.arm.nominal, self._motions[:, -1] + fit.alignment.zeros
        self._torques = np.array([model.gravity_torque(q)[:5] for q in poses])

    def _weigh(self, fit: SheetFit) -> None:
        """Free play shifts all corners of a picture alike."""
        self._load(fit)
        shifts = np.array([self._misses(fit, each) for each in np.diag(JOINT_NOISE)])
        shifts, blocks = shifts - self._misses(fit), []
        for index, view in enumerate(self.views):
            play = shifts[:, self._view == index].reshape(len(shifts), -1)
            covariance = play.T @ play + _CORNER_NOISE**2 * np.eye(play.shape[1])
            discount = _SWEEP_DISCOUNT if view.sweeping else 1
            blocks.append(np.linalg.inv(np.linalg.cholesky(covariance)) / discount)
        self._weights = block_diag(blocks, "csr")


def tool_points(
    config: Config, found: Alignment, start: Alignment, poses: Sequence[Array]
) -> Array:
    """Where the fingertips are over the table, at the readings that `start` has for these poses."""
    model, measured = found.model(config), [q - start.zeros for q in poses]
    true = (q + found.joint_correction(model, q) for q in measured)
    return np.ravel([model.tool_pose(q)[:3, 3] + found.base_shift for q in true])


def first_guesses(config: Config, views: Sequence[SheetView]) -> list[tuple[Alignment, Array]]:
    """For each turn of the picture, best first: the roll's zero and the sheet's pose that suit it.

    The right ones have the sheet flat, and turned the same way in every view.
    """
    unknowns, model = Unknowns(LENS_PRIORS), config.arm.nominal
    lens, guesses = lens_of(unknowns.parts(unknowns.expected), views[0].size), []
    seen = [view.camera_from(view.points, lens) for view in views]
    zeros = np.radians(np.arange(-180, 180, 3.0)) - views[0].joints()[ROLL]
    cameras = [model.camera_poses(v.joints() + np.outer(zeros, np.eye(5)[ROLL])) for v in views]
    for turns in range(4):
        turn = turn_z(turns * math.pi / 2)
        sheets = np.array(
            [camera @ turn @ each for camera, each in zip(cameras, seen, strict=True)]
        )
        rotations = sheets[..., :3, :3]
        spread = np.sum((rotations - rotations.mean(axis=0)) ** 2, axis=(0, 2, 3))
        costs = 2 * (1 - rotations[..., 2, 2].mean(axis=0)) + spread
        best = int(np.argmin(costs))
        x, y = rotations[:, best, :2, 0].mean(axis=0)
        middle = _on_the_table(config, [each[best] for each in cameras], sheets[:, best, :3, 3])
        start = Alignment(zeros=(0, 0, 0, 0, float(zeros[best])), picture_turns=turns)
        guesses.append((costs[best], start, transform(middle) @ turn_z(math.atan2(y, x))))
    return [(start, sheet) for _, start, sheet in sorted(guesses, key=lambda guess: guess[0])]


def _on_the_table(config: Config, cameras: Sequence[Array], middles: Array) -> Array:
    """The direction to the sheet is surer than its distance, which needs its size and the lens."""
    eyes = np.array([camera[:3, 3] for camera in cameras])
    ways = middles - eyes
    shares = (config.table.height - eyes[:, 2]) / np.minimum(ways[:, 2], -0.05)
    return np.append((eyes + shares[:, None] * ways)[:, :2].mean(axis=0), config.table.height)


def _moved(sheet: Array, by: Array) -> Array:
    """By x, y and yaw."""
    return np.asarray(transform((by[0], by[1], 0)) @ sheet @ turn_z(by[2]))
