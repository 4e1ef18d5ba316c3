"""Where a thing was taken from and put, in drawn episodes whose truth is known."""

import cv2
import numpy as np
import pytest

pytest.importorskip("torch", reason="needs the extra `train`")

import torch
from torch import nn

from so101_act.keypoints.heat_maps import shares
from so101_act.positions import quarters
from so101_act.training.landmarks import landmarks


class Drawn(list):
    """Stands in for a Reel."""

    picture = list.__getitem__


def episode(rng, camera_moves=False):
    """A chequered cube goes onto a black plate, and the arm comes back a little off."""
    start, end = rng.integers((20, 40), (65, 105)), rng.integers((95, 45), (140, 100))
    grain = cv2.resize(rng.normal(0, 12, (30, 40, 1)), (160, 120))[..., None]
    table = np.clip(rng.uniform(100, 200, 3) + grain, 0, 255).astype(np.uint8)
    cv2.rectangle(table, end - 9, end + 9, (10, 10, 10), -1)
    cv2.rectangle(table, (5, 5), (150, 112), (250, 250, 250), 1)
    pictures = Drawn()
    for index, (x, y) in enumerate((start, start, end)):
        rgb = table.copy()
        rgb[y - 2 : y + 3, x - 2 : x + 3] = 240
        rgb[y - 1 : y + 2, x - 1 : x + 2] = 30
        cv2.rectangle(rgb, (76 + index, 8), (80 + index, 24), (255, 220, 0), -1)
        pictures.append(np.roll(rgb, (31, 47), (0, 1)) if camera_moves and index == 1 else rgb)
    return pictures, (start, end)


def test_both_places_are_found_despite_the_arm():
    rng = np.random.default_rng(0)
    reels, places = zip(*(episode(rng) for _ in range(12)), strict=True)
    assert np.abs(landmarks(reels) - places).max() <= 2


def test_a_camera_that_moves_and_a_scene_that_stays_give_none():
    rng = np.random.default_rng(1)
    assert np.isnan(landmarks([episode(rng, camera_moves=True)[0] for _ in range(5)])).all()
    assert np.isnan(landmarks([Drawn([episode(rng)[0][0]] * 3)])).all()
    assert np.isnan(landmarks([Drawn([np.zeros((16, 16, 3), np.uint8)])])).all()


def test_a_heat_targets_centre_is_where_the_convolutions_see_that_place():
    stem, stage = nn.AvgPool2d(4), nn.AvgPool2d(3, 2, 1)
    y, x = torch.meshgrid(torch.arange(120.0), torch.arange(160.0), indexing="ij")
    seen = stage(stem(torch.stack([x, y]))).flatten(1).T.numpy()
    target = shares(np.array([[71.3, 40.0], [np.nan, np.nan]]), (15, 20))
    assert target[0] @ seen == pytest.approx([71.3, 40.0], abs=1e-3)
    assert target.sum(axis=1) == pytest.approx([1, 0])


@pytest.mark.parametrize(("rows", "columns"), [(15, 20), (4, 7)])
def test_quarters_are_torchs_pixel_shuffle(rows, columns):
    coarse = torch.randn(1, 4, -(-rows // 2), -(-columns // 2))
    wanted = nn.functional.pixel_shuffle(coarse, 2)[0, 0, :rows, :columns].flatten()
    assert torch.equal(coarse[0].permute(1, 2, 0).flatten()[quarters(rows, columns)], wanted)
