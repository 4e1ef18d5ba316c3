"""Errors made on purpose, so that a demonstration shows how they are put right.

A policy trained on picks that always arrive dead on never learns to use its wrist camera.
"""

import math
from dataclasses import dataclass

import numpy as np

from so101_core import ik
from so101_core.frames import Array
from so101_core.joints import ROLL
from so101_core.paths import PathPlanner

_PITCH = 5.0  # rad for each metre of distance; about what a policy gets wrong
_ROLL = 8.0  # rad for each metre of distance; likewise
_LIMIT_MARGIN = 0.08  # rad from the joints' stops, which leaves room for the correction
_MISS = 0.003  # m; a pose that is farther from the sampled one is out of reach
_CLEARANCE = 0.01  # m between the arm's own parts, as for a grasp
_HEADROOM = 0.005  # m by which the hand may come lower than it would have


@dataclass(frozen=True)
class NoiseInjection:
    rng: np.random.Generator
    distance: float
    """The most metres sideways."""

    def over_cube(self, paths: PathPlanner, hover: Array, jaw: float) -> Array:
        """From afar a policy cannot see how the cube is turned, so some of the roll is left too."""
        pitch, roll = self.rng.uniform(-1, 1, 2) * (_PITCH, _ROLL) * self.distance
        roll += self.rng.random() * (paths.model.level_roll - hover[ROLL])
        return self._beside(paths, hover, jaw, pitch, roll)

    def over_target(self, paths: PathPlanner, above: Array, jaw: float) -> Array:
        return self._beside(paths, above, jaw, 0.0, 0.0)

    def _beside(self, paths: PathPlanner, q: Array, jaw: float, pitch: float, roll: float) -> Array:
        """`q` itself, if the sampled pose is out of reach or lacks room."""
        model, (angle, radius, up) = paths.model, self.rng.random(3)
        sideways = math.sqrt(radius) * np.exp(1j * math.tau * angle)
        shift = self.distance * np.array([sideways.real, sideways.imag, up / 2])
        position = model.tool_pose(q)[:3, 3] + shift
        target = ik.ToolTarget(position, model.pitch(q) + pitch, q[ROLL] + roll, np.zeros(3))
        found = ik.nearest(model, target, ik.Limits.of(model, _LIMIT_MARGIN), q)
        floor = paths.collisions.lowest(np.append(q, jaw))[0] - _HEADROOM
        missed = math.dist(model.tool_pose(found)[:3, 3], position) > _MISS
        cramped = paths.collisions.objection(np.append(found, jaw), floor, _CLEARANCE)
        return q if missed or cramped else found
