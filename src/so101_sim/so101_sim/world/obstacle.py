"""Moves the scene's obstacle, a solid of the size of a hand, into the arm's way and out of it."""

import mujoco
import numpy as np

from so101_core.frames import TOOL_FRAME, Array, length
from so101_sim.twin import Twin
from so101_sim.world.scene_mjcf import OBSTACLE

_UP_THE_GRIPPER = 0.07  # m from the fingertips, where the hand's body is
_FARTHEST = 0.18  # m ahead of the hand that it may be put
_STRIDE = 0.004  # m between the places that are tried; less than the hand goes before it can stop


class Obstacle:
    def __init__(self, twin: Twin) -> None:
        self._model, self._data = twin.plant.model, twin.plant.data
        self._geom, self._arm = self._model.geom(OBSTACLE).id, twin.judge.arm_geoms
        self._trial = mujoco.MjData(self._model)

    def block(self, velocity: Array) -> bool:
        """Face the gripper, as near ahead as there is room. False if there is none."""
        trial, tool, ahead = self._trial, self._data.body(TOOL_FRAME), velocity / length(velocity)
        gripper = tool.xpos - _UP_THE_GRIPPER * tool.xmat.reshape(3, 3)[:, 2]
        trial.qpos[:] = self._data.qpos
        mujoco.mju_quatZ2Vec(trial.mocap_quat[0], ahead)
        for distance in np.arange(0, _FARTHEST, _STRIDE):
            trial.mocap_pos[0] = gripper + distance * ahead
            mujoco.mj_kinematics(self._model, trial)
            mujoco.mj_collision(self._model, trial)
            if self._geom not in trial.contact.geom:
                self._data.mocap_pos[0] = trial.mocap_pos[0] + _STRIDE * ahead
                self._data.mocap_quat[0] = trial.mocap_quat[0]
                return True
        return False

    def touched(self) -> bool:
        pairs = self._data.contact.geom
        return bool(np.isin(pairs[(pairs == self._geom).any(axis=1)], self._arm).any())

    def remove(self) -> None:
        self._data.mocap_pos[0] = self._model.body(OBSTACLE).pos
