"""Recording with cameras of any name and number."""

import numpy as np
import pytest

from so101_core.config import load_config
from so101_core.errors import MissingCameraError
from so101_data.layout import IMAGES
from so101_data.reader import Dataset
from so101_recorder.plan import RecordingFormat, RecordingPlan, parse_cameras

THREE = "{hand: {role: wrist}, top: {role: fixed}, front: {role: fixed}}"
SMALL = ("--sim", "--profile", "ideal", "--seed", 3, "--fps", 5, "--size", "48x32", "--json")


@pytest.fixture
def configured(tmp_path):
    def write(cameras):
        (path := tmp_path / "so101.yaml").write_text(f"cameras: {cameras}")
        return path

    return write


def first_pictures(folder):
    dataset = Dataset(folder)
    return {
        key.removeprefix(IMAGES): next(dataset.frames(dataset.episodes[0], key)).astype(float)
        for key in dataset.cameras
    }


@pytest.mark.parametrize(
    ("text", "stored", "opened"),
    [
        ("", ("hand", "top", "front"), ("hand", "top", "front")),
        ("Front, hand", ("hand", "front"), ("hand", "top", "front")),
        ("none", (), ("hand", "top")),
    ],
)
def test_all_cameras_are_stored_unless_some_are_named(configured, tmp_path, text, stored, opened):
    config = load_config(configured(THREE))
    plan = RecordingPlan(RecordingFormat(tmp_path, cameras=parse_cameras(text)), episodes=1)
    assert tuple(plan.format.spec("arm", config).cameras) == stored
    assert plan.needed_cameras(config) == opened


@pytest.mark.parametrize(("cameras", "role"), [("wrist", "wrist"), ("overhead", "fixed")])
def test_the_scripted_recorder_needs_a_camera_of_each_role(configured, tmp_path, cameras, role):
    plan = RecordingPlan(RecordingFormat(tmp_path, cameras=()), episodes=1)
    with pytest.raises(MissingCameraError) as refusal:
        plan.needed_cameras(load_config(configured(f"{{{cameras}: none}}")))
    assert refusal.value.wanted == role


def test_a_pick_is_recorded_by_three_cameras(cli, configured, tmp_path):
    options = "--config", configured(THREE), "--out", tmp_path / "set", "--episodes", 1
    assert cli("record", *options, *SMALL).json["kept"] == 1
    pictures = first_pictures(tmp_path / "set")
    assert set(pictures) == {"hand", "top", "front"}
    assert np.abs(pictures["top"] - pictures["front"]).mean() > 5


def test_teleoperation_needs_no_camera_of_either_role(cli, configured, tmp_path):
    config = configured("{wrist: none, front: {role: fixed}}")
    options = "teleop", "--config", config, "--out", tmp_path / "set", "--seconds", 1, *SMALL
    refused = cli(*options, "--cameras", "wrist")
    assert (refused.status, "no camera 'wrist'" in refused.err) == (2, True)
    assert cli(*options).json["kept"] == 1
    assert set(first_pictures(tmp_path / "set")) == {"front"}
