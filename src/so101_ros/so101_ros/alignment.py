"""The alignment that the driver has loaded, for the nodes that must agree with it."""

from collections.abc import Callable

from pydantic import ValidationError
from rclpy.qos import DurabilityPolicy, QoSProfile
from std_msgs.msg import String

from so101_core.alignment import Alignment
from so101_core.errors import BadInputError
from so101_ros.runtime import So101Node

ALIGNMENT_TOPIC = "alignment"
LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)


class AlignmentFeed:
    def __init__(
        self, node: So101Node, on_change: Callable[[Alignment], None] = lambda _alignment: None
    ) -> None:
        self._node, self._on_change = node, on_change
        self.latest = Alignment()
        node.create_subscription(String, ALIGNMENT_TOPIC, self._receive, LATCHED)

    def _receive(self, message: String) -> None:
        try:
            self.latest = Alignment.model_validate_json(message.data)
        except ValidationError:
            self._node.warn(
                BadInputError(f"{ALIGNMENT_TOPIC} holds no alignment. Leave it to the driver.")
            )
        else:
            self._on_change(self.latest)
