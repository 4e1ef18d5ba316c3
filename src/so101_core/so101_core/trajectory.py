"""Timed motions of the five arm joints."""

import itertools
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from so101_core.errors import BadInputError
from so101_core.frames import Array

_SAMPLE_PERIOD = 0.04  # s between a trajectory's points; cubics join them closely enough
_STATIONS = 160  # places along a path at which its speed is bounded
_STATIONS_A_LEG = 12  # the fewest between two waypoints, where a sharp bend may lie


@dataclass(frozen=True)
class Trajectory:
    """Points joined as ros2_control does: by lines, cubics given velocities, or else quintics."""

    times: Array
    """Seconds from the start, rising."""
    positions: Array
    velocities: Array | None = None
    accelerations: Array | None = None

    def __post_init__(self) -> None:
        arrays = [a for a in (self.positions, self.velocities, self.accelerations) if a is not None]
        if len(self.times) == 0 or any(a.shape != (len(self.times), 5) for a in arrays):
            raise BadInputError("A trajectory needs at least one point, each with five joints.")
        if not all(np.isfinite(a).all() for a in (self.times, *arrays)):
            raise BadInputError("A trajectory must hold finite numbers only, no NaN or infinity.")
        if self.times[0] < 0 or np.any(np.diff(self.times) <= 0):
            raise BadInputError("A trajectory's times must start at 0 or later and keep rising.")

    @property
    def duration(self) -> float:
        return float(self.times[-1])

    def starting_from(self, position: Array, velocity: Array) -> "Trajectory":
        """The same, led in from this state if its first point lies in the future."""
        if self.times[0] == 0:
            return self
        return Trajectory(
            np.append(0.0, self.times),
            np.vstack([position, self.positions]),
            None if self.velocities is None else np.vstack([velocity, self.velocities]),
            None if self.accelerations is None else np.vstack([np.zeros(5), self.accelerations]),
        )

    def slowed(self, pace: float) -> "Trajectory":
        """The same path at this share of the speed."""
        velocities = None if self.velocities is None else self.velocities * pace
        accelerations = None if self.accelerations is None else self.accelerations * pace**2
        return Trajectory(self.times / pace, self.positions, velocities, accelerations)

    def at(self, time: float) -> Array:
        """The position; outside the trajectory's span, that of its nearer end."""
        return np.asarray(self.sample(np.array([time]))[0])

    def sample(self, times: Array) -> Array:
        """A row of `at` for each time."""
        places = np.interp(times, self.times, np.arange(len(self.times)))
        pieces, powers = places.astype(int), self._pieces
        shares = (places - pieces)[:, None, None] ** np.arange(powers.shape[1])
        return np.asarray((shares @ powers.take(pieces, axis=0))[:, 0])

    @cached_property
    def _pieces(self) -> Array:
        """For each point, the polynomial from there on, in shares of the time to the next."""
        start, way = self.positions[:-1], self.positions[1:] - self.positions[:-1]
        span, terms = (self.times[1:] - self.times[:-1])[:, None], [start, way]
        if self.velocities is not None:
            first, last = self.velocities[:-1] * span, self.velocities[1:] * span
            square, cube = 3 * way - 2 * first - last, first + last - 2 * way
            terms = [start, first, square, cube]
            if self.accelerations is not None:
                # Half of what the cubic's own accelerations lack at its two ends.
                early = self.accelerations[:-1] * span**2 / 2 - square
                late = self.accelerations[1:] * span**2 / 2 - square - 3 * cube
                terms[2:] = square + early, cube + late - 3 * early
                terms += [3 * early - 2 * late, late - early]
        powers = np.zeros((len(self.times), len(terms), 5))
        powers[:-1], powers[-1, 0] = np.stack(terms, axis=1), self.positions[-1]
        return powers


def through(
    waypoints: Sequence[Array], speed: float | Array, acceleration: float, at_least: float = 0.1
) -> Trajectory:
    """One smooth motion from rest to rest through the waypoints, as quick as the limits allow.

    `acceleration` bounds each joint's change of speed from one point to the next, within a tenth.
    """
    points = np.array([point[:5] for point in waypoints])
    chords = np.linalg.norm(np.diff(points, axis=0), axis=1)
    points, chords = points[np.append(True, chords > 1e-6)], chords[chords > 1e-6]
    if len(points) == 1:
        return Trajectory(np.array([at_least]), points, np.zeros((1, 5)))
    from scipy.interpolate import CubicHermiteSpline, PchipInterpolator  # see load_scipy

    # Each joint keeps between one waypoint and the next, and so within its limits.
    path = PchipInterpolator(np.append(0, np.cumsum(chords)) / chords.sum(), points)
    stations = _stations(path.x)
    rates = _fastest_rates(path, stations, speed, acceleration)
    arrivals = np.append(0, np.cumsum(2 * np.diff(stations) / (rates[1:] + rates[:-1])))
    stretch = max(1.0, at_least / arrivals[-1])
    progress = CubicHermiteSpline(arrivals * stretch, stations, rates / stretch)
    duration = arrivals[-1] * stretch
    times = np.linspace(0, duration, math.ceil(duration / _SAMPLE_PERIOD) + 1)
    velocities = path(progress(times), 1) * progress(times, 1)[:, None]
    velocities[[0, -1]] = 0
    return Trajectory(times, path(progress(times)), velocities)


def _stations(knots: Array) -> Array:
    """Places along the path. A short leg gets its share, since it may hold a sharp bend."""
    legs = [
        np.linspace(start, end, max(_STATIONS_A_LEG, round(_STATIONS * (end - start))), False)
        for start, end in itertools.pairwise(knots)
    ]
    return np.concatenate([*legs, knots[-1:]])


def _fastest_rates(
    path: Callable[..., Array], stations: Array, speed: float | Array, acceleration: float
) -> Array:
    """What speed and bends allow, less what cannot be reached from rest or shed before the end."""
    # The bend jumps at a waypoint, so each step between stations is judged from within.
    steps = np.diff(stations)
    within = stations[:-1] + np.array([[1e-6], [0.5], [1 - 1e-6]]) * steps
    slope, bend = (np.abs(path(within, order)).max(axis=0) + 1e-9 for order in (1, 2))
    allowed = np.minimum((speed / slope) ** 2, 0.8 * acceleration / bend).min(axis=1)
    squared = np.minimum(np.append(0, allowed), np.append(allowed, 0))
    for order in (range(len(stations)), reversed(range(len(stations)))):
        for here, onward in itertools.pairwise(order):
            step = min(here, onward)
            spare = ((acceleration - bend[step] * squared[here]) / slope[step]).min()
            squared[onward] = min(squared[onward], squared[here] + 2 * steps[step] * spare)
    return np.asarray(np.sqrt(squared))
