"""Blocking calls to services and actions, from a thread other than the executor's.

A server may hear a new client before it has discovered the way back, as when a busy computer drops
a packet of DDS's discovery. It then does what was asked, and its reply is lost.
"""

import threading
import uuid
from collections.abc import Callable
from functools import partial
from typing import Any

from action_msgs.msg import GoalStatus
from rcl_interfaces.srv import GetParameters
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
_REPEAT_PERIOD = 0.5  # s; an unanswered request blocks its server for 0.1 s
_GREETING_TIME = 2 * _ANSWER_TIME  # s; to match the client, and then to answer
_CANCELLING_TIME = _ANSWER_TIME  # s; a goal can be cancelled only once it has been accepted


def _lost(node: str) -> NodeLostError:
    return NodeLostError(f"The {node} node does not answer.", "Start the graph with 'so101 up'.")


def _await(
    clock: Clock, node: str, ready: Callable[[], bool], timeout: float = _ANSWER_TIME
) -> None:
    if not wait_for(clock, lambda: ready() or None, timeout):
        raise _lost(node)


def _insist(
    clock: Clock,
    node: str,
    send: Callable[[], object],
    answered: Callable[[], bool],
    timeout: float,
) -> None:
    """Sends again and again, until an answer comes."""
    deadline = clock.now() + timeout
    while not answered():
        if clock.now() >= deadline:
            raise _lost(node)
        send()
        wait_for(clock, lambda: answered() or None, _REPEAT_PERIOD)


def call_until_answered(
    clock: Clock, node: str, client: Client, request: Any, timeout: float = _ANSWER_TIME
) -> Any:
    """The first reply to a request that changes nothing, and so can be repeated."""
    replies: list[Any] = []

    def send() -> None:
        client.call_async(request).add_done_callback(lambda done: replies.append(done.result()))

    _await(clock, node, client.service_is_ready)
    _insist(clock, node, send, lambda: bool(replies), timeout)
    return replies[0]


def parameter_client(node: Node, server: str) -> Client:
    return node.create_client(GetParameters, f"{server}/get_parameters")


class Service:
    """A client of the service `name`, which the node named `server` offers.

    `call` sends its request once, after the server has answered a harmless one. That one comes from
    a client made after this one, and DDS announces a process's clients in order.
    """

    def __init__(self, node: Node, kind: Any, name: str, server: str) -> None:
        self._node, self._server, self._answered = node, server, False
        self._client = node.create_client(kind, name)
        self._greeter = parameter_client(node, server)

    def close(self) -> None:
        self._node.destroy_client(self._client)
        self._node.destroy_client(self._greeter)

    def ready(self) -> bool:
        return bool(self._client.service_is_ready())

    def call(
        self,
        clock: Clock,
        request: Any,
        timeout: float = _ANSWER_TIME,
        meanwhile: Callable[[], None] | None = None,
    ) -> Any:
        """`meanwhile` is called again and again until the reply comes, and must take some time."""
        self._await_server(clock, timeout)
        future, deadline = self._client.call_async(request), clock.now() + timeout
        while meanwhile is not None and not future.done() and clock.now() < deadline:
            meanwhile()
        _await(clock, self._server, future.done, deadline - clock.now())
        return future.result()

    def call_at_once(self, clock: Clock, request: Any) -> Any:
        """For a request that cannot wait, and may act twice. None is left pending afterwards."""
        _await(clock, self._server, self.ready)
        first = self._client.call_async(request)
        if wait_for(clock, lambda: first.done() or None, _REPEAT_PERIOD):
            return first.result()
        return self.call(clock, request)

    def send(self, request: Any, on_reply: Callable[[Any], None]) -> None:
        """Does not block, so a callback may call it. The reply may be lost before a `call`."""
        self._client.call_async(request).add_done_callback(lambda done: on_reply(done.result()))

    def _await_server(self, clock: Clock, timeout: float) -> None:
        if not self.ready():
            self._answered = False
        _await(clock, self._server, self.ready)
        if not self._answered:
            greeting = GetParameters.Request()
            call_until_answered(clock, self._server, self._greeter, greeting, timeout)
            self._answered = True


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

        Otherwise it might move the arm for a client that gets no answer, and so cannot cancel.
        """
        if not self.ready():
            self._answered.clear()
        _await(clock, self._server, self.ready)

        def ask() -> None:
            unknown = ClientGoalHandle(self._client, UUID(uuid=list(uuid.uuid4().bytes)), None)
            unknown.get_result_async().add_done_callback(lambda _reply: self._answered.set())

        send = partial(self._node.executor.create_task, ask)
        _insist(clock, self._server, send, self._answered.is_set, _GREETING_TIME)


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
