"""Paths among things, from and to poses that are tight."""

import numpy as np
import pytest

from so101_core import ik
from so101_core.frames import apply, from_rpy
from so101_core.kinematics import load_model
from so101_core.paths import PathPlanner
from so101_core.ports import FreeMove
from so101_core.solids import Solid, points_of
from so101_pick_place.own_planner import OwnPlanner

JAW = 0.1


@pytest.fixture(scope="module")
def paths(config):
    return PathPlanner(load_model(), config)


def pointing_down(model, x, y, z):
    target = ik.ToolTarget(np.array([x, y, z]), np.pi / 2, model.level_roll, np.zeros(3))
    return np.append(ik.solve(model, target, ik.Limits.of(model)), JAW)


def block(x, y, height):
    return Solid("box", np.array([x, y, 0.0]), 0.0, 0.03, 0.03, height)


def poses_of(trajectory):
    return [np.append(trajectory.at(t), JAW) for t in np.linspace(0, trajectory.duration, 200)]


@pytest.mark.parametrize("backward", [False, True])
def test_an_end_that_touches_one_thing_excuses_no_path_through_another(config, paths, backward):
    touched, between = block(0.2, 0.12, 0.05), block(0.23, 0.0, 0.07)
    start, goal = (pointing_down(paths.model, 0.2, y, 0.02) for y in (0.12, -0.12))
    assert paths.collisions.gap_to(start, points_of([touched]), 0.01) == 0
    start, goal = (goal, start) if backward else (start, goal)
    way = OwnPlanner(paths.model, config).plan(FreeMove(start, goal, obstacles=(touched, between)))
    gaps = [paths.collisions.gap_to(q, points_of([between]), 0.02) for q in poses_of(way)]
    assert min(gaps) > 0.008


def test_a_thing_that_seems_to_lie_is_passed_as_if_it_stood(config, paths):
    base = np.array([0.22, 0.0, 0.0])
    seen = Solid("roller", base, 0.0, 0.08, 0.022, 0.022)
    true = Solid("cylinder", base, 0.0, 0.022, 0.022, 0.065)
    start, goal = (pointing_down(paths.model, 0.2, y, 0.055) for y in (0.1, -0.1))
    way = OwnPlanner(paths.model, config).plan(FreeMove(start, goal, obstacles=(seen,)))
    assert min(paths.collisions.gap_to(q, true.points, 0.02) for q in poses_of(way)) > 0.004


def test_a_brick_that_grazes_the_rim_is_lifted_out_of_its_bowl(config, paths):
    rng, model = np.random.default_rng(0), paths.model
    size = (0.061, 0.024, 0.034)
    held = from_rpy((-0.011, -0.012, 0.002), (np.pi, 0, -np.pi / 2))
    start = np.array([-0.733, 0.413, -0.387, 1.557, -2.568, JAW])
    goal, grazing = pointing_down(model, 0.24, 0, 0.05), []
    for base in rng.uniform((0.216, 0.131, -0.008), (0.222, 0.137, -0.003), (200, 3)):
        bowl = Solid("bowl", base, 0.0, 0.1248, 0.1248, 0.0403, 0.73)
        box = held, np.divide(size, 2)
        if 0 < paths.collisions.gap_to(start, points_of([bowl]), 0.01, box) < 0.0006:
            grazing.append(bowl)
    assert len(grazing) >= 10
    for bowl in grazing:
        move = FreeMove(start, goal[:5], held=held, size=size, obstacles=(bowl,))
        way = poses_of(OwnPlanner(model, config).plan(move))
        centres = np.array([apply(model.tool_pose(q), held[:3, 3]) for q in way])
        aside = np.linalg.norm(centres[:, :2] - centres[0, :2], axis=1)
        assert centres[(aside > 0.015) & (aside < 0.08), 2].min() - size[2] / 2 > bowl.top
