"""Tells from the arm's motion when a policy has finished, and when it does nothing."""

import numpy as np

from so101_act.loaded_policy import LoadedPolicy
from so101_core.errors import IdlePolicyError
from so101_core.frames import Array
from so101_core.joints import GRIPPER

_MOVING = 2.0  # degrees or percent; an arm that stays within this is at rest
_AWAY = 15.0  # degrees or percent from the start; within this it is back where it began
_AT_REST = 0.7  # s; tells a return from a pass through the start pose
_STUCK = 6.0  # s; bounds how long a stalled policy keeps the arm
_GRASP = 0.3  # of the jaw's range in training; a goal that falls by so much is a grasp
_LEAST_JAW_RANGE = 5.0  # degrees or percent; with less in training, the task has no grasp
_IF_LEARNED = (
    "Check that the cameras stand and see as in training, check its training data with "
    "'so101 dataset check DATASET', and record more or train longer."
)
_IF_WRITTEN = (
    "Check that its goals are positions in its units, not changes or radians. A goal within a "
    "degree or two of the state may not overcome the gear's friction."
)


class TerminationMonitor:
    def __init__(self, loaded: LoadedPolicy, state: Array) -> None:
        """From the state at time 0."""
        self._start, self._rest = state, (0.0, state)
        self._left = False
        self._remedy = _IF_LEARNED if loaded.learned else _IF_WRITTEN
        low, high = loaded.metadata.low, loaded.metadata.high
        self._range = high[GRIPPER] - low[GRIPPER] if high and low else 0.0
        self._widest = {"state": state[GRIPPER], "action": state[GRIPPER]}
        self._closed_by = {"state": 0.0, "action": 0.0}

    def finished(self, time: float, state: Array, action: Array) -> bool:
        """Whether it has been away, and rests where it began. Raises if it rests long elsewhere."""
        for name, values in (("state", state), ("action", action)):
            self._widest[name] = max(self._widest[name], values[GRIPPER])
            self._closed_by[name] = max(self._closed_by[name], self._widest[name] - values[GRIPPER])
        if np.abs(state - self._rest[1]).max() > _MOVING:
            self._rest = time, state
        away = bool(np.abs(state - self._start)[:GRIPPER].max() > _AWAY)
        self._left |= away
        if (resting := time - self._rest[0]) >= _STUCK:
            raise IdlePolicyError(f"The policy has stood still for {_STUCK:.0f} s.", self._remedy)
        return self._left and not away and resting >= _AT_REST

    def require_grasp(self) -> None:
        """Unless the jaw hardly moved in training either."""
        if self._range < _LEAST_JAW_RANGE or self._closed_by["state"] >= _GRASP * self._range / 2:
            return
        if self._closed_by["action"] >= _GRASP * self._range:
            raise IdlePolicyError(
                "The policy told the gripper to close, and it did not.", "Run 'so101 doctor'."
            )
        raise IdlePolicyError(
            "The policy never closed the gripper: its goal fell by "
            f"{self._closed_by['action']:.0f}, where it spanned {self._range:.0f} in training.",
            self._remedy,
        )
