"""Where each configured camera is mounted in the twin.

A rig has a mount on the wrist, one overhead, and a stand for each further fixed camera. Cameras
take them by role and order, so renaming one changes no draw and no pixel.
"""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from so101_core.config import CameraConfig, Config
from so101_core.frames import Array, apply, from_rpy, inverse, transform
from so101_core.layout import square_corners
from so101_sim.world.flaws import CameraFlaws, CameraStand, Rig

WRIST_MOUNT = "wrist"
OVERHEAD_MOUNT = "overhead"
"""Cameras of the MuJoCo model. Both exist, whatever is configured."""

_LEAN = math.radians(25)  # of the overhead camera from straight down, to see past the arm
_HEIGHT = 0.64  # m; from here it sees all four corner tags of a square of _USUAL_SIZE
_USUAL_SIZE = 0.525  # m; the default table.size. The height scales with the size
_SET_BACK = 0.523  # its distance from the table's centre over its height; this centres the square
_OUT_OF_REACH = 0.55  # m from the base; the arm reaches 0.52
_BEARINGS = (0, 90, -90, 45, -45)  # deg; of the further cameras: front, left, right, and between
_BEARING_SPREAD = 15.0  # deg either way; keeps neighbours apart
_DOWN = (25.0, 45.0)  # deg below level; flatter than overhead, so that heights show
_STAND_HEIGHTS = np.arange(0.2, 1.0, 0.02)  # m; from a desk tripod to a tall one


class CameraMount(NamedTuple):
    number: int
    """Seeds the camera's noise."""
    model_name: str
    flaws: CameraFlaws


def camera_mounts(config: Config, rig: Rig) -> dict[str, CameraMount]:
    """By the cameras' configured names. The rig must have been sampled for these cameras."""
    cameras, mounts = config.cameras, {}
    if cameras.wrist_name:
        mounts[cameras.wrist_name] = CameraMount(0, WRIST_MOUNT, rig.wrist_camera)
    if cameras.fixed_name:
        mounts[cameras.fixed_name] = CameraMount(1, OVERHEAD_MOUNT, rig.overhead_camera)
    for index, name in enumerate(side_camera_names(config)):
        mounts[name] = CameraMount(2 + index, _side_mount(index), rig.side_cameras[index].flaws)
    return mounts


def side_camera_names(config: Config) -> list[str]:
    """The fixed cameras after the first."""
    return [name for name in config.cameras.names if name not in config.cameras.tag_readers]


def fixed_camera_poses(config: Config, rig: Rig) -> dict[str, Array]:
    """The true world_from_optical of each fixed mount, by its name in the model."""
    overhead = nominal_overhead_pose(config) if rig.stand is None else stand_pose(config, rig.stand)
    poses = {OVERHEAD_MOUNT: overhead @ rig.overhead_camera.mount.matrix()}
    for index, side in enumerate(rig.side_cameras):
        poses[_side_mount(index)] = stand_pose(config, side.stand) @ side.flaws.mount.matrix()
    return poses


def nominal_overhead_pose(config: Config) -> Array:
    """Beyond the far edge, leaning toward the arm, which is at the top of its picture."""
    table = config.table
    height = _HEIGHT * table.size / _USUAL_SIZE
    position = (table.centre[0] + _SET_BACK * height, table.centre[1], table.height + height)
    return from_rpy(position, (math.pi + _LEAN, 0, math.pi / 2))


def stand_pose(config: Config, stand: CameraStand) -> Array:
    """The camera's optical frame in the world, before the error of its mount."""
    bearing, down = math.radians(stand.bearing_deg), math.radians(stand.down_deg)
    away = stand.height_m / math.tan(down) * np.array([math.cos(bearing), math.sin(bearing)])
    position = *(config.table.centre + away), config.table.height + stand.height_m
    return from_rpy(position, (1.5 * math.pi - down, 0, bearing + math.pi / 2))


def is_usable(stand: CameraStand, config: Config, camera: CameraConfig, flaws: CameraFlaws) -> bool:
    """Whether the camera sees the table's whole square from there, out of the arm's reach."""
    table, pose = config.table, stand_pose(config, stand) @ flaws.mount.matrix()
    corners = square_corners(transform((*table.centre, table.height)), table.size)
    seen = apply(inverse(pose), corners)
    view = math.tan(camera.vertical_view / 2) * np.array([camera.width / camera.height, 1])
    in_view = np.all(np.abs(seen[:, :2]) < view * seen[:, 2:])
    return bool(in_view and np.linalg.norm(pose[:3, 3]) > _OUT_OF_REACH)


def sample_side_stand(
    rng: np.random.Generator, config: Config, index: int, flaws: CameraFlaws
) -> CameraStand:
    """As near as is usable. A camera too narrow to see the whole square gets the farthest."""
    camera = config.cameras.named(side_camera_names(config)[index])
    bearing = _BEARINGS[index] + rng.uniform(-_BEARING_SPREAD, _BEARING_SPREAD)
    farthest = CameraStand(bearing, float(_STAND_HEIGHTS[-1]), rng.uniform(*_DOWN))
    stands = (replace(farthest, height_m=height) for height in _STAND_HEIGHTS.tolist())
    return next((stand for stand in stands if is_usable(stand, config, camera, flaws)), farthest)


def _side_mount(index: int) -> str:
    return f"side{index + 1}"
