"""A subscription that is read in batches. Waking rclpy's executor costs more than a message."""

from typing import Any

from rclpy.callback_groups import CallbackGroup
from rclpy.node import Node
from rclpy.qos import QoSProfile


class _Unattended(CallbackGroup):
    """The executor leaves this group's subscriptions alone."""

    def can_execute(self, entity: Any) -> bool:
        return False

    def beginning_execution(self, entity: Any) -> bool:
        return False

    def ending_execution(self, entity: Any) -> None:
        """None ever begins."""


class Mailbox:
    def __init__(self, node: Node, kind: Any, topic: str, qos: QoSProfile | int) -> None:
        """The depth of `qos` is how many messages wait; beyond it, the oldest are dropped."""
        self._kind = kind
        self._subscription = node.create_subscription(
            kind, topic, lambda _message: None, qos, callback_group=_Unattended()
        )

    def take(self) -> list[tuple[Any, float]]:
        """The messages since the last call, each with the time.time() of its arrival."""
        messages = []
        with (handle := self._subscription.handle):
            while (taken := handle.take_message(self._kind, False)) is not None:
                message, info = taken
                # Not every middleware notes the arrival.
                arrival = info["received_timestamp"] or info["source_timestamp"]
                messages.append((message, arrival * 1e-9))
        return messages
