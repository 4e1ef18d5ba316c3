"""Velocity dampers: no gap may shrink faster than the arm can brake, or than a touch can bear.

    -gradient . step <= allowed speed * dt

Outside its band a gap may shrink as fast as still lets the arm slow down in time. Within the band
it shrinks at a crawl, and at its wall it stops.
"""

import numpy as np

from so101_core.frames import Array, clamp

SHORTEST_LEVER = 0.06  # m; the hand is about that wide

_BRAKING = 2.0  # m/s^2; the deceleration that the servos are counted on for
_REACTION = 0.08  # s until braking begins, since a servo trails its goal
_WALL_TIME = 0.15  # s in which the way to a wall may shrink by a factor of e
_PUSH_BACK = 0.04  # m/s; bounds the speed at which the arm is sent back from beyond a wall
_PASSES = 8  # gaps that are dealt with one by one, before the whole step is shortened


def braking_speeds(room: Array) -> Array:
    """Metres a second from which the arm comes to rest within so much room."""
    return np.asarray(
        _BRAKING * (np.sqrt(_REACTION**2 + 2 / _BRAKING * np.maximum(room, 0)) - _REACTION)
    )


def wall_speeds(room: Array) -> Array:
    """The same toward a wall, where it must truly stop. Beyond it they are negative."""
    return clamp(room / _WALL_TIME, -_PUSH_BACK, braking_speeds(room))


def ample_room(speeds: Array) -> Array:
    """Metres in which neither of those two holds back these speeds."""
    return np.asarray(speeds * (_WALL_TIME + speeds / (2 * _BRAKING)))


def _held_back(step: Array, gradient: Array, excess: float) -> Array:
    """Each joint that closes the gap gives up a part in proportion to its lever, at most all."""
    levers = np.where(gradient * step < 0, np.abs(gradient), 0.0)
    spare, weight, given = np.abs(step), float(levers @ levers), 0.0
    pairs = zip(spare.tolist(), levers.tolist(), strict=True)
    for whole, lever in sorted((most / lever, lever) for most, lever in pairs if lever):
        if weight * (whole - given) >= excess:
            given += excess / weight
            break
        excess, weight, given = excess - weight * (whole - given), weight - lever**2, whole
    return np.asarray(np.sign(step) * np.maximum(spare - given * levers, 0))


def slid(step: Array, gradients: Array, allowed: Array) -> Array:
    """The step with those joints held back that close a gap too fast. The others go on.

    No joint is sent away from where it is wanted, unless a gap is to open.
    """
    least = np.maximum(allowed, 0)
    for _ in range(_PASSES):
        rates = gradients * step
        closing, budget = (
            -np.minimum(rates, 0).sum(axis=1),
            least + np.maximum(rates, 0).sum(axis=1),
        )
        row = int(np.argmin(shares := (budget + 1e-12) / (closing + 1e-12)))
        if shares[row] > 1 - 1e-6:
            break
        step = _held_back(step, gradients[row], float(closing[row] - budget[row]))
    else:
        step = step * min(
            1.0, float(((least + 1e-12) / np.maximum(-(gradients @ step), 1e-12)).min())
        )
    row = int(np.argmax(lacking := -allowed - gradients @ step))
    away = gradients[row] / max(float(gradients[row] @ gradients[row]), SHORTEST_LEVER**2)
    return np.asarray(step + max(0.0, lacking[row]) * away)
