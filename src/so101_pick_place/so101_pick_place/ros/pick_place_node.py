"""The pick_place node: the action pick_place."""

import math
from dataclasses import asdict
from typing import Any

from so101_core.config import Config
from so101_core.errors import BadInputError
from so101_core.frames import BASE_FRAME
from so101_core.job import JobClock
from so101_interfaces.action import PickPlace as PickPlaceAction
from so101_interfaces.msg import Setback
from so101_pick_place.recovery.setbacks import first_class
from so101_pick_place.ros.ports import PickClients, uses_moveit
from so101_pick_place.ros.status import PickStatus
from so101_pick_place.sequence import PickPlace, check_target
from so101_ros.alignment import AlignmentFeed
from so101_ros.jobs import JobServer
from so101_ros.runtime import So101Node, run_node

_SAME_HEIGHT = 0.003  # m; no more than the cube may be dropped or pressed on as it is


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
        table = self._alignment.latest.config(self.config).table.height
        clients, target = self._graph, _target(handle.request.target, table, self.config)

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


def _target(stamped: Any, table: float, config: Config) -> tuple[float, float] | None:
    """`table` is its height as aligned. Refuses before the claim, which wakes a parked arm."""
    frame, point = stamped.header.frame_id, stamped.point
    if frame != BASE_FRAME:
        if frame or point.x or point.y or point.z:
            raise BadInputError(
                f"The target's frame_id is {frame!r}. Give the target in {BASE_FRAME}."
            )
        return None
    surfaces = (0.0, config.table.height, table, table + config.plate.thickness)
    if not any(abs(point.z - surface) <= _SAME_HEIGHT for surface in surfaces):
        raise BadInputError(
            f"The target's z is {point.z:g} m, but the cube can only be set down on the table. "
            f"Give z as 0, or as the table's height of {table:.4f} m."
        )
    check_target(target := (point.x, point.y))
    return target


def main() -> None:
    run_node(PickPlaceNode)


if __name__ == "__main__":
    main()
