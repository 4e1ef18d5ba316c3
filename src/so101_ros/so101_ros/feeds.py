"""The cameras and the scene, heard only while someone needs them, so idle cameras cost nothing."""

from collections import deque
from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeVar

from apriltag_msgs.msg import AprilTagDetectionArray
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import CameraInfo

from so101_core.config import CamerasConfig
from so101_core.errors import MissingCameraError, StaleCameraError
from so101_core.job import WallClock, wait_for, wait_for_camera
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
_DISCOVERY = 5.0  # s; DDS may take 3 s to tell a new node of a publisher
_KEPT_IMAGES = 6  # bounds how many frames a detector may lag behind its camera

Value = TypeVar("Value")


def _await(clock: Clock, feed: Feed, camera: str, probe: Callable[[], Value | None]) -> Value:
    feed.request(True)
    name = camera.removesuffix("_camera")
    try:
        return wait_for_camera(clock, probe, f"the {name} camera ({feed.topic})")
    except StaleCameraError as error:
        if (reason := why_silent(feed.node, clock, camera)) is None:
            raise
        raise StaleCameraError(error.cause, f"{error.remedy} {reason}".strip()) from None


def is_published(node: So101Node, camera: str) -> bool:
    """`camera` is its name in the configuration."""
    topics = (f"{camera}_camera/image_raw{end}" for end in ("", "/compressed"))
    return any(node.count_publishers(node.resolve_topic_name(topic)) for topic in topics)


def require_published(node: So101Node, camera: str) -> None:
    if not wait_for(WallClock(), lambda: is_published(node, camera) or None, _DISCOVERY):
        topic = node.resolve_topic_name(f"{camera}_camera/image_raw")
        raise MissingCameraError(
            f"This needs the {camera} camera, and nothing publishes {topic}.",
            f"Set cameras.{camera}.device and start the graph again, or start its driver.",
            wanted=camera,
        )


class LensFeed:
    def __init__(self, node: So101Node, camera: str) -> None:
        self.info: CameraInfo | None = None
        self._name, self._alignment = camera.removesuffix("_camera"), AlignmentFeed(node)
        node.subscribe_while_active(
            CameraInfo, f"{camera}/camera_info", self._receive, qos_profile_sensor_data
        )

    def lens(self) -> Lens | None:
        if self.info is None or self._alignment.pending:
            return None
        if self._alignment.workcell.is_mirrored(self._name):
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
    """The SceneSource port. It listens from the first question until the feed is switched off."""

    def __init__(self, feed: Feed, clock: Clock) -> None:
        self._feed, self._clock = feed, clock

    def next_scene(self, after: float) -> Scene:
        feed = self._feed
        camera = f"{feed.node.config.cameras.require('fixed')}_camera"
        return scene_from(_await(self._clock, feed, camera, lambda: feed.newer_than(after)))


def display_order(cameras: CamerasConfig) -> tuple[str, ...]:
    """The one that sees the table, the wrist's, and then the others."""
    return tuple(dict.fromkeys((*reversed(cameras.tag_readers), *cameras.names)))


class TaggedFrames:
    """Pairs a camera's pictures with the detections that have the same stamp."""

    def __init__(
        self,
        node: So101Node,
        camera: str,
        callback: Callable[[Frame, TagFrame], None],
        has_detector: bool = True,
    ) -> None:
        """Without a detector, each picture comes with no tags."""
        self._lens, self._callback = LensFeed(node, camera), callback
        self._images: deque[Any] = deque(maxlen=_KEPT_IMAGES)
        self._waiting: AprilTagDetectionArray | None = None
        self._has_detector = has_detector
        self.feeds: list[Feed] = [ImageFeed(node, camera, self._on_image)]
        if has_detector:
            topic = f"{camera}/detections"
            self.feeds.append(Feed(node, AprilTagDetectionArray, topic, self._on_detections))

    def _on_image(self, image: Any) -> None:
        self._images.append(image)
        if not self._has_detector:
            self._on_detections(AprilTagDetectionArray(header=image.header))
        elif self._waiting is not None:
            self._on_detections(self._waiting)

    def _on_detections(self, detections: AprilTagDetectionArray) -> None:
        image = next((i for i in self._images if i.header.stamp == detections.header.stamp), None)
        self._waiting = detections if image is None else None
        if image is not None and (lens := self._lens.lens()) is not None:
            self._callback(frame_from(image, lens), tags_from(detections, lens))
