"""Lays out a scene without tags, and words its request."""

import colorsys
import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import get_args

import numpy as np

from so101_core.config import Config
from so101_core.errors import BadInputError
from so101_core.frames import apply
from so101_core.layout import PLATE_REACH
from so101_sim.world.footprint import Footprint
from so101_sim.world.scenario import Scenario, fixtures, plate_border
from so101_sim.world.tabletop import (
    NOUNS,
    Container,
    Form,
    Goal,
    Paint,
    Tabletop,
    Toy,
    container_name,
    toy_name,
)
from so101_sim.world.user_meshes import mesh_files, resting_mesh

PAINTS = {
    "red": (0.80, 0.10, 0.10),
    "orange": (0.95, 0.45, 0.10),
    "yellow": (0.92, 0.80, 0.12),
    "green": (0.15, 0.62, 0.20),
    "blue": (0.12, 0.28, 0.80),
    "purple": (0.46, 0.18, 0.66),
    "pink": (0.93, 0.48, 0.66),
    "white": (0.90, 0.90, 0.89),
    "grey": (0.48, 0.48, 0.49),
    "black": (0.07, 0.07, 0.08),
}
"""RGB, beside paper at 0.9. Each thing's own differs a little."""
REACH = (0.12, 0.33)  # m from the pan axis
NARROWEST = (0.012, 0.045)  # m
HEIGHTS = (0.010, 0.070)  # m
LONGEST = 0.1  # m
MASSES = (0.005, 0.080)  # kg
_BRICK = 0.05, 0.025, 0.02  # m; a toy's wooden block
_BRICK_MASS = 0.015  # kg
_TRIAL_SIZE = 0.02, 0.035  # m
_TRIAL_REACH = 0.17, 0.28  # m from the pan axis
_COLOURFUL = 0.3  # between a paint's channels
_STANDS_OUT = 0.3  # from the table's RGB
_APART = 0.025  # m between any two things
_DENSITIES = (300.0, 2500.0)  # kg/m^3, from a hollow print to stone
_OBLONG = 1.5  # times its width, from which a block is a brick and no cube
_SLENDEREST = 4.0  # times its width in height, as the cylinder in the real photographs
_TWO_COLOURED = 0.2  # of the things; half of those are striped
_LIKE_THE_ARM = 0.1  # of the things
_ONE_COLOUR_TWICE = 0.25  # of the scenes
_SHOULDER = 0.075  # m from the pan axis, within which the shoulder sweeps lower than a bowl's rim
_MOST_SAMPLES = 300  # bounds the search for a place, and for a table with room for all


class _CrowdedError(Exception):
    pass


def with_tabletop(
    config: Config, scenario: Scenario, kind: str, things: Path | None = None
) -> Scenario:
    """The same rig, light and table. Kind `cube` leaves the scenario as it is."""
    if kind == "cube":
        return scenario
    meshes = mesh_files(things) if things else []
    rng = np.random.default_rng([14, scenario.seed])
    for _ in range(_MOST_SAMPLES):
        try:
            return _Sampler(config, scenario, rng, meshes).scenario(kind)
        except _CrowdedError:
            continue
    raise BadInputError(
        "The configured table has no room for such a scene within the arm's reach.",
        "Enlarge table.size, or bring table.centre nearer.",
    )


def with_trial_thing(config: Config, scenario: Scenario) -> Scenario:
    """The one thing that an owner lays out for the set-up's trial pick."""
    return _Sampler(config, scenario, np.random.default_rng([17, scenario.seed]), []).scenario(
        "trial"
    )


class _Sampler:
    def __init__(
        self, config: Config, scenario: Scenario, rng: np.random.Generator, meshes: Sequence[Path]
    ) -> None:
        self._config, self._scenario, self._rng, self._meshes = config, scenario, rng, meshes
        self._base = scenario.rig.base.matrix()
        self._axis = apply(self._base, config.arm.nominal.pan_axis)[:2]
        self._fixtures, self._taken = fixtures(config, scenario.rig), list[Footprint]()
        self._plate: Footprint | None = None
        self._containers: list[Container] = []

    def scenario(self, kind: str) -> Scenario:
        toys, request, goals = getattr(self, f"_{kind}")()
        ends = {toy_name(n): toy.footprint for n, toy in enumerate(toys)}
        ends |= {container_name(n): each.footprint for n, each in enumerate(self._containers)}
        goal = goals[0] if goals else Goal(toy_name(0), toy_name(0))
        tabletop = Tabletop(
            kind, tuple(toys), tuple(self._containers), bool(self._plate), request, tuple(goals)
        )
        return replace(
            self._scenario,
            conditions=replace(self._scenario.conditions, clutter=()),
            cube=ends[goal.thing],
            plate=self._plate or ends[goal.destination],
            tabletop=tabletop,
        )

    def _objects(self) -> tuple[list[Toy], str, list[Goal]]:
        where, body = self._destinations(int(self._rng.integers(1, 3)))
        toys = self._among_others([self._toy()], int(self._rng.integers(5)))
        request = f"pick up the {toys[0].description} and place it {where}"
        return toys, request, [Goal(toy_name(0), body)]

    def _absent(self) -> tuple[list[Toy], str, list[Goal]]:
        """Half of the time, another thing has the colour that is asked for."""
        where, _ = self._destinations(int(self._rng.integers(1, 3)))
        wanted = self._toy()
        decoy = self._toy(paint=wanted.paint.name if self._rng.random() < 0.5 else None)
        if _fits(wanted, decoy):
            raise _CrowdedError
        toys = self._among_others([wanted, decoy], int(self._rng.integers(4)))
        return toys[1:], f"pick up the {wanted.description} and place it {where}", []

    def _stack(self) -> tuple[list[Toy], str, list[Goal]]:
        upper = self._toy("cube" if self._rng.random() < 0.5 else "brick")
        lower = self._toy("cube", width=self._rng.uniform(0.025, 0.045))
        if _fits(upper, lower) or _fits(lower, upper):
            raise _CrowdedError
        toys = self._among_others([upper, lower], int(self._rng.integers(4)))
        request = f"put the {upper.description} on the {lower.description}"
        return toys, request, [Goal(toy_name(0), toy_name(1))]

    def _sorting(self) -> tuple[list[Toy], str, list[Goal]]:
        """Red and blue things, for a yellow bowl and a green one."""
        for paint in ("yellow", "green"):
            self._container("bowl", paint)
        colours = self._rng.permutation(["red", "blue", self._rng.choice(["red", "blue"])]).tolist()
        toys = [replace(self._toy(paint=colour), second=None) for colour in colours]
        goals = [
            Goal(toy_name(n), container_name(int(colour == "blue")))
            for n, colour in enumerate(colours)
        ]
        return (
            toys,
            "put the red things in the yellow bowl, and the blue ones in the green bowl",
            goals,
        )

    def _brick(self) -> tuple[list[Toy], str, list[Goal]]:
        """For a policy, which knows one task: the rig's own brick, and its bowl in its place."""
        scene, self._rng = self._rng, np.random.default_rng([15, self._scenario.rig.seed])
        self._container("bowl", "blue")
        paint, self._rng = self._paint("red"), scene
        length, width, height = _BRICK
        brick = Toy("brick", self._lay(length, width, REACH, height), height, _BRICK_MASS, paint)
        return [brick], "put the red brick in the bowl", [Goal(toy_name(0), container_name(0))]

    def _trial(self) -> tuple[list[Toy], str, list[Goal]]:
        """As the guide asks for it: small, and of a colour that stands out from the table."""
        rng, table = self._rng, np.array(self._scenario.conditions.table_rgb)
        bright = [name for name in PAINTS if np.ptp(PAINTS[name]) > _COLOURFUL]
        paint = rng.choice([n for n in bright if math.dist(PAINTS[n], table) > _STANDS_OUT])
        form: Form = ("cube", "brick", "cylinder")[rng.integers(3)]
        width, height = rng.uniform(*_TRIAL_SIZE, 2).tolist()
        length, height = (
            width * (_OBLONG if form == "brick" else 1),
            width if form == "cube" else height,
        )
        spot = self._lay(length, width, _TRIAL_REACH, height)
        mass = max(MASSES[0], rng.uniform(*_DENSITIES) / 2 * length * width * height)
        return [Toy(form, spot, height, mass, self._paint(paint))], "", []

    def _destinations(self, count: int) -> tuple[str, str]:
        """The words for the first, and its body's name."""
        rng = self._rng
        nouns = rng.choice(["bowl", "bowl", "box", "box", "plate"], count, replace=False).tolist()
        for noun, paint in zip(
            nouns, rng.choice(list(PAINTS), 2, replace=False).tolist(), strict=False
        ):
            if noun == "plate":
                card = self._config.plate.size + 2 * plate_border(self._scenario.rig)
                self._plate = self._lay(card, card, PLATE_REACH, 0.0)
            else:
                self._container(noun, paint)
        if nouns[0] == "plate":
            return "on the plate", "plate"
        colour = f"{self._containers[0].paint.name} " if nouns.count(nouns[0]) > 1 else ""
        return f"in the {colour}{nouns[0]}", container_name(0)

    def _container(self, noun: str, paint: str) -> None:
        rng = self._rng
        across, along = rng.uniform(0.1, 0.16, 2).tolist()
        height, is_bowl = rng.uniform(0.03, 0.06), noun == "bowl"
        spot = self._lay(across, across if is_bowl else along, PLATE_REACH, height)
        floor = rng.uniform(0.5, 0.8) if is_bowl else 1.0
        self._containers.append(
            Container("bowl" if is_bowl else "box", spot, height, self._paint(paint), floor)
        )

    def _among_others(self, named: list[Toy], count: int) -> list[Toy]:
        """No other fits the description of one that is named."""
        toys, twice = list(named), self._rng.random() < _ONE_COLOUR_TWICE
        while len(toys) < len(named) + count:
            other = self._toy(paint=named[0].paint.name if twice else None)
            if any(_fits(each, other) for each in named):
                self._taken.pop()
            else:
                toys.append(other)
            twice = twice and len(toys) == len(named) and not self._meshes
        return toys

    def _toy(
        self, form: Form | None = None, paint: str | None = None, width: float | None = None
    ) -> Toy:
        rng, mesh = self._rng, None
        if form is None and self._meshes:
            form, mesh = "mesh", self._meshes[int(rng.integers(len(self._meshes)))]
        elif form is None:
            noun = rng.choice(["cube", "brick", "wedge", "ball", "cylinder"])
            forms = [each for each in get_args(Form) if NOUNS[each] == noun]
            form = forms[rng.integers(len(forms))]
        width = width or rng.uniform(*NARROWEST)
        length = (
            width if form in ("cube", "ball", "cylinder") else rng.uniform(_OBLONG * width, LONGEST)
        )
        height = rng.uniform(HEIGHTS[0], min(HEIGHTS[1], _SLENDEREST * width))
        height = width if form in ("cube", "ball", "roller") else height
        if mesh is not None:
            length, width, height = resting_mesh(mesh).size
        mass = float(np.clip(rng.uniform(*_DENSITIES) * length * width * height, *MASSES))
        first, second = rng.choice(list(PAINTS), 2, replace=False).tolist()
        main = self._paint(paint or first)
        if paint is None and rng.random() < _LIKE_THE_ARM:
            main = self._arms_paint()
        two = rng.random() < _TWO_COLOURED and second != main.name
        return Toy(
            form=form,
            footprint=self._lay(length, width, REACH, height),
            height=height,
            mass_kg=mass,
            paint=main,
            second=self._paint(second) if two else None,
            striped=bool(rng.random() < 0.5),
            apex=rng.uniform(-0.5, 0.5),
            mesh=mesh,
        )

    def _paint(self, name: str) -> Paint:
        hue, saturation, value = colorsys.rgb_to_hsv(*PAINTS[name])
        shifts = self._rng.uniform(-1, 1, 3) * (0.012, 0.08, 0.08)
        changed = (hue + shifts[0]) % 1, saturation * (1 + shifts[1]), value * (1 + shifts[2])
        return Paint(name, colorsys.hsv_to_rgb(changed[0], min(changed[1], 1), min(changed[2], 1)))

    def _arms_paint(self) -> Paint:
        links = self._config.arm.nominal.description.links
        red, green, blue = links["gripper_link"].boxes[0].rgba[:3].tolist()
        name = min(PAINTS, key=lambda name: math.dist(PAINTS[name], (red, green, blue)))
        return Paint(name, (red, green, blue))

    def _lay(
        self, along: float, across: float, reach: tuple[float, float], height: float
    ) -> Footprint:
        table, rng = self._config.table, self._rng
        ahead = self._base[:2, 0]
        x, y = self._axis.tolist()
        shoulder = Footprint(x, y, math.atan2(ahead[1], ahead[0]), 2 * _SHOULDER, 2 * _SHOULDER)
        for _ in range(_MOST_SAMPLES):
            x, y = (np.array(table.centre) + rng.uniform(-0.5, 0.5, 2) * table.size).tolist()
            spot = Footprint(x, y, rng.uniform(-math.pi, math.pi), along, across)
            if (
                reach[0] <= math.dist((x, y), self._axis) <= reach[1]
                and np.abs(spot.corners() - table.centre).max() <= table.size / 2
                and spot.clear_of([*self._fixtures, *([shoulder] if height else [])])
                and spot.clear_of(self._taken, _APART)
            ):
                self._taken.append(spot)
                return spot
        raise _CrowdedError


def _fits(named: Toy, other: Toy) -> bool:
    """Whether the words for the one could mean the other."""
    said = {named.paint.name} if named.striped else named.colours
    return NOUNS[named.form] in (NOUNS[other.form], "thing") and said <= other.colours
