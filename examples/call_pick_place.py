"""A node of your own that has the arm put the cube on the plate. With a graph running:

python examples/call_pick_place.py
python examples/call_pick_place.py 0.25 -0.05 --ros-args -r __ns:=/left
"""

import argparse
import sys
from typing import Any

import rclpy
from rclpy.action import ActionClient
from rclpy.node import Node
from rclpy.signals import SignalHandlerOptions
from rclpy.utilities import remove_ros_args

from so101_interfaces.action import PickPlace
from so101_interfaces.msg import Outcome


class Picker(Node):
    def __init__(self) -> None:
        super().__init__("my_picker")
        self._client = ActionClient(self, PickPlace, "pick_place")

    def pick(self, goal: PickPlace.Goal) -> Outcome:
        if not self._client.wait_for_server(timeout_sec=15.0):
            sys.exit("No pick_place action answers. Start the graph, and check the namespace.")
        handle = self._wait(self._client.send_goal_async(goal, self._on_feedback))
        result = handle.get_result_async()
        try:
            self._wait(result)
        except KeyboardInterrupt:
            handle.cancel_goal_async()  # the arm stops and holds its pose
            self._wait(result)
        return result.result().result.outcome

    def _on_feedback(self, message: Any) -> None:
        print(message.feedback.phase, flush=True)

    def _wait(self, future: Any) -> Any:
        while not future.done():
            rclpy.spin_once(self, timeout_sec=0.1)
        return future.result()


def main() -> int:
    parser = argparse.ArgumentParser(description="Put the cube on the plate, or at x and y.")
    parser.add_argument("point", nargs="*", type=float, help="x and y in metres from base_link")
    point = parser.parse_args(remove_ros_args()[1:]).point
    goal = PickPlace.Goal()  # empty: the cube, to the plate
    if len(point) == 2:
        goal.target.header.frame_id = "base_link"
        goal.target.point.x, goal.target.point.y = point
    elif point:
        parser.error("give both x and y, or neither")

    # rclpy's own handler would shut ROS down on Ctrl-C, before the goal can be cancelled.
    rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    try:
        outcome = Picker().pick(goal)
    finally:
        rclpy.shutdown()
    print(f"{outcome.name}: {outcome.message}")
    return 0 if outcome.code == Outcome.SUCCESS else 1


if __name__ == "__main__":
    sys.exit(main())
