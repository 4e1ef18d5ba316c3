"""A thing in the jaws, with what was known of the table when it was taken."""

from dataclasses import dataclass

import numpy as np

from so101_core.config import Config
from so101_core.frames import Array, apply
from so101_core.joints import FIRMEST_GRIP
from so101_core.objects import ObjectModel
from so101_core.solids import Solid
from so101_perception.things.thing import Thing
from so101_pick_place.objects.unseen import UnseenObject
from so101_pick_place.state import Held

_DENSITY = 2500.0  # kg/m^3; as of stone, which few things on a table exceed
_LIGHT = 0.02  # kg, which a fraction of the configured grip holds many times over
_GENTLER = 0.7  # of that grip, which spares a hollow print or a sweet
_HEAVY = 0.12  # kg; even at half that density it would slide through smooth jaws
_FOR_THE_HEAVY = 1.7  # times that grip
_LONG = 0.06  # m, from which a thing turns in the jaws unless it is gripped at its very middle
_FIRMER = 1.25  # times that grip; the jaw's servo can keep it up


@dataclass(frozen=True, eq=False)
class HeldThing:
    name: str
    solid: Solid
    """As it lay."""
    tool_from_base: Array
    """Takes that solid to where it is in the jaws."""
    thing: Thing | None = None
    """None for the tagged cube, and for what was taken at a point."""
    pan_error: float = 0.0
    effort: float | None = None
    around: tuple[Solid, ...] = ()
    """What lay about. From where it was taken, the arm hides some of that."""
    others: tuple[Thing, ...] = ()
    """The same as they were seen. If it slips, none of them is taken for it."""
    taken_at: Array | None = None
    """The joints, with whose pitch and roll it is upright."""

    @classmethod
    def of(cls, held: Held, joints: Array) -> "HeldThing":
        shape = held.kind.model
        solid = Solid("brick", np.array([0, 0, -shape.height / 2]), 0.0, *shape.size)
        return cls(shape.name, solid, held.tool_from_object, taken_at=joints)

    @property
    def pose(self) -> Array:
        """tool_from_object, for the box around it."""
        return np.asarray(self.tool_from_base @ self.solid.pose)

    @property
    def points(self) -> Array:
        """In the tool."""
        return apply(self.tool_from_base, self.solid.points)

    @property
    def shape(self) -> ObjectModel:
        return ObjectModel(self.name, self.solid.size)


def any_width(config: Config, name: str) -> UnseenObject:
    """For the jaws, which then accept whatever keeps them apart: a solid only bounds a thing."""
    return UnseenObject(config, name=name)


def effort_for(config: Config, solid: Solid) -> float:
    """N*m, by its size."""
    mass = _DENSITY * np.prod(solid.size)
    if mass > _HEAVY:
        return min(FIRMEST_GRIP, _FOR_THE_HEAVY * config.arm.grip_effort)
    if max(solid.size[:2]) > _LONG:
        return _FIRMER * config.arm.grip_effort
    return config.arm.grip_effort * (_GENTLER if mass < _LIGHT else 1)
