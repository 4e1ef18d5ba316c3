"""Turns what camera drivers publish into RGB, through cv_bridge where it is installed.

What needs OpenCV is imported at its first use, since an idle node is smaller without it.
"""

import array
import importlib.util
import warnings
from functools import cache
from typing import Any

import numpy as np
from sensor_msgs.msg import CompressedImage, Image

from so101_core import ports
from so101_core.errors import BadInputError

# Bytes a pixel, and OpenCV's conversion. OpenCV names a Bayer pattern from its second row.
_ENCODINGS: dict[str, tuple[int, str | None]] = {
    "rgb8": (3, None),
    "bgr8": (3, "COLOR_BGR2RGB"),
    "rgba8": (4, "COLOR_RGBA2RGB"),
    "bgra8": (4, "COLOR_BGRA2RGB"),
    "mono8": (1, "COLOR_GRAY2RGB"),
    "yuv422": (2, "COLOR_YUV2RGB_UYVY"),
    "yuv422_yuy2": (2, "COLOR_YUV2RGB_YUY2"),
    "bayer_rggb8": (1, "COLOR_BayerBG2RGB"),
    "bayer_bggr8": (1, "COLOR_BayerRG2RGB"),
    "bayer_gbrg8": (1, "COLOR_BayerGR2RGB"),
    "bayer_grbg8": (1, "COLOR_BayerGB2RGB"),
}
# cv_bridge 4.1 knows these only by their older names.
_OLDER_NAMES = {"uyvy": "yuv422", "yuyv": "yuv422_yuy2"}


@cache
def installed_bridge() -> Any:
    """A CvBridge, or None where there is none that works."""
    if importlib.util.find_spec("cv_bridge") is None:
        return None
    try:
        bridge = importlib.import_module("cv_bridge").CvBridge()
        # Its compiled part loads only when first used.
        bridge.imgmsg_to_cv2(Image(height=1, width=1, encoding="mono8", step=1, data=b"0"), "rgb8")
    except (ImportError, SystemError, AttributeError) as error:
        warnings.warn(
            f"cv_bridge is installed but does not load ({error}), so OpenCV converts the images. "
            "Check that NumPy is the version that ROS 2 came with.",
            stacklevel=1,
        )
        return None
    return bridge


def rgb_from(message: Image | CompressedImage, bridge: Any) -> ports.Image:
    """With `bridge` None, by OpenCV alone."""
    convert = _decoded if isinstance(message, CompressedImage) else _converted
    return np.ascontiguousarray(convert(message, bridge), np.uint8)


def _converted(message: Image, bridge: Any) -> Any:
    import cv2

    encoding = _OLDER_NAMES.get(message.encoding, message.encoding)
    if encoding not in _ENCODINGS:
        raise BadInputError(
            f"Images come encoded as {message.encoding!r}. Set the camera's driver to one of: "
            f"{', '.join([*_ENCODINGS, *_OLDER_NAMES])}."
        )
    depth, conversion = _ENCODINGS[encoding]
    height, width, row = message.height, message.width, message.width * depth
    whole = height > 0 and 0 < row <= message.step and len(message.data) == height * message.step
    if not whole or (depth == 2 and width % 2):
        raise BadInputError(
            f"An image's data does not match its size: {len(message.data)} bytes for {width}x"
            f"{height} of {message.encoding} in rows of {message.step}. Check the camera's driver."
        )
    rows = np.frombuffer(message.data, np.uint8).reshape(height, message.step)[:, :row]
    if bridge is None:
        pixels = rows.reshape(height, width, depth)
        return pixels if conversion is None else cv2.cvtColor(pixels, getattr(cv2, conversion))
    # cv_bridge shears a picture whose rows are padded by part of a pixel.
    if message.step % depth or encoding != message.encoding:
        message = Image(height=height, width=width, encoding=encoding, step=row)
        message.data = array.array("B", rows.tobytes())
    return bridge.imgmsg_to_cv2(message, "passthrough" if conversion is None else "rgb8")


def _decoded(message: CompressedImage, bridge: Any) -> Any:
    import cv2

    if not len(message.data):
        pixels = None
    elif bridge is None:
        pixels = cv2.imdecode(np.frombuffer(message.data, np.uint8), cv2.IMREAD_UNCHANGED)
    else:
        # Asked for an encoding, cv_bridge takes every file for bgr8, a grey one too.
        pixels = bridge.compressed_imgmsg_to_cv2(message)
    if pixels is None or pixels.dtype != np.uint8:
        raise BadInputError(
            f"A compressed image of the format {message.format!r} cannot be read. Set the "
            "camera's driver to JPEG, or to PNG of 8 bits."
        )
    if pixels.ndim == 2:
        return cv2.cvtColor(pixels, cv2.COLOR_GRAY2RGB)
    # image_transport's format ends in the order of the channels that it gave the encoder.
    swapped = "compressed rgb" in message.format
    return pixels[..., :3] if swapped else cv2.cvtColor(pixels, cv2.COLOR_BGR2RGB)
