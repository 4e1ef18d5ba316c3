import math

import numpy as np
import pytest

from so101_core import ik
from so101_core.errors import OutOfReachError
from so101_core.frames import apply
from so101_core.joints import ELBOW, ROLL
from so101_core.kinematics import load_model

POINT = np.array([-0.025, 0, -0.002])


@pytest.fixture(params=["so101", "so100"])
def model(request):
    return load_model(request.param)


def target_at(position, pitch_deg, roll=0.0):
    return ik.ToolTarget(np.array(position, float), math.radians(pitch_deg), roll, np.zeros(3))


def target_of(model, q):
    return ik.ToolTarget(apply(model.tool_pose(q), POINT), model.pitch(q), q[ROLL], POINT)


def test_every_pose_in_front_of_the_arm_is_found_again_without_a_seed(model):
    limits, found = ik.Limits.of(model), 0
    for q in np.random.default_rng(0).uniform(limits.lower, limits.upper, (600, 5)):
        target = target_of(model, q)
        if (target.position - model.pan_axis) @ model.outward(q[0]) < 0.08:
            continue
        solved = ik.solve(model, target, limits)
        assert model.tool_pose(solved)[:3, :3] == pytest.approx(
            model.tool_pose(q)[:3, :3], abs=3e-3
        )
        assert math.dist(apply(model.tool_pose(solved), POINT), target.position) <= 2e-4
        found += 1
    assert found > 300


def test_the_nearest_pose_keeps_to_the_limits_whatever_the_target(model):
    limits, rng = ik.Limits.of(model, 0.1), np.random.default_rng(1)
    for _ in range(60):
        target = target_at(rng.uniform(-0.6, 0.6, 3), rng.uniform(-180, 180), rng.uniform(-4, 4))
        q = ik.nearest(model, target, limits)
        assert np.all(q >= model.lower[:5] + 0.1)
        assert np.all(q <= model.upper[:5] - 0.1)
        assert q[ELBOW] > model.straight_elbow


def test_the_nearest_pose_gives_up_pitch_before_position(model):
    target = target_at((0.42, 0, 0.02), 90)
    q = ik.nearest(model, target, ik.Limits.of(model))
    assert math.dist(model.tool_pose(q)[:3, 3], target.position) < 0.002
    assert model.pitch(q) < math.radians(70)


def test_a_step_limit_bounds_every_joint(model):
    start = np.array([0.0, 0.0, 0.3, 0.8, 0.0])
    limits = ik.Limits.of(model).near(start, 0.05)
    q = ik.nearest(model, target_at((0.1, 0.3, 0.3), 0, 2.0), limits, start)
    assert np.abs(q - start).max() == pytest.approx(0.05)


def test_a_step_limit_brings_back_a_joint_that_starts_outside_its_travel(model):
    start = np.array([model.upper[0] + 0.2, 0, 0, 0, 0])
    q = ik.nearest(model, target_of(model, start), ik.Limits.of(model).near(start, 0.05), start)
    assert start[0] - 0.05 <= q[0] < start[0]


def test_the_joints_stay_calm_while_a_target_leaves_reach_and_returns(model):
    outward = np.arange(0.40, 0.56, 0.001)
    limits, path = ik.Limits.of(model), [None]
    for x in np.append(outward, outward[::-1]):
        path.append(ik.nearest(model, target_at((x, 0, 0.12), 0), limits, path[-1]))
    path = np.array(path[1:])
    assert path[:, ELBOW].min() == pytest.approx(model.straight_elbow, abs=0.02)
    # Near the singularity a millimetre takes the elbow 2 * sqrt(1 mm / 0.25 m) = 0.13 rad or more.
    assert np.abs(np.diff(path, axis=0)).max() < 0.2
    assert path[-1] == pytest.approx(path[0], abs=0.01)


@pytest.mark.parametrize(
    ("target", "reason"),
    [
        (target_at((0.7, 0, 0.1), 0), "it is too far even with the arm stretched"),
        (target_at((-0.2, 0.1, 0.05), 60), r"shoulder_pan is at its limit of -11\d deg"),
        (target_at((0.25, 0, 0.2), 90), r"wrist_flex is at its limit of \d+ deg"),
        (target_at((0.25, 0, 0.05), 60, 4.0), r"wrist_roll is at its limit of 1\d\d deg"),
    ],
    ids=["far", "behind", "high", "twisted"],
)
def test_an_unreachable_pose_gets_its_reason(model, target, reason):
    with pytest.raises(OutOfReachError, match=reason) as refusal:
        ik.solve(model, target, ik.Limits.of(model))
    x, y, z = target.position
    assert str(refusal.value).startswith(f"({x:.3f}, {y:.3f}, {z:.3f}) m at a pitch of")
    assert "the nearest pose misses by" in str(refusal.value)


def test_a_point_beside_the_arms_plane_cannot_reach_the_pan_axis(model):
    above = model.pan_axis * (1, 1, 0) + (0, 0, 0.4)
    target = ik.ToolTarget(above, -math.pi / 2, model.level_roll, POINT)
    with pytest.raises(OutOfReachError, match="it lies too near the pan axis"):
        ik.solve(model, target, ik.Limits.of(model))
