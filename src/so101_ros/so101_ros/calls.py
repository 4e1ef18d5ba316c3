"""Blocking calls to services and actions, from a thread other than the executor's."""

from collections.abc import Callable
from typing import Any

from rclpy.action import ActionClient
from rclpy.client import Client

from so101_core.errors import BadInputError, NodeLostError
from so101_core.job import wait_for
from so101_core.ports import Clock

_ANSWER_TIME = 5.0


def _lost(node: str) -> NodeLostError:
    return NodeLostError(f"The {node} node does not answer. Start the graph again with 'so101 up'.")


def _await(
    clock: Clock, node: str, ready: Callable[[], bool], timeout: float = _ANSWER_TIME
) -> None:
    if not wait_for(clock, lambda: ready() or None, timeout):
        raise _lost(node)


def call_service(
    clock: Clock, node: str, client: Client, request: Any, timeout: float = _ANSWER_TIME
) -> Any:
    _await(clock, node, client.service_is_ready)
    future = client.call_async(request)
    _await(clock, node, future.done, timeout)
    return future.result()


def call_action(
    clock: Clock,
    node: str,
    client: ActionClient,
    goal: Any,
    timeout: float,
    watch: Callable[[], object] = lambda: None,
    on_feedback: Callable[[Any], None] | None = None,
) -> Any:
    """The action's result. If the wait is interrupted, or `watch` raises, the goal is cancelled."""
    _await(clock, node, client.server_is_ready)
    sent = client.send_goal_async(goal, feedback_callback=on_feedback)
    try:
        _await(clock, node, sent.done)
        if not sent.result().accepted:
            raise BadInputError(f"The {node} node rejected a goal. Its log says why.")
        result = sent.result().get_result_async()

        def finished() -> bool:
            if not result.done():
                watch()
            return bool(result.done())

        _await(clock, node, finished, timeout)
    except BaseException:
        sent.add_done_callback(
            lambda reply: reply.result().accepted and reply.result().cancel_goal_async()
        )
        raise
    return result.result().result
