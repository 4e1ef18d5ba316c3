"""The values that one phase of a pick hands to the next."""

from dataclasses import dataclass, field
from enum import Enum, auto

import numpy as np

from so101_core.frames import Array, apply
from so101_perception.scene.offsets import Offsets
from so101_perception.things.views import CORNERS
from so101_pick_place.objects.base import ObjectType


class WristCheck(Enum):
    """What the wrist camera has shown of the arm's calibration."""

    NONE = auto()
    AS_CONFIGURED = auto()
    """An arm without an alignment is fit to descend."""
    HOLDS = auto()
    DRIFTED = auto()
    """The alignment no longer holds, and offsets have been fitted in its place."""


@dataclass(frozen=True)
class Correction:
    """What this pick has learned of the arm."""

    offsets: Offsets = field(default_factory=Offsets)
    check: WristCheck = WristCheck.NONE

    @property
    def drifted(self) -> bool:
        return self.check is WristCheck.DRIFTED


@dataclass(frozen=True, eq=False)
class Held:
    """A thing in the jaws."""

    kind: ObjectType
    tool_from_object: Array
    shift: Array = field(default_factory=lambda: np.zeros(3))
    """From where the fixed camera saw it to where the arm's model took it."""
    taken_from: Array | None = None
    """The point at which its centre lay."""
    correction: Correction = field(default_factory=Correction)
    """For a place that is asked for later."""

    @property
    def points(self) -> Array:
        """The corners of the box around it, in the tool."""
        return apply(self.tool_from_object, CORNERS * self.kind.model.size / 2)
