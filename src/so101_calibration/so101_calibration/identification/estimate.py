"""A measured value with its uncertainty, and the least squares that give them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from so101_core.frames import Array

Raw = dict[str, Any]
"""What an experiment recorded, as JSON types."""

_STEP = 1e-5  # in each unknown's unit, for the slopes; small beside any of them
_ITERATIONS = 12  # steps; bounds a fit that does not converge
_CONVERGED = 0.05  # standard deviations; a smaller step changes nothing that is reported


@dataclass(frozen=True)
class Estimate:
    quantity: str
    part: str
    value: float | None
    """None if the data do not support one. The note then says why."""
    sigma: float | None
    unit: str
    note: str = ""


def judged(
    quantity: str,
    part: str,
    value: float,
    sigma: float,
    unit: str,
    bounds: tuple[float, float],
    most_doubt: float = 0.3,
    note: str = "",
) -> Estimate:
    """Without its value, if that is implausible or more uncertain than this share of itself."""
    if not bounds[0] <= value <= bounds[1]:
        note = f"The fit gives {value:.3g}, where {bounds[0]:g} to {bounds[1]:g} is plausible."
    elif not sigma <= most_doubt * abs(value):
        note = f"The fit gives {value:.2g} ± {sigma:.2g}, which is too uncertain."
    else:
        return Estimate(quantity, part, float(f"{value:.4g}"), float(f"{sigma:.2g}"), unit, note)
    return Estimate(quantity, part, None, None, unit, note)


def regression(columns: Array, values: Array, least_noise: float = 0.0) -> tuple[Array, Array]:
    """Coefficients, and their standard deviations if the rows' errors are independent."""
    solution = np.linalg.lstsq(columns, values, rcond=None)[0]
    spare = max(1, len(values) - len(solution))
    variance = max(float(np.sum((columns @ solution - values) ** 2)) / spare, least_noise**2)
    return np.asarray(solution, dtype=np.float64), np.sqrt(
        variance * np.diag(np.linalg.pinv(columns.T @ columns))
    )


def gauss_newton(residuals: Callable[[Array], Array], start: Array) -> tuple[Array, Array]:
    """For residuals in standard deviations. If they stay larger, the uncertainty grows too."""
    solution = start.copy()
    for _ in range(_ITERATIONS):
        here = residuals(solution)
        slopes = [
            (residuals(solution + step) - here) / _STEP for step in _STEP * np.eye(len(start))
        ]
        change, sigma = regression(np.transpose(slopes), -here, 1.0)
        solution += change
        if np.all(np.abs(change) < _CONVERGED * sigma):
            break
    return solution, sigma
