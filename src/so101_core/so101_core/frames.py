"""Rigid transforms as 4x4 arrays.

`a_from_b` takes coordinates in frame b to frame a, and so is also the pose of b in a:
`a_from_b @ b_from_c` is `a_from_c`.
"""

import math
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]

BASE_FRAME = "base_link"
TOOL_FRAME = "gripper_frame_link"
WRIST_CAMERA_FRAME = "wrist_camera_optical_frame"

UP: Array = np.array([0.0, 0.0, 1.0])
_IDENTITY = np.eye(4)
_NEXT, _LAST = np.array([[1, 2, 0], [2, 0, 1]])


@cache
def _rotation() -> Any:
    """SciPy takes a second to import, which a scan of the bus should not wait for."""
    from scipy.spatial.transform import Rotation

    return Rotation


def transform(position: ArrayLike = (0, 0, 0), rotation: ArrayLike | None = None) -> Array:
    pose = _IDENTITY.copy()
    pose[:3, 3] = position
    if rotation is not None:
        pose[:3, :3] = rotation
    return pose


def from_rpy(position: ArrayLike, rpy: Sequence[float] | Array) -> Array:
    """Roll, pitch and yaw turn about the fixed x, y and z axes, as in URDF."""
    roll, pitch, yaw = (turn_z(angle)[:3, :3] for angle in rpy)
    about_x, about_y = np.roll(roll, 1, axis=(0, 1)), np.roll(pitch, 2, axis=(0, 1))
    return transform(position, yaw @ about_y @ about_x)


def from_quaternion(position: ArrayLike, xyzw: ArrayLike) -> Array:
    return transform(position, _rotation().from_quat(xyzw).as_matrix())


def quaternion(pose: Array) -> Array:
    """The pose's rotation as x, y, z, w."""
    return np.asarray(_rotation().from_matrix(pose[:3, :3]).as_quat())


def turn_z(angle: float) -> Array:
    c, s = math.cos(angle), math.sin(angle)
    return np.array([[c, -s, 0, 0], [s, c, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1.0]])


def inverse(a_from_b: Array) -> Array:
    rotation = a_from_b[:3, :3].T
    return transform(-rotation @ a_from_b[:3, 3], rotation)


def apply(a_from_b: Array, points_in_b: ArrayLike) -> Array:
    """Move one point, or an array with a point in each row."""
    return np.asarray(points_in_b) @ a_from_b[:3, :3].T + a_from_b[:3, 3]


def rotation_vector(rotation: Array) -> Array:
    return np.asarray(_rotation().from_matrix(rotation[:3, :3]).as_rotvec())


def from_rotation_vector(vector: Array) -> Array:
    """The 3 x 3 rotation about this axis, by its length."""
    return np.asarray(_rotation().from_rotvec(vector).as_matrix())


def blend(start: Array, end: Array, share: float) -> Array:
    """The pose that lies `share` of the way from `start` to `end`."""
    turn = rotation_vector(start[:3, :3].T @ end[:3, :3])
    rotation = start[:3, :3] @ from_rotation_vector(share * turn)
    return transform(start[:3, 3] + share * (end[:3, 3] - start[:3, 3]), rotation)


def cross(a: Array, b: Array) -> Array:
    """np.cross over the last axis, at a fifth of its cost on small arrays."""
    ahead, behind = a.take(_NEXT, -1) * b.take(_LAST, -1), a.take(_LAST, -1) * b.take(_NEXT, -1)
    return np.asarray(ahead - behind)


def clamp(values: Array, low: float | Array, high: float | Array) -> Array:
    """np.clip, at half its cost on small arrays."""
    clamped: Array = np.minimum(np.maximum(values, low), high)
    return clamped


def length(vector: Array) -> float:
    return math.sqrt(float(vector.dot(vector)))


def largest(vector: Array) -> float:
    """np.abs(vector).max(), at a third of its cost on a few numbers."""
    return float(max(map(abs, vector.tolist())))


def shorten(vector: Array, limit: float) -> Array:
    size = length(vector)
    return vector if size <= limit else vector * (limit / size)


def wrap(angle: float) -> float:
    return math.remainder(angle, math.tau)
