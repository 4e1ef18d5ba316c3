"""A subscription that exists only while someone needs it, and fits whatever is published."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from rclpy.qos import QoSProfile, ReliabilityPolicy
from sensor_msgs.msg import CompressedImage, Image

from so101_core.errors import So101Error
from so101_ros.convert import seconds
from so101_ros.pixels import installed_bridge
from so101_ros.runtime import So101Node

_REFIT_PERIOD = 0.25  # s; bounds how long a camera driver that has restarted goes unheard


def type_name(kind: Any) -> str:
    return f"{kind.__module__.partition('.')[0]}/msg/{kind.__name__}"


class Feed:
    def __init__(
        self, node: So101Node, kind: Any, topic: str, callback: Callable[[Any], None] | None = None
    ) -> None:
        self.node, self.topic, self._callback = node, topic, callback
        self.sources: dict[str, Any] = {topic: kind}
        """The topics that will do, with their types; the best first."""
        self._subscription: Any = None
        self._timer: Any = None
        self._fitted: tuple[str, ReliabilityPolicy] | None = None
        self._wanted = False
        self.latest: Any = None

    def switch(self, on: bool) -> None:
        """Call from the node's callbacks."""
        if on and self._timer is None:
            self._timer = self.node.create_timer(_REFIT_PERIOD, self._fit)
            self._fit()
        elif not on and self._timer is not None:
            self.node.destroy_timer(self._timer)
            self.node.destroy_subscription(self._subscription)
            self._timer = self._subscription = self._fitted = self.latest = None

    def request(self, on: bool) -> None:
        """Like `switch`, from any other thread."""
        # The executor runs tasks in no set order, so each acts on the latest request.
        changed, self._wanted = on != self._wanted, on
        if changed:
            self.node.executor.create_task(lambda: self.switch(self._wanted))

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

    def offers(self, topic: str) -> list[Any]:
        return list(self.node.get_publishers_info_by_topic(self.node.resolve_topic_name(topic)))

    def on_offer(self) -> tuple[str, ReliabilityPolicy] | None:
        """The best source that is published, and how to subscribe to it."""
        for topic, kind in self.sources.items():
            offers = [offer for offer in self.offers(topic) if offer.topic_type == type_name(kind)]
            if policies := {offer.qos_profile.reliability for offer in offers}:
                # Best effort hears every publisher, but loses large messages.
                return topic, policies.pop() if len(
                    policies
                ) == 1 else ReliabilityPolicy.BEST_EFFORT
        return None

    def _fit(self) -> None:
        """A driver may start after us, or start again with other settings."""
        if self._timer is None:
            return
        wanted = self.on_offer() or self._fitted or (self.topic, ReliabilityPolicy.BEST_EFFORT)
        if wanted == self._fitted:
            return
        if self._subscription is not None:
            self.node.destroy_subscription(self._subscription)
        topic, reliability = self._fitted = wanted
        qos = QoSProfile(depth=1, reliability=reliability)
        self._subscription = self.node.create_subscription(
            self.sources[topic], topic, self._receive, qos
        )

    def _receive(self, message: Any) -> None:
        self.latest = message
        try:
            if self._callback is not None:
                self._callback(message)
        except So101Error as error:
            self.node.warn(error)


class ImageFeed(Feed):
    """A camera's pictures: raw, or compressed where only those are published."""

    def __init__(
        self, node: So101Node, camera: str, callback: Callable[[Any], None] | None = None
    ) -> None:
        super().__init__(node, Image, f"{camera}/image_raw", callback)
        self.sources[f"{self.topic}/compressed"] = CompressedImage
        if callback is not None:
            installed_bridge()  # loading it would delay the first picture
