"""Blocking calls to services and actions, from a thread other than the executor's."""

import threading
import uuid
from collections.abc import Callable
from typing import Any

from action_msgs.msg import GoalStatus
from rclpy.action import ActionClient
from rclpy.action.client import ClientGoalHandle
from rclpy.client import Client
from rclpy.clock import Clock as RclClock
from rclpy.clock_type import ClockType
from rclpy.node import Node
from unique_identifier_msgs.msg import UUID

from so101_core.errors import BadInputError, CancelledError, NodeLostError, StoppedError
from so101_core.job import wait_for
from so101_core.ports import Clock

_ANSWER_TIME = 5.0  # s; DDS may take 3 s to match a new client
_GREETINGS = 10  # in that time, since each may be lost
_CANCELLING_TIME = _ANSWER_TIME  # s; a goal can be cancelled only once it has been accepted


def _lost(node: str) -> NodeLostError:
    return NodeLostError(f"The {node} node does not answer.", "Start the graph with 'so101 up'.")


def _await(
    clock: Clock, node: str, ready: Callable[[], bool], timeout: float = _ANSWER_TIME
) -> None:
    if not wait_for(clock, lambda: ready() or None, timeout):
        raise _lost(node)


def call_service(
    clock: Clock,
    node: str,
    client: Client,
    request: Any,
    timeout: float = _ANSWER_TIME,
    meanwhile: Callable[[], None] | None = None,
) -> Any:
    """`meanwhile` is called again and again until the reply comes, and must take some time."""
    _await(clock, node, client.service_is_ready)
    future, deadline = client.call_async(request), clock.now() + timeout
    while meanwhile is not None and not future.done() and clock.now() < deadline:
        meanwhile()
    _await(clock, node, future.done, deadline - clock.now())
    return future.result()


class Action:
    """A client of the action `name`, which the node named `server` offers."""

    def __init__(
        self, node: Node, kind: Any, name: str, server: str, winding_up: float = 0.0
    ) -> None:
        """A goal that `watch` has cancelled gets `winding_up` seconds to end, before the next."""
        self._node, self._server, self._winding_up = node, server, winding_up
        self._client, self._answered = ActionClient(node, kind, name), threading.Event()

    def close(self) -> None:
        """Destroys the client in a moment, once an abandoned goal's cancel has gone out."""

        def destroy() -> None:
            self._node.destroy_timer(timer)
            self._client.destroy()

        steady = RclClock(clock_type=ClockType.STEADY_TIME)
        timer = self._node.create_timer(_CANCELLING_TIME, destroy, clock=steady)

    def ready(self) -> bool:
        return bool(self._client.server_is_ready())

    def call(
        self,
        clock: Clock,
        goal: Any,
        timeout: float,
        watch: Callable[[], object] = lambda: None,
        on_feedback: Callable[[Any], None] | None = None,
    ) -> Any:
        """The result. If the wait is interrupted, or `watch` raises, the goal is cancelled."""
        return self.attempt(clock, goal, timeout, watch, on_feedback)[1]

    def attempt(
        self,
        clock: Clock,
        goal: Any,
        timeout: float,
        watch: Callable[[], object],
        on_feedback: Callable[[Any], None] | None = None,
        mark: bytes = b"",
    ) -> tuple[bool, Any]:
        """Like `call`, and first whether the goal succeeded. The goal's id begins with `mark`."""
        goal_id = UUID(uuid=list((mark + uuid.uuid4().bytes)[:16]))
        self._await_server(clock)
        exchange, executor = _Exchange(), self._node.executor
        executor.create_task(exchange.send, self._client, goal, on_feedback, goal_id)

        def finished() -> bool:
            if not (done := bool(exchange.result.done())):
                watch()
                if not self.ready():
                    raise _lost(self._server)
            return done

        try:
            _await(clock, self._server, lambda: exchange.handle is not None)
            if not exchange.handle.accepted:
                raise BadInputError(
                    f"The {self._server} node rejected a goal.", "Its log says why."
                )
            _await(clock, self._server, finished, timeout)
        except BaseException as error:
            exchange.abandoned = True
            executor.create_task(exchange.cancel_if_abandoned)
            if self._winding_up and isinstance(error, CancelledError | StoppedError):
                wait_for(clock, lambda: exchange.has_ended() or None, self._winding_up)
            raise
        reply = exchange.result.result()
        return reply.status == GoalStatus.STATUS_SUCCEEDED, reply.result

    def _await_server(self, clock: Clock) -> None:
        """Until it has answered once, by asking for the result of a goal that it never had.

        A new server may hear a goal before it has discovered the way back. It would then move the
        arm for a client that gets no answer, and so cannot cancel.
        """
        if not self.ready():
            self._answered.clear()
        _await(clock, self._server, self.ready)

        def ask() -> None:
            unknown = ClientGoalHandle(self._client, UUID(uuid=list(uuid.uuid4().bytes)), None)
            unknown.get_result_async().add_done_callback(lambda _reply: self._answered.set())

        for _ in range(_GREETINGS):
            if self._answered.is_set():
                return
            self._node.executor.create_task(ask)
            wait_for(clock, lambda: self._answered.is_set() or None, _ANSWER_TIME / _GREETINGS)
        _await(clock, self._server, self._answered.is_set)


class _Exchange:
    """One goal's requests, all made in the executor's thread.

    rclpy notes a request only after sending it, and drops an answer that comes in between.
    """

    def __init__(self) -> None:
        self.handle: Any = None
        self.result: Any = None
        self.abandoned = False

    def send(self, client: ActionClient, goal: Any, on_feedback: Any, goal_id: UUID) -> None:
        client.send_goal_async(goal, on_feedback, goal_id).add_done_callback(self._answered)

    def has_ended(self) -> bool:
        return self.result is not None and bool(self.result.done())

    def cancel_if_abandoned(self) -> None:
        if self.abandoned and self.result is not None:
            self.handle.cancel_goal_async()

    def _answered(self, reply: Any) -> None:
        if reply.result().accepted:
            self.result = reply.result().get_result_async()
        self.handle = reply.result()
        self.cancel_if_abandoned()
