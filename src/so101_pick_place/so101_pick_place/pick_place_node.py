"""The pick_place node: the action pick_place."""

import math
from dataclasses import asdict
from typing import Any

from so101_core.errors import BadInputError
from so101_core.frames import BASE_FRAME
from so101_core.job import JobClock
from so101_interfaces.action import PickPlace as PickPlaceAction
from so101_interfaces.msg import Setback
from so101_pick_place.ports_node import PickClients, uses_moveit
from so101_pick_place.sequence import PickPlace
from so101_pick_place.setbacks import first_class
from so101_pick_place.status_node import PickStatus
from so101_ros.alignment import AlignmentFeed
from so101_ros.jobs import JobServer
from so101_ros.runtime import So101Node, run_node


class PickPlaceNode(So101Node):
    can_wait = True

    def __init__(self, **options: Any) -> None:
        super().__init__("pick_place", **options)
        self._graph = PickClients(self, uses_moveit(self))
        self._alignment = AlignmentFeed(self)
        self._status = PickStatus(self, self._alignment)
        self._server = JobServer(
            self, PickPlaceAction, "pick_place", self._pick_place, distance=math.nan
        )

    def finish(self) -> None:
        self._server.finish()

    def _pick_place(self, handle: Any, job: JobClock, result: Any) -> str:
        clients, target = self._graph, _target(handle.request.target)

        def enter(phase: str) -> None:
            clients.rest()
            handle.publish_feedback(PickPlaceAction.Feedback(phase=phase))

        with clients.arm.claimed(job) as arm:
            alignment = self._alignment.wait(job)
            model, config = alignment.model(self.config), alignment.config(self.config)
            ports = clients.ports(job, arm, alignment, handle.request.open_loop)
            task = PickPlace(model, config, ports, enter)
            failure = None
            try:
                return task.run(target)
            except Exception as error:
                failure = error
                raise
            finally:
                result.distance, result.attempts = task.distance, task.attempts
                result.failure_class = first_class(task.setbacks)
                result.setbacks = [Setback(**asdict(setback)) for setback in task.setbacks]
                self._status.record(task, failure)
                clients.rest()


def _target(stamped: Any) -> tuple[float, float] | None:
    frame, point = stamped.header.frame_id, stamped.point
    if frame == BASE_FRAME:
        return point.x, point.y
    if frame or point.x or point.y:
        raise BadInputError(f"The target's frame_id is {frame!r}. Give the target in {BASE_FRAME}.")
    return None


def main() -> None:
    run_node(PickPlaceNode)


if __name__ == "__main__":
    main()
