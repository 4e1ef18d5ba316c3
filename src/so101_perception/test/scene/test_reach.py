"""The reach that RViz shows is the grasp planner's."""

import numpy as np
import pytest

from so101_core.errors import OutOfReachError
from so101_core.frames import transform, turn_z
from so101_core.kinematics import load_model
from so101_core.paths import PathPlanner
from so101_perception.scene.reach import reach_outline
from so101_pick_place.grasps.grasp import GraspPlanner
from so101_pick_place.objects.cube import TaggedCube


@pytest.mark.parametrize(("index", "outward"), [(0, 1), (20, 1), (39, 1), (60, -1)])
def test_a_grasp_is_found_just_inside_the_outline_and_none_outside(config, index, outward):
    model = load_model(config.arm.model)
    planner, outline = (
        GraspPlanner(PathPlanner(model, config), config, TaggedCube(config).model),
        reach_outline(config),
    )
    assert np.array_equal(outline[0], outline[-1])
    assert outline[:, 2] == pytest.approx(config.table.height)
    direction = model.outward(model.pan_toward(outline[index]))

    def cube(beyond):
        centre = outline[index] + outward * beyond * direction + (0, 0, config.cube.size / 2)
        return transform(centre) @ turn_z(np.arctan2(direction[1], direction[0]))

    planner.plan(cube(-0.01))
    with pytest.raises(OutOfReachError):
        planner.plan(cube(0.015))
