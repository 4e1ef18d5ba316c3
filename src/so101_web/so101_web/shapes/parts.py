"""The pieces of the arm's picture, and how the page gets them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from so101_core.frames import Array

_STEP = 1e-5  # m; vertices are sent as whole numbers of these, which is shorter


@dataclass(frozen=True, eq=False)
class Part:
    body: int
    """Its entry in `ArmModel.bodies`."""
    colour: Sequence[float]
    vertices: Array
    """Metres, in that body's frame."""
    faces: NDArray[np.intp]
    """Counter-clockwise from outside."""
    normals: Array | None = None
    """One for each vertex. Without them the page smooths all but the sharp edges."""


def parts_content(parts: Iterable[Part]) -> dict[str, Any]:
    return {
        "step": _STEP,
        "parts": [
            {
                "body": part.body,
                "colour": [round(float(value), 3) for value in part.colour],
                "vertices": np.rint(part.vertices / _STEP).astype(int).ravel().tolist(),
                "faces": part.faces.ravel().tolist(),
                "normals": None if part.normals is None else part.normals.round(2).ravel().tolist(),
            }
            for part in parts
        ],
    }
