"""When the expert takes over, on motions that are made up from the arm's model."""

import numpy as np
import pytest

from so101_core import ik
from so101_core.joints import GAP_PER_RADIAN, GRIPPER
from so101_recorder.corrections.supervisor import Errand, Supervisor, TakeoverError

CUBE, PLATE = np.array([0.24, 0.08, 0.015]), np.array([0.22, -0.1, 0.0])
UP, ASIDE = np.array([0, 0, 1.0]), np.array([0, 1.0, 0])
OVER_THE_CUBE, OVER_THE_PLATE = CUBE + 0.06 * UP, PLATE + 0.07 * UP
OPEN, GRIP = 0.05, 0.03
TAKEN = [(OVER_THE_CUBE, OPEN), (CUBE, OPEN), (CUBE, GRIP), (CUBE, GRIP), (OVER_THE_CUBE, GRIP)]


def play(config, *way):
    """Through each point between the jaws, with its gap, in half a second each."""
    model = config.arm.nominal
    supervisor = Supervisor(model, Errand(CUBE, (0.03,) * 3, PLATE, 0.012, 0.012))
    rows = np.array([np.append(point, gap) for point, gap in way])
    for now in np.arange(0, (len(way) - 1) / 2, 1 / 15):
        row, ahead = (
            np.array([np.interp(2 * t, range(len(way)), column) for column in rows.T])
            for t in (now, now + 0.1)
        )
        target = ik.ToolTarget(row[:3], np.pi / 2, model.level_roll, np.array([-0.015, 0, 0]))
        jaw, goal = model.lower[GRIPPER] + np.array([row[3], ahead[3]]) / GAP_PER_RADIAN
        supervisor.watch(now, np.append(ik.nearest(model, target, ik.Limits.of(model)), jaw), goal)
    return supervisor


def let_go_at(point):
    return [*TAKEN, (OVER_THE_PLATE, GRIP), (point, GRIP), (point, OPEN), (OVER_THE_PLATE, OPEN)]


def test_a_sound_pick_is_left_alone(config):
    supervisor = play(config, *let_go_at(PLATE + 0.016 * UP + 0.005 * ASIDE))
    assert supervisor.released


@pytest.mark.parametrize(
    ("reason", "way"),
    [
        ("stalled", [(OVER_THE_CUBE, OPEN)] * 5),
        ("off_the_thing", [(OVER_THE_CUBE + 0.025 * ASIDE, OPEN), (CUBE + 0.025 * ASIDE, OPEN)]),
        ("empty_grasp", [(OVER_THE_CUBE, OPEN), (OVER_THE_CUBE, 0), (OVER_THE_CUBE, 0)]),
        ("empty_grasp", [(OVER_THE_CUBE, OPEN), (CUBE, OPEN), (CUBE, 0.019), (CUBE, 0.019)]),
        ("dropped", [*TAKEN, (OVER_THE_PLATE, 0)]),
        ("dropped", [*TAKEN, (OVER_THE_PLATE, 0.019), (OVER_THE_PLATE, 0.019)]),
        ("off_the_target", let_go_at(PLATE + 0.016 * UP + 0.025 * ASIDE)),
        ("off_the_target", let_go_at(OVER_THE_PLATE)),
    ],
)
def test_each_way_of_going_wrong_is_named(config, reason, way):
    with pytest.raises(TakeoverError, match=reason):
        play(config, *way)
