import numpy as np
import pytest

from so101_core.frames import from_rpy
from so101_core.kinematics import load_model
from so101_core.ports import Lens
from so101_perception.scene.jaw import ANGLES, Finger, Sighting, change_between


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


def test_both_places_of_the_finger_together_are_not_mistaken_for_its_shadow():
    model, matrix = load_model(), np.array([[800.0, 0, 640], [0, 800, 360], [0, 0, 1]])
    lens, finger = Lens(1280, 720, matrix, np.zeros(5), matrix), Finger(model)
    camera = from_rpy((0.35, -0.7, 0.25), (-np.pi / 2, 0, 0))
    places = [model.bodies(np.array([0, 0, 0, 0, 0, jaw])) for jaw in ANGLES]
    change = np.zeros((720, 1280), np.float32)
    for bodies, shift, level in zip(
        [*places, places[1]], [(6, -4), (6, -4), (-25, -35)], [0.7, 0.7, 1.0], strict=True
    ):
        corner, weights, _ = finger._drawn(bodies, camera, lens, 0)
        rows, columns = np.nonzero(weights > 0)
        change[rows + corner[1] + shift[1], columns + corner[0] + shift[0]] = level
    expected = np.array([finger.pixel(bodies, camera, lens) for bodies in places])
    alone = finger.find(change, places[1:], camera, lens, 45).pixel
    assert alone - expected[1] == pytest.approx((-25, -35), abs=1)
    together = finger.find(change, places, camera, lens, 45).pixel
    assert together - expected.mean(axis=0) == pytest.approx((6, -4), abs=1)
