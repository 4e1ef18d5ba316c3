"""One episode's table: where things lie, how they look, and the flaws of the day.

Positions are in the world frame, which is where base_link would be if the base sat true.
"""

import colorsys
import math
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from so101_core.config import FAMILIES, Config
from so101_core.errors import BadInputError
from so101_core.frames import Array, apply, from_rpy, transform
from so101_core.layout import CUBE_REACH, PLATE_BORDER, PLATE_REACH, table_tags
from so101_sim.world.flaws import Rig
from so101_sim.world.footprint import Footprint
from so101_sim.world.homemade import TABLES
from so101_sim.world.profiles import Profile
from so101_sim.world.rig import a_day_later, rig_seed_of, sample_rig
from so101_sim.world.sheet import Sheet
from so101_sim.world.tabletop import Tabletop

CUBE_INSET = 0.04  # m from the square's edge, so that the whole cube lies inside it
_CLUTTER_GAP = 0.04  # m from the cube and the plate, for things that stand up
BEYOND_EPISODES = 2**32
"""No episode has a seed this large."""


@dataclass(frozen=True)
class Clutter:
    footprint: Footprint
    round: bool
    height: float
    rgb: tuple[float, float, float]


@dataclass(frozen=True)
class Shadows:
    slant: tuple[float, float]
    """Metres in x and y that a shadow lies from its thing, for each metre of height."""
    brightness: float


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
    clutter: tuple[Clutter, ...]
    cube_mass_kg: float
    jaw_friction: float
    shadows: Shadows | None = None
    flicker: float = 0.0
    """The depth of the bands that mains lamps leave in a picture."""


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
    tabletop: Tabletop | None = None
    """With one, the tagged cube is away. `cube` and `plate` are then the first goal's two ends."""
    sheet: Sheet | None = None

    def flaws(self) -> dict[str, Any]:
        """Everything sampled, as JSON types."""
        flaws = asdict(self.rig) | asdict(self.conditions)
        del flaws["seed"]
        if not self.rig.side_cameras:
            del flaws["side_cameras"]
        return dict(_plain(flaws))


def sample_scenario(
    config: Config,
    profile: Profile,
    seed: int,
    rig_seed: int | None = None,
    day_later: bool = False,
    occupied: Sequence[Footprint] = (),
) -> Scenario:
    """Nothing is laid on what is occupied."""
    rig = sample_rig(config, profile, rig_seed_of(seed, rig_seed))
    rng = np.random.default_rng([2, seed])
    table = config.table
    pan_axis = apply(rig.base.matrix(), config.arm.nominal.pan_axis)[:2]
    taken = [*fixtures(config, rig), *occupied]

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
    card = side + 2 * plate_border(rig)
    plate = lay("plate", card, card, lambda s: fits(s, s.corners(), 0, PLATE_REACH))
    cube = lay("cube", edge, edge, lambda s: fits(s, np.array([s.x, s.y]), CUBE_INSET, CUBE_REACH))
    cube_turn = int(rng.integers(24))

    def has_room(spot: Footprint) -> bool:
        """The shoulder hangs lower than a thing may be high, so none can lie under it."""
        shoulder = _footprint(rig.base.matrix() @ transform((0.06, 0, 0)), 0.06, 0.06)
        return spot.clear_of([plate, cube], _CLUTTER_GAP) and spot.clear_of([shoulder])

    clutter = []
    for _ in range(rng.integers(profile.clutter + 1)):
        is_round, (width, length) = bool(rng.random() < 0.4), rng.uniform(0.3, 1.3, 2) * side
        if is_round:
            length = width
        elif max(abs(width - side), abs(length - side)) < 0.2 * side and not profile.homemade:
            width = 0.75 * side  # any nearer, and it would be a second plate
        if profile.homemade:
            spot = lay("clutter", width, length, has_room)
            height, (red, green, blue) = rng.uniform(0.005, 0.03), rng.random(3).tolist()
        else:
            spot, height = lay("clutter", width, length, lambda _: True), rng.uniform(0.001, 0.006)
            red = green = blue = rng.uniform(0.02, 0.15)
        clutter.append(Clutter(spot, is_round, height, (red, green, blue)))

    varied = profile.varied_table
    colour = colorsys.hsv_to_rgb(rng.random(), rng.uniform(0, 0.5), rng.uniform(0.45, 0.9))
    colour = colour if rig.table is None else TABLES[rig.table]
    lamp = np.array([*(table.centre + rng.uniform(-0.45, 0.45, 2)), rng.uniform(0.55, 0.9)])
    conditions = Conditions(
        zero_drift_deg=rng.normal(0, profile.zero_drift_sigma_deg, 6) + 0.0,
        noise_sigma=profile.noise_sigma,
        blur_sigma_px=profile.blur_sigma_px,
        brightness=rng.uniform(*profile.brightness),
        table_rgb=colour if varied else (0.72, 0.7, 0.66),
        table_grain=rng.uniform(0.02, 0.1) * varied,
        lamp=lamp if varied else None,
        clutter=tuple(clutter),
        cube_mass_kg=rng.uniform(*profile.cube_mass_kg),
        jaw_friction=rng.uniform(*profile.jaw_friction),
    )
    if profile.homemade:
        x, y = ((table.centre - lamp[:2]) / lamp[2]).tolist()
        shadows = Shadows((x, y), rng.uniform(0.5, 0.9))
        conditions = replace(conditions, shadows=shadows, flicker=0.08)
    return Scenario(
        seed, a_day_later(rig) if day_later else rig, conditions, cube, cube_turn, plate
    )


def calibration_scenario(
    config: Config, profile: Profile, rig_seed: int, frozen: bool = False
) -> Scenario:
    """A rig on the day it is calibrated, in a scene of its own. Frozen, no zero drifts."""
    scenario = sample_scenario(config, profile, BEYOND_EPISODES + rig_seed, rig_seed)
    return without_drift(scenario) if frozen else scenario


def without_drift(scenario: Scenario) -> Scenario:
    return replace(scenario, conditions=replace(scenario.conditions, zero_drift_deg=np.zeros(6)))


def plate_border(rig: Rig) -> float:
    """A homemade rig has the plate that `so101 tags print` gives. The others' is plain black."""
    return PLATE_BORDER if rig.handiwork else 0.0


def corner_tags(config: Config, rig: Rig) -> dict[int, Array]:
    """world_from_tag by tag id, where they were really stuck."""
    return stuck(table_tags(config.table), rig.handiwork.corner_tags if rig.handiwork else None)


def stuck(tags: dict[int, Array], errors: Array | None) -> dict[int, Array]:
    if errors is None or not tags:
        return tags
    return {
        tag: pose @ from_rpy((x / 1e3, y / 1e3, 0), (0, 0, math.radians(turn)))
        for (tag, pose), (x, y, turn) in zip(tags.items(), errors, strict=True)
    }


def fixtures(config: Config, rig: Rig) -> list[Footprint]:
    """The arm's base, and the corner tags' places. A seed's scene is the same without the tags."""
    config = config.changed("table", corner_tags=True)
    printed = config.table.tag_size * FAMILIES[config.tags.family][1]
    base = (rig.base.matrix() if rig.handiwork else np.eye(4)) @ transform((0.017, 0, 0))
    things = [(pose, printed, printed) for pose in corner_tags(config, rig).values()]
    return [_footprint(*thing) for thing in (*things, (base, 0.096, 0.111))]


def _footprint(pose: Array, width: float, length: float) -> Footprint:
    return Footprint(pose[0, 3], pose[1, 3], math.atan2(pose[1, 0], pose[0, 0]), width, length)


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple | np.ndarray):
        return [_plain(item) for item in value]
    return round(float(value), 5) if isinstance(value, float) else value
