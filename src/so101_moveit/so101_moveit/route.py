"""A whole free move: out of a tight spot, along a searched path, and down to the goal.

A sampling planner refuses a start or a goal that is within its padding of anything, and a pick has
several: jaws around the cube, a hover above it, a parked arm on its stops. Short straight legs
join these to open space.
"""

import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from typing import Protocol

import numpy as np

from so101_core.config import Config
from so101_core.errors import BadInputError, BlockedError
from so101_core.frames import Array, length
from so101_core.joints import ARM_JOINTS, GRIPPER, ROLL
from so101_core.kinematics import ArmModel
from so101_core.paths import PathPlanner
from so101_core.ports import FreeMove
from so101_core.trajectory import Trajectory

# Radians. The driver keeps to the calibrated travel, which wrong zeros shift against the URDF's.
_LIMIT_MARGIN = 0.12
_LARGEST_OFFSET = 0.5  # rad; twice what a pick ever fits
_SPACING = 0.06  # rad between waypoints, so that the timed curve keeps to the path
_CHECK_STEP = 0.03  # rad between checked poses, or about 1 cm at the hand
_RISES = (0.03, 0.06, 0.09, 0.12)  # m that a leg may go up, the shortest first
_SHARES_TO_HOME = (0.1, 0.25, 0.5)  # of the way there, for a leg that cannot go up
_TABLE_SLACK = 0.01  # m that a path may dip, since a sagging arm starts below where it was sent
_CHECK_PERIOD = 0.02  # s between checked poses, in which the hand moves less than the padding

_REMEDY = "Move the obstacle, or take it out of the planning scene, and send the goal again."


class Space(Protocol):
    """The planning scene for one move. Poses are the five measured joints."""

    def free(self, q: Array) -> bool:
        """Whether the padded arm clears everything, so that a search may begin or end here."""

    def near_obstacle(self, q: Array) -> bool:
        """Whether one of the user's obstacles is within the padding."""

    def in_obstacle(self, q: Array) -> bool:
        """Whether the arm, or what it holds, touches one of the user's obstacles."""

    def obstacles(self) -> Sequence[str]: ...

    def search(self, start: Array, goal: Array, lower: Array, upper: Array) -> Array | None:
        """Waypoints from one free pose to another, between the bounds."""


class Router:
    def __init__(self, model: ArmModel, config: Config, move: FreeMove) -> None:
        offsets = np.zeros(5) if move.joint_offsets is None else move.joint_offsets
        if not np.isfinite([*move.start, *move.goal, *offsets]).all():
            raise BadInputError("A move must hold finite numbers only, no NaN or infinity.")
        if np.abs(offsets).max() > _LARGEST_OFFSET:
            raise BadInputError(f"Joint offsets may be at most {_LARGEST_OFFSET} rad.")
        for name, q, low, high in zip(
            ARM_JOINTS, move.goal, model.lower, model.upper, strict=False
        ):
            if not low <= q <= high:
                raise BadInputError(
                    f"{name} cannot go to {q:.3f} rad. Keep it between {low:.3f} and {high:.3f}."
                )
        self._model, self._move = model.with_offsets(offsets), move
        self._paths, self._table = PathPlanner(self._model, config), config.table.height
        self._lower, self._upper = self._model.lower[:5], self._model.upper[:5]

    def plan(self, space: Space) -> Trajectory:
        start, goal = self._move.start[:5], self._move.goal[:5]
        names = ", ".join(space.obstacles()) or "none"

        def blocked(why: str) -> BlockedError:
            return BlockedError(f"MoveIt has no path: {why} (obstacles: {names}). {_REMEDY}")

        if space.in_obstacle(start):
            raise blocked("the arm is inside an obstacle")
        if space.near_obstacle(goal):
            raise blocked("the goal is in an obstacle, or within the padding of one")
        if objection := self._paths.collisions.objection(
            np.append(goal, self._move.start[GRIPPER]), self._table - _TABLE_SLACK
        ):
            raise BlockedError(f"MoveIt has no path: at the goal, {objection}. Choose another.")
        if (lead := self._way_out(start, space, space.in_obstacle)) is None:
            raise blocked("the arm cannot back out of where it is")
        if (tail := self._way_out(goal, space, space.near_obstacle)) is None:
            raise blocked("the goal cannot be approached")

        lower = np.min([self._lower + _LIMIT_MARGIN, lead[-1], tail[-1]], axis=0)
        upper = np.max([self._upper - _LIMIT_MARGIN, lead[-1], tail[-1]], axis=0)
        if (found := space.search(lead[-1], tail[-1], lower, upper)) is None:
            raise blocked("it found no way around in the time allowed")
        trajectory = self._paths.timed(_spaced([*lead, *found, *reversed(tail)], _SPACING))
        # Timing rounds the corners a little, so what will be driven is checked once more.
        times = np.arange(0, trajectory.duration, _CHECK_PERIOD)
        if any(space.in_obstacle(trajectory.at(time)) for time in times):
            raise blocked("the only way that it found grazes an obstacle")
        return trajectory

    def _way_out(
        self, q: Array, space: Space, forbidden: Callable[[Array], bool]
    ) -> list[Array] | None:
        """From the pose to a free one. It may leave a touch of the table, the cube or itself."""
        jaw = self._move.start[GRIPPER]
        lowest = self._paths.collisions.lowest(np.append(q, jaw))[0]
        floor = min(lowest, self._table + 2 * _TABLE_SLACK) - _TABLE_SLACK
        for way in self._ways(q):
            if (
                space.free(way[-1])
                and not any(map(forbidden, _spaced(way, _CHECK_STEP)))
                and self._paths.objection(self._paths.timed(way), jaw, floor) is None
            ):
                return way
        return None

    def _ways(self, q: Array) -> Iterator[list[Array]]:
        """Shortest first: nowhere, up and back along the jaws, or part of the way home."""
        inside = np.clip(q, self._lower + 1e-3, self._upper - 1e-3)
        yield [q, inside]
        way = [q]
        for rise in _RISES:
            way = [*way, self._paths.raised(inside, rise)]
            yield way
        upright = np.append(self._paths.home[:ROLL], inside[ROLL])
        for share in _SHARES_TO_HOME:
            yield [q, inside + share * (upright - inside)]


def _spaced(waypoints: Sequence[Array], step: float) -> list[Array]:
    """Evenly along the same straight legs, so that a curve through them stays near those."""
    along = np.cumsum([0, *(length(b - a) for a, b in itertools.pairwise(waypoints))])
    places = np.linspace(0, along[-1], math.ceil(along[-1] / step) + 1)
    return list(np.column_stack([np.interp(places, along, q) for q in np.array(waypoints).T]))
