"""The Clock port on a node's ROS time."""

import math
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from rclpy.clock import Clock as RclClock
from rclpy.clock_type import ClockType
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from rclpy.qos import QoSProfile, ReliabilityPolicy
from rclpy.time import Time
from rosgraph_msgs.msg import Clock
from std_msgs.msg import Header

from so101_core.errors import NodeLostError
from so101_core.ports import Work
from so101_ros.activity import Activity
from so101_ros.convert import header
from so101_ros.mailbox import Mailbox

CLOCK_TOPIC = "/clock"
ACK_TOPIC = "clock_ack"

_ACK_PERIOD = 0.02  # s; under half the lead that the twin allows itself over a node
_IDLE = 2.0**31 - 1  # s; the latest stamp there is, so that the twin waits for this node no more
_SILENCE_LIMIT = 10.0  # wall s; a twin that only waits repeats its time far more often
_FIRST_TICK_LIMIT = 120.0  # wall s; the twin may start long after this node on a busy computer
_ROUNDING = 1e-6  # s; the twin's clock counts in these
_NEWEST = QoSProfile(depth=1, reliability=ReliabilityPolicy.BEST_EFFORT)


@dataclass
class _Periodic:
    period: float
    callback: Callable[[], None]
    due: float = 0.0


class RosClock:
    """On simulated time it also tells the clock's source how far this node has got.

    The source waits for the slowest node, so a loaded computer slows the world down instead of
    making the controllers late. An idle node does not hear simulated time, and is not waited for.
    """

    def __init__(self, node: Node, activity: Activity) -> None:
        self._node = node
        self._simulated = bool(node.get_parameter("use_sim_time").value)
        self._due, self._acknowledged = math.inf, -math.inf
        self._periodic: list[_Periodic] = []
        self._subscription: Any = None
        self._news = threading.Condition()
        self._current = not self._simulated
        if self._simulated:
            node._time_source.detach_node()  # rclpy has no public way to stop hearing /clock
            self._acks = node.create_publisher(Header, ACK_TOPIC, 1)
            activity.follow(self._switch)

    def await_start(self) -> None:
        """Simulated time reads 0 until /clock is first heard, and then leaps past every timeout."""
        executor = SingleThreadedExecutor(context=self._node.context)
        executor.add_node(self._node)
        deadline = time.monotonic() + _FIRST_TICK_LIMIT
        try:
            while not self._current:
                if time.monotonic() > deadline:
                    raise NodeLostError("Nothing publishes /clock.", "Set use_sim_time to false.")
                executor.spin_once(timeout_sec=0.1)
        finally:
            executor.remove_node(self._node)

    def catch_up(self) -> None:
        """From a job's thread, after the node has been idle: wait until `now` is right again."""
        self._await(lambda: self._current)

    def now(self) -> float:
        return float(self._node.get_clock().now().nanoseconds * 1e-9)

    def sleep(self, seconds: float) -> None:
        if not self._simulated:
            time.sleep(max(seconds, 0.0))
            return
        end = self.now() + seconds
        if self._due != math.inf:
            self._due = max(self._due, end)
        self._await(lambda: self.now() >= end - _ROUNDING)

    def spent(self, work: Work) -> None:
        """The work took its own time."""

    def every(self, period: float, callback: Callable[[], None]) -> Callable[[], None]:
        """A timer, which on simulated time shares its wake-up with /clock. Returns its cancel."""
        if not self._simulated:
            cancel: Callable[[], None] = self._node.create_timer(period, callback).cancel
            return cancel
        self._periodic.append(periodic := _Periodic(period, callback))
        return lambda: self._periodic.remove(periodic)

    def every_idle(self, period: float, callback: Callable[[], None]) -> None:
        """A timer in wall seconds that runs in an idle node too. `now` is right in its callback."""
        times = Mailbox(self._node, Clock, CLOCK_TOPIC, _NEWEST) if self._simulated else None

        def call() -> None:
            for message, _ in times.take() if times is not None else ():
                if self._subscription is None:
                    self._set(message)
            callback()

        self._node.create_timer(period, call, clock=RclClock(clock_type=ClockType.STEADY_TIME))

    def reached(self, time: float) -> None:
        """Answer for a node of someone else's, which has got this far."""
        self._due = time

    def working(self, busy: bool) -> None:
        """While a worker thread is busy, the node has got only as far as that thread has slept."""
        self._due = self.now() if busy else math.inf

    def _await(self, condition: Callable[[], bool]) -> None:
        with self._news:
            while not condition():
                if not self._news.wait(_SILENCE_LIMIT):
                    raise NodeLostError(
                        "/clock stands still: the twin has ended.", "Start the graph again."
                    )

    def _switch(self, active: bool) -> None:
        """A node that wakes reports the time at which it fell idle, so the twin waits for it."""
        node, self._current = self._node, False
        if active:
            self._subscription = node.create_subscription(Clock, CLOCK_TOPIC, self._hear, _NEWEST)
        else:
            node.destroy_subscription(self._subscription)
            self._subscription = None
        self._acknowledge(self.now() if active else _IDLE)

    def _set(self, message: Clock) -> None:
        self._node.get_clock().set_ros_time_override(Time.from_msg(message.clock))

    def _hear(self, message: Clock) -> None:
        if self._subscription is None:  # It was taken before the node fell idle.
            return
        before = self.now()
        with self._news:
            self._set(message)
            self._current = True
            self._news.notify_all()
        now = self.now()
        for periodic in list(self._periodic):
            if now >= periodic.due - _ROUNDING:
                periodic.due = now + periodic.period
                periodic.callback()
        # The twin repeats its time while it waits for a node, which may be this one.
        if now == before or now - self._acknowledged >= _ACK_PERIOD - _ROUNDING:
            self._acknowledged = now
            self._acknowledge(min(now, self._due))

    def _acknowledge(self, reached: float) -> None:
        self._acks.publish(header(reached, self._node.get_fully_qualified_name()))
