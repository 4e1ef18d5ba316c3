"""The part of the table on which the jaws can be brought around the cube."""

import math
from collections.abc import Callable

import numpy as np

from so101_core import ik
from so101_core.collision import CollisionModel
from so101_core.config import Config
from so101_core.errors import OutOfReachError
from so101_core.frames import Array
from so101_core.joints import PAN

_NEAR_PITCHES = np.radians([90])  # upright jaws come nearest to the base
_FAR_PITCHES = np.radians([30, 45])  # tilted ones reach farthest
_WELL_WITHIN = 0.2  # m from the pan axis, which every arm reaches
_FAR_BEYOND = 0.6  # m from the pan axis, which none does
_RESOLUTION = 0.004  # m; about the width of the line that shows it
_ARC_POINTS = 40  # enough for the arc to look round


def reach_outline(config: Config) -> Array:
    """A closed line on the table, in base_link: the far arc, then the near one."""
    model = config.arm.nominal
    limits, collisions = ik.Limits.of(model, ik.GRASP_MARGIN), CollisionModel(model)
    axis = np.array([*model.pan_axis[:2], config.table.height])
    centre = np.array([0, 0, config.cube.size / 2])
    between_jaws = np.array([-config.pick.jaw_clearance - config.cube.size / 2, 0, 0])

    def reaches(radius: float, pitch: float) -> bool:
        cube = axis + radius * model.outward(0.0) + centre
        try:
            q = ik.solve(model, ik.ToolTarget(cube, pitch, model.level_roll, between_jaws), limits)
        except OutOfReachError:
            return False
        return collisions.touching(np.append(q, config.pick.jaw_opening)) is None

    near = _edge(lambda radius: any(reaches(radius, pitch) for pitch in _NEAR_PITCHES), 0.0)
    far = _edge(lambda radius: any(reaches(radius, pitch) for pitch in _FAR_PITCHES), _FAR_BEYOND)
    # The jaws take the cube to one side, which costs some of the pan's travel near the base.
    arcs = []
    for radius in (far, near):
        aside = math.atan2(abs(between_jaws[0]), radius)
        pans = np.linspace(limits.lower[PAN] + aside, limits.upper[PAN] - aside, _ARC_POINTS)
        arcs.append([axis + radius * model.outward(pan) for pan in pans])
    return np.array([*arcs[0], *arcs[1][::-1], arcs[0][0]])


def _edge(holds: Callable[[float], bool], outside: float) -> float:
    """The radius nearest to `outside` at which the condition still holds."""
    inside = _WELL_WITHIN
    while abs(outside - inside) > _RESOLUTION:
        middle = (inside + outside) / 2
        inside, outside = (middle, outside) if holds(middle) else (inside, middle)
    return inside
