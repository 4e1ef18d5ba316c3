"""The errors that a recorded pick makes on purpose."""

import numpy as np
import pytest

from so101_core.frames import from_rpy
from so101_core.joints import ROLL
from so101_core.kinematics import load_model
from so101_core.paths import PathPlanner
from so101_pick_place.grasps.grasp import GraspPlanner
from so101_pick_place.noise_injection import NoiseInjection
from so101_pick_place.objects.cube import TaggedCube


@pytest.mark.parametrize("place", [(0.17, 0.02), (0.25, -0.12), (0.36, 0.15)])
def test_a_strayed_hover_is_near_free_and_no_lower(config, place):
    paths, jaw = PathPlanner(load_model(), config), config.pick.jaw_opening
    cube = from_rpy((*place, config.table.height + config.cube.size / 2), (0, 0, 0.6))
    hover = GraspPlanner(paths, config, TaggedCube(config).model).plan(cube).hover
    stray = NoiseInjection(np.random.default_rng(0), 0.025)
    poses = np.array([stray.over_cube(paths, hover, jaw) for _ in range(40)])
    tips = np.array([paths.model.tool_pose(q)[:3, 3] for q in (hover, *poses)])
    shifts = tips[1:] - tips[0]
    assert np.hypot(*shifts[:, :2].T).max() < 0.028
    assert shifts[:, :2].std(axis=0).min() > 0.006
    assert poses[:, ROLL].std() > 0.05
    floor = paths.collisions.lowest(np.append(hover, jaw))[0] - 0.0051
    assert not any(paths.collisions.objection(np.append(q, jaw), floor) for q in poses)
