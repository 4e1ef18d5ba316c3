"""The pick_place node: the actions pick_place and move_tool.

What needs OpenCV is imported at its first use, since an idle node is smaller without it.
"""

import math
from dataclasses import asdict
from typing import Any

from so101_core.errors import BadInputError
from so101_core.frames import BASE_FRAME
from so101_core.job import JobClock
from so101_core.moves import Point, ToolGoal
from so101_interfaces.action import MoveTool
from so101_interfaces.action import PickPlace as PickPlaceAction
from so101_interfaces.msg import Setback
from so101_pick_place.recovery.setbacks import first_class
from so101_pick_place.ros.ports import PickClients, uses_moveit
from so101_pick_place.ros.status import PickStatus
from so101_ros.alignment import AlignmentFeed
from so101_ros.arm import ArmClient
from so101_ros.jobs import JobServer
from so101_ros.runtime import So101Node, run_node


class PickPlaceNode(So101Node):
    """Each goal is checked before the arm is claimed, since a claim wakes a parked arm."""

    can_wait = True

    def __init__(self, **options: Any) -> None:
        super().__init__("pick_place", **options)
        self._arm, self._pick_clients = ArmClient(self), PickClients(self, uses_moveit(self))
        self._alignment = AlignmentFeed(self)
        self._status = PickStatus(self, self._alignment)
        self._server = JobServer(
            self, PickPlaceAction, "pick_place", self._pick_place, distance=math.nan
        )
        self._server.serve(MoveTool, "move_tool", self._move_tool)

    def finish(self) -> None:
        self._server.finish()

    def _pick_place(self, handle: Any, job: JobClock, result: Any) -> str:
        from so101_pick_place.choosing import task_for
        from so101_pick_place.requests import check_destination, check_source, ends_of

        goal, clients = handle.request, self._pick_clients
        points = _point(goal.source, "source"), _point(goal.target, "target")
        source, target = ends_of(*points, goal.what or None, goal.where or None, goal.task or None)
        workcell = self._alignment.wait_for_workcell(job)
        roles = check_source(workcell, source, goal.open_loop) | check_destination(workcell, target)
        clients.require_cameras(roles)

        def enter(phase: str) -> None:
            clients.rest()
            handle.publish_feedback(PickPlaceAction.Feedback(phase=phase))

        with self._arm.claimed(job) as arm:
            ports = clients.ports(job, arm, self._alignment.workcell, goal.open_loop)
            task = task_for(ports, source, target, enter)
            failure = None
            try:
                return task.run(source, target)
            except Exception as error:
                failure = error
                raise
            finally:
                result.distance, result.attempts = task.distance, task.attempts
                result.failure_class = first_class(task.setbacks)
                result.setbacks = [Setback(**asdict(setback)) for setback in task.setbacks]
                self._status.record(task, failure)
                clients.rest()

    def _move_tool(self, handle: Any, job: JobClock, result: Any) -> str:
        request = handle.request
        if (position := _point(request.target, "target")) is None:
            raise BadInputError("The goal has no target.", f"Give a point in {BASE_FRAME}.")
        pitch, roll = (next(iter(angle), None) for angle in (request.pitch, request.roll))
        goal = ToolGoal(position, pitch, roll, request.straight)
        goal.require_reachable(self._alignment.wait_for_workcell(job))
        with self._arm.claimed(job) as arm:
            reached = goal.move(self._alignment.workcell, arm)
        result.position.x, result.position.y, result.position.z = reached.tolist()
        return f"The fingertips are {math.dist(reached, position) * 1e3:.0f} mm from the target."


def _point(stamped: Any, name: str) -> Point | None:
    """None for one that was left empty."""
    frame, point = stamped.header.frame_id, (stamped.point.x, stamped.point.y, stamped.point.z)
    if frame == BASE_FRAME:
        return point
    if frame or any(point):
        raise BadInputError(
            f"The {name}'s frame_id is {frame!r}.", f"Give the {name} in {BASE_FRAME}."
        )
    return None


def main() -> None:
    run_node(PickPlaceNode)


if __name__ == "__main__":
    main()
