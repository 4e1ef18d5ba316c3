"""Things that can be picked: their shape, and where one was seen."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from so101_core.frames import Array, transform
from so101_core.layout import CUBE_TURNS


@dataclass(frozen=True)
class ObjectModel:
    """The box around a thing, which is also its collision shape. Its frame is at the centre."""

    name: str
    size: tuple[float, float, float]
    """Metres along its own x, y and z."""
    upright: bool = True
    """It is set down with its z up, as it was found. Otherwise it may lie on any equal face."""
    overhang: float = 0.0
    """Metres by which it may reach lower than its size says."""

    @property
    def height(self) -> float:
        return self.size[2]

    @property
    def width(self) -> float:
        """The narrower of its two level sides."""
        return min(self.size[:2])

    @cached_property
    def symmetries(self) -> Array:
        """The n x 3 x 3 rotations after which it lies as it did."""
        same = np.isclose(np.abs(CUBE_TURNS) @ self.size, self.size).all(axis=1)
        return np.asarray(CUBE_TURNS[same & (CUBE_TURNS[:, 2, 2] > 0 if self.upright else True)])

    def relabel(self, pose: Array, like: Array) -> Array:
        """The same thing, its axes renamed to lie as near as can be to those of the pose `like`."""
        options = pose[:3, :3] @ self.symmetries
        return transform(
            pose[:3, 3], options[np.argmax(np.einsum("nij,ij->n", options, like[:3, :3]))]
        )

    def half_extent(self, pose: Array, direction: Array) -> float:
        """How far it reaches from its centre along a unit direction."""
        return float(np.abs(direction @ pose[:3, :3]) @ self.size / 2)


@dataclass(frozen=True, eq=False)
class DetectedObject:
    label: str
    """The name of its type, or its colours and shape."""
    pose: Array
    """4 x 4, of its centre in base_link."""
    size: tuple[float, float, float]
    """Metres along the pose's axes."""
    box: tuple[int, int, int, int] | None = None
    """x0, y0, x1 and y1 in the fixed camera's rectified picture."""

    @property
    def position(self) -> tuple[float, float, float]:
        x, y, z = self.pose[:3, 3].tolist()
        return x, y, z

    def __repr__(self) -> str:
        return f"<{self.label} at ({', '.join(f'{value:.3f}' for value in self.position)})>"
