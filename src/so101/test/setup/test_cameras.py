"""What becomes of an owner's cameras when they are found again."""

import pytest

from so101.setup.cameras import Seen, with_cameras
from so101_core.config import load_config
from so101_core.errors import StaleCameraError
from so101_perception.capture.candidates import CameraCandidate

BOTH = ("wrist", "fixed")
MINE = """
cameras:
  hand: {role: wrist, device: /dev/a, intrinsics: a.yaml, width: 800, height: 600}
  front: {role: fixed, device: /dev/b, intrinsics: b.yaml}
"""


def seen(device, role, share=0.1, problem=""):
    return Seen(CameraCandidate(device, device, (), None), role, share, (640, 480), problem)


@pytest.fixture
def mine(tmp_path):
    (file := tmp_path / "mine.yaml").write_text(MINE)
    return load_config(file)


def test_new_ones_get_the_usual_names_and_a_laptops_is_left_out(config):
    found = [seen("/dev/x", None), seen("/dev/b", "fixed"), seen("/dev/a", "wrist")]
    cameras = with_cameras(config, found, BOTH).cameras
    assert {n: cameras.named(n).device for n in cameras.names} == {
        "wrist": "/dev/a",
        "overhead": "/dev/b",
    }
    assert with_cameras(config, found[:2], BOTH).cameras.names == ("overhead",)


def test_known_ones_keep_their_names_and_keys_beside_a_new_one(mine):
    found = [seen("/dev/c", "fixed", 0.5), seen("/dev/b", "fixed"), seen("/dev/a", "wrist")]
    cameras = with_cameras(mine, found, BOTH).cameras
    assert cameras.fixed_name == "front"
    assert cameras.only(["hand", "front"]) == mine.cameras


def test_plugs_that_have_traded_places_are_followed(mine):
    cameras = with_cameras(mine, [seen("/dev/a", "fixed"), seen("/dev/b", "wrist")], BOTH).cameras
    assert (cameras.named("hand").device, cameras.named("hand").intrinsics) == ("/dev/b", "")


def test_one_that_has_gone_is_dropped_only_when_asked(mine):
    with pytest.raises(StaleCameraError, match="front camera, /dev/b, does not show the arm"):
        with_cameras(mine, [seen("/dev/a", "wrist")], BOTH)
    assert with_cameras(mine, [seen("/dev/a", "wrist")], ["wrist"]).cameras.names == ("hand",)


def test_a_camera_that_cannot_be_opened_matters_only_if_there_is_no_other(config):
    busy = seen("/dev/x", None, problem="It is in use.")
    assert with_cameras(config, [busy, seen("/dev/a", "wrist")], BOTH).cameras.names == ("wrist",)
    with pytest.raises(StaleCameraError, match="It is in use"):
        with_cameras(config, [busy], BOTH)
