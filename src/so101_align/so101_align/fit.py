"""The alignment that best explains where the wrist camera saw the tags.

Least squares on the tags' corners, in pixels. Free play shifts all corners of a picture alike, so
each picture is weighted by a covariance that holds both that and the detector's noise.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.optimize import least_squares

from so101_align.views import View
from so101_core.alignment import Alignment
from so101_core.config import Config
from so101_core.frames import Array, apply, inverse, length, transform, turn_z
from so101_core.layout import cube_tags, table_tags
from so101_perception.pnp import TagBundle, project

_DEGREE = math.radians(1)
# For each unknown, what is expected before any picture, and the standard deviation of that.
_PRIORS: dict[str, tuple[Any, Any]] = {
    "zeros": (0, [5 * _DEGREE] * 5),
    "sag": (0.3 * _DEGREE, [0.3 * _DEGREE] * 3),
    "play": (0.25 * _DEGREE, [0.1 * _DEGREE] * 3),
    "base_shift": (0, [0.012, 0.012, 0.002]),
    "base_tilt": (0, [0.6 * _DEGREE] * 2),
    "camera_shift": (0, [0.003] * 3),
    "camera_turn": (0, [2 * _DEGREE] * 3),
    "stamp_delay": (0.03, [0.05]),
    "tag_scale": (1, [0.007]),
    "cube": (0, [0.002, 0.002, 2 * _DEGREE]),
}
_SPREAD = np.concatenate([spread for _, spread in _PRIORS.values()])
_EXPECTED = np.concatenate([np.full(len(spread), mean) for mean, spread in _PRIORS.values()])
_SPLITS = np.cumsum([len(spread) for _, spread in _PRIORS.values()])[:-1]

_CORNER_NOISE = 0.6  # pixels
_JOINT_NOISE = np.array([0.3, 0.12, 0.12, 0.15, 0.3]) * _DEGREE
# A sweep's pictures share their errors, and are there only to show the delay.
_SWEEP_DISCOUNT = 3.0


@dataclass(frozen=True)
class Fit:
    alignment: Alignment
    """Unchecked: its values may lie beyond what a file allows."""
    cube: Array | None
    """Its pose on the configured table."""
    doubt: float
    """Metres, RMS, by which the fit leaves the tool's position open, at the poses asked about."""


class Fitter:
    def __init__(self, config: Config, cube: Array | None) -> None:
        """`cube` is where the overhead camera sees it."""
        self._config, self._cube = config, cube
        self._table = TagBundle(table_tags(config.table), config.table.tag_size)
        self._faces = TagBundle(
            {} if cube is None else cube_tags(config.cube), config.cube.tag_size
        )

    def shows_a_target(self, view: View) -> bool:
        return bool(self._table.own(view.frame) or self._faces.own(view.frame))

    def corners_seen(self, views: Sequence[View]) -> set[int]:
        return {tag.id for view in views for tag in self._table.own(view.frame)}

    def fit(self, views: Sequence[View], poses: Sequence[Array]) -> Fit:
        """`poses` are those at which the doubt is wanted."""
        scaled = np.zeros(len(_SPREAD))
        # The weights depend on the pose of the camera, so they are worked out again near the end.
        for loss, tolerance in (("linear", 1e-2), ("soft_l1", 1e-3)):
            alignment, cube = self._unpack(scaled)
            weights = [self._weight(view, alignment, cube) for view in views]
            result = least_squares(
                self._misfit, scaled, loss=loss, f_scale=2.5, ftol=tolerance, args=(views, weights)
            )
            scaled = result.x
        covariance = np.linalg.inv(result.jac.T @ result.jac)
        return Fit(*self._unpack(scaled), self._doubt(scaled, covariance, poses))

    def error(self, views: Sequence[View], alignment: Alignment, cube: Array | None) -> float:
        """Metres, RMS, between where the arm finds each picture's largest tag and where it is."""
        model, misses = alignment.model(self._config), []
        for view in views:
            bundle, table_from_thing = self._table, np.eye(4)
            if cube is not None and self._faces.own(view.frame):
                bundle, table_from_thing = self._faces, cube
            # One of the cube's small faces alone can put it a centimetre too near or far.
            tags, matrix = bundle.own(view.frame), view.frame.matrix
            tag, tags = tags[0], tags if bundle is self._faces else tags[:1]
            bundle = TagBundle(bundle.thing_from_tag, bundle.tag_size * alignment.tag_scale)
            guess = min(
                bundle.guesses(tag, matrix), key=lambda p: bundle.rms_error(p, tags, matrix)
            )
            centre = bundle.thing_from_tag[tag.id][:3, 3]
            camera = model.camera_pose(self._true(view, alignment, model))
            seen = apply(camera @ bundle.refine(guess, tags, matrix), centre)
            misses.append(length(seen + alignment.base_shift - apply(table_from_thing, centre)))
        return float(np.sqrt(np.mean(np.square(misses))))

    def _unpack(self, scaled: Array) -> tuple[Alignment, Array | None]:
        parts = np.split(_EXPECTED + scaled * _SPREAD, _SPLITS)
        values: dict[str, Any] = {k: tuple(p.tolist()) for k, p in zip(_PRIORS, parts, strict=True)}
        for name in ("sag", "play"):  # gravity loads neither the pan nor, to speak of, the roll
            values[name] = (0.0, *values[name], 0.0)
        for name in ("stamp_delay", "tag_scale"):
            values[name] = values[name][0]
        x, y, yaw = values.pop("cube")
        cube = self._cube
        if cube is not None:
            cube = transform(cube[:3, 3] + (x, y, 0), turn_z(yaw)[:3, :3] @ cube[:3, :3])
        return Alignment.model_construct(**values), cube

    def _true(self, view: View, alignment: Alignment, model: Any) -> Array:
        delay = alignment.stamp_delay
        measured = view.joints(self._config.pbvs.stamp_delay if delay is None else delay)
        return measured + alignment.joint_correction(model, measured)

    def _misses(self, view: View, alignment: Alignment, cube: Array | None, camera: Array) -> Array:
        """Where the corners should be, less where they are. `camera` is its pose in base_link."""
        camera_from_table = inverse(transform(alignment.base_shift) @ camera)
        rows = []
        for bundle, table_from_thing in ((self._table, np.eye(4)), (self._faces, cube)):
            if table_from_thing is not None and (tags := bundle.own(view.frame)):
                scaled = TagBundle(bundle.thing_from_tag, bundle.tag_size * alignment.tag_scale)
                points = apply(camera_from_table @ table_from_thing, scaled.points(tags))
                rows.append(
                    project(view.frame.matrix, points) - np.vstack([t.corners for t in tags])
                )
        return np.vstack(rows).ravel()

    def _weight(self, view: View, alignment: Alignment, cube: Array | None) -> Array:
        model = alignment.model(self._config)
        q = self._true(view, alignment, model)[:5]
        here, *moved = (
            self._misses(view, alignment, cube, model.camera_pose(q + step))
            for step in (np.zeros(5), *np.diag(_JOINT_NOISE))
        )
        shifts = np.array(moved) - here
        covariance = shifts.T @ shifts + _CORNER_NOISE**2 * np.eye(len(here))
        whitener = np.linalg.inv(np.linalg.cholesky(covariance))
        return np.asarray(whitener / (_SWEEP_DISCOUNT if view.sweeping else 1))

    def _misfit(self, scaled: Array, views: Sequence[View], weights: Sequence[Array]) -> Array:
        alignment, cube = self._unpack(scaled)
        model, rows = alignment.model(self._config), [scaled]
        for view, weight in zip(views, weights, strict=True):
            camera = model.camera_pose(self._true(view, alignment, model))
            rows.append(weight @ self._misses(view, alignment, cube, camera))
        return np.concatenate(rows)

    def _doubt(self, scaled: Array, covariance: Array, poses: Sequence[Array]) -> float:
        def tools(values: Array) -> Array:
            alignment, _ = self._unpack(values)
            model = alignment.model(self._config)
            true = (q + alignment.joint_correction(model, q) for q in poses)
            return np.ravel([model.tool_pose(q)[:3, 3] + alignment.base_shift for q in true])

        spreads = np.linalg.cholesky(covariance).T
        shifts = np.array([tools(scaled + spread) for spread in spreads]) - tools(scaled)
        return float(np.sqrt(np.sum(shifts**2) / len(poses)))
