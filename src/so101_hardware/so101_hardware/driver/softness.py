"""How the arm yields when it is not held stiffly to its reference.

    torque = gravity + clip(stiffness * (reference - measured), ceiling)

There is no trim, which would push back ever harder. The servo makes the torque from the distance to
its goal, so the goal is put that far from where the joint is.
"""

from dataclasses import dataclass

import numpy as np

from so101_core.config import ArmConfig
from so101_core.frames import Array
from so101_hardware.driver.torques import TorqueModel

_LEAST_HOLD = 0.04  # N*m that a guided joint holds even without a load, so that it does not drift
_DOUBT = 0.3  # share of gravity that it holds besides, since the nominal model may be that wrong
_DOUBT_WHEN_FITTED = 0.06  # share by which the model of a characterized arm may still be wrong
_LIGHT_LOAD = 0.2  # N*m, under which a joint's effort says little about its strength


@dataclass(frozen=True)
class Softness:
    gain: int
    ceiling: Array | float = np.inf
    """N*m with which a joint resists, beyond carrying the arm."""
    guided: bool = False
    """The reference follows a hand that pushes harder than the joint needs to stay put."""
    bare: bool = False
    """For measuring: nothing is fed forward but `share` of gravity, with `payload` kilograms."""
    share: Array | float = 1.0
    payload: float = 0.0
    wary: bool = False
    """Whether a contact still counts as a collision."""


def spring(arm: ArmConfig) -> Softness:
    return Softness(arm.soft_gain, arm.soft_torque)


def guiding(arm: ArmConfig) -> Softness:
    """At twice the gain, a joint that is let go springs back half as far."""
    return Softness(min(2 * arm.soft_gain, arm.p_gain), guided=True)


class SoftLaw:
    def __init__(self, softness: Softness, torques: TorqueModel, pose: Array, held: Array) -> None:
        """`held` is the torque with which the joints hold `pose` now."""
        self.softness, self._torques = softness, torques
        self._gravity = torques.gravity(pose)
        gap = np.zeros(5) if softness.bare else held - self._gravity
        most = np.abs(self._gravity) + _LIGHT_LOAD
        self._gap = np.sign(gap) * np.clip(
            np.abs(gap) - torques.friction_under(self._gravity), 0, most
        )

    def surplus(self, gravity: Array) -> Array:
        """What the model lacked at the start, taken to grow and shrink with the load."""
        first = self._gravity
        return self._gap * (gravity * first + _LIGHT_LOAD**2) / (first**2 + _LIGHT_LOAD**2)

    def dragged(self, reference: Array, measured: Array, gravity: Array, stiffness: Array) -> Array:
        doubt = _DOUBT_WHEN_FITTED if self._torques.fitted else _DOUBT
        slack = (_LEAST_HOLD + doubt * np.abs(gravity)) / stiffness
        return np.clip(reference, measured - slack, measured + slack)

    def torque(self, error: Array, gravity: Array, motion: Array, stiffness: Array) -> Array:
        soft = self.softness
        pull = np.clip(stiffness * error, -soft.ceiling, soft.ceiling)
        fed = soft.share * gravity if soft.bare else gravity + self.surplus(gravity) + motion
        return np.asarray(fed + pull)
