"""The moveit node: the service plan_free_move, and MoveIt's planning scene."""

import math
import os
import signal
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from so101_core.errors import BadInputError, So101Error
from so101_core.frames import UP
from so101_core.ports import FreeMove
from so101_core.solids import Solid
from so101_interfaces.srv import PlanFreeMove
from so101_moveit.route import Router
from so101_ros import convert
from so101_ros.alignment import AlignmentFeed
from so101_ros.runtime import So101Node, run_node

# MoveIt's nodes do not see this process's arguments, so they are told where these names lead.
_TOPICS = (
    "/tf",
    "/tf_static",
    "joint_states",
    "collision_object",
    "attached_collision_object",
    "planning_scene",
    "planning_scene_world",
    "monitored_planning_scene",
    "display_planned_path",
)
_SIGNALS = (signal.SIGINT, signal.SIGTERM)


class MoveItNode(So101Node):
    awaits_clock = False

    def __init__(self, **options: Any) -> None:
        # Only now that signals are held back: one that interrupts moveit_py's import fails it.
        from so101_moveit.ros.scene import MoveIt, SceneSpace

        super().__init__("moveit", **options)
        self._space = SceneSpace
        remappings = {name: self.resolve_topic_name(name) for name in _TOPICS}
        self._moveit = MoveIt(self.config, remappings | {"__ns": self.get_namespace()})
        # rclcpp has put in handlers of its own, which would shut MoveIt down under our feet.
        for number in _SIGNALS:
            signal.signal(number, signal.getsignal(number))
        signal.pthread_sigmask(signal.SIG_UNBLOCK, _SIGNALS)
        self._alignment = AlignmentFeed(self)
        self.create_service(PlanFreeMove, "plan_free_move", self._plan)

    def _plan(self, request: Any, response: Any) -> Any:
        try:
            move = FreeMove(
                np.array(request.start),
                np.array(request.goal),
                np.array(request.joint_offsets),
                next(map(convert.pose_from, request.held_cube), None),
                next(map(convert.pose_from, request.loose_cube), None),
                _size(request.size),
                tuple(map(_solid, request.obstacles)),
            )
            workcell = self._alignment.workcell
            config = workcell.config
            router = Router(workcell.model, config, move)
            trajectory = router.plan(self._space(self._moveit, move, config.table.height))
        except So101Error as error:
            response.outcome = convert.outcome_msg(error)
            return response
        assert trajectory.velocities is not None
        response.outcome = convert.outcome_msg(None, f"The move takes {trajectory.duration:.1f} s.")
        response.times = convert.doubles(trajectory.times)
        response.positions = convert.doubles(trajectory.positions.ravel())
        response.velocities = convert.doubles(trajectory.velocities.ravel())
        return response


def _size(sides: Sequence[float]) -> tuple[float, float, float] | None:
    if not sides:
        return None
    if len(sides) != 3 or not all(0 < side < 1 for side in sides):
        raise BadInputError(f"size is {list(sides)}.", "Give three sides in metres, or none.")
    return sides[0], sides[1], sides[2]


def _solid(message: Any) -> Solid:
    pose, size = convert.pose_from(message.pose), _size(message.size.tolist())
    assert size is not None
    return Solid("brick", pose[:3, 3] - size[2] / 2 * UP, math.atan2(pose[1, 0], pose[0, 0]), *size)


def main() -> None:
    # Held back until MoveIt has started. Its threads, and those of DDS, never get them.
    signal.pthread_sigmask(signal.SIG_BLOCK, _SIGNALS)
    try:
        run_node(MoveItNode)
    except SystemExit as ending:
        with suppress(OSError):
            sys.stderr.flush()
        os._exit(int(ending.code or 0))  # skips MoveIt's destructors, which crash


if __name__ == "__main__":
    main()
