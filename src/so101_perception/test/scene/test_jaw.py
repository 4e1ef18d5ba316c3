import numpy as np
import pytest

from so101_perception.scene.jaw import Sighting, change_between


def test_flicker_and_exposure_are_no_change_and_what_has_moved_is():
    rng = np.random.default_rng(0)
    table = np.full((240, 320, 3), (150.0, 110, 70))
    table[:60, :250] = 0  # Beyond the table's edge, most of a row is black.
    moved = table.copy()
    moved[100:112, 200:240] = 230, 200, 40
    bands = 1.1 + 0.08 * np.sin(np.arange(240) / 19)[:, None, None]
    one, other = (
        (each + rng.normal(0, 3, table.shape)).clip(0, 255).astype(np.uint8)
        for each in (table * bands, moved)
    )
    change = change_between(one, other)
    assert (change > 0.5).sum() == pytest.approx(12 * 40, rel=0.1)
    assert Sighting(np.zeros((2, 6)), change).blobs == pytest.approx(
        np.array([[219.5, 105.5]]), abs=0.5
    )
