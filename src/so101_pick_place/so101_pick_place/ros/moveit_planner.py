"""The FreePlanner that asks the moveit node."""

import time
from dataclasses import dataclass

import numpy as np

from so101_core.errors import NodeLostError
from so101_core.job import JobClock, wait_for
from so101_core.joints import GRIPPER
from so101_core.ports import FreeMove, Work
from so101_core.trajectory import Trajectory
from so101_interfaces.msg import DetectedObject
from so101_interfaces.srv import PlanFreeMove
from so101_ros import convert
from so101_ros.calls import Service

PLAN_SERVICE = "plan_free_move"

_START_TIME = 30.0  # s in which the moveit node loads its libraries
_PLAN_TIME = 60.0  # s; several times the planner's own limit


@dataclass(frozen=True)
class _InterruptibleWallClock:
    """A job that sleeps on this can be cancelled, and holds simulated time still meanwhile."""

    job: JobClock

    def now(self) -> float:
        return time.monotonic()

    def sleep(self, seconds: float) -> None:
        time.sleep(seconds)
        self.job.check()

    def spent(self, work: Work) -> None:
        """The work took its own time."""


class MoveItPlanner:
    def __init__(self, service: Service, job: JobClock) -> None:
        self._service, self._clock = service, _InterruptibleWallClock(job)

    def plan(self, move: FreeMove) -> Trajectory:
        if not wait_for(self._clock, lambda: self._service.ready() or None, _START_TIME):
            raise NodeLostError(
                "The moveit node does not answer.", "Start the graph with planner:=moveit."
            )
        start = move.start.copy()
        if move.jaw is not None:
            start[GRIPPER] = max(start[GRIPPER], move.jaw)
        request = PlanFreeMove.Request(
            start=start,
            goal=move.goal[:5],
            joint_offsets=np.zeros(5) if move.joint_offsets is None else move.joint_offsets,
            held_cube=[] if move.held is None else [convert.pose_msg(move.held)],
            loose_cube=[] if move.loose is None else [convert.pose_msg(move.loose)],
            size=move.size or [],
            obstacles=[
                DetectedObject(label=s.noun, pose=convert.pose_msg(s.pose), size=s.size)
                for s in move.obstacles
            ],
        )
        reply = self._service.call(self._clock, request, _PLAN_TIME)
        convert.raise_unless_success(reply.outcome)
        return Trajectory(
            np.array(reply.times),
            np.reshape(reply.positions, (-1, 5)),
            np.reshape(reply.velocities, (-1, 5)),
        )
