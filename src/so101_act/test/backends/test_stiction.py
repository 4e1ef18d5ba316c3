"""A policy whose steps are too small for a joint's friction."""

import numpy as np
import pytest

from so101_act.backends.stiction import PastStiction
from so101_act.policy import Observation

FRICTION = 1.5  # degrees by which a goal must lead


class Creep:
    """Halfway to 2 degrees in each chunk, with the jaw at 30."""

    def predict(self, observation):
        here = observation.state[0]
        return np.column_stack([np.linspace(here, (here + 2) / 2, 12), np.full(12, 30.0)])


def end_of(policy, friction=FRICTION, rate=15):
    state = np.array([0.0, 30.0])
    for frame in range(4 * rate):
        goal = policy.predict(Observation(state.copy(), {}, time=frame / rate))[3]
        state[0] += np.sign(lead := goal[0] - state[0]) * max(abs(lead) - friction, 0)
    return state[0], goal


@pytest.mark.parametrize("rate", [5, 15, 30])
def test_a_stuck_joint_gets_there(rate):
    assert end_of(Creep())[0] == 0
    assert end_of(PastStiction(Creep(), 1), rate=rate)[0] == pytest.approx(2, abs=0.35)


def test_a_blocked_joint_is_pushed_only_a_little_and_the_jaw_not_at_all():
    position, goal = end_of(PastStiction(Creep(), 1), friction=90)
    assert (position, goal[0] < 3, goal[1]) == (0, True, 30)
