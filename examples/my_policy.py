"""A policy of your own. This one waves, by formula: it learns nothing, and picks nothing up.

./so101 run --controller examples/my_policy.py:Wave --sim

Only `predict` is needed. docs/reference/extending.md lists the optional attributes.
"""

import numpy as np

from so101_act.policy import Observation

PAN, GRIPPER = 0, 5
SWING = 25.0  # degrees to either side; the hand stays raised and near the base
PERIOD = 3.0  # s for one wave, which makes at most 52 degrees a second
WAVES = 2


class Wave:
    task = "Wave"  # so that it is not judged by where the cube lies
    cameras = ()  # it is blind; without this line, observation.pictures has every camera's
    fps = 30
    start_pose = (0.0, -77.0, 54.0, 26.0, -87.0, 10.0)  # degrees, and percent for the gripper

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self._calls = 0

    def predict(self, observation: Observation) -> np.ndarray:
        """One row of goals. A policy as quick as this is called once in each frame."""
        self._calls += 1
        phase = 2 * np.pi * min(self._calls / self.fps / PERIOD, WAVES)
        goal = np.array(self.start_pose)
        goal[PAN] += SWING * np.sin(phase)
        goal[GRIPPER] += 30 * np.sin(phase) ** 2
        return goal
