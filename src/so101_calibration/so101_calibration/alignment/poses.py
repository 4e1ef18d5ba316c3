"""Chooses from where to look, and how to get there, for an arm whose zeros are in doubt."""

import itertools
import math

import numpy as np

from so101_core import ik
from so101_core.frames import Array, apply, inverse, length
from so101_core.joints import ELBOW, FLEX, LIFT, PAN, ROLL
from so101_core.paths import PathPlanner
from so101_core.trajectory import Trajectory
from so101_core.workcell import Workcell

_ABOVE_CUBE = 0.012  # m kept above the cube's height, since the cube may lie anywhere
_SELF_CLEARANCE = 0.003  # m kept between the arm's own parts, beyond what the zeros may take
_LIMIT_MARGIN = 0.06  # rad kept from a joint's stop, beyond the doubt in its zero
_CHECK_PERIOD = 0.08  # s between the poses of a move that are checked; bounds the cost
_TRIES = 40  # random poses for each view; bounds the search
_FLATTEST_VIEW = math.radians(32)  # rad above the table; a tag seen flatter has poor corners
_PACE = 0.8  # share of the usual speed, since the zeros are in doubt
_DISTANCES = 0.12, 0.2  # m from camera to tag at the first try; near, so that the tag looks large
_BACKING_AWAY = 0.2  # m farther at the last try, where more poses are safe
_UNROLLING = 0.6  # share of the roll that is given up by the last try, for the same reason
_PITCHES = -10, 90  # deg; from just above level to straight down, so that the views differ
_BESIDE = 0.4  # rad of each joint
_WELL_IN_VIEW = 0.22  # rad from the camera's axis; half way to the picture's edge
_AIMED = 0.01  # m by which the nearest reachable pose may miss its aim


class PoseChooser:
    """Works in the measured joints: the true ones less the zeros, give or take `doubt`."""

    def __init__(
        self, known: Workcell, doubt: float, jaw: float, roll: float | None = None
    ) -> None:
        """With `roll`, the wrist stays at that reading, and its zero may be anything."""
        self.model, config = known.model, known.config
        self._paths, self._zeros = PathPlanner(self.model, config), np.array(known.alignment.zeros)
        self._jaw, self._roll = jaw, roll
        self._limits = ik.Limits.of(self.model, doubt + _LIMIT_MARGIN)
        self._floor = config.table.height + config.cube.size + _ABOVE_CUBE
        self._errors = np.zeros((8, 6))
        self._errors[:, [LIFT, ELBOW, FLEX]] = list(itertools.product((-doubt, doubt), repeat=3))
        self.home = np.clip(self._paths.home, self._limits.lower, self._limits.upper) - self._zeros
        self.home[:ROLL] = self._paths.home[:ROLL] - self._zeros[:ROLL]
        if roll is not None:
            self.home[ROLL] = roll
            self._limits.lower[ROLL] = self._limits.upper[ROLL] = roll + self._zeros[ROLL]
            turns = np.outer(np.arange(4) * math.pi / 2, np.eye(6)[ROLL])
            self._errors = (self._errors + turns[:, None]).reshape(-1, 6)

    def rolls(self, widest: float, count: int) -> Array:
        """So many, counted from level, and as far to each side of it as the travel allows."""
        room = (
            np.array([self._limits.lower[ROLL], self._limits.upper[ROLL]]) - self.model.level_roll
        )
        middle = np.clip(0, room[0] + widest / 2, room[1] - widest / 2)
        first, last = np.clip([middle - widest, middle + widest], *room)
        return np.asarray(np.linspace(first, last, count))

    def looking_at(
        self,
        point: Array,
        roll: float,
        spread: float,
        rng: np.random.Generator,
        below: float = 0.0,
        distances: tuple[float, float] = _DISTANCES,
    ) -> Array | None:
        """A safe pose that has the point within `spread` of the picture's centre, if there is one.

        `below` moves that centre toward the jaws; both are tangents. `roll` counts from level. Of
        the poses tried, later ones keep farther away.
        """
        model, tool_from_camera = self.model, self.model.tool_from_camera()
        toward_jaws = inverse(tool_from_camera)[:2, 3]
        for attempt in range(_TRIES):
            distance = rng.uniform(*distances) + _BACKING_AWAY * attempt / _TRIES
            aside = rng.uniform(-spread, spread, 2) + below * toward_jaws / length(toward_jaws)
            pitch = math.radians(rng.uniform(*_PITCHES))
            aim = apply(tool_from_camera, distance * np.append(aside, 1.0))
            turn = model.level_roll + roll * (1 - _UNROLLING * attempt / _TRIES)
            q = ik.nearest(model, ik.ToolTarget(point, pitch, turn, aim), self._limits)
            way = model.camera_pose(q)[:3, 3] - point
            steep = way[2] > math.sin(_FLATTEST_VIEW) * length(way)
            aimed = length(apply(model.tool_pose(q), aim) - point) < _AIMED
            if steep and aimed and self.is_safe(q - self._zeros):
                return q - self._zeros
        return None

    def beside(self, pose: Array, point: Array, rng: np.random.Generator) -> Array | None:
        """Another safe pose near this one, from which the point is as well in view."""

        def off_centre(q: Array) -> float:
            x, y, z = apply(inverse(self.model.camera_pose(q)), point).tolist()
            return math.atan2(math.hypot(x, y), z)

        most = max(off_centre(pose + self._zeros), _WELL_IN_VIEW)
        for _ in range(_TRIES * _TRIES):
            q = pose + self._zeros + np.append(rng.uniform(-_BESIDE, _BESIDE, 4), 0)
            q = np.clip(q, self._limits.lower, self._limits.upper)
            if off_centre(q) <= most and self.is_safe(q - self._zeros):
                return np.asarray(q - self._zeros)
        return None

    def holding_at(self, point: Array, pitch: float, roll: float) -> Array | None:
        """A safe pose with the fingertips at the point, and about this pitch, if there is one."""
        model = self.model
        target = ik.ToolTarget(point, pitch, model.level_roll + roll, np.zeros(3))
        q = ik.nearest(model, target, self._limits)
        there = length(model.tool_pose(q)[:3, 3] - point) < _AIMED
        return q - self._zeros if there and self.is_safe(q - self._zeros) else None

    def is_safe(self, q: Array) -> bool:
        collisions, true = self._paths.collisions, np.append(q[:5] + self._zeros, self._jaw)
        return not any(
            collisions.objection(true + error, self._floor, _SELF_CLEARANCE)
            for error in self._errors
        )

    def way_home(self, start: Array) -> Trajectory:
        """From the six measured joints, however low or folded the arm is."""
        true = start + np.append(self._zeros, 0.0)
        path = self._paths.free_move(true, self.home + self._zeros, _PACE)
        positions, velocities = path.positions - self._zeros, path.velocities
        if self._roll is not None and velocities is not None:
            positions[:, ROLL], velocities = self._roll, velocities * (np.arange(5) != ROLL)
        return Trajectory(path.times, positions, velocities)

    def move(self, start: Array, goal: Array) -> Trajectory | None:
        """Straight there or by way of the upright pose, whichever is safe however the zeros lie."""
        upright = np.append(self.home[:4], (start[4] + goal[4]) / 2)
        upright[PAN] = (start[PAN] + goal[PAN]) / 2
        for detour in ([], [(start[:5] + goal + upright) / 3], [upright]):
            trajectory = self._paths.timed([start, *detour, goal], _PACE)
            # Both ends are known to be safe, and the arm rests a little off the first.
            times = np.arange(0.25, trajectory.duration - 0.2, _CHECK_PERIOD)
            if all(self.is_safe(trajectory.at(time)) for time in times):
                return trajectory
        return None
