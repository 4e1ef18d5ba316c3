"""A camera's tag detector node. Like apriltag_ros, it gives corners in the rectified picture."""

from typing import Any

from apriltag_msgs.msg import AprilTagDetectionArray

from so101_perception.tags.detector import DECIMATION, TagDetector
from so101_ros.convert_vision import detections_msg, frame_from
from so101_ros.feed import ImageFeed
from so101_ros.feeds import LensFeed, on_demand
from so101_ros.runtime import So101Node, run_node


class DetectorNode(So101Node):
    def __init__(self, **options: Any) -> None:
        super().__init__("tag_detector", **options)
        camera = self.setting("camera", "wrist")
        self.config.cameras.named(camera)
        self.can_wait = camera == "overhead"
        self._detector = TagDetector(
            self.config.tags.family, DECIMATION[self.config.cameras.named(camera).role]
        )
        self._lens = LensFeed(self, f"{camera}_camera")
        self._detections = self.create_publisher(
            AprilTagDetectionArray, f"{camera}_camera/detections", 1
        )
        images = ImageFeed(self, f"{camera}_camera", self._detect)
        on_demand(self, [self._detections], [images])

    def _detect(self, image: Any) -> None:
        if (lens := self._lens.lens()) is not None:
            tags = self._detector.detect(frame_from(image, lens))
            self._detections.publish(detections_msg(tags, self.config.tags.family, image.header))


def main() -> None:
    run_node(DetectorNode)


if __name__ == "__main__":
    main()
