"""One episode's table: where things lie, how they look, and the flaws of the day.

Positions are in the world frame, which is where base_link would be if the base sat true.
"""

import colorsys
import math
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

import cv2
import numpy as np

from so101_core.config import FAMILIES, Config
from so101_core.errors import BadInputError
from so101_core.frames import Array, apply
from so101_core.kinematics import load_model
from so101_core.layout import CUBE_REACH, PLATE_REACH, table_tags
from so101_sim.profiles import Profile
from so101_sim.rig import EPISODES_PER_RIG, Rig, a_day_later, draw_rig

CUBE_INSET = 0.04
_GAP = 0.005
BEYOND_EPISODES = 2**32
"""No episode has a seed this large."""


@dataclass(frozen=True)
class Footprint:
    x: float
    y: float
    yaw: float
    width: float
    length: float

    def _rectangle(self, grow: float = 0.0) -> Any:
        size = (self.width + 2 * grow) * 1e3, (self.length + 2 * grow) * 1e3
        return (self.x * 1e3, self.y * 1e3), size, math.degrees(self.yaw)

    def corners(self) -> Array:
        return np.asarray(cv2.boxPoints(self._rectangle()), dtype=float) / 1e3

    def clear_of(self, others: list["Footprint"]) -> bool:
        mine = self._rectangle(_GAP)
        return not any(cv2.rotatedRectangleIntersection(mine, o._rectangle())[0] for o in others)


@dataclass(frozen=True)
class DarkObject:
    footprint: Footprint
    round: bool
    height: float
    grey: float


@dataclass(frozen=True)
class Conditions:
    zero_drift_deg: Array
    noise_sigma: float
    blur_sigma_px: float
    brightness: float
    table_rgb: tuple[float, float, float]
    table_grain: float
    lamp: Array | None
    """Where a near lamp hangs, if the light is uneven."""
    dark_objects: tuple[DarkObject, ...]
    cube_mass_kg: float
    jaw_friction: float


@dataclass(frozen=True)
class Scenario:
    seed: int
    rig: Rig
    conditions: Conditions
    cube: Footprint
    cube_turn: int
    """Which of the cube's 24 ways of lying."""
    plate: Footprint
    hand: Footprint | None = None
    """Where a hand hovers, with its forearm reaching in along its x axis."""

    def flaws(self) -> dict[str, Any]:
        """Everything drawn, as JSON types."""
        flaws = asdict(self.rig) | asdict(self.conditions)
        del flaws["seed"]
        return dict(_plain(flaws))


def draw_scenario(
    config: Config,
    profile: Profile,
    seed: int,
    rig_seed: int | None = None,
    day_later: bool = False,
    occupied: Sequence[Footprint] = (),
) -> Scenario:
    """Unless a rig is named, ten seeds in a row share one. Nothing is laid on what is occupied."""
    rig = draw_rig(profile, seed // EPISODES_PER_RIG if rig_seed is None else rig_seed)
    rng = np.random.default_rng([2, seed])
    table = config.table
    pan_axis = apply(rig.base.matrix(), load_model(config.arm.model).pan_axis)[:2]
    taken = [*fixtures(config), *occupied]

    def lay(
        what: str, width: float, length: float, allowed: Callable[[Footprint], bool]
    ) -> Footprint:
        for _ in range(5000):
            x, y = np.array(table.centre) + rng.uniform(-0.5, 0.5, 2) * table.size
            spot = Footprint(float(x), float(y), rng.uniform(-math.pi, math.pi), width, length)
            if allowed(spot) and spot.clear_of(taken):
                taken.append(spot)
                return spot
        raise BadInputError(
            f"The configured table has no room for the {what} within the arm's reach. "
            "Enlarge table.size, or bring table.centre nearer."
        )

    def fits(spot: Footprint, points: Array, inset: float, reach: tuple[float, float]) -> bool:
        inside = np.abs(points - table.centre).max() <= table.size / 2 - inset
        return bool(inside) and reach[0] <= math.dist((spot.x, spot.y), pan_axis) <= reach[1]

    side, edge = config.plate.size, config.cube.size
    plate = lay("plate", side, side, lambda s: fits(s, s.corners(), 0, PLATE_REACH))
    cube = lay("cube", edge, edge, lambda s: fits(s, np.array([s.x, s.y]), CUBE_INSET, CUBE_REACH))
    cube_turn = int(rng.integers(24))

    dark_objects = []
    for _ in range(rng.integers(profile.dark_objects + 1)):
        is_round, (width, length) = bool(rng.random() < 0.4), rng.uniform(0.3, 1.3, 2) * side
        if is_round:
            length = width
        elif max(abs(width - side), abs(length - side)) < 0.2 * side:
            width = 0.75 * side  # any nearer, and it would be a second plate
        spot = lay("clutter", width, length, lambda _: True)
        dark_objects.append(
            DarkObject(spot, is_round, rng.uniform(0.001, 0.006), rng.uniform(0.02, 0.15))
        )

    varied = profile.varied_table
    colour = colorsys.hsv_to_rgb(rng.random(), rng.uniform(0, 0.5), rng.uniform(0.45, 0.9))
    lamp = np.array([*(table.centre + rng.uniform(-0.45, 0.45, 2)), rng.uniform(0.55, 0.9)])
    conditions = Conditions(
        zero_drift_deg=rng.normal(0, profile.zero_drift_sigma_deg, 6) + 0.0,
        noise_sigma=profile.noise_sigma,
        blur_sigma_px=profile.blur_sigma_px,
        brightness=rng.uniform(*profile.brightness),
        table_rgb=colour if varied else (0.72, 0.7, 0.66),
        table_grain=rng.uniform(0.02, 0.1) * varied,
        lamp=lamp if varied else None,
        dark_objects=tuple(dark_objects),
        cube_mass_kg=rng.uniform(*profile.cube_mass_kg),
        jaw_friction=rng.uniform(*profile.jaw_friction),
    )
    return Scenario(
        seed, a_day_later(rig) if day_later else rig, conditions, cube, cube_turn, plate
    )


def calibration_scenario(
    config: Config, profile: Profile, rig_seed: int, frozen: bool = False
) -> Scenario:
    """A rig on the day it is calibrated, in a scene of its own. Frozen, no zero drifts."""
    scenario = draw_scenario(config, profile, BEYOND_EPISODES + rig_seed, rig_seed)
    return without_drift(scenario) if frozen else scenario


def without_drift(scenario: Scenario) -> Scenario:
    return replace(scenario, conditions=replace(scenario.conditions, zero_drift_deg=np.zeros(6)))


def fixtures(config: Config) -> list[Footprint]:
    """The corner tags and the arm's base."""
    printed = config.table.tag_size * FAMILIES[config.tags.family][1]
    tags = [
        Footprint(t[0, 3], t[1, 3], 0, printed, printed) for t in table_tags(config.table).values()
    ]
    return [*tags, Footprint(0.017, 0, 0, 0.096, 0.111)]


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple | np.ndarray):
        return [_plain(item) for item in value]
    return round(float(value), 5) if isinstance(value, float) else value
