"""Feeds apriltag_ros with rectified pictures, while someone listens to its detections.

Each picture goes out with a camera_info of the same stamp, reliably, whatever the camera's driver
does. The next waits for the answer, since apriltag_ros would queue ten and fall behind.
"""

import math
import time
from dataclasses import replace
from typing import Any

import numpy as np
from apriltag_msgs.msg import AprilTagDetectionArray
from sensor_msgs.msg import CameraInfo, Image

from so101_core.errors import So101Error, StaleCameraError
from so101_perception.intrinsics.rectify import Rectifier
from so101_perception.tags.detector import grey_of
from so101_ros.convert_vision import camera_info_msg, frame_from, image_msg
from so101_ros.feed import ImageFeed
from so101_ros.feeds import LensFeed
from so101_ros.runtime import So101Node, run_node

_PATIENCE = 1.5  # wall s after which an answer counts as lost; a client waits 2 s
_DEMAND_PERIOD = 0.04  # s, about a frame; no event tells of subscribers to another node's topic


class RectifierNode(So101Node):
    publishes_pictures = True

    def __init__(self, **options: Any) -> None:
        super().__init__("rectifier", **options)
        name = self.setting("camera", "wrist")
        self.config.cameras.named(name)
        camera = f"{name}_camera"
        self._lens, self._rectify = LensFeed(self, camera), Rectifier()
        self._images = self.create_publisher(Image, f"{camera}/rectified/image", 1)
        self._infos = self.create_publisher(CameraInfo, f"{camera}/rectified/camera_info", 1)
        self._answers = self.create_subscription(
            AprilTagDetectionArray, f"{camera}/detections", self._on_answer, 1
        )
        self._feed = ImageFeed(self, camera, self._on_image)
        self._waiting: Any = None
        self._asked: Any = None
        self._deadline = math.inf
        self.create_timer(_DEMAND_PERIOD, self._update)

    def _update(self) -> None:
        topic = self._answers.topic_name
        wanted = self.count_subscribers(topic) > 1  # this node is one of them
        heard = self._images.get_subscription_count() and self._infos.get_subscription_count()
        if wanted and not heard:
            text = f"No apriltag_node listens to {self._images.topic_name}. Start one on it."
            self.warn(StaleCameraError(text))
        if not wanted:
            self._waiting = None
        self._feed.switch(bool(wanted and heard))
        if time.monotonic() > self._deadline:
            text = f"apriltag_ros gave no answer on {topic} in {_PATIENCE} s. Look at its log."
            self.warn(StaleCameraError(text))
            self._go_on()

    def _on_image(self, image: Any) -> None:
        self._waiting = image
        if self._asked is None:
            self._go_on()

    def _on_answer(self, detections: AprilTagDetectionArray) -> None:
        if self._asked is not None and detections.header.stamp == self._asked:
            self._go_on()

    def _go_on(self) -> None:
        image, self._waiting, self._asked, self._deadline = self._waiting, None, None, math.inf
        try:
            if image is not None:
                self._ask(image)
        except So101Error as error:
            self.warn(error)
        # Simulated time waits for apriltag_ros just as it waits for our own detector.
        self.time.working(self._asked is not None)

    def _ask(self, image: Any) -> None:
        if (lens := self._lens.lens()) is None:
            return
        grey = self._rectify(grey_of(frame_from(image, lens).rgb), lens)
        ideal = replace(lens, matrix=lens.rectified, distortion=np.zeros(5))
        self._infos.publish(camera_info_msg(ideal, image.header))
        self._images.publish(image_msg(grey, image.header))
        self._asked, self._deadline = image.header.stamp, time.monotonic() + _PATIENCE


def main() -> None:
    run_node(RectifierNode)


if __name__ == "__main__":
    main()
