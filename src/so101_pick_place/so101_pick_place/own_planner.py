"""The default FreePlanner. It knows the table, the arm, and what the move says is on the table."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from so101_core import ik
from so101_core.config import Config
from so101_core.errors import BlockedError
from so101_core.frames import UP, Array, apply
from so101_core.joints import GRIPPER, LIFT, PAN, ROLL
from so101_core.kinematics import ArmModel
from so101_core.paths import PathPlanner
from so101_core.ports import FreeMove
from so101_core.solids import CONTAINERS, Solid, points_of
from so101_core.trajectory import Trajectory

_CLEARANCE = 0.012  # m from a thing; its measure errs by half of it, and a quick arm lags
_USUAL_TOP = 0.06  # m; paths clear so much, since in one view a tall thing may seem to lie
_TIGHTER = 0.8  # of an end's gap, for the rounding of the path's corners
_GRAZE = 0.001  # m less again, since even the way straight up may narrow it by that
_AT_AN_END = 0.03  # m to the side, within which a path may be as tight as that end is
_MORE_HEIGHT = (0.0, 0.03, 0.06)  # m over the tallest thing, for each try
_CHECK_PERIOD = 0.04  # s between checked poses, in which the hand moves less than it is wide
_LIMIT_MARGIN = 0.04  # rad from the joints' stops
_SWING_CLEARANCE = 0.02  # m over the table; the lift has left at least twice that


def _timed(paths: PathPlanner, way: list[Array]) -> Trajectory:
    """Without the waypoints that repeat the one before."""
    moved = (b for a, b in itertools.pairwise(way) if np.abs(b - a).max() > 1e-3)
    return paths.timed([way[0], *moved])


def _at_its_tallest(solid: Solid) -> Solid:
    """A container's rim shows its height, in any view."""
    if solid.form in CONTAINERS:
        return solid
    return replace(solid, form="brick", height=max(solid.height, _USUAL_TOP))


class OwnPlanner:
    def __init__(self, model: ArmModel, config: Config, roll_in_doubt: bool = False) -> None:
        self._model, self._config, self._roll_in_doubt = model, config, roll_in_doubt

    def plan(self, move: FreeMove) -> Trajectory:
        offsets = move.joint_offsets
        model = self._model if offsets is None else self._model.with_offsets(offsets)
        paths = PathPlanner(model, self._config, self._roll_in_doubt and offsets is None)
        if move.obstacles:
            return self._over_obstacles(paths, move)
        if move.held is not None:
            swing = self._swing(paths, move, move.held[:3, 3])
            if not paths.objection(
                swing, move.start[GRIPPER], self._config.table.height + _SWING_CLEARANCE
            ):
                return swing
        return paths.free_move(move.start, move.goal)

    def _over_obstacles(self, paths: PathPlanner, move: FreeMove) -> Trajectory:
        """The lowest of a few ways that go up, across and down."""
        start, goal, measured = move.start, move.goal[:5], points_of(move.obstacles)
        jaw = max(start[GRIPPER], move.jaw or -np.inf)
        held = (
            None if move.held is None or move.size is None else (move.held, np.divide(move.size, 2))
        )

        def gap(q: Array, points: Array = measured) -> float:
            return paths.collisions.gap_to(np.append(q[:5], jaw), points, _CLEARANCE, held)

        ends = [
            (paths.model.tool_pose(q)[:2, 3], gap(q) * _TIGHTER - _GRAZE) for q in (start, goal)
        ]

        def is_clear(q: Array, on_the_way: Array) -> bool:
            """An end that is tight already may be left or met as tightly."""
            place = paths.model.tool_pose(q)[:2, 3]
            near = [least for end, least in ends if math.dist(end, place) < _AT_AN_END]
            return gap(q) >= min(near) if near else gap(q, on_the_way) >= _CLEARANCE * _TIGHTER

        floor = min(paths.collisions.lowest(np.append(q[:5], jaw))[0] for q in (start, goal))
        floor = min(floor, self._config.table.height + _SWING_CLEARANCE) - _CLEARANCE
        up_first = bool(held) or any(least <= 0 for _, least in ends)
        ways = (_timed(paths, way) for way in self._ways(paths, move, jaw, up_first))
        tallest = points_of(map(_at_its_tallest, move.obstacles))
        for on_the_way, each_way in zip((tallest, measured), itertools.tee(ways), strict=True):
            for trajectory in each_way:
                times = np.arange(0, trajectory.duration, _CHECK_PERIOD)
                clear = all(is_clear(trajectory.at(time), on_the_way) for time in times)
                if clear and not paths.objection(trajectory, jaw, floor):
                    return trajectory
        raise BlockedError(
            "There is no path past the things on the table.", "Move the tallest aside."
        )

    def _ways(
        self, paths: PathPlanner, move: FreeMove, jaw: float, up_first: bool
    ) -> Iterator[list[Array]]:
        """Their waypoints, the best first. With `up_first`, the direct way is the last resort."""
        start, goal = move.start, move.goal[:5]
        upright = [np.append([q[PAN], *paths.home[LIFT:ROLL]], q[ROLL]) for q in (start, goal)]
        usual = self._config.table.height + _USUAL_TOP
        top = max(usual, *(solid.top for solid in move.obstacles)) + 2 * _CLEARANCE
        lift_off = paths.lift_off(start)
        for lead in ([start, *lift_off], [start]) if lift_off else ([start],):
            rises = [
                [self._raised(paths, q, jaw, top + more, move) for q in (lead[-1], goal)]
                for more in _MORE_HEIGHT
            ]
            detours = [*rises, [rises[0][0], *upright, rises[0][1]], [upright[0], rises[0][1]]]
            for detour in [*detours, []] if up_first else [[], *detours]:
                yield [q[:5] for q in (*lead, *detour, goal)]

    def _raised(
        self, paths: PathPlanner, q: Array, jaw: float, height: float, move: FreeMove
    ) -> Array:
        """Straight up, until the hand and what it holds are that high."""
        model = paths.model
        tool, lowest = model.tool_pose(q), paths.collisions.lowest(np.append(q[:5], jaw))[0]
        if move.held is not None and move.size is not None:
            pose = tool @ move.held
            lowest = min(lowest, pose[2, 3] - np.abs(pose[2, :3]) @ move.size / 2)
        if lowest >= height:
            return q[:5]
        target = ik.ToolTarget(
            tool[:3, 3] + (height - lowest) * UP, model.pitch(q), q[ROLL], np.zeros(3)
        )
        return ik.nearest(model, target, ik.Limits.of(model, _LIMIT_MARGIN), q)

    def _swing(self, paths: PathPlanner, move: FreeMove, centre_in_tool: Array) -> Trajectory:
        """Around the base rather than across it, by way of a raised point."""
        model, config = paths.model, self._config
        halfway = (move.start[:5] + move.goal) / 2
        middle = apply(model.tool_pose(halfway), centre_in_tool)
        middle[2] = max(middle[2], config.table.height + config.pick.carry_height)
        raised = ik.ToolTarget(middle, model.pitch(halfway), halfway[ROLL], centre_in_tool)
        via = ik.nearest(model, raised, ik.Limits.of(model), halfway)
        return paths.timed([move.start, via, move.goal])
