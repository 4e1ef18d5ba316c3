"""Chooses from where to look, and how to get there, for an arm whose zeros are in doubt."""

import itertools
import math

import numpy as np

from so101_core import ik
from so101_core.config import Config
from so101_core.frames import Array, apply, length
from so101_core.joints import ELBOW, FLEX, LIFT, PAN
from so101_core.kinematics import ArmModel
from so101_core.paths import PathPlanner
from so101_core.trajectory import Trajectory

_ABOVE_CUBE = 0.012
_SELF_CLEARANCE = 0.003
_LIMIT_MARGIN = 0.06
_CHECK_PERIOD = 0.08
_TRIES = 40
_FLATTEST_VIEW = math.radians(32)
_PACE = 0.8


class PoseChooser:
    """Works in the measured joints, which are the true ones less `zeros`, give or take `doubt`."""

    def __init__(
        self, model: ArmModel, config: Config, zeros: Array, doubt: float, jaw: float
    ) -> None:
        self._model, self._paths = model, PathPlanner(model, config)
        self._zeros, self._jaw = zeros, jaw
        self._limits = ik.Limits.of(model, doubt + _LIMIT_MARGIN)
        self._floor = config.table.height + config.cube.size + _ABOVE_CUBE
        self._errors = np.zeros((8, 6))
        self._errors[:, [LIFT, ELBOW, FLEX]] = list(itertools.product((-doubt, doubt), repeat=3))

    def looking_at(
        self, point: Array, roll: float, spread: float, rng: np.random.Generator, below: float = 0.0
    ) -> Array | None:
        """A safe pose that has the point within `spread` of the picture's centre, if there is one.

        `below` moves that centre down; both are tangents. `roll` counts from level. Of the poses
        tried, later ones keep farther away.
        """
        model = self._model
        for attempt in range(_TRIES):
            distance = rng.uniform(0.12, 0.2) + 0.2 * attempt / _TRIES
            ray = np.append(rng.uniform(-spread, spread, 2) + np.array([0, below]), 1.0)
            pitch = math.radians(rng.uniform(-10, 90))
            aim = apply(model.tool_from_camera(), distance * ray)
            turn = model.level_roll + roll * (1 - 0.6 * attempt / _TRIES)
            q = ik.nearest(model, ik.ToolTarget(point, pitch, turn, aim), self._limits)
            way = model.camera_pose(q)[:3, 3] - point
            steep = way[2] > math.sin(_FLATTEST_VIEW) * length(way)
            aimed = length(apply(model.tool_pose(q), aim) - point) < 0.01
            if steep and aimed and self.is_safe(q - self._zeros):
                return q - self._zeros
        return None

    def is_safe(self, q: Array) -> bool:
        collisions, true = self._paths.collisions, np.append(q[:5] + self._zeros, self._jaw)
        return not any(
            collisions.objection(true + error, self._floor, _SELF_CLEARANCE)
            for error in self._errors
        )

    def move(self, start: Array, goal: Array) -> Trajectory | None:
        """Straight there or by way of the upright pose, whichever is safe however the zeros lie."""
        upright = np.append(self._paths.home[:4], (start[4] + goal[4]) / 2)
        upright[PAN] = (start[PAN] + goal[PAN]) / 2
        for detour in ([], [(start[:5] + goal + upright) / 3], [upright]):
            trajectory = self._paths.timed([start, *detour, goal], _PACE)
            # Both ends are known to be safe, and the arm rests a little off the first.
            times = np.arange(0.25, trajectory.duration - 0.2, _CHECK_PERIOD)
            if all(self.is_safe(trajectory.at(time)) for time in times):
                return trajectory
        return None
