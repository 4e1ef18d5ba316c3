"""Raises the goals with which a policy would push the arm into the table, or hit it at speed."""

import math

import numpy as np

from so101_act.preflight import Terms
from so101_core.alignment import Alignment
from so101_core.collision import CollisionModel
from so101_core.config import Config
from so101_core.frames import Array
from so101_data.units import from_ticks, to_ticks
from so101_hardware import sts3215 as sts
from so101_hardware.calibration import JointMap
from so101_hardware.cycle import Cycle
from so101_hardware.driver import steering_period
from so101_hardware.torques import HINGES

_LANDING = 0.15
"""The least time in which the gap to the floor may shrink by a factor of e."""
_PASSES, _DAMPING = 4, 1e-4


class TableGuard:
    def __init__(self, cycle: Cycle, terms: Terms, config: Config, alignment: Alignment) -> None:
        self._calibration, self._units, self._alignment = cycle.calibration, terms.units, alignment
        self._drawn, self._model = config.arm.nominal, alignment.model(config)
        self._map = JointMap(cycle.calibration, self._drawn)
        self._collisions = CollisionModel(self._model)
        self._floor = alignment.config(config).table.height + config.arm.policy_clearance
        volts = float(np.median([reading.voltage for reading in cycle.readings]))
        self._stiffness = cycle.gains[0] * sts.stiffness(1, volts)
        self._last_gap, self._kept = 0.0, math.exp(-steering_period(terms.fps) / _LANDING)

    def limit(self, action: Array) -> Array:
        """Call once a tick. An arm that is not aligned may misjudge the table, and is let be."""
        if not self._alignment.fitted:
            return action
        goal = self._map.angles(to_ticks(action, self._calibration, self._units))
        gap, least = self._gap(goal), self._last_gap * self._kept
        self._last_gap = max(gap, least)
        if gap >= least:
            return action
        for _ in range(_PASSES):
            jacobian = self._model.point_and_jacobian(self._rest(goal), (0, 0, 0))[1][:3, HINGES]
            normal = jacobian.T @ jacobian + _DAMPING * np.eye(3)
            goal[HINGES] += np.linalg.solve(normal, jacobian[2] * (least - gap))
            gap = self._gap(goal)
        raised = action.copy()
        raised[HINGES] = from_ticks(self._map.ticks(goal), self._calibration, self._units)[HINGES]
        return raised

    def _gap(self, goal: Array) -> float:
        return self._collisions.lowest(self._rest(goal))[0] - self._floor

    def _rest(self, goal: Array) -> Array:
        """The true angles at which the servos hold the arm's weight, with this goal."""
        measured = goal - self._model.gravity_torque(goal) / self._stiffness
        return np.asarray(measured + self._alignment.joint_correction(self._drawn, measured))
