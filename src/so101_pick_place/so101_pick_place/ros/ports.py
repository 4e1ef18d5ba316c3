"""The part of a node that fills a pick's ports from the graph.

What needs OpenCV is imported at its first use, since an idle node is smaller without it.
"""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from so101_core.config import Role
from so101_core.errors import BadInputError
from so101_core.frames import Array
from so101_core.job import JobClock
from so101_core.ports import DescentResult
from so101_core.workcell import Workcell
from so101_interfaces.action import ServoToGrasp
from so101_interfaces.srv import PlanFreeMove
from so101_pick_place.ports import PickPorts
from so101_pick_place.ros.moveit_planner import PLAN_SERVICE, MoveItPlanner
from so101_ros import convert
from so101_ros.arm import RosArm
from so101_ros.calls import Action, Service
from so101_ros.feeds import (
    CameraFeed,
    RosCamera,
    RosSceneSource,
    is_published,
    require_published,
    scene_feed,
)
from so101_ros.runtime import So101Node

_SPARE_TIME = 5.0  # s beyond the servo's own limit, for it to say why it has given up


@dataclass(frozen=True)
class RosServoer:
    client: Action
    clock: JobClock
    token: str
    timeout: float

    def servo_to_grasp(self, cube: Array, grasp: Array) -> DescentResult:
        goal = ServoToGrasp.Goal(
            cube=convert.pose_msg(cube), grasp=convert.pose_msg(grasp), token=self.token
        )
        result = self.client.call(self.clock, goal, self.timeout)
        convert.raise_unless_success(result.outcome)
        return DescentResult(convert.pose_from(result.cube), np.array(result.joint_offsets))


def uses_moveit(node: So101Node) -> bool:
    """By the parameter `planner`, which this declares."""
    planner = node.setting("planner", "so101")
    if planner not in ("so101", "moveit"):
        raise BadInputError(f"planner is {planner!r}.", "Choose from: so101, moveit.")
    return bool(planner == "moveit")


class PickClients:
    def __init__(self, node: So101Node, moveit: bool) -> None:
        """Call from the node's callbacks."""
        self._node, self._scenes, cameras = node, scene_feed(node), node.config.cameras
        self._feeds = {name: CameraFeed(node, f"{name}_camera") for name in cameras.tag_readers}
        self._moveit = Service(node, PlanFreeMove, PLAN_SERVICE, "moveit") if moveit else None
        self._pbvs = Action(node, ServoToGrasp, "servo_to_grasp", "pbvs")

    def require_cameras(self, roles: Collection[Role]) -> None:
        """Call before taking the arm."""
        for role in sorted(roles):
            require_published(self._node, self._node.config.cameras.require(role))

    def ports(
        self, job: JobClock, arm: RosArm, workcell: Workcell, open_loop: bool = False
    ) -> PickPorts:
        """With the cameras that are published."""
        from so101_perception.scene.survey import verify_cameras

        workcell.require_same_rig()
        config = workcell.config
        planner = None if self._moveit is None else MoveItPlanner(self._moveit, job)
        fixed = self._camera(config.cameras.fixed_name, job)
        wrist = None if open_loop else self._camera(config.cameras.wrist_name, job)
        ports = PickPorts(workcell, job, arm, fixed=fixed, wrist=wrist, planner=planner)
        if fixed is not None:
            ports = replace(ports, scenes=RosSceneSource(self._scenes, job))
        if wrist is not None:
            patience = config.pbvs.timeout + _SPARE_TIME
            ports = replace(ports, servoer=RosServoer(self._pbvs, job, arm.token, patience))
        if fixed is not None and wrist is not None:
            ports = replace(
                ports, verify_cameras=partial(verify_cameras, wrist, fixed, job, config)
            )
        return ports

    def rest(self) -> None:
        """Stop listening to the scene and the cameras, until a port is next asked."""
        self._scenes.request(False)
        for feed in self._feeds.values():
            feed.rest()

    def _camera(self, name: str | None, job: JobClock) -> RosCamera | None:
        if name is None or not is_published(self._node, name):
            return None
        return RosCamera(self._feeds[name], job)
