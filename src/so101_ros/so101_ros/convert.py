"""Between ROS messages and the plain data of so101_core."""

import array
from collections.abc import Sequence
from typing import Any

import numpy as np
from builtin_interfaces.msg import Duration, Time
from geometry_msgs.msg import Point, Pose, Quaternion, Transform, TransformStamped, Vector3
from std_msgs.msg import Header
from trajectory_msgs.msg import JointTrajectory, JointTrajectoryPoint

from so101_core import frames
from so101_core.errors import BadInputError, Code, So101Error, error_for
from so101_core.frames import BASE_FRAME, Array
from so101_core.joints import ARM_JOINTS
from so101_core.ports import Scene
from so101_core.trajectory import Trajectory
from so101_interfaces.msg import Outcome, SceneEstimate

_SCENE_PARTS = ("camera", "cube", "plate")


def seconds(stamp: Time | Duration) -> float:
    return float(stamp.sec + stamp.nanosec * 1e-9)


def _split(time: float) -> dict[str, int]:
    whole = int(time // 1)
    return {"sec": whole, "nanosec": min(round((time - whole) * 1e9), 999_999_999)}


def time_msg(time: float) -> Time:
    return Time(**_split(time))


def header(time: float, frame: str = "") -> Header:
    return Header(stamp=time_msg(time), frame_id=frame)


def doubles(values: Any) -> "array.array[float]":
    return array.array("d", values)


def pose_msg(pose: Array) -> Pose:
    position = dict(zip("xyz", pose[:3, 3].tolist(), strict=True))
    orientation = dict(zip("xyzw", frames.quaternion(pose).tolist(), strict=True))
    return Pose(position=Point(**position), orientation=Quaternion(**orientation))


def transform_msg(header: Header, child: str, parent_from_child: Array) -> TransformStamped:
    """The header names the parent."""
    pose = pose_msg(parent_from_child)
    shift = Vector3(x=pose.position.x, y=pose.position.y, z=pose.position.z)
    transform = Transform(translation=shift, rotation=pose.orientation)
    return TransformStamped(header=header, child_frame_id=child, transform=transform)


def pose_from(message: Pose) -> Array:
    position = [getattr(message.position, axis) for axis in "xyz"]
    orientation = [getattr(message.orientation, axis) for axis in "xyzw"]
    if not np.isfinite(position + orientation).all() or not any(orientation):
        raise BadInputError("A pose needs a finite position and a quaternion that is not zero.")
    return frames.from_quaternion(position, orientation)


def outcome_msg(error: So101Error | None, success: str = "") -> Outcome:
    code = Code.SUCCESS if error is None else error.code
    remedy = "" if error is None else error.remedy
    return Outcome(code=int(code), name=code.label, message=str(error or success), remedy=remedy)


def raise_unless_success(outcome: Outcome) -> None:
    if outcome.code != Code.SUCCESS:
        raise error_for(outcome.code, outcome.message, outcome.remedy)


def error_string(error: So101Error) -> str:
    """For standard results, which have a place for text but not for our codes."""
    return f"{error.code.label}: {error}"


def names_a_code(text: str) -> bool:
    return text.partition(": ")[0].upper() in Code.__members__


def error_from_string(text: str) -> So101Error:
    label, _, message = text.partition(": ")
    code = Code.__members__.get(label.upper())
    return error_for(Code.BLOCKED, text) if code is None else error_for(code, message)


def joint_order(names: Sequence[str], wanted: Sequence[str]) -> list[int]:
    if sorted(names) != sorted(wanted):
        raise BadInputError(
            f"The joints named are [{', '.join(names)}]. Name each of these once, in any order: "
            f"{', '.join(wanted)}."
        )
    return [list(names).index(name) for name in wanted]


def trajectory_msg(trajectory: Trajectory, token: str) -> JointTrajectory:
    velocities, accelerations = trajectory.velocities, trajectory.accelerations
    points = [
        JointTrajectoryPoint(
            positions=doubles(trajectory.positions[index]),
            velocities=doubles([] if velocities is None else velocities[index]),
            accelerations=doubles([] if accelerations is None else accelerations[index]),
            time_from_start=Duration(**_split(time)),
        )
        for index, time in enumerate(trajectory.times.tolist())
    ]
    return JointTrajectory(header=Header(frame_id=token), joint_names=ARM_JOINTS, points=points)


def trajectory_from(message: JointTrajectory) -> Trajectory:
    order, points = joint_order(message.joint_names, ARM_JOINTS), message.points
    if not points or any(
        len(p.positions) != 5 or not {len(p.velocities), len(p.accelerations)} <= {0, 5}
        for p in points
    ):
        raise BadInputError(
            "A trajectory needs points with five positions, and five velocities and accelerations "
            "or none."
        )
    if any(any(point.effort) for point in points):
        raise BadInputError("The servos take no efforts. Leave them out of the trajectory.")

    def column(name: str, usable: bool = True) -> Array | None:
        rows = [getattr(point, name) for point in points]
        if usable and all(map(len, rows)):
            return np.array(rows)[:, order]
        if any(map(any, rows)):
            raise BadInputError(
                f"The trajectory's {name} cannot be used. Give velocities in every point or in "
                "none, and accelerations likewise, but only with velocities."
            )
        return None

    velocities = column("velocities")
    return Trajectory(
        np.array([seconds(point.time_from_start) for point in points]),
        np.array([point.positions for point in points])[:, order],
        velocities,
        column("accelerations", usable=velocities is not None),
    )


def scene_msg(scene: Scene) -> SceneEstimate:
    message = SceneEstimate(header=header(scene.stamp, BASE_FRAME))
    for part in _SCENE_PARTS:
        if (pose := getattr(scene, part)) is not None:
            setattr(message, f"{part}_found", True)
            setattr(message, part, pose_msg(pose))
    return message


def scene_from(message: SceneEstimate) -> Scene:
    found = [part for part in _SCENE_PARTS if getattr(message, f"{part}_found")]
    poses = {part: pose_from(getattr(message, part)) for part in found}
    return Scene(seconds(message.header.stamp), **poses)
