"""Both ways of converting images, against the picture that was encoded and against OpenCV."""

import array
import sys

import cv2
import numpy as np
import pytest

pytest.importorskip("so101_interfaces", reason="needs ROS 2 and the built interfaces")

from sensor_msgs.msg import CameraInfo, CompressedImage, Image

from so101_core.errors import BadInputError
from so101_ros.convert_vision import lens_from
from so101_ros.pictures import _pixels
from so101_ros.pixels import installed_bridge, rgb_from

pytestmark = pytest.mark.ros

_Y, _X = np.mgrid[:24, :32]
RGB = np.dstack([200 - 2 * _X, 60 + 3 * _Y, 20 + _X + _Y]).astype(np.uint8)
GREY = np.dstack([RGB[..., 1]] * 3)
_OPAQUE = np.full_like(_X, 255, np.uint8)


def yuv(order):
    """BT.601 in video range, as webcams send it."""
    weights = [[65.481, 128.553, 24.966], [-37.797, -74.203, 112], [112, -93.786, -18.214]]
    y, u, v = np.moveaxis(RGB / 255 @ np.transpose(weights) + (16, 128, 128), 2, 0)
    parts = {"y": y[:, ::2], "Y": y[:, 1::2], "u": u[:, ::2], "v": v[:, ::2]}
    return np.dstack([parts[name] for name in order]).round().astype(np.uint8)


def mosaic(pattern):
    channels = np.array(["rgb".index(colour) for colour in pattern]).reshape(2, 2)
    return RGB[_Y, _X, channels[_Y % 2, _X % 2]]


# The pixels as sent, the picture they hold, and how near it can be had back.
RAW = {
    "rgb8": (RGB, RGB, 0),
    "bgr8": (RGB[..., ::-1], RGB, 0),
    "rgba8": (np.dstack([RGB, _OPAQUE]), RGB, 0),
    "bgra8": (np.dstack([RGB[..., ::-1], _OPAQUE]), RGB, 0),
    "mono8": (GREY[..., 0], GREY, 0),
    **dict.fromkeys(("yuv422_yuy2", "yuyv"), (yuv("yuYv"), RGB, 4)),
    **dict.fromkeys(("yuv422", "uyvy"), (yuv("uyvY"), RGB, 4)),
    **{f"bayer_{p}8": (mosaic(p), RGB, 4) for p in ("rggb", "bggr", "gbrg", "grbg")},
}


def raw(encoding, padding=0, **changes):
    rows = np.pad(RAW[encoding][0].reshape(24, -1), ((0, 0), (0, padding)), constant_values=255)
    fields = {"height": 24, "width": 32, "encoding": encoding, "step": rows.shape[1]}
    return Image(**fields | changes, data=array.array("B", rows.tobytes()))


@pytest.fixture(params=["opencv", "cv_bridge"])
def bridge(request):
    if request.param == "opencv":
        return None
    pytest.importorskip("cv_bridge", reason="cv_bridge is not installed")
    assert installed_bridge() is not None
    return installed_bridge()


@pytest.mark.parametrize("padding", [0, 1, 12])
@pytest.mark.parametrize("encoding", RAW)
def test_a_raw_image_gives_its_picture_the_same_either_way(bridge, encoding, padding):
    _, picture, tolerance = RAW[encoding]
    rgb = rgb_from(raw(encoding, padding), bridge)
    assert rgb.shape == picture.shape
    assert rgb.flags.c_contiguous
    assert np.abs(rgb.astype(int) - picture).max() <= tolerance
    assert np.array_equal(rgb, rgb_from(raw(encoding), None))


@pytest.mark.parametrize(
    ("name", "suffix", "stored", "picture", "tolerance"),
    [
        ("jpeg", ".jpg", RGB[..., ::-1], RGB, 6),
        ("rgb8; jpeg compressed bgr8", ".jpg", RGB[..., ::-1], RGB, 6),
        ("mono8; jpeg compressed ", ".jpg", GREY[..., 0], GREY, 2),
        ("rgb8; png compressed rgb8", ".png", RGB, RGB, 0),
        ("png", ".png", RAW["bgra8"][0], RGB, 0),
    ],
)
def test_a_compressed_image_gives_its_picture(bridge, name, suffix, stored, picture, tolerance):
    data = array.array("B", cv2.imencode(suffix, stored)[1].tobytes())
    rgb = rgb_from(CompressedImage(format=name, data=data), bridge)
    assert rgb.shape == picture.shape
    assert np.abs(rgb.astype(int) - picture).max() <= tolerance


@pytest.mark.parametrize(
    ("message", "words"),
    [
        (Image(encoding="32FC1"), "encoded as '32FC1'. Set the camera's driver to one of: rgb8"),
        (Image(encoding="rgb8"), "0 bytes for 0x0 of rgb8"),
        (raw("rgb8", height=25), "2304 bytes for 32x25"),
        (raw("bgr8", width=33), "in rows of 96"),
        (raw("yuyv", width=31), "31x24 of yuyv"),
        (CompressedImage(format="jpeg"), "'jpeg' cannot be read"),
        (CompressedImage(format="h264", data=b"\0\0\0\1"), "'h264' cannot be read"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_image_is_refused_with_the_reason(bridge, message, words):
    with pytest.raises(BadInputError, match=words):
        rgb_from(message, bridge)


def test_a_cv_bridge_that_cannot_load_is_reported(tmp_path, monkeypatch):
    (tmp_path / "cv_bridge.py").write_text("raise ImportError('built for NumPy 1')")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "cv_bridge", raising=False)
    with pytest.warns(UserWarning, match=r"does not load \(built for NumPy 1\)"):
        assert installed_bridge.__wrapped__() is None


def test_a_damaged_jpeg_is_a_lost_frame_to_a_viewfinder():
    whole = cv2.imencode(".jpg", RGB)[1].tobytes()
    frames = (_pixels(CompressedImage(format="jpeg", data=data)) for data in (whole, whole[:50]))
    assert [None if rgb is None else rgb.shape for rgb in frames] == [RGB.shape, None]


@pytest.mark.parametrize("distortion", [[0.1, 0.2], [float("nan")] * 5])
def test_a_camera_info_that_opencv_would_choke_on_is_refused(distortion):
    info = CameraInfo(k=np.ones(9), p=np.ones(12), d=distortion, distortion_model="plumb_bob")
    with pytest.raises(BadInputError, match="Calibrate the camera again"):
        lens_from(info)
