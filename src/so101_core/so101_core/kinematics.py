"""Forward kinematics, Jacobian and gravity load of the arm.

`q` holds the five arm joints in the order of ARM_JOINTS, optionally followed by the gripper.
The arm is a turntable, three parallel hinges and a roll, so a tool pose is a position, a pitch
(the approach's angle below the horizontal: pi/2 is straight down) and a roll (the joint itself).
"""

import copy
import math
from functools import cache, lru_cache
from itertools import accumulate

import numpy as np
from numpy.typing import ArrayLike

from so101_core.errors import BadInputError
from so101_core.frames import (
    BASE_FRAME,
    TOOL_FRAME,
    WRIST_CAMERA_FRAME,
    Array,
    apply,
    cross,
    inverse,
    transform,
    turn_z,
    wrap,
)
from so101_core.joints import ELBOW, FLEX, JOINTS, LIFT, PAN, ROLL
from so101_core.mounts import DEFAULT_MOUNT, MOUNTS
from so101_core.urdf import RobotDescription, load_description

GRAVITY = 9.81  # m/s^2
ROLL_SEAM = math.pi - 0.07
"""Radians to which wrist_roll may go from its encoder's middle. The reading jumps at half a turn,
and a servo that overshoots that runs on at full power."""
_UNTURNED = np.tile(np.eye(4), (6, 1, 1))


class ArmModel:
    def __init__(self, description: RobotDescription) -> None:
        self.description = description
        self._pan_offset = 0.0
        joints = [description.joints[name] for name in JOINTS]
        self._origins = np.array([joint.parent_from_child for joint in joints])
        self.lower, self.upper = np.array([joint.limits for joint in joints], dtype=float).T

        self.mounts: dict[str, tuple[int, Array]] = {BASE_FRAME: (0, np.eye(4))}
        """For each link, the entry of `bodies` that carries it, and its pose there."""
        for joint in description.joints.values():
            if joint.limits is None:
                body, body_from_parent = self.mounts[joint.parent]
                self.mounts[joint.child] = body, body_from_parent @ joint.parent_from_child
            else:
                self.mounts[joint.child] = JOINTS.index(joint.name) + 1, np.eye(4)

        moments = np.zeros((7, 4))
        for link in description.links.values():
            body, body_from_link = self.mounts[link.name]
            moments[body] += link.mass * body_from_link @ [*link.centre_of_mass, 1]
        self._mass_moments = moments[1:].tobytes()

        links = list(description.links.values())
        self._link_bodies = np.array([self.mounts[link.name][0] for link in links])
        self._carried_links = self._link_bodies > np.arange(5)[:, None]
        self._link_centres = np.array(
            [self.mounts[k.name][1] @ transform(k.centre_of_mass) for k in links]
        )
        self._link_masses = np.array([link.mass for link in links])
        self._link_spins = np.array([link.inertia for link in links])

        zero = np.zeros(5)
        bodies = self.bodies(zero)
        self.pan_axis: Array = bodies[PAN + 1, :3, 3]
        self._pan_sign = float(bodies[PAN + 1, 2, 2])
        self._roll_sign = float(bodies[ROLL + 1, :3, 2] @ self.tool_pose(zero)[:3, 2])
        self.pitch_gradient: Array = np.round(bodies[1:6, 1, 2])
        self._pitch_at_zero = self.pitch_of(self.tool_pose(zero)[:3, 2], 0.0)
        upper_arm, forearm = np.diff(bodies[LIFT + 1 : FLEX + 2, :3, 3], axis=0)
        self.straight_elbow = math.atan2(forearm[2], forearm[0]) - math.atan2(
            upper_arm[2], upper_arm[0]
        )
        """The elbow angle at which the arm is singular. We stay on the elbow-up side of it."""
        self.level_roll = self.roll_toward(zero, np.array([0.0, 1.0, 0.0]))
        """The roll with the camera on top and the jaws side by side."""
        self.camera_side = math.copysign(1, self.tool_from_camera()[1, 3])
        """1 if the camera is on the +y side of the tool, and otherwise -1."""
        if self.camera_side * self.tool_pose(np.array([0, 0, 0, 0, self.level_roll]))[2, 1] < 0:
            self.level_roll = wrap(self.level_roll + math.pi)

    def with_offsets(self, offsets: Array) -> "ArmModel":
        """The model of an arm whose five true angles are its measured ones plus `offsets`."""
        model, shift = copy.copy(self), np.append(offsets, 0.0)
        model._origins = self._origins @ np.array([turn_z(angle) for angle in shift])
        model._pan_offset += shift[PAN]
        model._pitch_at_zero = self.pitch(offsets)
        model.straight_elbow -= shift[ELBOW]
        model.level_roll -= shift[ROLL]
        model.lower = np.maximum(self.lower, self.lower - shift)
        model.upper = np.minimum(self.upper, self.upper - shift)
        return model

    def as_built(self, level_from_base: Array, camera_error: Array, zeros: Array) -> "ArmModel":
        """With a tilted base, a shifted wrist camera, and the travel that `zeros` leave."""
        model, (body, mount) = copy.copy(self), self.mounts[WRIST_CAMERA_FRAME]
        model._origins = np.array([level_from_base @ self._origins[PAN], *self._origins[LIFT:]])
        model.mounts = self.mounts | {WRIST_CAMERA_FRAME: (body, mount @ camera_error)}
        # The roll's range is not its stops, but the encoder's whole turn.
        lower, upper = self.lower.copy(), self.upper.copy()
        lower[ROLL], upper[ROLL] = -ROLL_SEAM, ROLL_SEAM
        model.lower = np.maximum(self.lower, lower + zeros)
        model.upper = np.minimum(self.upper, upper + zeros)
        return model

    def bodies(self, q: Array) -> Array:
        """The poses in base_link of the base and of the link after each joint: 7 x 4 x 4."""
        return _bodies(self._origins.tobytes(), np.asarray(q, float).tobytes()).copy()

    def link_pose(self, q: Array, link: str) -> Array:
        body, body_from_link = self.mounts[link]
        return np.asarray(self.bodies(q)[body] @ body_from_link)

    def tool_pose(self, q: Array) -> Array:
        return self.link_pose(q, TOOL_FRAME)

    def camera_pose(self, q: Array) -> Array:
        return self.link_pose(q, WRIST_CAMERA_FRAME)

    def camera_poses(self, qs: Array) -> Array:
        body, body_from_camera = self.mounts[WRIST_CAMERA_FRAME]
        return np.asarray(self.body_poses(qs, body) @ body_from_camera)

    def body_poses(self, qs: Array, body: int) -> Array:
        """One entry of `bodies` for a row of joints each, at a fraction of the cost."""
        poses, turns = np.eye(4), np.tile(np.eye(4), (len(qs), 1, 1))
        for origin, angles in zip(self._origins[:body], qs.T, strict=False):
            turns[:, 0, 0] = turns[:, 1, 1] = np.cos(angles)
            turns[:, 1, 0], turns[:, 0, 1] = np.sin(angles), -np.sin(angles)
            poses = poses @ origin @ turns
        return poses

    def tool_from_camera(self) -> Array:
        return np.asarray(inverse(self.mounts[TOOL_FRAME][1]) @ self.mounts[WRIST_CAMERA_FRAME][1])

    def point_and_jacobian(self, q: Array, point_in_tool: ArrayLike) -> tuple[Array, Array]:
        """Where a point on the tool is, and its 6 x 5 Jacobian: linear rows, then angular."""
        bodies = self.bodies(q)
        body, body_from_tool = self.mounts[TOOL_FRAME]
        point = apply(bodies[body] @ body_from_tool, point_in_tool)
        axes, origins = bodies[1:6, :3, 2], bodies[1:6, :3, 3]
        return point, np.concatenate([cross(axes, point - origins), axes], axis=1).T

    def gravity_torque(self, q: Array) -> Array:
        """N*m that each of the six joints must exert to hold the pose."""
        # Newton and Euler's recursion, on plain floats, since the driver needs two in each cycle.
        links, angles = _links(self._origins.tobytes(), self._mass_moments), [*q.tolist(), 0.0]
        x, y, z, ups, torques = 0.0, 0.0, GRAVITY, [], []
        for ((a, b, c, d, e, f, g, h, i), *_), angle in zip(links, angles, strict=False):
            cos, sin = math.cos(angle), math.sin(angle)
            x, y, z = a * x + d * y + g * z, b * x + e * y + h * z, c * x + f * y + i * z
            x, y = cos * x + sin * y, cos * y - sin * x
            ups.append((x, y, cos, sin))
        x = y = z = 0.0  # the first moment of all that a joint carries, in its own frame
        for (turn, own, shifted), (up_x, up_y, cos, sin) in zip(
            links[::-1], ups[::-1], strict=True
        ):
            x, y, z = x + own[0], y + own[1], z + own[2]
            torques.append(x * up_y - y * up_x)
            (a, b, c, d, e, f, g, h, i), x, y = turn, cos * x - sin * y, sin * x + cos * y
            x, y, z = a * x + b * y + c * z, d * x + e * y + f * z, g * x + h * y + i * z
            x, y, z = x + shifted[0], y + shifted[1], z + shifted[2]
        return np.array(torques[::-1])

    def link_inertias(self, q: Array) -> Array:
        """kg*m^2 of all that each arm joint carries, about its axis, with the motors left out."""
        bodies = self.bodies(q)
        poses, axes = bodies[self._link_bodies] @ self._link_centres, bodies[1:6, None, :3, 2]
        levers = cross(axes, poses[:, :3, 3] - bodies[1:6, None, :3, 3])
        own = np.einsum("jlk,lki->jli", axes, poses[:, :3, :3]) ** 2
        each = self._link_masses * (levers**2).sum(axis=2) + (own * self._link_spins).sum(axis=2)
        return np.asarray((each * self._carried_links).sum(axis=1))

    def pitch(self, q: Array) -> float:
        return self._pitch_at_zero + float(self.pitch_gradient @ q[:5])

    def pointing(self, pan: float, pitch: float, roll: float) -> Array:
        """Five joints that give the tool this direction, wherever that puts it."""
        q = np.zeros(5)
        q[PAN], q[ROLL] = pan, roll
        q[FLEX] = (pitch - self.pitch(q)) * self.pitch_gradient[FLEX]
        return q

    def outward(self, pan: float) -> Array:
        """The horizontal direction in which the arm points."""
        return turn_z(self._pan_sign * (pan + self._pan_offset))[:3, 0]

    def pan_toward(self, point: Array) -> float:
        x, y, _ = point - self.pan_axis
        return self._pan_sign * math.atan2(y, x) - self._pan_offset

    def reach(self, point: Array) -> float:
        """A point's horizontal distance from the pan axis."""
        return math.hypot(*(point - self.pan_axis)[:2])

    def pitch_of(self, approach: Array, pan: float) -> float:
        """The pitch that comes nearest to an approach direction at this pan."""
        return math.atan2(-approach[2], float(approach @ self.outward(pan)))

    def roll_toward(self, q: Array, direction: Array) -> float:
        """The roll, within half a turn of q's, that best lines the tool's x up with `direction`."""
        x, y, _ = direction @ self.tool_pose(q)[:3, :3]
        return float(q[ROLL]) + self._roll_sign * math.atan2(y, x)


@lru_cache(maxsize=16)
def _bodies(origins: bytes, q: bytes) -> Array:
    """A cycle of the driver asks for the same pose several times, and a resting arm always does."""
    angles, turns = np.frombuffer(q.ljust(6 * 8, b"\0")), _UNTURNED.copy()
    cos, sin = np.cos(angles), np.sin(angles)
    turns[:, 0, 0] = turns[:, 1, 1] = cos
    turns[:, 0, 1], turns[:, 1, 0] = -sin, sin
    parent_from_child = np.frombuffer(origins).reshape(6, 4, 4) @ turns
    return np.array([_UNTURNED[0], *accumulate(parent_from_child, np.ndarray.dot)])


@lru_cache(maxsize=16)
def _links(origins: bytes, mass_moments: bytes) -> list[tuple[list[float], ...]]:
    """Each joint's rotation, its link's first moment, and what its offset adds to its parent's."""
    poses, moments = np.frombuffer(origins).reshape(6, 4, 4), np.frombuffer(mass_moments)
    moments = moments.reshape(6, 4)
    carried = moments[::-1, 3:].cumsum(axis=0)[::-1]
    columns = poses[:, :3, :3].reshape(6, 9), moments[:, :3], carried * poses[:, :3, 3]
    return list(zip(*(column.tolist() for column in columns), strict=True))


@cache
def load_model(
    name: str = "so101", mount: str = DEFAULT_MOUNT, camera_pose: tuple[float, ...] = ()
) -> ArmModel:
    """The arguments are the configuration's arm.model, arm.camera_mount and arm.camera_pose."""
    if name not in ("so101", "so100"):
        raise BadInputError(f"There is no model {name!r}. Choose so101 or so100.")
    if mount not in MOUNTS:
        raise BadInputError(f"There is no mount {mount!r}. Choose from: {', '.join(MOUNTS)}.")
    return ArmModel(load_description(name, mount, camera_pose))
