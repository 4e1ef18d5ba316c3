"""The Clock port on a node's ROS time."""

import math
import time

from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from std_msgs.msg import Header

from so101_core.errors import NodeLostError
from so101_core.ports import Work
from so101_ros.convert import header

ACK_TOPIC = "clock_ack"
ACK_PERIOD = 0.02
_STALL_LIMIT = 10.0
_FIRST_TICK_LIMIT = 120.0


class RosClock:
    """On simulated time it also tells the clock's source how far this node has got.

    The source waits for the slowest node, so a loaded computer slows the world down instead of
    making the controllers late.
    """

    def __init__(self, node: Node) -> None:
        self._node = node
        self._due = math.inf
        if node.get_parameter("use_sim_time").value:
            self._acks = node.create_publisher(Header, ACK_TOPIC, 1)
            node.create_timer(ACK_PERIOD, self._acknowledge)

    def await_start(self) -> None:
        """Simulated time reads 0 until /clock is first heard, and then leaps past every timeout."""
        executor = SingleThreadedExecutor(context=self._node.context)
        executor.add_node(self._node)
        deadline = time.monotonic() + _FIRST_TICK_LIMIT
        try:
            while self.now() == 0:
                if time.monotonic() > deadline:
                    raise NodeLostError("Nothing publishes /clock. Set use_sim_time to false.")
                executor.spin_once(timeout_sec=0.1)
        finally:
            executor.remove_node(self._node)

    def now(self) -> float:
        return float(self._node.get_clock().now().nanoseconds * 1e-9)

    def sleep(self, seconds: float) -> None:
        last, moved = self.now(), time.monotonic()
        end = last + seconds
        if self._due != math.inf:
            self._due = max(self._due, end)
        while (now := self.now()) < end - 1e-6:
            if now != last:
                last, moved = now, time.monotonic()
            elif time.monotonic() - moved > _STALL_LIMIT:
                raise NodeLostError(
                    "/clock stands still: the twin has ended. Start the graph again."
                )
            time.sleep(min(0.05, max(0.002, (end - now) / 2)))

    def spent(self, work: Work) -> None:
        """The work took its own time."""

    def reached(self, time: float) -> None:
        """Answer for a node of someone else's, which has got this far."""
        self._due = time

    def working(self, busy: bool) -> None:
        """While a worker thread is busy, the node has got only as far as that thread has slept."""
        self._due = self.now() if busy else math.inf

    def _acknowledge(self) -> None:
        name = self._node.get_fully_qualified_name()
        self._acks.publish(header(min(self.now(), self._due), name))
