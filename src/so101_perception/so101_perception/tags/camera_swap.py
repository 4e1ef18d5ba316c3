"""Tells the wrist camera's view from a fixed camera's by the tags in it."""

import math

import numpy as np

from so101_core.config import Config, Role
from so101_core.errors import BadInputError
from so101_core.frames import inverse, length
from so101_core.layout import cube_tags, table_tags
from so101_core.ports import TagFrame
from so101_perception.tags.pnp import TagBundle

_BEYOND_REACH = 0.62
"""From base_link. The arm holds its camera at most 0.51 m away; the rest is for a wrong lens."""
_CLOSE = 0.25  # m; no fixed camera that sees the whole table is so near the cube
_MOST_ERROR = 0.03
"""Of the focal length: enough for a lens that is another camera's, or a guess."""


def check_not_swapped(wrist: TagFrame, fixed: TagFrame, config: Config) -> None:
    """Raises BadInputError if the views have evidently traded places; never for want of tags."""
    wrist_name, fixed_name = config.cameras.require("wrist"), config.cameras.require("fixed")
    fixed_view = seen_from(fixed, config)
    if seen_from(wrist, config) == "fixed" and fixed_view != "fixed":
        evidence = f"{wrist_name} camera sees the table's corner tags from beyond the arm's reach"
    elif fixed_view == "wrist" and _corners(wrist, config) > _corners(fixed, config):
        evidence = f"{fixed_name} camera sees the cube from close by, and less of the table"
    else:
        return
    raise BadInputError(
        f"The cameras have traded places: the {evidence}.",
        f"Exchange cameras.{wrist_name}.device and cameras.{fixed_name}.device, or the two plugs. "
        "'so101 camera list --look' shows each view.",
    )


def seen_from(frame: TagFrame, config: Config) -> Role | None:
    """The role of the camera that took this; None if the tags do not tell."""
    table = TagBundle(table_tags(config.table), config.table.tag_size)
    corners, matrix = table.own(frame), frame.matrix
    if len(corners) == 4:
        return "fixed"
    if len(corners) >= 2:
        poses = [
            table.refine(guess, corners, matrix)
            for tag in corners[:2]
            for guess in table.guesses(tag, matrix)
        ]
        fits = [(table.rms_error(p, corners, matrix), length(inverse(p)[:3, 3])) for p in poses]
        error, distance = min(fits, default=(math.inf, 0.0))
        far = error < _MOST_ERROR * matrix[0, 0] and distance > _BEYOND_REACH
        return "fixed" if far else None
    for tag in TagBundle(cube_tags(config.cube), config.cube.tag_size).own(frame)[:1]:
        width = np.linalg.norm(tag.corners - np.roll(tag.corners, 1, axis=0), axis=1).max()
        if matrix[0, 0] * config.cube.tag_size < _CLOSE * width:
            return "wrist"
    return None


def _corners(frame: TagFrame, config: Config) -> int:
    return len({tag.id for tag in frame.tags} & set(config.table.tag_ids))
