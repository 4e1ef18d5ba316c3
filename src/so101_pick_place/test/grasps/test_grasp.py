import math

import mujoco
import numpy as np
import pytest

from so101_core.errors import OutOfReachError
from so101_core.frames import UP, apply, from_rpy, inverse, quaternion, transform
from so101_core.joints import ROLL
from so101_core.kinematics import load_model
from so101_core.layout import CUBE_TURNS, lean
from so101_core.objects import ObjectModel
from so101_core.paths import PathPlanner
from so101_pick_place.grasps.grasp import GraspPlanner
from so101_pick_place.grasps.release import OPENING, pitches_at, plan_release, settling_shift
from so101_pick_place.objects.cube import TaggedCube

CUBE = ObjectModel("cube", (0.03, 0.03, 0.03))
CORNERS = np.array([[x, y, z] for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)]) * 0.015


@pytest.fixture(scope="module", params=["so101", "so100"])
def paths(request, config):
    return PathPlanner(load_model(request.param), config)


def spot(paths, reach, bearing, height):
    x, y = paths.model.pan_axis[:2] + reach * np.array([math.cos(bearing), math.sin(bearing)])
    return np.array([x, y, height])


def cube_at(paths, config, reach, bearing=0.0, yaw=0.0):
    return from_rpy(spot(paths, reach, bearing, config.table.height + 0.015), (0, 0, yaw))


@pytest.fixture(scope="module")
def grasps(paths, config):
    """Reach, cube and grasp, all over the workspace."""
    rng, planner, found = (
        np.random.default_rng(0),
        GraspPlanner(paths, config, TaggedCube(config).model),
        [],
    )
    for reach in np.linspace(0.11, 0.40, 120):
        widest = math.asin(min(1.0, 0.2225 / reach))
        cube = cube_at(paths, config, reach, rng.uniform(-widest, widest), rng.uniform(-3.2, 3.2))
        cube = cube @ transform(rotation=CUBE_TURNS[rng.integers(24)])
        found.append((reach, cube, planner.plan(cube)))
    return found


def pitch_deg(tool):
    return math.degrees(math.asin(-tool[2, 2].clip(-1, 1)))


def test_the_fixed_jaw_stands_10_mm_off_the_cube_with_its_pad_beside_it(paths, grasps):
    for _, cube, grasp in grasps:
        tool_from_cube = inverse(paths.model.tool_pose(grasp.joints)) @ cube
        assert apply(tool_from_cube, CORNERS)[:, 0].max() == pytest.approx(-0.01, abs=3e-4)
        assert np.linalg.norm(tool_from_cube[1:3, 3]) < 0.012


def test_from_above_the_jaw_lies_along_a_side_and_farther_out_it_is_no_worse_than_46_deg(grasps):
    for _, cube, grasp in grasps:
        skew = math.degrees(math.acos(min(1.0, np.abs(grasp.tool[:3, 0] @ cube[:3, :3]).max())))
        assert skew < (0.5 if pitch_deg(grasp.tool) > 89 else 46)


def test_the_approach_is_from_above_and_tilts_only_farther_out(grasps):
    for reach, _, grasp in grasps:
        least = np.interp(reach, [0.22, 0.23, 0.3, 0.4], [89.5, 79, 59, 19])
        assert pitch_deg(grasp.tool) >= least, reach


def test_the_camera_is_never_under_the_jaws(paths, grasps):
    for _, _, grasp in grasps:
        assert grasp.tool[2, 1] > -0.02
        assert abs(grasp.joints[ROLL] - paths.model.level_roll) < math.radians(100)


def test_nothing_touches_the_table_or_the_arm_and_each_joint_has_travel_left(paths, config, grasps):
    model = paths.model
    for _, _, grasp in grasps:
        for q, floor in ((grasp.joints, 0.005), (grasp.hover, 0.045)):
            assert np.minimum(q - model.lower[:5], model.upper[:5] - q).min() > math.radians(5)
            for jaw in (0.2, 0.4, 0.6):
                objection = paths.collisions.objection(
                    np.append(q, jaw), config.table.height + floor
                )
                assert objection is None


def test_the_open_jaws_descend_without_touching_the_cube(paths, grasps):
    model = paths.model
    grid = np.stack(np.meshgrid(*[np.linspace(-0.015, 0.015, 9)] * 3), axis=-1).reshape(-1, 3)
    for _, cube, grasp in grasps:
        q = np.append(grasp.joints, 0.6)
        along = np.linspace(0, 0.05, 6)[:, None, None] * grasp.tool[:3, 2]
        swept = (apply(cube, grid) + along).reshape(-1, 3)
        for link in list(model.description.links.values())[5:]:
            for box in link.boxes:
                local = apply(inverse(model.link_pose(q, link.name) @ box.link_from_box), swept)
                assert (np.abs(local) - box.half_size).max(axis=1).min() > 0.001, box.name


def test_from_the_hover_the_wrist_camera_has_the_whole_cube_in_view(paths, grasps):
    for _, cube, grasp in grasps:
        corners = apply(inverse(paths.model.camera_pose(grasp.hover)) @ cube, CORNERS)
        assert np.all(np.abs(corners[:, :2]) < corners[:, 2:] * (0.58, 0.435))


def test_the_grasp_does_not_depend_on_which_face_is_up(paths, config):
    planner, cube = (
        GraspPlanner(paths, config, TaggedCube(config).model),
        cube_at(paths, config, 0.3, 0.3, 0.5),
    )
    joints = [planner.plan(cube @ transform(rotation=turn)).joints for turn in CUBE_TURNS]
    assert np.ptp(joints, axis=0).max() < 1e-6


@pytest.mark.parametrize(
    ("reach", "bearing", "reason"),
    [(0.55, 0, "too far even with the arm stretched"), (0.2, 2.8, "shoulder_pan is at its limit")],
)
def test_a_cube_out_of_reach_gets_the_reason_and_the_remedy(paths, config, reach, bearing, reason):
    with pytest.raises(OutOfReachError, match=reason) as refusal:
        GraspPlanner(paths, config, TaggedCube(config).model).plan(
            cube_at(paths, config, reach, bearing)
        )
    assert f"{reach:.2f} m from the pan axis. Move it to between 0.11 and 0.40" in str(
        refusal.value
    )


@pytest.mark.parametrize("rpy", [(0.3, 0, 0), (0, -0.5, 1.0), (0.25, 0.2, -2.0)])
def test_a_tilted_cube_settles_where_mujoco_lets_it_fall(rpy):
    pose = from_rpy((0, 0, 0), rpy)
    model = mujoco.MjModel.from_xml_string(
        '<mujoco><option timestep="0.0005" cone="elliptic" impratio="10"/><worldbody>'
        '<geom type="plane" size="1 1 1"/><body><freejoint/>'
        '<geom type="box" size="0.015 0.015 0.015"/></body></worldbody></mujoco>'
    )
    data = mujoco.MjData(model)
    data.qpos[2:] = -apply(pose, CORNERS)[:, 2].min(), *np.roll(quaternion(pose), 1)
    mujoco.mj_step(model, data, 2000)
    assert np.linalg.norm(data.qpos[:2]) > 0.004
    assert settling_shift(pose, CUBE)[:2] == pytest.approx(data.qpos[:2], abs=0.0015)


def test_a_grasp_is_tilted_beforehand_for_a_plate_that_only_tilted_jaws_reach(paths, config):
    planner, cube = (
        GraspPlanner(paths, config, TaggedCube(config).model),
        cube_at(paths, config, 0.26),
    )
    far, leans = spot(paths, 0.35, 0.5, 0.0), []
    for grasp in (
        planner.plan(cube),
        planner.plan(cube, pitches_at(paths.model, far + 0.015 * UP)),
    ):
        held = inverse(grasp.tool) @ cube
        joints = plan_release(
            paths, config, TaggedCube(config).model, grasp.joints, held, far
        ).joints
        leans.append(math.degrees(lean(paths.model.tool_pose(joints) @ held)))
    assert leans[0] > 8
    assert leans[1] < 4


def test_every_grasp_can_be_set_down_anywhere_that_a_plate_may_lie(paths, config, grasps):
    rng, leans, drops = np.random.default_rng(1), [], []
    for _, cube, grasp in grasps[::3]:
        target = spot(paths, rng.uniform(0.14, 0.36), rng.uniform(-1, 1), 0.0)
        tool_from_cube = transform((0.01, 0, 0)) @ inverse(grasp.tool) @ cube
        joints = plan_release(
            paths, config, TaggedCube(config).model, grasp.joints, tool_from_cube, target
        ).joints
        released = paths.model.tool_pose(joints) @ tool_from_cube
        rest = released[:3, 3] + settling_shift(released, CUBE)
        assert rest[:2] == pytest.approx(target[:2], abs=0.001)
        drops.append(apply(released, CORNERS)[:, 2].min())
        assert paths.collisions.objection(np.append(joints, OPENING), 0.002) is None
        leans.append(math.degrees(lean(released)))
    assert np.median(leans) < 5
    assert max(leans) < 45
    assert np.median(drops) == pytest.approx(config.pick.release_height, abs=3e-4)
    assert max(drops) < 0.012


def test_a_target_out_of_reach_gets_the_reason_and_the_remedy(paths, config, grasps):
    _, cube, grasp = grasps[0]
    with pytest.raises(OutOfReachError, match=r"cannot set it down 0\.60 m .* too far even"):
        plan_release(
            paths,
            config,
            TaggedCube(config).model,
            grasp.joints,
            inverse(grasp.tool) @ cube,
            spot(paths, 0.6, 0, 0),
        )
