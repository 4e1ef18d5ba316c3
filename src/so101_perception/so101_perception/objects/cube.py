"""The cube's pose, from all its visible faces at once."""

import math

import numpy as np

from so101_core.config import CubeConfig
from so101_core.frames import Array, inverse, length, transform, turn_z
from so101_core.layout import CUBE_TURNS, cube_tags, lean
from so101_core.ports import Tag, TagFrame
from so101_perception.tags.pnp import TagBundle

_SLACK_PX = 0.8  # pixels by which a fit may miss the corners, for their noise
_SLACK_SHARE = 0.012  # of the largest tag's width on top of that, for tags glued askew
# Choosing between a pose and its flip, a radian off lying flat counts as this many pixels.
_LEAN_COST = 1.5


class CubeLocator:
    def __init__(self, cube: CubeConfig) -> None:
        self._bundle = TagBundle(cube_tags(cube), cube.tag_size)

    def in_camera(self, frame: TagFrame, up: Array) -> Array | None:
        """camera_from_cube. `up` is roughly the table's normal in the camera, and settles flips."""
        bundle, tags = self._bundle, self._bundle.own(frame)
        # If the faces disagree, the smallest is likely cut by a jaw or seen edge on.
        for count in range(len(tags), 0, -1):
            used = tags[:count]
            poses = [
                bundle.refine(g, used, frame.matrix) for g in bundle.guesses(tags[0], frame.matrix)
            ]
            fits = [(bundle.rms_error(pose, used, frame.matrix), pose) for pose in poses]
            fits = [(error, pose) for error, pose in fits if error <= _slack(tags[0])]
            if fits:
                return min(fits, key=lambda fit: fit[0] + _LEAN_COST * lean(fit[1], up))[1]
        return None

    def lying_flat(self, frame: TagFrame, base_from_camera: Array, height: float) -> Array | None:
        """base_from_cube, for a cube on a face with its centre at this height.

        A small, distant tag tells little of tilt or range, so only x, y and yaw are fitted.
        """
        tags = self._bundle.own(frame)
        for count in range(len(tags), 0, -1):
            pose = self._lying_flat(tags[:count], frame.matrix, base_from_camera, height)
            if pose is not None:
                return pose
        return None

    def laid_flat(self, frame: TagFrame, base_from_camera: Array, height: float) -> Array | None:
        """As `lying_flat`, but also for large tags that glare or glue keep from fitting exactly."""
        if (exact := self.lying_flat(frame, base_from_camera, height)) is not None:
            return exact
        if (seen := self.in_camera(frame, base_from_camera[2, :3])) is None:
            return None
        rough, eye = base_from_camera @ seen, base_from_camera[:3, 3]
        if rough[2, 3] >= eye[2]:
            return None
        face = int(np.argmax(CUBE_TURNS[:, 2] @ rough[2, :3]))
        return _lying(
            _flattened(rough, face, eye, height), transform(rotation=CUBE_TURNS[face]), height
        )

    def _lying_flat(
        self, tags: list[Tag], matrix: Array, base_from_camera: Array, height: float
    ) -> Array | None:
        camera_from_base, eye = inverse(base_from_camera), base_from_camera[:3, 3]

        def misfit(values: Array, turn: Array) -> Array:
            pose = camera_from_base @ _lying(values, turn, height)
            return self._bundle.errors(pose, tags, matrix).ravel()

        fits = {}
        for guess in self._bundle.guesses(tags[0], matrix):
            rough = base_from_camera @ guess
            face = int(np.argmax(CUBE_TURNS[:, 2] @ rough[2, :3]))
            if face in fits or rough[2, 3] >= eye[2]:
                continue
            turn, start = transform(rotation=CUBE_TURNS[face]), _flattened(rough, face, eye, height)
            from scipy.optimize import least_squares  # see load_scipy

            fit = least_squares(misfit, start, method="lm", args=(turn,))
            fits[face] = math.sqrt(2 * np.mean(fit.fun**2)), _lying(fit.x, turn, height)
        error, pose = min(fits.values(), key=lambda fit: fit[0], default=(math.inf, None))
        return pose if error <= _slack(tags[0]) else None


def _flattened(rough: Array, face: int, eye: Array, height: float) -> Array:
    """x, y and yaw of a cube that lies on this face, on the same line of sight."""
    upright = rough[:3, :3] @ CUBE_TURNS[face].T
    x, y, _ = eye + (rough[:3, 3] - eye) * (height - eye[2]) / (rough[2, 3] - eye[2])
    return np.array(
        [x, y, math.atan2(upright[1, 0] - upright[0, 1], upright[0, 0] + upright[1, 1])]
    )


def _lying(values: Array, turn: Array, height: float) -> Array:
    return np.asarray(transform((values[0], values[1], height)) @ turn_z(values[2]) @ turn)


def _slack(tag: Tag) -> float:
    return _SLACK_PX + _SLACK_SHARE * length(tag.corners[0] - tag.corners[2]) / math.sqrt(2)
