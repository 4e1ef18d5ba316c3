"""What training may change in an observation, and what it must leave."""

import numpy as np
import pytest

pytest.importorskip("torch", reason="needs the extra `train`")

from so101_act.keypoints.heat_maps import shares
from so101_act.training.augment import Move, augmented, displaced, doubted
from so101_act.training.landmarks import moved_centres


def test_a_mark_moves_as_told_and_the_given_picture_is_left_alone():
    rgb = np.full((120, 160, 3), 20, np.uint8)
    rgb[50, 70] = 255
    rgb.flags.writeable = False
    draws = [augmented(rgb, np.random.default_rng(seed)) for seed in range(60)]
    found = sum(picture[50 + y, 70 + x].min() > 120 for picture, (_, (x, y)) in draws)
    assert found >= 55  # A blot may cover it.
    assert {move.shift for _, move in draws} == {(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1)}
    assert {picture.shape for picture, _ in draws} == {rgb.shape}


def test_a_keypoint_in_a_displaced_picture_is_given_its_first_place():
    rgb, grid, signs = np.zeros((120, 160, 3), np.uint8), (15, 20), set()
    rgb[50, 70] = 255
    first = shares(np.array([[70, 50]]), grid) @ moved_centres(grid, Move())
    for seed in range(12):
        picture, move = displaced(rgb, np.random.default_rng(seed))
        seen = np.argwhere(picture[..., 0])[:, ::-1]
        assert move.of(np.array([[70, 50]])) == pytest.approx(seen)
        assert shares(seen, grid) @ moved_centres(grid, move) == pytest.approx(first, abs=1e-5)
        signs.add(move.signs)
    assert signs == {(1, 1), (-1, 1)}


def test_joints_are_doubted_only_while_the_arm_moves():
    rng, start = np.random.default_rng(0), np.arange(6, dtype=np.float32)
    gripping = np.array([start, start + np.eye(6)[5] * 30])
    assert np.array_equal(doubted(gripping, rng), start)
    moving = np.array([start, start + np.eye(6)[1] * 20])
    errors = np.array([doubted(moving, rng) for _ in range(800)]) - start
    assert errors.mean(axis=0) == pytest.approx(0, abs=0.4)
    assert errors.std(axis=0) == pytest.approx([3] * 5 + [0], abs=0.3)
