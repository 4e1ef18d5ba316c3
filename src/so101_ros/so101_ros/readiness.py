"""Whether all of a graph's nodes have started."""

from collections.abc import Callable

from rcl_interfaces.srv import GetParameters

from so101_core.errors import NodeLostError
from so101_core.job import wait_for
from so101_core.ports import Clock
from so101_ros.arm import FOLLOW_ACTION
from so101_ros.calls import call_until_answered, parameter_client
from so101_ros.claims import DRIVER
from so101_ros.feeds import SCENE_TOPIC
from so101_ros.runtime import So101Node

TAG_READERS = "tag_readers"
"""The driver's parameter that names the cameras with a detector, parted by commas."""

_ACTIONS = ("pick_place", "servo_to_grasp", "diagnose", FOLLOW_ACTION)
_TOPICS = (SCENE_TOPIC, "joint_states", *(f"{action}/_action/status" for action in _ACTIONS))


def await_graph(
    node: So101Node, clock: Clock, timeout: float, started: Callable[[], bool] = lambda: True
) -> None:
    """From a thread other than the executor's. `clock` is a wall clock; `started` must hold too."""
    deadline = clock.now() + timeout

    def require(condition: Callable[[], bool]) -> None:
        if not wait_for(clock, lambda: condition() or None, deadline - clock.now()):
            raise NodeLostError(
                "Not all of the graph's nodes answer.", "Look at its log, or start it again."
            )

    def published(topic: str) -> bool:
        return bool(node.count_publishers(node.resolve_topic_name(topic)))

    def detects(camera: str) -> bool:
        rectified = f"{camera}_camera/rectified/image"  # only apriltag_ros subscribes to it
        starved = node.count_subscribers(node.resolve_topic_name(rectified))
        return published(f"{camera}_camera/detections") and (published(rectified) or not starved)

    def plans() -> bool:
        planner = node.resolve_service_name("plan_free_move")
        return bool(node.count_services(planner) or not node.count_clients(planner))

    client = node.run(lambda: parameter_client(node, DRIVER))
    require(lambda: all(map(published, _TOPICS)))
    require(client.service_is_ready)
    request = GetParameters.Request(names=[TAG_READERS])
    reply = call_until_answered(clock, DRIVER, client, request, timeout)
    cameras = [name for name in reply.values[0].string_value.split(",") if name]
    require(lambda: all(map(detects, cameras)) and plans() and started() and node.time.now() > 0)
