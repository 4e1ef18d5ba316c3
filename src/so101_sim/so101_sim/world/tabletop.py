"""A table of things without tags, and what is asked to be done with them. Lengths are metres."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from so101_core.errors import BadInputError

if TYPE_CHECKING:
    from so101_sim.world.footprint import Footprint

SCENES = ("cube", "objects", "stack", "sorting", "absent", "brick")
Form = Literal["cube", "brick", "ramp", "triangle", "ball", "cylinder", "roller", "mesh"]
Rgb = tuple[float, float, float]
NOUNS: dict[Form, str] = {
    "cube": "cube",
    "brick": "brick",
    "ramp": "wedge",
    "triangle": "wedge",
    "ball": "ball",
    "cylinder": "cylinder",
    "roller": "cylinder",
    "mesh": "thing",
}
"""A ramp lies on a rectangular face, and a triangle stands on its end. A roller lies down."""


@dataclass(frozen=True)
class Paint:
    name: str
    rgb: Rgb


@dataclass(frozen=True)
class Toy:
    form: Form
    footprint: "Footprint"
    """Its `width` runs along its own x, which is its longer side."""
    height: float
    mass_kg: float
    paint: Paint
    second: Paint | None = None
    striped: bool = False
    """With a second paint: that makes thin stripes, and not half of each face."""
    apex: float = 0.0
    """Of a triangle, from -1 at one end of its base to 1 at the other."""
    mesh: Path | None = None

    @property
    def colours(self) -> set[str]:
        return {paint.name for paint in (self.paint, self.second) if paint is not None}

    @property
    def description(self) -> str:
        both = f" and {self.second.name}" if self.second and not self.striped else ""
        return f"{self.paint.name}{both} {NOUNS[self.form]}"


@dataclass(frozen=True)
class Container:
    noun: Literal["bowl", "box"]
    footprint: "Footprint"
    height: float
    paint: Paint
    floor_share: float = 1.0
    """The floor's width, as a share of the rim's."""


@dataclass(frozen=True)
class Goal:
    thing: str
    destination: str
    """Both are the names of bodies. The plate's is "plate"."""


@dataclass(frozen=True)
class Tabletop:
    kind: str
    toys: tuple[Toy, ...]
    containers: tuple[Container, ...]
    has_plate: bool
    request: str
    goals: tuple[Goal, ...]
    """None for a request that fits nothing."""


def toy_name(index: int) -> str:
    return f"thing{index}"


def container_name(index: int) -> str:
    return f"container{index}"


def parse_scene(name: str) -> str:
    if (scene := name.strip().lower()) not in SCENES:
        raise BadInputError(
            f"There is no scene {name[:40]!r}.", f"Choose from: {', '.join(SCENES)}."
        )
    return scene
