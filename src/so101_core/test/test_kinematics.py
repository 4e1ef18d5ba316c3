import math

import mujoco
import numpy as np
import pytest

from so101_core.collision import CollisionModel
from so101_core.frames import apply, rotation_vector
from so101_core.joints import ELBOW, FLEX, JOINTS, LIFT, PAN, ROLL
from so101_core.kinematics import load_model
from so101_core.resources import resource

OFFSETS = np.array([0.08, -0.06, 0.07, -0.09, 0.05])


@pytest.fixture(params=["so101", "so100"])
def name(request):
    return request.param


@pytest.fixture
def model(name):
    return load_model(name)


@pytest.fixture
def in_mujoco(name):
    """Our URDF through MuJoCo's loader, posed and at rest."""
    physics = mujoco.MjModel.from_xml_path(str(resource(f"urdf/{name}.urdf")))
    data = mujoco.MjData(physics)

    def posed(q):
        for joint, angle in zip(JOINTS, q, strict=True):
            data.joint(joint).qpos = angle
        mujoco.mj_forward(physics, data)
        return physics, data

    return posed


def poses(model, count):
    return np.random.default_rng(0).uniform(model.lower, model.upper, (count, 6))


def test_the_jacobian_matches_finite_differences(model):
    point = (-0.02, 0.01, 0.03)
    for q in poses(model, 20):
        position, jacobian = model.point_and_jacobian(q, point)
        assert position == pytest.approx(apply(model.tool_pose(q), point))
        for joint, step in enumerate(np.eye(6)[:5] * 1e-6):
            ahead, behind = model.tool_pose(q + step), model.tool_pose(q - step)
            shift = apply(ahead, point) - apply(behind, point)
            turn = rotation_vector(ahead[:3, :3] @ behind[:3, :3].T)
            assert jacobian[:, joint] == pytest.approx(np.append(shift, turn) / 2e-6, abs=1e-7)


def test_gravity_torque_matches_mujoco(model, in_mujoco):
    for q in poses(model, 50):
        _, data = in_mujoco(q)
        assert model.gravity_torque(q) == pytest.approx(data.qfrc_bias, abs=1e-8)


def test_link_inertias_match_mujocos_mass_matrix(model, in_mujoco):
    for q in poses(model, 20):
        physics, data = in_mujoco(q)
        columns = np.zeros((5, 6))
        for joint, column in enumerate(columns):
            mujoco.mj_mulM(physics, data, column, np.eye(6)[joint])
        assert model.link_inertias(q) == pytest.approx(np.diag(columns), rel=1e-3)


def test_the_lowest_point_matches_mujocos_boxes(model, in_mujoco):
    collisions = CollisionModel(model)
    signs = np.array([[x, y, z] for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)])
    for q in poses(model, 50):
        physics, data = in_mujoco(q)
        heights = {
            geom.name: (geom.xpos[2] + signs * physics.geom_size[geom.id] @ geom.xmat[6:]).min()
            for geom in map(data.geom, np.flatnonzero(physics.geom_bodyid >= 2))
        }
        height, part = collisions.lowest(q)
        assert height == pytest.approx(min(heights.values()), abs=1e-9)
        assert heights[part] == pytest.approx(height, abs=1e-9)


def test_the_arm_touches_itself_exactly_when_mujoco_finds_a_contact(model, in_mujoco):
    collisions, touches = CollisionModel(model), 0
    for q in poses(model, 1000):
        physics, data = in_mujoco(q)
        contacts = [
            {physics.geom(geom).name for geom in pair}
            for pair in data.contact.geom
            if np.ptp(physics.geom_bodyid[pair]) > 1
        ]
        pair = collisions.touching(q)
        assert set(pair) in contacts if pair else not contacts
        touches += pair is not None
    assert 20 < touches < 500


def test_a_margin_objects_to_all_that_mujoco_finds_nearer_than_it(model, in_mujoco):
    collisions, near_misses = CollisionModel(model), 0
    physics, _ = in_mujoco(np.zeros(6))
    physics.geom_margin = 0.01
    for q in poses(model, 2000):
        _, data = in_mujoco(q)
        apart = np.ptp(physics.geom_bodyid[data.contact.geom], axis=1) > 1
        if 0 < data.contact.dist[apart].min(initial=1) < 0.003:
            near_misses += 1
            assert collisions.touching(q) is None
            assert collisions.touching(q, 0.003) is not None
    assert near_misses >= 3


def test_an_objection_names_the_parts(model):
    collisions = CollisionModel(model)
    assert collisions.objection(np.zeros(6), floor=0.0) is None
    down = np.array([0, 1.0, 0, 0.5, 0, 0])
    assert collisions.objection(down, floor=0.0).endswith("_jaw_tip would touch the table")
    curled = np.array([0, -0.5, 1.5, 1.5, 0, 0])
    first, second = collisions.touching(curled)
    assert collisions.objection(curled, floor=-1.0) == f"{first} would touch {second}"


@pytest.mark.parametrize("offsets", [np.zeros(5), OFFSETS], ids=["true", "offset"])
class TestPitchPanAndRoll:
    def test_pitch_is_the_approachs_angle_below_the_horizontal(self, model, offsets):
        model = model.with_offsets(offsets)
        for q in poses(model, 20):
            pitch = model.pitch(q)
            approach = math.cos(pitch) * model.outward(q[PAN]) - (0, 0, math.sin(pitch))
            assert model.tool_pose(q)[:3, 2] == pytest.approx(approach, abs=1e-6)

    def test_pan_toward_points_the_arm_at_the_point(self, model, offsets):
        model, point = model.with_offsets(offsets), np.array([0.2, -0.15, 0.05])
        ray = (point - model.pan_axis) * (1, 1, 0)
        assert model.outward(model.pan_toward(point)) * model.reach(point) == pytest.approx(ray)

    def test_roll_toward_finds_the_roll_of_a_pose(self, model, offsets):
        model = model.with_offsets(offsets)
        for q in poses(model, 20):
            turned = q + np.eye(6)[ROLL] * 1.3
            assert model.roll_toward(turned, model.tool_pose(q)[:3, 0]) == pytest.approx(q[ROLL])

    def test_at_the_level_roll_the_camera_is_on_top(self, model, offsets):
        model = model.with_offsets(offsets)
        q = np.array([0, 0, 0, 0, model.level_roll])
        assert model.tool_pose(q)[2, 0] == pytest.approx(0, abs=1e-6)
        assert model.camera_pose(q)[2, 3] > model.tool_pose(q)[2, 3] + 0.04

    def test_the_straight_elbow_is_the_singularity(self, model, offsets):
        model, q = model.with_offsets(offsets), np.zeros(5)
        q[ELBOW] = model.straight_elbow
        lift, elbow, flex = model.bodies(q)[LIFT + 1 : FLEX + 2, ::2, 3][:, :2]
        assert np.linalg.det([elbow - lift, flex - elbow]) == pytest.approx(0, abs=1e-8)


def test_with_offsets_is_the_same_arm_at_shifted_angles(model):
    before = model.tool_pose(np.zeros(6))
    shifted = model.with_offsets(OFFSETS / 4).with_offsets(OFFSETS * 3 / 4)
    for q in poses(model, 10):
        true = q + np.append(OFFSETS, 0)
        assert shifted.bodies(q) == pytest.approx(model.bodies(true))
        assert shifted.gravity_torque(q) == pytest.approx(model.gravity_torque(true))
    assert np.array_equal(model.tool_pose(np.zeros(6)), before)


def test_with_offsets_keeps_within_the_true_and_the_measured_travel(model):
    shifted = model.with_offsets(OFFSETS)
    for shift in (0, np.append(OFFSETS, 0)):
        assert np.all(shifted.lower + shift >= model.lower - 1e-12)
        assert np.all(shifted.upper + shift <= model.upper + 1e-12)


def test_the_same_angles_put_both_arms_in_nearly_the_same_pose():
    so101, so100 = load_model("so101"), load_model("so100")
    assert list(so100.description.links) == list(so101.description.links)
    for q in poses(so101, 20):
        for link in ("gripper_frame_link", "wrist_camera_optical_frame"):
            ours, older = so101.link_pose(q, link), so100.link_pose(q, link)
            assert math.dist(ours[:3, 3], older[:3, 3]) < 0.004
            assert np.linalg.norm(rotation_vector(ours[:3, :3].T @ older[:3, :3])) < 0.05


def test_the_default_home_and_park_are_within_travel_and_touch_nothing(model, config):
    for pose in (config.arm.home, config.arm.park):
        q = np.append(pose, 0)
        assert np.all((model.lower + 0.05 < q) & (q < model.upper - 0.05))
        assert CollisionModel(model).objection(q, floor=0.02) is None
