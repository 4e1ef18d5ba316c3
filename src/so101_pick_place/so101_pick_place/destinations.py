"""Where a thing is to be set down, and how that place is found."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

from so101_core.frames import Array
from so101_core.ports import Scene
from so101_perception.scene.survey import require_plate, require_table


@dataclass(frozen=True, eq=False)
class Spot:
    point: Array
    """On the surface, beneath the thing's centre."""
    plate: Array | None = None
    """The plate's pose, if the spot is its centre. The wrist camera then finds it again."""
    raised: bool = False
    """The surface is above the table, where the fixed camera alone cannot measure a thing."""


class Destination(ABC):
    must_be_seen: ClassVar[bool]

    @abstractmethod
    def require(self, scene: Scene) -> Spot:
        """Raises if the scene does not show it."""

    @abstractmethod
    def find(self, scene: Scene) -> Spot | None: ...


class OnPlate(Destination):
    must_be_seen = True

    def require(self, scene: Scene) -> Spot:
        if scene.plate is None:
            require_table(scene)
        plate = require_plate(scene)
        return Spot(plate[:3, 3], plate)

    def find(self, scene: Scene) -> Spot | None:
        return None if scene.plate is None else Spot(scene.plate[:3, 3], scene.plate)


@dataclass(frozen=True)
class AtPoint(Destination):
    spot: Spot
    must_be_seen = False

    def require(self, scene: Scene) -> Spot:
        return self.spot

    def find(self, scene: Scene) -> Spot | None:
        return self.spot
