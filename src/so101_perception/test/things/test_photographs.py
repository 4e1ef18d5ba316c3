"""`so101 objects IMAGE`, on drawn pictures and on real ones."""

import importlib.util

import cv2
import numpy as np
import photographs
import pytest

from so101_core.errors import BadInputError
from so101_perception.things.namer import Namer


@pytest.fixture
def picture(tmp_path):
    """Wood with a soft shadow, a red square, a blue disc, and an arm that reaches in."""
    shade = np.ones((480, 640), np.float32)
    cv2.rectangle(shade, (150, 200), (260, 300), 0.6, -1)
    rgb = cv2.GaussianBlur(shade, (0, 0), 4)[..., None] * (190, 160, 120)
    cv2.rectangle(rgb, (140, 190), (200, 250), (170, 25, 25), -1)
    cv2.circle(rgb, (450, 330), 30, (30, 60, 170), -1)
    cv2.rectangle(rgb, (330, 0), (380, 150), (170, 25, 25), -1)
    rgb += np.random.default_rng(0).normal(0, 2, rgb.shape)
    cv2.imwrite(str(path := tmp_path / "table.jpg"), rgb[..., ::-1].clip(0, 255).astype(np.uint8))
    return path


def test_things_are_listed_without_their_shadows_or_the_arm(cli, picture, tmp_path):
    run = cli("objects", picture, "--out", tmp_path / "marked.png", "--json")
    boxes = {row["label"]: row["box"] for row in run.json["objects"]}
    assert set(boxes) == {"red thing", "blue thing"}
    assert boxes["red thing"] == pytest.approx((140, 190, 201, 251), abs=3)
    assert boxes["blue thing"] == pytest.approx((420, 300, 481, 361), abs=3)
    assert cv2.imread(run.json["picture"]).shape == (480, 640, 3)
    for words, count in (("blue ball", 1), ("red ball", 0), ("green thing", 0)):
        assert len(cli("objects", picture, "--find", words, "--json").json["objects"]) == count


def test_bad_input_is_refused_and_nothing_is_overwritten(cli, picture, tmp_path):
    (text := tmp_path / "notes.jpg").write_text("no picture")
    before = picture.read_bytes()
    for arguments in (
        [text],
        [tmp_path / "none.jpg"],
        [picture, "--out", picture],
        [picture, "--sim"],
    ):
        run = cli("objects", *arguments)
        assert (run.status, "Traceback" in run.err) == (2, False), run
    assert picture.read_bytes() == before


def test_a_model_that_is_not_there_is_named(tmp_path):
    words = "no such folder" if importlib.util.find_spec("transformers") else "install the extra"
    with pytest.raises(BadInputError, match=words):
        Namer(str(tmp_path / "model")).load("battery")


def test_real_things_are_found_by_name_and_the_orange_arm_is_not(shared_data):
    answers = list(photographs.answers(shared_data / "photos/objects"))
    assert np.mean([answer.found for answer in answers if answer.present]) >= 0.95
    for answer in (each for each in answers if each.name == "orange cube"):
        assert len(answer.overlaps) == answer.found == answer.present
