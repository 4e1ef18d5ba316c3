"""A noted camera's pixels, against a dot that goes through the recorder's own cropping."""

import cv2
import numpy as np
import pytest

from so101_data.framing import fit
from so101_data.geometry import CameraGeometry


@pytest.mark.parametrize("seed", range(6))
def test_a_point_is_where_the_stored_picture_has_it(seed):
    rng, mirrored, size = np.random.default_rng(seed), bool(seed % 2), (160, 120)
    camera = CameraGeometry(
        size=(1280, 720),
        focal=(830, 820),
        centre=(655, 350),
        distortion=(-0.3, 0.1, 0, 0, 0),
        mirrored=mirrored,
        on_wrist=False,
        position=(0, 0, 0),
        rotation=(0, 0, 0),
    )
    ray = rng.uniform(-0.35, 0.35, 2)
    bent = ray * (1 - 0.3 * (ray @ ray) + 0.1 * (ray @ ray) ** 2)
    rgb = np.zeros((720, 1280, 3), np.uint8)
    cv2.circle(rgb, np.rint(bent * camera.focal + camera.centre).astype(int), 20, (255,) * 3, -1)
    stored = fit(rgb[:, ::-1] if mirrored else rgb, size)[..., 0]
    dot = np.average(np.indices(stored.shape)[::-1].reshape(2, -1), 1, stored.ravel())

    seen, behind, aside = camera.pixels(np.array([[*0.4 * ray, 0.4], [0, 0, -1], [2, 0, 1]]), size)
    assert seen == pytest.approx(dot, abs=0.15)
    assert np.isnan([behind, aside]).all()
    assert camera.rays(seen[None], size)[0] == pytest.approx([*ray, 1], abs=1e-3)
