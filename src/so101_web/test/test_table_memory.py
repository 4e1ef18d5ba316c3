import numpy as np
import pytest

from so101_core.frames import from_rpy, transform
from so101_web.jaw_watch import JawWatch
from so101_web.table_memory import Item, TableMemory

GRIP, SLACK = -0.13, 0.0


def cube_at(x, y):
    return Item("cube", "cube", transform((x, y, 0.015)), (0.03,) * 3, (1, 0, 0), tagged=True)


def hand(x, y, z):
    """Pointing down, with a cube between its jaws at this point."""
    return from_rpy((x + 0.015, y, z), (np.pi, 0, 0))


def shown(memory, tool):
    return [(item.status, *item.pose[:3, 3].round(3)) for item in memory.items(tool)]


@pytest.fixture
def memory():
    made = TableMemory()
    made.see(cube_at(0.3, 0))
    return made


def test_a_gripped_cube_goes_with_the_jaws_whatever_the_camera_says(memory):
    memory.feel(hand(0.305, 0, 0.015), 0.03, GRIP)
    memory.feel(up := hand(0.2, 0.1, 0.1), 0.029, GRIP)
    memory.see(cube_at(0.25, 0.15))
    memory.miss("cube", up)
    assert shown(memory, up) == [("held", 0.2, 0.1, 0.1)]


@pytest.mark.parametrize("gap", [0.05, 0.002], ids=["opened", "slipped"])
def test_what_is_let_go_lies_below_until_it_is_seen(memory, gap):
    memory.feel(hand(0.3, 0, 0.015), 0.03, GRIP)
    memory.feel(up := hand(0.2, 0.1, 0.1), gap, SLACK)
    assert shown(memory, up) == [("remembered", 0.2, 0.1, 0.015)]
    memory.see(cube_at(0.21, 0.1))
    assert shown(memory, up) == [("seen", 0.21, 0.1, 0.015)]


@pytest.mark.parametrize(
    ("x", "gap", "duty"), [(0.3, 0.06, GRIP), (0.3, 0.03, SLACK), (0.36, 0.03, GRIP)]
)
def test_jaws_that_are_open_or_slack_or_elsewhere_hold_nothing(memory, x, gap, duty):
    memory.feel(hand(x, 0, 0.015), gap, duty)
    assert shown(memory, hand(0.2, 0, 0.1)) == [("seen", 0.3, 0, 0.015)]


def test_jaws_that_close_beside_the_cube_leave_it_where_it_was(memory):
    for gap in (0.03, 0.02, 0.005):
        memory.feel(hand(0.3, 0.03, 0.015), gap, GRIP)
    assert shown(memory, hand(0.2, 0, 0.1)) == [("seen", 0.3, 0, 0.015)]


def test_an_unseen_cube_has_gone_only_if_the_hand_cannot_be_hiding_it(memory):
    for tool in (None, hand(0.3, 0, 0.08)):
        memory.miss("cube", tool)
        assert shown(memory, hand(0.3, 0, 0.08)) == [("remembered", 0.3, 0, 0.015)]
    memory.miss("cube", away := hand(0.1, 0, 0.2))
    assert shown(memory, away) == []


def test_a_thing_without_tags_is_carried_too():
    memory = TableMemory()
    memory.see_untagged([Item("brick", "brick", transform((0.3, 0, 0.01)), (0.03,) * 3, (0, 0, 1))])
    memory.feel(hand(0.3, 0, 0.01), 0.03, GRIP)
    memory.see_untagged([])
    assert shown(memory, hand(0.2, 0, 0.1)) == [("held", 0.2, 0, 0.1)]


@pytest.mark.parametrize(
    ("angles", "duty", "pressing"),
    [
        ([0.3] * 5, GRIP, True),
        ([0.3] * 5, -0.02, False),
        ([0.01] * 5, GRIP, False),
        ([0.9, 0.8, 0.7, 0.6, 0.5], GRIP, False),
    ],
    ids=["stalled", "slack", "closed", "closing"],
)
def test_only_a_jaw_that_stands_short_of_closed_under_load_presses(angles, duty, pressing):
    watch = JawWatch(closed=0.0)
    for step, angle in enumerate(angles):
        watch.add(0.1 * step, angle, duty)
    assert watch.pressing == pressing
