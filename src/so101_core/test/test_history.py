import numpy as np
import pytest

from so101_core.history import JointHistory


def filled(*samples, capacity=200):
    history = JointHistory(capacity)
    for time, angle in samples:
        history.add(time, np.full(6, float(angle)))
    return history


@pytest.mark.parametrize(
    ("time", "angle"), [(0, 10), (1, 10), (1.5, 15), (2, 20), (3.5, 5), (4, 0), (9, 0)]
)
def test_readings_are_interpolated_and_never_extrapolated(time, angle):
    assert filled((1, 10), (2, 20), (4, 0)).at(time) == pytest.approx([angle] * 6)


def test_of_two_readings_at_one_time_the_later_counts():
    assert filled((1, 10), (1, 12), (2, 20)).at(1)[0] == 12


def test_the_oldest_readings_are_forgotten():
    assert filled((1, 10), (2, 20), (3, 30), capacity=2).at(1)[0] == 20


def test_latest_is_none_until_there_is_a_reading():
    assert filled().latest() is None
    assert filled((1, 10), (2, 20)).latest()[0] == 2
