"""Cameras as macOS and Windows have them, behind a fake of OpenCV's capture."""

import json
import math
import sys
import time
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from so101_core.config import load_config
from so101_core.errors import BadInputError, StaleCameraError
from so101_perception.capture import devices, named_cameras
from so101_perception.capture.real_camera import open_camera


class Webcam:
    """It has one size, and a picture whose red is its own."""

    def __init__(self, socket, red, focusing):
        self.name, self.path, self.red = "USB 2.0 Camera: HD", f"usb#{socket}", red
        self.focus = {cv2.CAP_PROP_AUTOFOCUS: 1, cv2.CAP_PROP_FOCUS: 70} if focusing else {}
        self.is_open = self.in_use = False

    def open(self):
        self.is_open = not self.in_use
        return self

    def isOpened(self):  # noqa: N802
        return self.is_open

    def release(self):
        self.is_open = False

    def get(self, key):
        return 30 if key == cv2.CAP_PROP_FPS else self.focus.get(key, -1)

    def set(self, key, value):
        if key in self.focus:
            self.focus[key] = 2 if (key, value) == (cv2.CAP_PROP_AUTOFOCUS, 0) else value
        return key in self.focus

    def read(self):
        time.sleep(0.01)
        return True, np.full((480, 640, 3), (0, 0, self.red), np.uint8)


@pytest.fixture
def webcams(monkeypatch):
    plugged = [Webcam(1, red=10, focusing=False), Webcam(2, red=20, focusing=True)]

    def enumerate_cameras(_backend):
        return [SimpleNamespace(index=n, name=c.name, path=c.path) for n, c in enumerate(plugged)]

    library = SimpleNamespace(enumerate_cameras=enumerate_cameras)
    monkeypatch.setitem(sys.modules, "cv2_enumerate_cameras", library)
    monkeypatch.setattr(devices, "HAS_V4L2", False)
    monkeypatch.setattr(named_cameras, "_LENS_TRAVEL_TIME", 0)
    monkeypatch.setattr(cv2, "VideoCapture", lambda index, _backend: plugged[index].open())
    return plugged


@pytest.fixture
def configured(tmp_path, webcams):
    """Writes a configuration with that camera on the wrist."""

    def write(number, **more):
        wrist = {"device": str(devices.find_cameras()[number].path), **more}
        (path := tmp_path / "mine.yaml").write_text(json.dumps({"cameras": {"wrist": wrist}}))
        return path

    return write


def opened(path):
    return open_camera(load_config(path), "wrist", calibrated=False)


def test_a_name_follows_its_camera_when_the_numbers_change(webcams, configured):
    path = configured(1)
    webcams.reverse()
    with opened(path) as camera:
        assert camera.next_frame(-math.inf).rgb[0, 0].tolist() == [20, 0, 0]
        assert camera.connection.warnings == []
    del webcams[0]
    with pytest.raises(StaleCameraError, match="is not plugged in"), opened(path):
        pass


def test_a_name_is_configured_as_it_is_and_for_one_camera_only(tmp_path):
    (path := tmp_path / "mine.yaml").write_text("cameras: {wrist: {device: 'camera:a'}}")
    assert load_config(path).cameras.named("wrist").device == "camera:a"
    path.write_text("cameras: {wrist: {device: 'camera:a'}, overhead: {device: 'camera:a'}}")
    with pytest.raises(BadInputError, match="must be different cameras"):
        load_config(path)


def test_the_focus_is_held_and_put_back(webcams, configured):
    with opened(configured(1, focus=40)):
        assert webcams[1].focus == {cv2.CAP_PROP_AUTOFOCUS: 2, cv2.CAP_PROP_FOCUS: 40}
    assert webcams[1].focus[cv2.CAP_PROP_AUTOFOCUS] == 1
    assert not webcams[1].is_open


@pytest.mark.parametrize(
    ("wish", "message"),
    [
        ({"focus": 40}, "focus is 40, which this camera refuses. Set it to fixed"),
        ({"exposure": 0.01}, "only Linux can set. Set it to auto"),
        ({"width": 800, "height": 600}, "is 640x480, but cameras.wrist is 800x600"),
    ],
)
def test_what_a_camera_cannot_give_is_refused(webcams, configured, wish, message):
    with pytest.raises(BadInputError, match=message), opened(configured(0, **wish)):
        pass
    assert not webcams[0].is_open


def test_a_camera_that_does_not_open_may_be_in_use_or_forbidden(webcams, configured):
    webcams[0].in_use = True
    with pytest.raises(StaleCameraError, match="privacy settings"), opened(configured(0)):
        pass


def test_the_list_gives_each_its_name_and_its_role(cli, configured):
    listed = cli("camera", "list", "--config", configured(1), "--json").json
    assert [camera["configured_as"] for camera in listed["cameras"]] == [None, "wrist"]
    first, second = (camera["path"] for camera in listed["cameras"])
    assert first != second
    assert first.startswith("camera:USB-2-0-Camera-HD-")
    assert listed["problems"] == []
