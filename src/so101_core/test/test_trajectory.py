import numpy as np
import pytest
from scipy.interpolate import BPoly, CubicHermiteSpline

from so101_core.errors import BadInputError
from so101_core.trajectory import Trajectory, through

TWO = np.array([np.zeros(5), np.ones(5)])


def motions(count):
    """Waypoints, some near together and some far apart, with a speed and an acceleration."""
    rng = np.random.default_rng(0)
    for _ in range(count):
        points = int(rng.integers(2, 7))
        steps = rng.uniform(-1, 1, (points, 5)) * rng.choice([0.02, 0.2, 1.5], (points, 1))
        yield np.cumsum(steps, axis=0), rng.uniform(0.5, 3), rng.uniform(2, 15)


def spline(trajectory):
    return CubicHermiteSpline(trajectory.times, trajectory.positions, trajectory.velocities)


def test_a_motion_keeps_to_its_speed_and_acceleration():
    for waypoints, speed, acceleration in motions(100):
        trajectory = through(waypoints, speed, acceleration)
        curve, times = spline(trajectory), np.linspace(0, trajectory.duration, 2000)
        assert np.abs(curve(times, 1)).max() <= 1.03 * speed
        changes = np.diff(trajectory.velocities, axis=0) / np.diff(trajectory.times)[:, None]
        assert np.abs(changes).max() <= 1.1 * acceleration
        # A cubic that spans the switch from speeding up to braking peaks at 5/3 of either.
        assert np.abs(curve(times, 2)).max() <= 1.7 * acceleration


def test_a_motion_runs_from_rest_to_rest_through_its_waypoints_without_overshoot():
    for waypoints, speed, acceleration in motions(30):
        trajectory = through(waypoints, speed, acceleration)
        path = spline(trajectory)(np.linspace(0, trajectory.duration, 5000))
        assert path[[0, -1]] == pytest.approx(waypoints[[0, -1]])
        assert not trajectory.velocities[[0, -1]].any()
        assert np.abs(path[:, None] - waypoints).max(axis=2).min(axis=0).max() < 0.003
        assert np.all(path.max(axis=0) <= waypoints.max(axis=0) + 1e-3)
        assert np.all(path.min(axis=0) >= waypoints.min(axis=0) - 1e-3)


@pytest.mark.parametrize(("distance", "quickest"), [(3.0, 3.0 / 2 + 2 / 8), (0.32, 0.4)])
def test_a_straight_move_is_as_quick_as_the_limits_allow(distance, quickest):
    assert through(distance * TWO, 2, 8).duration == pytest.approx(quickest, rel=0.02)


def test_a_move_to_where_the_arm_is_stays_there():
    trajectory = through([np.ones(6), np.ones(5)], 2, 8)
    assert trajectory.duration > 0
    assert trajectory.at(0.05) == pytest.approx(np.ones(5))


def test_points_with_velocities_are_joined_by_cubics():
    rng = np.random.default_rng(1)
    trajectory = Trajectory(np.array([0, 0.3, 1.0]), *rng.normal(size=(2, 3, 5)))
    for time in np.linspace(0, 1, 17):
        assert trajectory.at(time) == pytest.approx(spline(trajectory)(time))


@pytest.mark.parametrize(("time", "angle"), [(0, 0), (1, 0), (1.5, 0.25), (3, 1), (np.inf, 1)])
def test_points_without_velocities_are_joined_by_lines_and_held_beyond(time, angle):
    assert Trajectory(np.array([1.0, 3.0]), TWO).at(time) == pytest.approx([angle] * 5)


def test_a_first_point_in_the_future_is_reached_from_the_present_state():
    later = Trajectory(np.array([2.0]), TWO[1:], TWO[:1]).starting_from(TWO[0], np.full(5, 0.7))
    assert later.at(0) == pytest.approx(TWO[0])
    assert later.at(1e-6) / 1e-6 == pytest.approx([0.7] * 5, rel=1e-4)
    now = Trajectory(np.array([0.0, 1.0]), TWO)
    assert now.starting_from(np.full(5, 9.0), np.zeros(5)).at(0) == pytest.approx(TWO[0])


@pytest.mark.parametrize(
    ("times", "positions", "velocities", "message"),
    [
        ([], TWO[:0], None, "at least one point"),
        ([0, 1], TWO[:, :4], None, "each with five joints"),
        ([0, 1], TWO, TWO[:1], "each with five joints"),
        ([0, 1], TWO * np.nan, None, "no NaN or infinity"),
        ([0, 1], TWO, TWO + np.inf, "no NaN or infinity"),
        ([0, np.inf], TWO, None, "no NaN or infinity"),
        ([-1, 1], TWO, None, "start at 0 or later"),
        ([1, 1], TWO, None, "keep rising"),
    ],
)
def test_a_bad_trajectory_is_refused(times, positions, velocities, message):
    with pytest.raises(BadInputError, match=message):
        Trajectory(np.array(times, float), positions, velocities)


@pytest.mark.parametrize("orders", [1, 2, 3])
def test_the_curve_is_the_polynomial_that_its_points_define(orders):
    rng = np.random.default_rng(orders)
    times, values = np.cumsum(rng.uniform(0.2, 1, 6)), rng.normal(size=(orders, 6, 5))
    trajectory, samples = Trajectory(times, *values), np.linspace(times[0], times[-1], 77)
    truth = BPoly.from_derivatives(times, values.transpose(1, 0, 2))(samples)
    assert trajectory.sample(samples) == pytest.approx(truth)
    assert np.array([trajectory.at(time) for time in samples]) == pytest.approx(truth)
