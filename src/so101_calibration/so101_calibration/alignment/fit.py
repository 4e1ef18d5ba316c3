"""The alignment that best explains where both cameras saw the tags: a bundle adjustment.

Least squares on the tags' corners, in pixels. Free play shifts all corners of a picture alike, and
overexposure shrinks a tag, so each picture is weighted by a covariance that holds those errors too.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from scipy.linalg import block_diag
from scipy.sparse import block_diag as sparse_blocks

from so101_calibration.alignment.unknowns import (
    DEGREE,
    JOINT_NOISE,
    JOINT_PRIORS,
    MOUNT_PRIORS,
    TILT_PRIOR,
    Solution,
    Unknowns,
    alignment_values,
    solve,
)
from so101_calibration.alignment.views import WristView
from so101_core.alignment import Alignment
from so101_core.config import Config
from so101_core.frames import Array, apply, from_rotation_vector, length, transform, turn_z
from so101_core.layout import cube_tags, square_corners, table_tags
from so101_core.ports import Tag, TagFrame
from so101_core.workcell import Workcell
from so101_perception.tags.pnp import TagBundle

# They settle what the pictures cannot. A pose on the table is x, y and yaw.
_UNKNOWNS = Unknowns(
    {
        **JOINT_PRIORS,
        "base_shift": (0, [0.02, 0.02, 0.004]),
        **TILT_PRIOR,
        **MOUNT_PRIORS,
        "tag_scale": (1, [0.007]),
        "corner_tags": (0, [0.006, 0.006, 3 * DEGREE] * 4),
        "cube": (0, [0.012, 0.012, 4 * DEGREE]),
        "faces": (0, [0.0005, 0.0005, DEGREE] * 6),
        "fixed_camera": (0, [0.1] * 3 + [0.15] * 3),
    }
)
_CORNER_NOISE = 0.6  # pixels by which the detector misplaces each corner on its own
_CENTRE_NOISE = 0.4  # pixels, from the lens's calibration
_EDGE_NOISE = 0.7  # pixels by which a whole tag may look larger or smaller
_UNDECODED_NOISE = 3.0  # pixels, at the corners of a tag of which only the place was measured
_SWEEP_DISCOUNT = 3.0  # times the noise; a sweep's pictures share their errors, and only show delay


@dataclass(frozen=True)
class Fit:
    alignment: Alignment
    """Unchecked: its values may lie beyond what a file allows."""
    tags: dict[int, Array]
    """The pose of each tag on the configured table, the cube's too."""
    fixed_camera: Array
    """Its pose on the configured table."""
    doubt: float = 0.0
    """Metres, RMS, by which the fit leaves the tool's position open, at the poses asked about."""
    cost: float = 0.0


class Fitter:
    def __init__(
        self, config: Config, start: Alignment, cube: Array | None, fixed_camera: Array
    ) -> None:
        """`start` has the roll's zero and the picture's turns. The poses are the fixed camera's
        word on the cube and on itself.
        """
        self.config, self.start, self.cube, self.fixed_camera = config, start, cube, fixed_camera
        self._table = table_tags(config.table)
        self._faces = {} if cube is None else cube_tags(config.cube)
        self._sizes = dict.fromkeys(self._table, config.table.tag_size)
        self._sizes |= dict.fromkeys(self._faces, config.cube.tag_size)
        self._nominal = np.array([*self._table.values(), *self._faces.values()])

    @property
    def unfitted(self) -> Fit:
        """The rig as configured, as an arm that is not aligned takes it to be."""
        fit = self._unpack(_UNKNOWNS.expected)
        return Fit(Alignment(), fit.tags, fit.fixed_camera)

    def own(self, frame: TagFrame) -> list[Tag]:
        """The frame's corner tags and, if the cube's place is known, the cube's; largest first."""
        return TagBundle(self._table | self._faces, 0).own(frame)

    def corners_seen(self, views: Sequence[WristView]) -> set[int]:
        return {tag.id for view in views for tag in view.frame.tags} & set(self._table)

    def fit(
        self, views: Sequence[WristView], fixed_frames: Sequence[TagFrame], poses: Sequence[Array]
    ) -> Fit:
        """`poses` are those at which the doubt is wanted."""
        corners = _Corners(self, views, fixed_frames)
        scaled = _UNKNOWNS.expected
        # The weights depend on the pose of the camera, so they are worked out again near the end.
        for finely in (False, True):
            weights = corners.weigh(self._unpack(scaled))
            misses = partial(lambda w, x: w @ corners.misses(self._unpack(x)).ravel(), weights)
            solution = solve(misses, scaled, finely)
            scaled = solution.scaled
        fit, doubt = self._unpack(scaled), self._doubt(solution, poses)
        return Fit(fit.alignment, fit.tags, fit.fixed_camera, doubt, solution.cost)

    def error(self, views: Sequence[WristView], fit: Fit) -> float:
        """Metres, RMS, between where the arm finds each picture's largest tag and where it is."""
        alignment, misses = fit.alignment, []
        workcell = Workcell(self.config, alignment)
        model, delay = workcell.model, workcell.config.pbvs.stamp_delay
        for view in views:
            # One of the cube's small faces alone can put it a centimetre too near or far.
            tags, matrix = self.own(view.frame), view.frame.matrix
            tags = [tag for tag in tags if tag.id in self._faces] or tags[:1]
            bundle = TagBundle(fit.tags, self._sizes[tags[0].id] * alignment.tag_scale)
            guess = min(
                bundle.guesses(tags[0], matrix), key=lambda p: bundle.rms_error(p, tags, matrix)
            )
            measured, centre = view.joints(delay), fit.tags[tags[0].id][:3, 3]
            camera = model.camera_pose(measured + alignment.joint_correction(model, measured))
            seen = apply(camera @ bundle.refine(guess, tags, matrix), centre)
            misses.append(length(seen + alignment.base_shift - centre))
        return float(np.sqrt(np.mean(np.square(misses)))) if misses else math.nan

    def tag_corners(self, fit: Fit) -> dict[int, Array]:
        scale = fit.alignment.tag_scale
        return {
            tag: square_corners(fit.tags[tag], size * scale) for tag, size in self._sizes.items()
        }

    def _unpack(self, scaled: Array) -> Fit:
        parts = _UNKNOWNS.parts(scaled)
        parts["zeros"] += self.start.zeros
        (x, y, yaw), faces, moved = (parts.pop(name) for name in ("cube", "faces", "fixed_camera"))
        shifts = np.append(parts["corner_tags"], faces).reshape(-1, 3)[: len(self._nominal)]
        stuck = np.tile(np.eye(4), (len(shifts), 1, 1))
        stuck[:, :2, 3] = shifts[:, :2]
        stuck[:, 0, 0] = stuck[:, 1, 1] = np.cos(shifts[:, 2])
        stuck[:, 1, 0], stuck[:, 0, 1] = np.sin(shifts[:, 2]), -np.sin(shifts[:, 2])
        poses = self._nominal @ stuck
        if (cube := self.cube) is not None:
            poses[4:] = (
                transform(cube[:3, 3] + (x, y, 0), turn_z(yaw)[:3, :3] @ cube[:3, :3]) @ poses[4:]
            )

        values = alignment_values(parts, list(parts))
        values["corner_tags"] = tuple(map(tuple, shifts[:4].tolist()))
        fixed_camera = self.fixed_camera @ transform(moved[:3], from_rotation_vector(moved[3:]))
        return Fit(
            self.start.model_copy(update=values),
            dict(zip(self._sizes, poses, strict=True)),
            fixed_camera,
        )

    def _doubt(self, solution: Solution, poses: Sequence[Array]) -> float:
        """Against the corner tags, as a whole: where the table is said to lie does not matter."""

        def tools(values: Array) -> Array:
            fit = self._unpack(values)
            alignment, model = fit.alignment, Workcell(self.config, fit.alignment).model
            measured = (q - self.start.zeros for q in poses)
            true = (q + alignment.joint_correction(model, q) for q in measured)
            points = np.array([model.tool_pose(q)[:3, 3] for q in true]) + alignment.base_shift
            places = np.array([fit.tags[tag][:2, 3] for tag in self._table]) @ (1, 1j)
            offsets, nominal = places - places.mean(), self._nominal[:4, :2, 3] @ (1, 1j)
            turn = np.angle(np.vdot(nominal - nominal.mean(), offsets))
            flat = (points[:, :2] @ (1, 1j) - places.mean()) * np.exp(-1j * turn)
            return np.concatenate([flat.real, flat.imag, points[:, 2]])

        return float(np.linalg.norm(solution.deviation(tools)) / math.sqrt(len(poses)))


class _Corners:
    """Every tag in every picture, the wrist camera's first, as arrays with a row for each."""

    def __init__(
        self, fitter: Fitter, views: Sequence[WristView], fixed_frames: Sequence[TagFrame]
    ) -> None:
        self._fitter, self._views = fitter, views
        frames = [view.frame for view in views] + list(fixed_frames)
        self._tags = [fitter.own(frame) for frame in frames]
        self._frame = np.repeat(np.arange(len(frames)), [len(tags) for tags in self._tags])
        self._ids = [tag.id for tags in self._tags for tag in tags]
        self._seen = np.array([tag.corners for tags in self._tags for tag in tags])
        self._matrices = np.array([frame.matrix for frame in frames])[self._frame]
        self._motions = np.array([view.motion[:, :5] for view in views])
        self._torques = np.zeros((len(views), 5))

    def misses(self, fit: Fit, offset: Array | float = 0.0) -> Array:
        """Where the corners should be, less where they are."""
        alignment, delay = fit.alignment, fit.alignment.stamp_delay or 0.0
        joints = (delay**2, delay, 1) @ self._motions + alignment.correction_under(self._torques)
        wrists = Workcell(self._fitter.config, alignment).model.camera_poses(joints + offset)
        wrists[:, :3, 3] += alignment.base_shift
        cameras = np.concatenate([wrists, [fit.fixed_camera]])[self._frame.clip(max=len(wrists))]
        corners = self._fitter.tag_corners(fit)
        points = np.array([corners[tag] for tag in self._ids]) - cameras[:, None, :3, 3]
        pixels = points @ cameras[:, :3, :3] @ self._matrices.transpose(0, 2, 1)
        return np.asarray(pixels[..., :2] / pixels[..., 2:] - self._seen)

    def weigh(self, fit: Fit) -> Any:
        """A sparse matrix that makes the misses independent, in standard deviations."""
        model = self._fitter.config.arm.nominal
        poses = self._motions[:, -1] + fit.alignment.zeros
        self._torques = np.array([model.gravity_torque(q)[:5] for q in poses])
        shifts = np.array(
            [self.misses(fit, offset) for offset in np.diag(JOINT_NOISE)]
        ) - self.misses(fit)
        blocks = []
        for index, tags in enumerate(self._tags):
            if tags:
                play = shifts[:, self._frame == index].reshape(len(shifts), -1)
                covariance = play.T @ play + block_diag(*map(_detection_noise, tags))
                sweeping = index < len(self._views) and self._views[index].sweeping
                discount = _SWEEP_DISCOUNT if sweeping else 1
                blocks.append(np.linalg.inv(np.linalg.cholesky(covariance)) / discount)
        return sparse_blocks(blocks, "csr")


def _detection_noise(tag: Tag) -> Array:
    outward = tag.corners - tag.corners.mean(axis=0)
    growth = (math.sqrt(2) * outward / np.linalg.norm(outward, axis=1, keepdims=True)).ravel()
    together = np.kron(np.ones((4, 4)), np.eye(2))
    apart = 0.0 if tag.margin else _UNDECODED_NOISE**2
    return np.asarray(
        _CORNER_NOISE**2 * np.eye(8)
        + _CENTRE_NOISE**2 * together
        + _EDGE_NOISE**2 * np.outer(growth, growth)
        + apart * (np.eye(8) - together / 4)
    )
