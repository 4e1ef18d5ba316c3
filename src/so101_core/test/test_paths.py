import math

import numpy as np
import pytest

from so101_core import ik
from so101_core.errors import OutOfReachError
from so101_core.kinematics import load_model
from so101_core.paths import PathPlanner


@pytest.fixture(params=["so101", "so100"])
def paths(request, config):
    return PathPlanner(load_model(request.param), config)


def at(paths, reach, bearing, height, pitch_deg, roll=0.0):
    model = paths.model
    x, y = model.pan_axis[:2] + reach * np.array([math.cos(bearing), math.sin(bearing)])
    roll = model.level_roll + roll
    target = ik.ToolTarget(np.array([x, y, height]), math.radians(pitch_deg), roll, np.zeros(3))
    return np.append(ik.nearest(model, target, ik.Limits.of(model)), 0.6)


def working_poses(paths, count):
    rng, found = np.random.default_rng(0), []
    while len(found) < count:
        q = at(paths, *rng.uniform((0.11, -1.4, 0.015, 40, -1.5), (0.4, 1.4, 0.12, 90, 1.5)))
        if paths.collisions.objection(q, 0.003, 0.003) is None:
            found.append(q)
    return found


def samples(trajectory, jaw):
    return [np.append(trajectory.at(t), jaw) for t in np.arange(0, trajectory.duration, 0.015)]


def test_free_moves_stay_clear_of_the_table_and_the_arm(paths, config):
    poses = working_poses(paths, 24)
    fixed = [np.append(pose, 0.6) for pose in (config.arm.home, config.arm.park)]
    for index, start in enumerate(poses):
        other = fixed[index % 2]
        for a, b in ((start, poses[index - 1]), (start, other), (other, start)):
            trajectory = paths.free_move(a, b[:5])
            assert trajectory.positions[[0, -1]] == pytest.approx(np.array([a, b])[:, :5])
            for q in samples(trajectory, 0.6):
                assert paths.collisions.objection(q, config.table.height) is None


def test_a_move_that_starts_at_the_table_rises_before_it_swings(paths, config):
    start = at(paths, 0.25, 1.0, 0.012, 90)
    origin = paths.model.tool_pose(start)[:2, 3]
    for q in samples(paths.free_move(start, paths.home), 0.6):
        if math.dist(paths.model.tool_pose(q)[:2, 3], origin) > 0.01:
            assert paths.collisions.lowest(q)[0] > config.table.height + config.cube.size


def test_a_move_between_two_low_poses_passes_over_a_cube_between_them(paths, config):
    start, goal = (at(paths, 0.25, bearing, 0.012, 90) for bearing in (1.0, -1.0))
    for q in samples(paths.free_move(start, goal[:5]), 0.6):
        if abs(q[0]) < 0.7:
            assert paths.collisions.lowest(q)[0] > config.table.height + config.cube.size


def test_a_hand_beside_the_base_finds_its_way_home_and_to_rest(paths):
    rng, model, found = np.random.default_rng(0), paths.model, 0
    while found < 12:
        q = rng.uniform((-1.8, -1.7, 0.9, 0.2, -2.5, 0), (1.8, 0, 1.55, 1.6, 2.5, 0.9))
        backed_out = np.append(paths.raised(q, 0.03), q[5])
        within = (model.lower < q).all() and (q < model.upper).all()
        if not within or paths.collisions.objection(q, 0) or paths.collisions.lowest(q)[0] > 0.04:
            continue
        if paths.collisions.objection(backed_out, -1):
            found += 1
            for goal in (paths.home, paths.park):
                for pose in samples(paths.free_move(q, goal), q[5])[::4]:
                    assert paths.collisions.objection(pose, -0.01) is None


def test_a_goal_inside_the_arm_is_refused_with_the_parts(paths):
    with pytest.raises(OutOfReachError, match=r"no free path to that pose: \w+ would touch \w+\."):
        paths.free_move(np.append(paths.home, 0), np.array([0, -1.5, 1.5, 1.5, 0]))


def test_a_goal_under_the_table_is_refused(paths):
    with pytest.raises(OutOfReachError, match=r"no free path .*: \w+ would touch the table\."):
        paths.free_move(np.append(paths.home, 0), at(paths, 0.25, 0, -0.06, 90)[:5])


def test_a_line_is_straight_within_a_millimetre(paths):
    model, start = paths.model, at(paths, 0.2, 0.5, 0.08, 70)
    origin, end = model.tool_pose(start)[:3, 3], np.array([0.3, -0.05, 0.02])
    target = ik.ToolTarget(end, math.radians(60), model.level_roll + 0.4, np.zeros(3))
    trajectory = paths.timed([start, *paths.line(start, target)])
    points = np.array([model.tool_pose(q)[:3, 3] for q in samples(trajectory, 0)])
    direction = (end - origin) / math.dist(end, origin)
    assert np.linalg.norm(np.cross(points - origin, direction), axis=1).max() < 0.001
    assert model.tool_pose(trajectory.positions[-1])[:3, 3] == pytest.approx(end, abs=2e-4)


@pytest.mark.parametrize(("pitch", "roll"), [(10, 0.0), (35, 0.0), (70, 1.5), (20, -1.5)])
def test_a_short_line_is_straight_however_far_the_hand_turns(paths, pitch, roll):
    model, start, held = paths.model, at(paths, 0.3, 0.5, 0.06, 70), np.array([-0.015, 0, 0])

    def place(q):
        return (model.tool_pose(q) @ np.append(held, 1))[:3]

    end = place(start) - (0, 0, 0.015)
    target = ik.ToolTarget(end, math.radians(pitch), start[4] + roll, held)
    way = np.array([place(q) for q in samples(paths.timed([start, *paths.line(start, target)]), 0)])
    assert np.abs(way[:, :2] - end[:2]).max() < 0.002
    assert way[:, 2].min() > end[2] - 0.001
    assert way[-1] == pytest.approx(end, abs=2e-4)


def test_half_the_pace_takes_twice_as_long(paths):
    waypoints = [paths.home, np.zeros(5)]
    assert paths.timed(waypoints, 0.5).duration == pytest.approx(
        2 * paths.timed(waypoints).duration
    )
