"""The alignment that the driver has loaded, for the nodes that must agree with it."""

from collections.abc import Callable

from pydantic import ValidationError
from rclpy.qos import DurabilityPolicy, QoSProfile
from std_msgs.msg import String

from so101_core.alignment import Alignment
from so101_core.errors import BadInputError, NodeLostError
from so101_core.job import wait_for
from so101_core.ports import Clock
from so101_core.workcell import Workcell
from so101_ros.runtime import So101Node

ALIGNMENT_TOPIC = "alignment"
LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
REPEAT_PERIOD = 0.5  # s; DDS may take 3 s to hand a latched message to a new subscriber
_PATIENCE = 5.0  # s; longer than that


class AlignmentFeed:
    def __init__(
        self, node: So101Node, on_change: Callable[[Alignment], None] = lambda _alignment: None
    ) -> None:
        self._node, self._on_change = node, on_change
        self.latest = Alignment()
        self._workcell = Workcell(node.config, self.latest)
        self._text: str | None = None
        node.create_subscription(String, ALIGNMENT_TOPIC, self._receive, LATCHED)

    @property
    def pending(self) -> bool:
        """A driver is there, but its word has not come yet, so `latest` may be wrong."""
        topic = self._node.resolve_topic_name(ALIGNMENT_TOPIC)
        return self._text is None and self._node.count_publishers(topic) > 0

    @property
    def workcell(self) -> Workcell:
        if self._workcell.alignment is not self.latest:
            self._workcell = Workcell(self._node.config, self.latest)
        return self._workcell

    def wait_for_workcell(self, clock: Clock) -> Workcell:
        self.wait(clock)
        return self.workcell

    def wait(self, clock: Clock) -> Alignment:
        """For a client, which must not take an aligned arm for one that is not."""
        if wait_for(clock, lambda: self._text, _PATIENCE) is None:
            raise NodeLostError("The driver has not published its alignment.", "Look at its log.")
        return self.latest

    def _receive(self, message: String) -> None:
        if message.data != self._text:
            self._adopt(message)
            self._text = message.data

    def _adopt(self, message: String) -> None:
        try:
            self.latest = Alignment.model_validate_json(message.data)
        except ValidationError:
            self._node.warn(
                BadInputError(f"{ALIGNMENT_TOPIC} holds no alignment.", "Leave it to the driver.")
            )
        else:
            self._on_change(self.latest)
