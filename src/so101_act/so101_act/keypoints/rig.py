"""Turns keypoints and joints into what the transformer reads: the way from the jaws to each place.

The same picture and the same motion then go together wherever on the table they occur, so a few
hundred picks are enough, and cannot be learned by heart.
"""

from typing import Annotated, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pydantic import BaseModel, Field

from so101_act.keypoints.heat_maps import Sightings
from so101_act.positions import Floats
from so101_core.frames import Array, inverse
from so101_core.joints import GRIPPER
from so101_core.kinematics import ArmModel, load_model
from so101_data.geometry import CameraGeometry

FEATURES = 14  # for each camera
_AT_START = 10.0  # degrees from the start pose, within which the arm hides nothing on the table
_FINE = 0.006  # m; a longer way counts by its logarithm
_GRAZING = 0.15  # of a ray's length, that it is taken to fall by at least
_REACH = 0.25, 0.08  # m; about the middle of the table from the pan axis, and its deviation
_HEIGHT = 0.02  # m; a greater height counts by its logarithm

_Five = tuple[float, float, float, float, float]


class KeypointRig(BaseModel, frozen=True, allow_inf_nan=False):
    """The arm and its cameras, as in the training data. Lengths are in metres."""

    model: Literal["so101", "so100"]
    signs: _Five
    zeros: _Five
    wrist_key: str
    fixed_key: str
    wrist: CameraGeometry
    fixed: CameraGeometry
    delay: Annotated[float, Field(ge=-1, le=1)]
    """Seconds by which a wrist picture is older than its stamp."""
    grip: tuple[float, float, float]
    """Where the thing's centre is in the tool's frame, as the jaws close."""
    heights: tuple[float, float]
    """Of the thing's centre and of the destination, in base_link."""
    grip_height: float
    """Of the thing's centre, as the joints have it at the grasps."""
    sides: Literal[2, 4]

    @property
    def arm(self) -> ArmModel:
        return load_model(self.model)

    def angles(self, states: Array | Floats) -> Array:
        """The URDF's five, for each row of joints in degrees."""
        return np.asarray(np.radians(states[:, :GRIPPER]) * self.signs + self.zeros)

    def tools(self, states: Array | Floats) -> Array:
        cameras = self.arm.camera_poses(self.angles(states))
        return np.asarray(cameras @ inverse(self.arm.tool_from_camera()))

    def grips(self, tools: Array) -> Array:
        return np.asarray(tools[:, :3] @ np.append(self.grip, 1))

    def places(self, pixels: Array, size: tuple[int, int]) -> Array:
        """The x and y of the thing and of its destination, from the fixed camera's two pixels."""
        rays = self.fixed.rays(pixels.reshape(-1, 2), size)
        heights = np.tile(self.heights, len(pixels))
        return _on_plane(self.fixed.pose[None], rays, heights).reshape(pixels.shape)

    def fixed_features(self, tools: Array, places: Array) -> Floats:
        grips = self.grips(tools)
        ways = [self._way(grips, places[:, n]) for n in range(2)]
        reaches = self._reach(np.concatenate([places, grips[:, None, :2]], axis=1))
        apart = np.linalg.norm(places[:, 0] - places[:, 1], axis=1)
        height = np.arcsinh((grips[:, 2] - self.grip_height) / _HEIGHT)
        columns = *ways, reaches, np.tanh(apart / _REACH[1]), height, tools[:, 2, 2]
        return np.column_stack(columns).astype(np.float32)

    def wrist_features(
        self, tools: Array, then: Array, seen: Sightings, size: tuple[int, int]
    ) -> Floats:
        """`then` are the tool's poses when the pictures were taken."""
        cameras, pixels = then @ self.wrist.pose, np.nan_to_num(seen.pixels)
        places = _on_plane(cameras, self.wrist.rays(pixels, size), self.grip_height)
        grips, turn = self.grips(tools), seen.turns @ [1, 1j]
        yaw = turn * np.exp(1j * self.sides * headings(cameras))
        outward = np.angle((places - self.arm.pan_axis[:2]) @ [1, 1j])
        turns = [yaw * np.exp(-1j * self.sides * each) for each in (outward, headings(tools))]
        columns = (
            self._way(grips, places),
            self._reach(places),
            4 * (pixels / size - 0.5),
            *(part for each in turns for part in (each.real, each.imag)),
            np.abs(turn),
            np.ones(len(tools)),
            np.linalg.norm(places - grips[:, :2], axis=1) < _REACH[1],
        )
        visible = np.isfinite(seen.pixels[:, :1])
        return np.asarray(np.column_stack(columns) * visible, np.float32)

    def _way(self, grips: Array, places: Array) -> Array:
        """Outward and around the pan axis: each finely, and each in proportion."""
        start, end = ((each[:, :2] - self.arm.pan_axis[:2]) @ [1, 1j] for each in (grips, places))
        way = np.column_stack([abs(end) - abs(start), np.angle(end * start.conj()) * abs(end)])
        return np.hstack([np.arcsinh(way / _FINE) / 2, np.clip(way / _REACH[0], -3, 3)])

    def _reach(self, places: Array) -> Array:
        reach = np.linalg.norm(places - self.arm.pan_axis[:2], axis=-1)
        return np.asarray(np.clip((reach - _REACH[0]) / _REACH[1], -3, 3))


def at_start(states: Array | Floats, start: ArrayLike) -> NDArray[np.bool_]:
    """For each state, whether the arm is near enough to its start to hide nothing on the table."""
    away = np.abs(states[..., :GRIPPER] - np.asarray(start)[:GRIPPER])
    return np.asarray(away.max(axis=-1) <= _AT_START)


def headings(poses: Array) -> Array:
    """The azimuth of each one's x axis."""
    return np.asarray(np.arctan2(poses[:, 1, 0], poses[:, 0, 0]))


def _on_plane(cameras: Array, rays: Array, heights: Array | float) -> Array:
    """What lies over the horizon ends up far away."""
    ways = (cameras[:, :3, :3] @ rays[..., None])[..., 0]
    depths = (cameras[:, 2, 3] - heights) / np.maximum(-ways[:, 2], _GRAZING)
    return np.asarray(cameras[:, :2, 3] + depths[:, None] * ways[:, :2])
