"""A camera's stream of pictures, from either end."""

import array
from contextlib import suppress
from functools import partial
from typing import Any

import cv2
from rclpy.node import Node
from sensor_msgs.msg import CompressedImage, Image
from std_msgs.msg import Header

from so101_core import ports
from so101_core.errors import BadInputError
from so101_core.history import FrameHistory
from so101_ros.convert import seconds
from so101_ros.convert_vision import image_msg
from so101_ros.feed import ImageFeed
from so101_ros.pixels import installed_bridge, rgb_from
from so101_ros.runtime import So101Node

_QUALITY = 90  # of 100; bounds the JPEG artefacts that a policy on another computer sees


class PicturePublisher:
    """Raw and as JPEG, each only while someone listens."""

    def __init__(self, node: Node, topic: str) -> None:
        self._raw = node.create_publisher(Image, topic, 2)
        self._compressed = node.create_publisher(CompressedImage, f"{topic}/compressed", 2)

    @property
    def wanted(self) -> bool:
        return bool(self._raw.get_subscription_count() + self._compressed.get_subscription_count())

    def publish(self, rgb: ports.Image, header: Header) -> None:
        if self._raw.get_subscription_count():
            self._raw.publish(image_msg(rgb, header))
        if self._compressed.get_subscription_count():
            bgr = cv2.cvtColor(rgb, cv2.COLOR_RGB2BGR)
            jpeg = cv2.imencode(".jpg", bgr, [cv2.IMWRITE_JPEG_QUALITY, _QUALITY])[1]
            message = CompressedImage(header=header, format="rgb8; jpeg compressed bgr8")
            message.data = array.array("B", jpeg.tobytes())
            self._compressed.publish(message)


class RosFrameBuffer(FrameHistory):
    """It has pictures while its `feed` is listening."""

    def __init__(self, node: So101Node, camera: str, compressed: bool = False) -> None:
        """`compressed` prefers those, where both kinds are published."""
        super().__init__()
        self._clock, self.feed = node.time, ImageFeed(node, f"{camera}_camera", self._receive)
        if compressed:
            self.feed.sources = dict(reversed(self.feed.sources.items()))

    def _receive(self, image: Any) -> None:
        frame = ports.LazyFrame(
            seconds(image.header.stamp), partial(_pixels, image), len(image.data)
        )
        self.add(self._clock.now(), frame)


def _pixels(image: Image | CompressedImage) -> ports.Image | None:
    """None for a compressed frame that came damaged."""
    with suppress(*([BadInputError] if isinstance(image, CompressedImage) else [])):
        return rgb_from(image, installed_bridge())
    return None
