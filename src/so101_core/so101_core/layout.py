"""Where things may lie on the table, and where the tags are on it and on the cube.

A tag's frame is centred on it, with x to its right, y to its top and z out of its face.
"""

import itertools

import numpy as np

from so101_core.config import CubeConfig, MeasuredTable, TableConfig
from so101_core.frames import UP, Array, apply, cross, transform, turn_z

CUBE_REACH = 0.11, 0.40
"""Metres from the pan axis within which the arm can grasp the cube."""
PLATE_REACH = 0.14, 0.36
"""Metres from the pan axis within which it can set the cube down on the plate."""
PLATE_BORDER = 0.008
"""Metres of white paper around the printed plate's black square, for dark tables."""

# Each face's normal and the top of its tag. The four sides stand upright around z.
_FACES = (
    ((1, 0, 0), (0, 0, 1)),
    ((0, 1, 0), (0, 0, 1)),
    ((-1, 0, 0), (0, 0, 1)),
    ((0, -1, 0), (0, 0, 1)),
    ((0, 0, 1), (0, 1, 0)),
    ((0, 0, -1), (0, 1, 0)),
)

CUBE_TURNS: Array = np.array(
    [
        np.column_stack([x, y, np.cross(x, y)])
        for x, y in itertools.permutations([normal for normal, _ in _FACES], 2)
        if np.dot(x, y) == 0
    ],
    dtype=float,
)
"""The 24 rotations that leave a cube's shape as it was."""


def cube_tags(cube: CubeConfig) -> dict[int, Array]:
    """cube_from_tag by tag id."""
    return {
        tag: transform(normal * cube.size / 2, np.column_stack([cross(top, normal), top, normal]))
        for tag, (normal, top) in zip(cube.tag_ids, np.array(_FACES, dtype=float), strict=True)
    }


def table_tags(table: TableConfig) -> dict[int, Array]:
    """base_from_tag by tag id, were the base exactly where the configuration says."""
    if not table.corner_tags:
        return {}
    signs = np.array([(1, 1), (-1, 1), (-1, -1), (1, -1)])
    places = np.column_stack([table.centre + signs * table.tag_offset, np.zeros(4)])
    if isinstance(table, MeasuredTable):
        places += table.tag_shifts
    return {
        tag: transform((x, y, table.height)) @ turn_z(yaw)
        for tag, (x, y, yaw) in zip(table.tag_ids, places, strict=True)
    }


def square_corners(pose: Array, size: float) -> Array:
    """In the detector's order: bottom left, bottom right, top right, top left."""
    return apply(pose, np.array([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]]) * size / 2)


def relabel(cube_pose: Array, like: Array) -> Array:
    """The same cube, its axes renamed to lie as near as can be to those of the pose `like`."""
    options = cube_pose[:3, :3] @ CUBE_TURNS
    best = np.argmax(np.einsum("nij,ij->n", options, like[:3, :3]))
    return transform(cube_pose[:3, 3], options[best])


def lean(rotation: Array, up: Array = UP) -> float:
    """The angle by which a cube turned like this is off lying flat."""
    return float(np.arccos(min(1.0, np.abs(up @ rotation[:3, :3]).max())))
