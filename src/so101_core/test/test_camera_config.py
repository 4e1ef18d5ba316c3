"""Cameras of any name and number in the configuration."""

import pytest

from so101_core.config import config_text, load_config
from so101_core.errors import BadInputError, MissingCameraError


def loaded(folder, cameras):
    (file := folder / "mine.yaml").write_text(f"cameras: {cameras}")
    return load_config(file)


@pytest.mark.parametrize(
    ("cameras", "names", "wrist", "fixed"),
    [
        ("{wrist: {rate: 20}}", ("wrist", "overhead"), "wrist", "overhead"),
        ("{front: {role: fixed}}", ("wrist", "front"), "wrist", "front"),
        ("{Top: {}, front: {}, hand: {role: Wrist}}", ("hand", "top", "front"), "hand", "top"),
        ("{overhead: {}, side: {}}", ("wrist", "overhead", "side"), "wrist", "overhead"),
        ("{wrist_left: {}}", ("wrist_left", "overhead"), "wrist_left", "overhead"),
        ("{wrist: none}", ("overhead",), None, "overhead"),
        ("{wrist: none, overhead: None}", (), None, None),
    ],
)
def test_names_and_roles_are_read_and_survive_being_written(tmp_path, cameras, names, wrist, fixed):
    config = loaded(tmp_path, cameras)
    assert (config.cameras.names, config.cameras.wrist_name) == (names, wrist)
    assert config.cameras.fixed_name == fixed
    (again := tmp_path / "again.yaml").write_text(config_text(config))
    assert load_config(again) == config
    assert load_config(again).cameras.names == names


@pytest.mark.parametrize(
    ("cameras", "words"),
    [
        ("{overhaed: {rate: 10}}", "Did you mean 'overhead'"),
        ("{a: {role: wrist}, b: {role: wrist}}", "only one camera may have the role wrist"),
        ("{top: {role: ceiling}}", "cameras.top.role"),
        ("{'my cam': {}}", "cannot name a camera"),
        ("{device: /dev/video0}", "indent the camera's keys"),
        ("{a: {device: /dev/null}, b: {device: /dev/null}}", "must be different cameras"),
        ("{a: {}, b: {}, c: {}, d: {}, e: {}, f: {}}", "at most 6 cameras"),
    ],
)
def test_a_wrong_camera_is_refused_with_its_name(tmp_path, cameras, words):
    with pytest.raises(BadInputError, match=words):
        loaded(tmp_path, cameras)


@pytest.mark.parametrize("name", ["names", "frame", "require", "copy", "json", "model_dump"])
def test_a_camera_may_share_its_name_with_an_attribute(tmp_path, name):
    cameras = loaded(tmp_path, f"{{{name}: {{role: fixed, rate: 12}}}}").cameras
    assert (cameras.require("fixed"), cameras.named(name).rate) == (name, 12)


def test_a_missing_camera_is_named_in_the_errors_data(tmp_path):
    with pytest.raises(MissingCameraError, match="needs a wrist camera") as refusal:
        loaded(tmp_path, "{wrist: none}").cameras.require("wrist")
    assert refusal.value.wanted == "wrist"
