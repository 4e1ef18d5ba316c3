"""Gets a policy that predicts changes of its joints past their gears' friction."""

import numpy as np

from so101_act.policy import Observation, Policy
from so101_core.frames import Array

_STILL = 2.0  # degrees or percent a second, under which a joint counts as stuck
_WISH = 0.15  # degrees or percent over a chunk; less is the network's noise
_GAIN = 4.0  # of the wish that is added each second
_FASTEST = 6.0  # degrees or percent a second by which the push grows
_FADING = 5.0  # 1/s, once the joint moves
_LONGEST = 0.5  # s between two observations that count
_MOST = 2.5  # degrees or percent; enough to free a joint, and too little to press hard


class PastStiction:
    """A change too small to move a joint leaves the same picture, and so the same change, for good.

    So a joint that stands, though its chunk has it move, is pushed a little more each time.
    """

    def __init__(self, policy: Policy, joints: int) -> None:
        """The first so many `joints` are predicted as changes."""
        self._policy, self._joints = policy, joints
        self.reset()

    def reset(self) -> None:
        self._push, self._last = np.zeros(self._joints), np.full(self._joints, np.inf)
        self._time = -np.inf

    def predict(self, observation: Observation) -> Array:
        chunk, state = self._policy.predict(observation), observation.state[: self._joints]
        wish = (chunk[-1] - chunk[0])[: self._joints]
        period, self._time = min(observation.time - self._time, _LONGEST), observation.time
        stuck = (np.abs(state - self._last) < _STILL * period) & (np.abs(wish) > _WISH)
        growing = self._push + np.clip(_GAIN * wish, -_FASTEST, _FASTEST) * period
        pushes = np.where(stuck, growing, self._push * np.exp(-_FADING * period))
        self._push, self._last = pushes.clip(-_MOST, _MOST), state.copy()
        chunk[:, : self._joints] += self._push
        return chunk
