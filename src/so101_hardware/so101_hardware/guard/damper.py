"""Velocity dampers: no gap may shrink faster than the arm can brake, or than a touch can bear.

    -gradient . step <= allowed speed * dt

Outside its band a gap may shrink as fast as still lets the arm slow down in time. Within the band
it shrinks at a crawl, and at its wall it stops.
"""

import numpy as np
from scipy.optimize import nnls

from so101_core.frames import Array

_BRAKING = 2.0  # m/s^2
_REACTION = 0.08  # s until braking begins
_WALL_TIME = 0.15  # s in which the way to a wall may shrink by a factor of e
_PUSH_BACK = 0.02  # m/s at most, from beyond a wall
_TURN_COST = 0.05  # m of the fingertips' way that count as much as a radian of a joint's


def braking_speeds(room: Array) -> Array:
    """Metres a second from which the arm comes to rest within so much room."""
    return np.asarray(_BRAKING * (np.sqrt(_REACTION**2 + 2 / _BRAKING * room.clip(0)) - _REACTION))


def wall_speeds(room: Array) -> Array:
    """The same toward a wall, where it must truly stop. Beyond it they are negative."""
    return np.clip(room / _WALL_TIME, -_PUSH_BACK, braking_speeds(room))


def slid(step: Array, gradients: Array, allowed: Array, jacobian: Array) -> Array:
    """The step that keeps the rule, and takes the fingertips nearest to where `step` would.

    This is Lawson and Hanson's least distance programming. If no step keeps it, there is none.
    """
    metric = jacobian.T @ jacobian + _TURN_COST**2 * np.eye(5)
    from_round = np.linalg.inv(np.linalg.cholesky(metric)).T
    needed = -allowed - gradients @ step
    scale = float(needed.max())
    system = np.vstack([(gradients @ from_round).T, needed / scale])
    aim = np.eye(6)[5]
    residual = system @ nnls(system, aim)[0] - aim
    if residual[5] > -1e-3:
        return np.zeros(5)
    return np.asarray(step - from_round @ residual[:5] * scale / residual[5])
