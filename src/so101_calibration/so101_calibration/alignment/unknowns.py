"""Least squares over named unknowns, each with what is expected of it before any picture."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.optimize import least_squares

from so101_core.frames import Array

Priors = Mapping[str, tuple[Any, Any]]
"""For each unknown, its expected values and their standard deviations. Units are SI."""

DEGREE = math.radians(1)  # rad; the tables of priors are easier to read in degrees
JOINT_PRIORS: Priors = {
    "zeros": (0, [6 * DEGREE, *[5 * DEGREE] * 4]),
    "sag": (0.3 * DEGREE, [0.3 * DEGREE] * 3),
    "play": (0.25 * DEGREE, [0.1 * DEGREE] * 3),
}
TILT_PRIOR: Priors = {"base_tilt": (0, [0.6 * DEGREE] * 2)}
MOUNT_PRIORS: Priors = {
    "camera_shift": (0, [0.003] * 3),
    "camera_turn": (0, [2.3 * DEGREE] * 3),
    "stamp_delay": (0.03, [0.05]),
}
JOINT_NOISE = np.array([0.3, 0.12, 0.12, 0.15, 0.3]) * DEGREE
"""Radians of free play in a picture: most in the pan and the roll, which gravity does not seat."""

_OUTLIER = 2.5  # standard deviations, beyond which a miss counts less and less
_MOST_EVALUATIONS = 40  # steps of each pass; bounds the time that a hopeless fit takes
_NUDGE = 0.1  # standard deviations; so little that what follows from the unknowns is linear

Parts = dict[str, Array]


@dataclass(frozen=True, eq=False)
class Solution:
    scaled: Array
    """Each unknown, in standard deviations from what was expected."""
    jacobian: Array
    """Of the priors' rows, and then of the misses."""
    cost: float

    def deviation(self, of: Callable[[Array], Array]) -> Array:
        """The standard deviations that the fit leaves in a function of `scaled`."""
        spreads = np.linalg.cholesky(np.linalg.inv(self.jacobian.T @ self.jacobian)).T
        shifts = np.array([of(self.scaled + _NUDGE * each) for each in spreads]) - of(self.scaled)
        return np.asarray(np.linalg.norm(shifts, axis=0) / _NUDGE)


class Unknowns:
    def __init__(self, priors: Priors) -> None:
        self._names, sizes = list(priors), [len(spread) for _, spread in priors.values()]
        self._spread = np.concatenate([spread for _, spread in priors.values()])
        self._expected = np.concatenate([np.full(len(s), mean) for mean, s in priors.values()])
        self._splits = np.cumsum(sizes)[:-1]
        self.expected: Array = np.zeros(sum(sizes))

    def parts(self, scaled: Array) -> Parts:
        values = np.split(self._expected + scaled * self._spread, self._splits)
        return dict(zip(self._names, values, strict=True))

    def scaled(self, parts: Parts) -> Array:
        """The inverse. What `parts` lacks is as expected."""
        values = [parts.get(name, usual) for name, usual in self.parts(self.expected).items()]
        return np.asarray((np.concatenate(values) - self._expected) / self._spread)


def solve(misses: Callable[[Array], Array], start: Array, finely: bool) -> Solution:
    """The misses are in standard deviations. A fine pass, from near the end, discounts outliers."""
    result = least_squares(
        lambda scaled: np.append(scaled, misses(scaled)),
        start,
        loss="soft_l1" if finely else "linear",
        f_scale=_OUTLIER,
        ftol=1e-4 if finely else 1e-2,
        max_nfev=_MOST_EVALUATIONS,
    )
    return Solution(result.x, result.jac, float(result.cost))


def rms(values: Array) -> float:
    return float(np.sqrt(np.mean(np.square(values))))


def alignment_values(parts: Parts, names: Sequence[str]) -> dict[str, Any]:
    """These parts, as Alignment's fields of the same names."""
    values: dict[str, Any] = {name: tuple(parts[name].tolist()) for name in names}
    for name in values.keys() & {"sag", "play"}:
        values[name] = (0.0, *values[name], 0.0)  # Gravity loads neither the pan nor the roll.
    for name in values.keys() & {"stamp_delay", "tag_scale"}:
        values[name] = values[name][0]
    return values
