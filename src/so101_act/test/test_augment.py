"""What training may change in an observation, and what it must leave."""

import numpy as np
import pytest

pytest.importorskip("torch", reason="needs the extra `train`")

from so101_act.training.augment import augmented, doubted


def test_a_mark_stays_within_two_pixels_and_the_given_picture_is_left_alone():
    rgb = np.full((120, 160, 3), 20, np.uint8)
    rgb[50, 70] = 255
    rgb.flags.writeable = False
    pictures = [augmented(rgb, np.random.default_rng(seed)) for seed in range(60)]
    places = np.array([np.unravel_index(p.min(axis=2).argmax(), (120, 160)) for p in pictures])
    near = places[np.abs(places - (50, 70)).max(axis=1) <= 2]
    assert len(near) >= 45  # A blot may cover or outshine it.
    assert len(np.unique(near, axis=0)) > 12
    assert {p.shape for p in pictures} == {rgb.shape}


def test_joints_are_doubted_only_while_the_arm_moves():
    rng, start = np.random.default_rng(0), np.arange(6, dtype=np.float32)
    gripping = np.array([start, start + np.eye(6)[5] * 30])
    assert np.array_equal(doubted(gripping, rng), start)
    moving = np.array([start, start + np.eye(6)[1] * 20])
    errors = np.array([doubted(moving, rng) for _ in range(800)]) - start
    assert errors.mean(axis=0) == pytest.approx(0, abs=0.4)
    assert errors.std(axis=0) == pytest.approx([3] * 5 + [0], abs=0.3)
