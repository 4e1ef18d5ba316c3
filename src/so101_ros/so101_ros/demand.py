"""For a node that only turns inputs into outputs: it is idle while nobody subscribes to those."""

from collections.abc import Sequence
from typing import Any

from rclpy.event_handler import PublisherEventCallbacks
from rclpy.publisher import Publisher

from so101_ros.feed import Feed
from so101_ros.runtime import So101Node


class Demand:
    def __init__(self, node: So101Node, inputs: Sequence[Feed]) -> None:
        self._node, self._wanted = node, False
        self._outputs: list[Publisher] = []
        node.activity.idle_by_default()
        for feed in inputs:
            node.activity.follow(feed.switch)

    def output(self, kind: Any, topic: str, depth: int = 1) -> Publisher:
        events = PublisherEventCallbacks(matched=self._update, use_default_callbacks=False)
        self._outputs.append(
            self._node.create_publisher(kind, topic, depth, event_callbacks=events)
        )
        return self._outputs[-1]

    def _update(self, _event: Any) -> None:
        wanted = any(output.get_subscription_count() for output in self._outputs)
        if wanted != self._wanted:
            self._wanted, activity = wanted, self._node.activity
            (activity.begin if wanted else activity.end)()
