"""Tells from the arm's motion when a policy has finished, and when it does nothing."""

import numpy as np

from so101_act.metadata import PolicyMetadata
from so101_core.errors import IdlePolicyError
from so101_core.frames import Array
from so101_core.joints import GRIPPER

_STIRRING, _AWAY = 2.0, 15.0
"""In the policy's units."""
_AT_REST, _STUCK = 0.7, 6.0
_GRASP = 0.3
"""Of the jaw's range in training."""
_LEAST_JAW_RANGE = 5.0
_ADVICE = (
    "Check that the cameras stand and see as in training, run 'so101 dataset check' on its data, "
    "and record more or train longer."
)


class TerminationMonitor:
    def __init__(self, card: PolicyMetadata, time: float, state: Array) -> None:
        self._start, self._rest = state, (time, state)
        self._left = False
        self._range = card.high[GRIPPER] - card.low[GRIPPER] if card.high and card.low else 0.0
        self._widest = {"state": state[GRIPPER], "action": state[GRIPPER]}
        self._shut = {"state": 0.0, "action": 0.0}

    def finished(self, time: float, state: Array, action: Array) -> bool:
        """Whether it has been away, and rests where it began. Raises if it rests long elsewhere."""
        for name, values in (("state", state), ("action", action)):
            self._widest[name] = max(self._widest[name], values[GRIPPER])
            self._shut[name] = max(self._shut[name], self._widest[name] - values[GRIPPER])
        if np.abs(state - self._rest[1]).max() > _STIRRING:
            self._rest = time, state
        away = bool(np.abs(state - self._start)[:GRIPPER].max() > _AWAY)
        self._left |= away
        if (resting := time - self._rest[0]) >= _STUCK:
            raise IdlePolicyError(f"The policy has stood still for {_STUCK:.0f} s. {_ADVICE}")
        return self._left and not away and resting >= _AT_REST

    def require_grasp(self) -> None:
        """Unless the jaw hardly moved in training either."""
        if self._range < _LEAST_JAW_RANGE or self._shut["state"] >= _GRASP * self._range / 2:
            return
        if self._shut["action"] >= _GRASP * self._range:
            raise IdlePolicyError(
                "The policy told the gripper to close, and it did not. Run 'so101 doctor'."
            )
        raise IdlePolicyError(
            f"The policy never closed the gripper: its goal fell by {self._shut['action']:.0f}, "
            f"where it spanned {self._range:.0f} in training. {_ADVICE}"
        )
