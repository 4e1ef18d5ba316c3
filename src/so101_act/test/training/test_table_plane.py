"""The fit from pixels to pan and reach, against OpenCV's own projection."""

import cv2
import numpy as np
import pytest

from so101_act.training.table_plane import fit_plane

SIZE, AXIS = (160, 120), np.array([0.04, 0.0])


def scenes(count, seed=0):
    rng = np.random.default_rng(seed)
    reach, azimuth = rng.uniform(0.12, 0.35, (count, 2)), rng.uniform(-1, 1, (count, 2))
    places = AXIS + reach[..., None] * np.stack([np.cos(azimuth), np.sin(azimuth)], axis=-1)
    points = np.pad(places.reshape(-1, 2), ((0, 0), (0, 1)))
    lens = np.array([[138.0, 0, 80], [0, 138, 60], [0, 0, 1]]), np.array([-0.43, 0.2, 0, 0, -0.05])
    pixels, _ = cv2.projectPoints(points, np.array([2.8, 0, 0]), np.array([-0.25, 0, 0.6]), *lens)
    return pixels.reshape(count, 2, 2).astype(np.float32), places, 0.1 - 1.7 * azimuth[:, 0]


def test_places_and_pans_are_found_despite_wrong_landmarks():
    pixels, places, pans = scenes(60)
    seen = pixels.round()
    seen[::6, 0], seen[1::9, 1] = np.random.default_rng(1).uniform(0, 120, (10, 2)), np.nan
    plane = fit_plane(SIZE, seen, places, pans)
    pixels, places, pans = scenes(40, seed=2)
    assert plane.on_table(pixels[:, 0]) == pytest.approx(places[:, 0], abs=0.003)
    assert plane.pixels(places[:, 1]) == pytest.approx(pixels[:, 1], abs=0.8)
    assert plane.polar(places[:, 0])[:, 0] == pytest.approx(pans, abs=0.01)


def test_there_is_no_plane_for_data_that_does_not_agree():
    pixels, places, pans = scenes(60)
    assert fit_plane(SIZE, pixels[::-1], places, pans) is None
    assert fit_plane(SIZE, pixels, places, pans[::-1]) is None
    assert fit_plane(SIZE, pixels, places * np.nan, pans) is None
