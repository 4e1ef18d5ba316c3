"""Lets another node hear the driver's cycles."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from so101_core.errors import BusLostError
from so101_core.job import wait_for
from so101_core.ports import Clock
from so101_hardware.driver.cycle import Cycle
from so101_hardware.ros.cycle_message import CYCLE_TOPIC, cycle_from
from so101_interfaces.msg import ServoCycle
from so101_ros.arm import ArmClient
from so101_ros.runtime import So101Node

_DISCOVERY_TIME = 10.0  # s; DDS may take 3 s to match a new subscription, and longer on a network


@contextmanager
def hearing_cycles(
    node: So101Node, arm: ArmClient, job: Clock, queued: int, each: Callable[[Cycle], None]
) -> Iterator[Callable[[], Cycle]]:
    """From a job's thread. Once the driver is heard, yields the function that gives the latest."""
    latest: list[Cycle] = []

    def receive(message: ServoCycle) -> None:
        latest[:] = [cycle_from(message)]
        each(latest[0])

    subscription = node.run(
        lambda: node.create_subscription(ServoCycle, CYCLE_TOPIC, receive, queued)
    )
    try:
        if not wait_for(job, lambda: (latest and arm.history.latest()) or None, _DISCOVERY_TIME):
            raise BusLostError(
                f"Nothing comes on {CYCLE_TOPIC}. Check the arm's power and cables, and that "
                "the servo_driver node runs."
            )
        yield lambda: latest[0]
    finally:
        node.run(lambda: node.destroy_subscription(subscription))
