"""Free moves: from anywhere to a joint pose, over the table's contents and clear of the arm."""

import math
from collections.abc import Sequence
from itertools import product

import numpy as np

from so101_core import ik
from so101_core.collision import CollisionModel
from so101_core.config import Config
from so101_core.errors import OutOfReachError
from so101_core.frames import UP, Array, length, wrap
from so101_core.joints import ELBOW, GRIPPER, LIFT, ROLL
from so101_core.kinematics import ArmModel
from so101_core.trajectory import Trajectory, through

_CRUISE_HEIGHT = 0.06  # m over the table; twice the cube, so the arm passes over it
_LOW = 0.04  # m over the table, under which a pose is left and met from above
_SLACK = 0.01  # m that a path may dip, since a sagging arm starts below where it was sent
_CHECK_PERIOD = 0.06  # s between the poses of a path that are checked; the guard checks it again
_LINE_STEP = 0.02  # m between a line's waypoints; near enough for the joints' curves to be straight
_LINE_PITCH = 0.15  # rad between them, for the same reason; the whole hand swings with the pitch
_LINE_ROLL = 0.6  # rad likewise; what the jaws hold is near the roll's axis
_UNFOLD = 0.8  # rad by which the elbow opens, to take the hand away from the base
_CLEARING_STEPS = 21  # poses that are tried on the way home, a twentieth apart
_CLEAR_OF_BODY = 0.008  # m; room for the errors of the joints' zeros
_LIFT_OFF = 0.025  # m up from a low pose, by when the shoulder is under way
_LONG_LEVER = 0.07  # m of height for a radian; a joint with less cannot lower the hand much
_ROOM = 1e-3  # rad between a joint's two bounds, which the solver needs
_WARY_ROLL = 1.0  # rad/s; slow enough to meet the roll's stop without harm


class PathPlanner:
    def __init__(self, model: ArmModel, config: Config, roll_in_doubt: bool = False) -> None:
        """With its zero in doubt, the roll may meet its stop anywhere, so it turns slowly."""
        self.model, self._roll_in_doubt = model, roll_in_doubt
        self.collisions = CollisionModel(model)
        self._config = config
        poses = np.array([config.arm.home, config.arm.park])
        if model.camera_side < 0:
            poses[0, ROLL] = wrap(poses[0, ROLL] + math.pi)
        # An alignment may have taken some travel away.
        poses = np.clip(poses, model.lower[:5], model.upper[:5])
        self.home: Array = poses[0]
        self.park: Array = poses[1]

    def timed(self, waypoints: Sequence[Array], pace: float = 1.0) -> Trajectory:
        """Through the waypoints, at a share of the configured speed."""
        arm = self._config.arm
        speeds = np.full(5, arm.speed * pace)
        if self._roll_in_doubt:
            speeds[ROLL] = min(speeds[ROLL], _WARY_ROLL)
        return through(waypoints, speeds, arm.acceleration * pace**2)

    def free_move(self, start: Array, goal: Array, pace: float = 1.0) -> Trajectory:
        """From the six measured joints to `goal`. A low pose is left and met from above."""
        table, jaw = self._config.table.height, start[GRIPPER]
        objection = self.collisions.objection(np.append(goal[:5], jaw), table - _SLACK)
        if objection:
            raise OutOfReachError(f"There is no free path to that pose: {objection}.")
        ends = [start, np.append(goal[:5], jaw)]
        floor = min(table + _CRUISE_HEIGHT, *(self.collisions.lowest(q)[0] for q in ends)) - _SLACK
        leads, tails = ([self._way_up(q), self._unfolding(q), [q]] for q in ends)
        if lift_off := self.lift_off(start):
            leads.insert(0, [start, *lift_off, leads[0][-1]])
        upright = np.append(self.home[:ROLL], start[ROLL])
        detours = [[], [self.raised(goal, 0.04)], [upright], [upright, self.home]]
        for tail, lead, detour in product(tails, leads, detours):
            trajectory = self.timed([*lead, *detour, *reversed(tail)], pace)
            objection = self.objection(trajectory, jaw, floor)
            if objection is None:
                return trajectory
        raise OutOfReachError(f"There is no free path to that pose: {objection}.")

    def nearest_clear(self, goal: Array) -> Array:
        """For six joints that may touch something: five on the way home, which do not."""
        raised = goal.copy()
        raised[LIFT:ROLL] = self.home[LIFT:ROLL]
        for pose in np.linspace(goal, raised, _CLEARING_STEPS):
            if not self.collisions.objection(pose, self._config.table.height, _CLEAR_OF_BODY):
                break
        return np.asarray(pose[:GRIPPER])

    def line(self, start: Array, end: ik.ToolTarget) -> list[Array]:
        """Waypoints after `start` that take the target's point straight to it, turning evenly."""
        origin, _ = self.model.point_and_jacobian(start, end.point_in_tool)
        pitch, limits = self.model.pitch(start), ik.Limits.of(self.model)
        steps = max(
            length(end.position - origin) / _LINE_STEP,
            abs(end.pitch - pitch) / _LINE_PITCH,
            abs(end.roll - start[ROLL]) / _LINE_ROLL,
        )
        points = [start[:5]]
        for share in np.linspace(0, 1, 2 + int(steps))[1:]:
            target = ik.ToolTarget(
                origin + share * (end.position - origin),
                pitch + share * (end.pitch - pitch),
                start[ROLL] + share * (end.roll - start[ROLL]),
                end.point_in_tool,
            )
            points.append(ik.nearest(self.model, target, limits, points[-1]))
        return points[1:]

    def lift_off(self, start: Array) -> list[Array]:
        """The waypoint with which a move begins near the table. Higher up there is none."""
        return [self.leave(start, _LIFT_OFF * UP)] if self._is_low(start) else []

    def leave(self, start: Array, offset: Array) -> Array:
        """A waypoint some millimetres off, on the way to which no joint lowers the hand.

        A joint that sinks starts sooner than one that lifts against its friction. So on a straight
        line up, the hand may first dip. The pitch yields instead.
        """
        origin, jacobian = self.model.point_and_jacobian(start, np.zeros(3))
        limits = ik.Limits.of(self.model)
        for joint in np.flatnonzero(np.abs(jacobian[2, :ROLL]) > _LONG_LEVER):
            bound = limits.lower if jacobian[2, joint] > 0 else limits.upper
            bound[joint] = np.clip(
                start[joint], limits.lower[joint] + _ROOM, limits.upper[joint] - _ROOM
            )
        target = ik.ToolTarget(origin + offset, self.model.pitch(start), start[ROLL], np.zeros(3))
        return ik.nearest(self.model, target, limits, start)

    def objection(self, trajectory: Trajectory, jaw: float, floor: float) -> str | None:
        """Why the arm must not make this motion, or None. It may leave a touch it starts in."""
        leaving = True
        for time in np.append(np.arange(0, trajectory.duration, _CHECK_PERIOD), np.inf):
            objection = self.collisions.objection(np.append(trajectory.at(time), jaw), floor)
            if objection and (not leaving or time > trajectory.duration / 2):
                return objection
            leaving = leaving and objection is not None
        return None

    def _way_up(self, q: Array) -> list[Array]:
        """The pose and, if it is near the table, waypoints that back out of it."""
        return [q, self.raised(q, 0.03), self.raised(q, 0.06)] if self._is_low(q) else [q]

    def _is_low(self, q: Array) -> bool:
        return self.collisions.lowest(q)[0] < self._config.table.height + _LOW

    def _unfolding(self, q: Array) -> list[Array]:
        """For a hand so near the base that backing out would meet it: the elbow opens first."""
        opened = q.copy()
        opened[ELBOW] = max(q[ELBOW] - _UNFOLD, self.model.lower[ELBOW])
        return [q, opened]

    def raised(self, q: Array, distance: float) -> Array:
        """Up, and back along the jaws."""
        tool = self.model.tool_pose(q)
        back = 0.6 * UP - 0.4 * tool[:3, 2]
        target = ik.ToolTarget(
            tool[:3, 3] + distance * back, self.model.pitch(q), q[ROLL], np.zeros(3)
        )
        return ik.nearest(self.model, target, ik.Limits.of(self.model), q)
