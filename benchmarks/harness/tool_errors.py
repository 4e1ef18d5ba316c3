"""Sends the tool to places on the table, and has the judge say where it went."""

import math
from pathlib import Path

import numpy as np

from harness.driven_twin import DrivenTwin
from so101_core import ik
from so101_core.config import Config
from so101_core.frames import Array, apply, transform, turn_z
from so101_core.layout import CUBE_REACH, table_tags
from so101_sim.twin import Twin
from so101_sim.world.scenario import CUBE_INSET, corner_tags

_HEIGHT = 0.045  # clear of the cube
_SETTLING = 0.6


def tool_errors(twin: Twin, config: Config, fits: Path, count: int) -> list[float]:
    """Metres, in three dimensions, at random places where a cube may lie, with random rolls."""
    driven, rng = DrivenTwin(twin, config, fits), np.random.default_rng([9, twin.scenario.seed])
    paths, shift, table = driven.driver.paths, driven.driver.alignment.base_shift, config.table
    world_from_base = _world_from_base(twin, driven.driver.workcell.config)
    model, errors = paths.model, list[float]()
    while len(errors) < count:
        offset = rng.uniform(-1, 1, 2) * (table.size / 2 - CUBE_INSET)
        on_table = np.append(table.centre + offset, table.height + _HEIGHT)
        if not CUBE_REACH[0] <= model.reach(on_table) <= CUBE_REACH[1]:
            continue
        roll = model.level_roll + rng.uniform(-0.8, 0.8)
        target = ik.ToolTarget(on_table - shift, rng.uniform(0.9, 1.57), roll, np.zeros(3))
        goal = ik.nearest(model, target, ik.Limits.of(model, 0.1))
        if paths.collisions.objection(goal, table.height - shift[2] + 0.03, 0.005):
            continue
        driven.arm.follow(paths.free_move(driven.arm.joints(), goal))
        driven.clock.sleep(_SETTLING)
        believed = apply(world_from_base, model.tool_pose(goal)[:3, 3])
        errors.append(math.dist(twin.judge.tool_point(), believed))
    return errors


def _world_from_base(twin: Twin, aligned: Config) -> Array:
    """The turn and shift that best lay the corner tags, as aligned, onto the true ones."""
    ours, true = (
        np.array([pose[:3, 3] for pose in tags.values()])
        for tags in (table_tags(aligned.table), corner_tags(twin.config, twin.scenario.rig))
    )
    flat = [(points - points.mean(axis=0))[:, :2] @ (1, 1j) for points in (ours, true)]
    turn = turn_z(float(np.angle(np.vdot(*flat))))
    return transform(true.mean(axis=0)) @ turn @ transform(-ours.mean(axis=0))
