"""Subscriptions that exist only while someone needs them, so that idle cameras cost nothing."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from apriltag_msgs.msg import AprilTagDetectionArray
from rclpy.publisher import Publisher
from rclpy.qos import QoSProfile, ReliabilityPolicy, qos_profile_sensor_data
from sensor_msgs.msg import CameraInfo, Image

from so101_core.errors import So101Error
from so101_core.job import wait_for_camera
from so101_core.ports import Clock, Frame, Lens, Scene, TagFrame
from so101_interfaces.msg import SceneEstimate
from so101_ros.convert import scene_from, seconds
from so101_ros.convert_vision import frame_from, lens_from, tags_from
from so101_ros.runtime import So101Node

SCENE_TOPIC = "scene/estimate"
_DEMAND_PERIOD = 0.04


class Feed:
    def __init__(
        self, node: So101Node, kind: Any, topic: str, callback: Callable[[Any], None] | None = None
    ) -> None:
        self._node, self._kind, self.topic, self._callback = node, kind, topic, callback
        self._subscription: Any = None
        self._wanted = False
        self.latest: Any = None

    def switch(self, on: bool) -> None:
        """Call from the node's callbacks."""
        if on and self._subscription is None:
            self._subscription = self._node.create_subscription(
                self._kind, self.topic, self._receive, self._qos()
            )
        elif not on and self._subscription is not None:
            self._node.destroy_subscription(self._subscription)
            self._subscription = self.latest = None

    def request(self, on: bool) -> None:
        """Like `switch`, from any other thread."""
        # The executor runs tasks in no set order, so each acts on the latest wish.
        changed, self._wanted = on != self._wanted, on
        if changed:
            self._node.executor.create_task(lambda: self.switch(self._wanted))

    @contextmanager
    def listening(self) -> Iterator[None]:
        self.request(True)
        try:
            yield
        finally:
            self.request(False)

    def newer_than(self, after: float) -> Any:
        message = self.latest
        return message if message is not None and seconds(message.header.stamp) > after else None

    def _qos(self) -> QoSProfile:
        """Best effort hears every publisher, but loses large messages; be reliable where we can."""
        offers = self._node.get_publishers_info_by_topic(self._node.resolve_topic_name(self.topic))
        kinds = {offer.qos_profile.reliability for offer in offers}
        reliable = kinds == {ReliabilityPolicy.RELIABLE}
        policy = ReliabilityPolicy.RELIABLE if reliable else ReliabilityPolicy.BEST_EFFORT
        return QoSProfile(depth=1, reliability=policy)

    def _receive(self, message: Any) -> None:
        self.latest = message
        try:
            if self._callback is not None:
                self._callback(message)
        except So101Error as error:
            self._node.warn(error)


def on_demand(node: So101Node, outputs: Sequence[Publisher], inputs: Sequence[Feed]) -> None:
    """Listen to the inputs while anyone listens to an output."""

    def update() -> None:
        wanted = any(output.get_subscription_count() for output in outputs)
        for feed in inputs:
            feed.switch(wanted)

    node.create_timer(_DEMAND_PERIOD, update)


class LensFeed:
    def __init__(self, node: So101Node, camera: str) -> None:
        self.info: CameraInfo | None = None
        node.create_subscription(
            CameraInfo, f"{camera}/camera_info", self._receive, qos_profile_sensor_data
        )

    def lens(self) -> Lens | None:
        return None if self.info is None else lens_from(self.info)

    def _receive(self, message: CameraInfo) -> None:
        self.info = message


class CameraFeed:
    def __init__(self, node: So101Node, camera: str) -> None:
        self._name = camera.replace("_", " ")
        self.images = Feed(node, Image, f"{camera}/image_raw")
        self.detections = Feed(node, AprilTagDetectionArray, f"{camera}/detections")
        self._lens = LensFeed(node, camera)

    def wait(self, clock: Clock, feed: Feed, after: float) -> tuple[Any, Lens]:
        """The newest message on one of the two feeds that is stamped later than `after`."""

        def newest() -> tuple[Any, Lens] | None:
            message = feed.newer_than(after)
            lens = None if message is None else self._lens.lens()
            return None if lens is None else (message, lens)

        feed.request(True)
        return wait_for_camera(clock, newest, f"the {self._name} ({feed.topic})")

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


class RosOverview:
    """The Overview port. It listens from the first question until `rest`."""

    def __init__(self, feed: Feed, clock: Clock) -> None:
        self._feed, self._clock = feed, clock

    def next_scene(self, after: float) -> Scene:
        self._feed.request(True)
        source = f"the overhead camera ({self._feed.topic})"
        return scene_from(
            wait_for_camera(self._clock, lambda: self._feed.newer_than(after), source)
        )

    def rest(self) -> None:
        self._feed.request(False)


class TaggedFrames:
    """Pairs a camera's pictures with the detections that have the same stamp."""

    def __init__(
        self, node: So101Node, camera: str, callback: Callable[[Frame, TagFrame], None]
    ) -> None:
        self._lens, self._callback = LensFeed(node, camera), callback
        self._images: deque[Image] = deque(maxlen=6)
        self._waiting: AprilTagDetectionArray | None = None
        self.feeds = [
            Feed(node, Image, f"{camera}/image_raw", self._on_image),
            Feed(node, AprilTagDetectionArray, f"{camera}/detections", self._on_detections),
        ]

    def _on_image(self, image: Image) -> None:
        self._images.append(image)
        if self._waiting is not None:
            self._on_detections(self._waiting)

    def _on_detections(self, detections: AprilTagDetectionArray) -> None:
        image = next((i for i in self._images if i.header.stamp == detections.header.stamp), None)
        self._waiting = detections if image is None else None
        if image is not None and (lens := self._lens.lens()) is not None:
            self._callback(frame_from(image, lens), tags_from(detections, lens))
