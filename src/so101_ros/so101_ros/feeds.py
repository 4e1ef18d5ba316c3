"""The cameras and the scene, heard only while someone needs them, so idle cameras cost nothing."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from apriltag_msgs.msg import AprilTagDetectionArray
from rclpy.publisher import Publisher
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import CameraInfo

from so101_core.errors import StaleCameraError
from so101_core.job import wait_for_camera
from so101_core.mirroring import flipped_lens
from so101_core.ports import Clock, Frame, Lens, Scene, TagFrame
from so101_interfaces.msg import SceneEstimate
from so101_ros.alignment import AlignmentFeed
from so101_ros.convert import scene_from
from so101_ros.convert_vision import frame_from, lens_from, tags_from
from so101_ros.feed import Feed, ImageFeed
from so101_ros.runtime import So101Node
from so101_ros.silence import why_silent

SCENE_TOPIC = "scene/estimate"
DEMAND_PERIOD = 0.04

Value = TypeVar("Value")


def _await(clock: Clock, feed: Feed, camera: str, probe: Callable[[], Value | None]) -> Value:
    feed.request(True)
    try:
        return wait_for_camera(clock, probe, f"the {camera.replace('_', ' ')} ({feed.topic})")
    except StaleCameraError as error:
        if (reason := why_silent(feed.node, clock, camera)) is None:
            raise
        raise StaleCameraError(f"{error} {reason}") from None


def on_demand(node: So101Node, outputs: Sequence[Publisher], inputs: Sequence[Feed]) -> None:
    """Listen to the inputs while anyone listens to an output."""

    def update() -> None:
        wanted = any(output.get_subscription_count() for output in outputs)
        for feed in inputs:
            feed.switch(wanted)

    node.create_timer(DEMAND_PERIOD, update)


class LensFeed:
    def __init__(self, node: So101Node, camera: str) -> None:
        self.info: CameraInfo | None = None
        self._name, self._alignment = camera.removesuffix("_camera"), AlignmentFeed(node)
        node.create_subscription(
            CameraInfo, f"{camera}/camera_info", self._receive, qos_profile_sensor_data
        )

    def lens(self) -> Lens | None:
        if self.info is None or self._alignment.pending:
            return None
        if self._name in self._alignment.latest.mirrored:
            return replace(flipped_lens(lens_from(self.info)), mirrored=True)
        return lens_from(self.info)

    def _receive(self, message: CameraInfo) -> None:
        self.info = message


class CameraFeed:
    def __init__(self, node: So101Node, camera: str) -> None:
        self._camera = camera
        self.images = ImageFeed(node, camera)
        self.detections = Feed(node, AprilTagDetectionArray, f"{camera}/detections")
        self._lens = LensFeed(node, camera)

    def wait(self, clock: Clock, feed: Feed, after: float) -> tuple[Any, Lens]:
        """The newest message on one of the two feeds that is stamped later than `after`."""

        def newest() -> tuple[Any, Lens] | None:
            message = feed.newer_than(after)
            lens = None if message is None else self._lens.lens()
            return None if lens is None else (message, lens)

        return _await(clock, feed, self._camera, newest)

    def rest(self) -> None:
        for feed in (self.images, self.detections):
            feed.request(False)


class RosCamera:
    """The Camera and TagCamera ports. They listen from the first question until the feed rests."""

    def __init__(self, feed: CameraFeed, clock: Clock) -> None:
        self._feed, self._clock = feed, clock

    def next_frame(self, after: float) -> Frame:
        return frame_from(*self._feed.wait(self._clock, self._feed.images, after))

    def next_tags(self, after: float) -> TagFrame:
        return tags_from(*self._feed.wait(self._clock, self._feed.detections, after))


def scene_feed(node: So101Node) -> Feed:
    return Feed(node, SceneEstimate, SCENE_TOPIC)


class RosSceneSource:
    """The Overview port. It listens from the first question until the feed is switched off."""

    def __init__(self, feed: Feed, clock: Clock) -> None:
        self._feed, self._clock = feed, clock

    def next_scene(self, after: float) -> Scene:
        feed = self._feed
        return scene_from(
            _await(self._clock, feed, "overhead_camera", lambda: feed.newer_than(after))
        )


class TaggedFrames:
    """Pairs a camera's pictures with the detections that have the same stamp."""

    def __init__(
        self, node: So101Node, camera: str, callback: Callable[[Frame, TagFrame], None]
    ) -> None:
        self._lens, self._callback = LensFeed(node, camera), callback
        self._images: deque[Any] = deque(maxlen=6)
        self._waiting: AprilTagDetectionArray | None = None
        self.feeds = [
            ImageFeed(node, camera, self._on_image),
            Feed(node, AprilTagDetectionArray, f"{camera}/detections", self._on_detections),
        ]

    def _on_image(self, image: Any) -> None:
        self._images.append(image)
        if self._waiting is not None:
            self._on_detections(self._waiting)

    def _on_detections(self, detections: AprilTagDetectionArray) -> None:
        image = next((i for i in self._images if i.header.stamp == detections.header.stamp), None)
        self._waiting = detections if image is None else None
        if image is not None and (lens := self._lens.lens()) is not None:
            self._callback(frame_from(image, lens), tags_from(detections, lens))
