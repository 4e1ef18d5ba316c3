"""Moves the cube or the plate to where someone says."""

import math
from dataclasses import replace

import mujoco
import numpy as np

from so101_core.errors import BadInputError
from so101_core.frames import apply
from so101_sim.twin import Twin
from so101_sim.world.footprint import Footprint
from so101_sim.world.scenario import fixtures

_DROP = 0.001  # m above the surface, so that it starts in no contact


def lay(twin: Twin, thing: str, x: float, y: float) -> str:
    """At x and y in base_link. Returns a sentence, or raises BadInputError and changes nothing."""
    config, scenario, thing = twin.config, twin.scenario, thing.strip().lower()
    if scenario.tabletop is not None:
        raise BadInputError(
            "Only the cube's scene can be rearranged.", "Start the twin with another seed."
        )
    if thing not in ("cube", "plate"):
        raise BadInputError(f"The twin has no {thing[:40]!r}. Choose cube or plate.")
    if not (math.isfinite(x) and math.isfinite(y)):
        raise BadInputError(f"The place is ({x}, {y}). Give x and y in metres.")
    x, y = apply(scenario.rig.base.matrix(), (x, y, config.table.height))[:2].tolist()
    spot: Footprint = replace(getattr(scenario, thing), x=x, y=y)
    if np.abs(spot.corners() - config.table.centre).max() > config.table.size / 2:
        raise BadInputError(f"The {thing} would hang over the table's edge. Lay it farther in.")
    if not spot.clear_of(fixtures(config, scenario.rig)):
        raise BadInputError(f"The {thing} would lie on the base or a corner tag. Lay it aside.")
    if thing == "plate":
        twin.restage(replace(scenario, plate=spot))
    else:
        _lay_cube(twin, x, y)
    return f"The {thing} has been moved."


def _lay_cube(twin: Twin, x: float, y: float) -> None:
    """It keeps its turn, and falls the last millimetres, onto whatever lies there."""
    model, data, config = twin.plant.model, twin.plant.data, twin.config
    cube, objects = data.joint("cube"), twin.scenario.conditions.clutter
    tallest = max([config.plate.thickness, *(each.height for each in objects)])
    before = cube.qpos.copy()
    cube.qpos[:3] = x, y, config.table.height + tallest + config.cube.size / 2 + _DROP
    mujoco.mj_forward(model, data)
    pairs = data.contact.geom[(data.contact.geom == model.geom("cube").id).any(axis=1)]
    if np.isin(pairs, twin.judge.arm_geoms).any():
        cube.qpos[:] = before
        mujoco.mj_forward(model, data)
        raise BadInputError("The arm is in the cube's way there. Lay it aside.")
    cube.qvel[:] = 0
