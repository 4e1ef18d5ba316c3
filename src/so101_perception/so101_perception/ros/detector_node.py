"""A camera's tag detector node. Like apriltag_ros, it gives corners in the rectified picture."""

from functools import cached_property
from typing import Any

from apriltag_msgs.msg import AprilTagDetectionArray

from so101_perception.tags.detector import DECIMATION, TagDetector
from so101_ros.convert_vision import detections_msg, frame_from
from so101_ros.demand import Demand
from so101_ros.feed import ImageFeed
from so101_ros.feeds import LensFeed
from so101_ros.runtime import So101Node, run_node


class DetectorNode(So101Node):
    def __init__(self, **options: Any) -> None:
        super().__init__("tag_detector", **options)
        camera = self.setting("camera", "wrist")
        self._role = self.config.cameras.named(camera).role
        self.can_wait = self._role == "fixed"
        self._lens = LensFeed(self, f"{camera}_camera")
        demand = Demand(self, [ImageFeed(self, f"{camera}_camera", self._detect)])
        self._detections = demand.output(AprilTagDetectionArray, f"{camera}_camera/detections")

    @cached_property
    def _detector(self) -> TagDetector:
        """Its table of codes is large, and quick to make."""
        return TagDetector(self.config.tags.family, DECIMATION[self._role])

    def _detect(self, image: Any) -> None:
        if (lens := self._lens.lens()) is not None:
            tags = self._detector.detect(frame_from(image, lens))
            self._detections.publish(detections_msg(tags, self.config.tags.family, image.header))


def main() -> None:
    run_node(DetectorNode)


if __name__ == "__main__":
    main()
