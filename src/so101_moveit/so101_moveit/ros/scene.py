"""MoveIt itself: its planning scene, and the copies of it in which one move is planned."""

import copy
import itertools
import tempfile
from typing import Any

import numpy as np
import yaml
from moveit.core import World
from moveit.core.planning_scene import PlanningScene
from moveit.planning import MoveItPy, PlanRequestParameters
from moveit_msgs.msg import AttachedCollisionObject, CollisionObject, Constraints, JointConstraint
from shape_msgs.msg import SolidPrimitive
from std_msgs.msg import Header

from so101_core.config import Config
from so101_core.frames import BASE_FRAME, TOOL_FRAME, Array, transform
from so101_core.joints import ARM_JOINTS, GRIPPER, JOINTS
from so101_core.ports import FreeMove
from so101_moveit.settings import GROUP, moveit_parameters, neighbours
from so101_ros.convert import pose_msg

TABLE, CUBE = "so101_table", "so101_cube"

_HAND = "gripper_link"
_JAWS = (_HAND, "moving_jaw_so101_v1_link")
_ON_TABLE = (BASE_FRAME, "shoulder_link")
_TABLE_SIZE = (2.0, 2.0, 0.1)  # m; wider than the arm reaches, and too thick to step through
# The search keeps this much more than the padding above the table, since wrong zeros of the three
# hinges add up in height.
_HEADROOM = 0.02
_BOUND_SLACK = 1e-4  # rad, so that rounding puts no pose at a limit beyond it

# Destroying a MoveItPy crashes the process (MoveIt 2.12), so none is ever let go.
_KEPT: list[Any] = []


class MoveIt:
    def __init__(self, config: Config, remappings: dict[str, str]) -> None:
        """MoveIt runs on wall time: it fails to start on simulated time, and has no use for it."""
        self.config, self.model = config, config.arm.nominal
        self.neighbours = neighbours(config.arm.model)
        parameters = moveit_parameters(
            config.arm.model, config.arm.camera_mount, config.arm.camera_pose
        )
        # The router times the path, with its first and last legs.
        parameters["ompl"]["response_adapters"] = [
            "default_planning_response_adapters/DisplayMotionPath"
        ]
        # MoveItPy's own `config_dict` is lost in a namespace, and leaves its file behind.
        with tempfile.NamedTemporaryFile("w", prefix="so101-moveit-", suffix=".yaml") as file:
            yaml.safe_dump({"/**": {"ros__parameters": parameters}}, file)
            file.flush()
            moveit = MoveItPy(
                "moveit_py", launch_params_filepaths=[file.name], remappings=remappings
            )
        _KEPT.append(moveit)
        self.robot = moveit.get_robot_model()
        self.arm = moveit.get_planning_component(GROUP)
        self.arm.set_workspace(-1.0, -1.0, -1.0, 1.0, 1.0, 1.0)
        self.request = PlanRequestParameters(moveit, "")
        self._monitor = moveit.get_planning_scene_monitor()
        with self._monitor.read_write() as scene:
            _add_table(scene, config.table.height)

    def snapshot(self) -> Any:
        with self._monitor.read_only() as scene:
            return copy.copy(scene)


class SceneSpace:
    """The router's Space. The cube is put into copies, so a failed pick leaves nothing behind."""

    def __init__(self, moveit: MoveIt, move: FreeMove, table_height: float) -> None:
        self._moveit, config, model = moveit, moveit.config, moveit.model
        self._offsets = np.zeros(5) if move.joint_offsets is None else move.joint_offsets
        size = move.size or (config.cube.size,) * 3

        scene = moveit.snapshot()
        if scene.knows_frame_transform(TABLE):
            scene.apply_collision_object(
                CollisionObject(id=TABLE, operation=CollisionObject.REMOVE)
            )
        # A whole scene sent by the user replaces the SRDF's pairs.
        _allow(scene, moveit.neighbours)
        if move.held is not None:
            # On a link with a shape, since a held object gets its link's padding.
            pose = model.mounts[TOOL_FRAME][1] @ move.held
            cube = _box(CUBE, _HAND, pose, size)
            scene.process_attached_collision_object(
                AttachedCollisionObject(link_name=_HAND, object=cube, touch_links=_JAWS)
            )
        self._state = copy.copy(scene.current_state)
        jaw = np.clip(move.start[GRIPPER], model.lower[GRIPPER], model.upper[GRIPPER])
        self._state.set_joint_group_positions(JOINTS[GRIPPER], np.array([jaw]))

        message = scene.planning_scene_message
        self._obstacles = sorted(item.id for item in message.world.collision_objects)
        held = [item.object.id for item in message.robot_state.attached_collision_objects]
        self._padded, self._bare = copy.copy(scene), PlanningScene(moveit.robot, World())
        self._bare.process_planning_scene_world(message.world)
        self._bare.allowed_collision_matrix = scene.allowed_collision_matrix
        for obstacles_only in (self._padded, self._bare):
            _allow(obstacles_only, itertools.combinations([*model.description.links, *held], 2))

        _add_table(scene, table_height + _HEADROOM)
        if move.loose is not None and move.held is None:
            scene.apply_collision_object(_box(CUBE, BASE_FRAME, move.loose, size))
            _allow(scene, [(CUBE, link) for link in _ON_TABLE])
        for number, solid in enumerate(move.obstacles):
            name = f"so101_thing_{number}"
            scene.apply_collision_object(_box(name, BASE_FRAME, solid.pose, solid.size))
            _allow(scene, [(name, link) for link in _ON_TABLE])
        self._whole = scene

    def free(self, q: Array) -> bool:
        return not self._collides(self._whole, q)

    def near_obstacle(self, q: Array) -> bool:
        return self._collides(self._padded, q)

    def in_obstacle(self, q: Array) -> bool:
        return self._collides(self._bare, q)

    def obstacles(self) -> list[str]:
        return self._obstacles

    def search(self, start: Array, goal: Array, lower: Array, upper: Array) -> Array | None:
        arm = self._moveit.arm
        arm.set_start_state(robot_state=self._at(start))
        arm.set_goal_state(robot_state=self._at(goal))
        bounds = [
            JointConstraint(
                joint_name=name,
                position=float(middle),
                tolerance_above=float(half),
                tolerance_below=float(half),
                weight=1.0,
            )
            for name, middle, half in zip(
                ARM_JOINTS,
                (lower + upper) / 2 + self._offsets,
                (upper - lower) / 2 + _BOUND_SLACK,
                strict=True,
            )
        ]
        arm.set_path_constraints(Constraints(joint_constraints=bounds))
        plan = arm.plan(single_plan_parameters=self._moveit.request, planning_scene=self._whole)
        if not plan:
            return None
        path = plan.trajectory.get_robot_trajectory_msg().joint_trajectory
        order = [path.joint_names.index(name) for name in ARM_JOINTS]
        return np.asarray(np.array([p.positions for p in path.points])[:, order] - self._offsets)

    def _at(self, q: Array) -> Any:
        self._state.set_joint_group_positions(GROUP, q + self._offsets)
        self._state.update()
        return self._state

    def _collides(self, scene: Any, q: Array) -> bool:
        return bool(scene.is_state_colliding(self._at(q), GROUP))


def _box(name: str, frame: str, pose: Array, size: tuple[float, ...]) -> Any:
    return CollisionObject(
        header=Header(frame_id=frame),
        id=name,
        operation=CollisionObject.ADD,
        pose=pose_msg(pose),
        primitives=[SolidPrimitive(type=SolidPrimitive.BOX, dimensions=size)],
        primitive_poses=[pose_msg(np.eye(4))],
    )


def _add_table(scene: Any, height: float) -> None:
    pose = transform((0, 0, height - _TABLE_SIZE[2] / 2))
    scene.apply_collision_object(_box(TABLE, BASE_FRAME, pose, _TABLE_SIZE))
    _allow(scene, [(TABLE, link) for link in _ON_TABLE])


def _allow(scene: Any, pairs: Any) -> None:
    for first, second in pairs:
        scene.allowed_collision_matrix.set_entry(first, second, True)
