"""Writes twelve shapes for `eval --things`, none of which is one of the solids that so101 fits.

./so101 exec python benchmarks/meshes.py DIR
"""

import math
import sys
from pathlib import Path

import numpy as np

from so101_core.frames import Array


def ring(radius: float, z: float, corners: int = 24) -> Array:
    turns = np.arange(corners) * math.tau / corners
    return np.column_stack([radius * np.cos(turns), radius * np.sin(turns), z + 0 * turns])


def turned(*profile: tuple[float, float], corners: int = 24) -> list[Array]:
    return [ring(radius, z, corners) for radius, z in profile]


def extruded(outline: list[tuple[float, float]], height: float, taper: float = 1.0) -> list[Array]:
    """Every corner must be in sight of the origin."""
    return [np.array([(k * x, k * y, z) for x, y in outline]) for k, z in ((1, 0), (taper, height))]


ARC = np.linspace(0.1, math.pi - 0.1, 12)
STAR = [
    (r * math.cos(n * math.pi / 5), r * math.sin(n * math.pi / 5))
    for n, r in enumerate([22, 12] * 5)
]
SHAPES = {
    "nut": turned((17, 0), (17, 16), corners=6),
    "egg": turned(*((17 * math.sin(a) * (1 + 0.15 * math.cos(a)), -25 * math.cos(a)) for a in ARC)),
    "dome": turned(*((20 * math.cos(a), 20 * math.sin(a)) for a in np.linspace(0, 1.4, 7))),
    "spool": turned((16, 0), (16, 5), (9, 7), (9, 27), (16, 29), (16, 34)),
    "pawn": turned((15, 0), (15, 6), (6, 14), (5, 28), (10, 34), (10, 40), (4, 46)),
    "cork": turned((16, 0), (12, 32)),
    "battery": turned((7.5, 0), (7.5, 48), (3, 48), (3, 51)),
    "marker": turned((9, 0), (9, 70), (7, 72), (3, 90), corners=8),
    "keycap": extruded([(15, -15), (15, 15), (-15, 15), (-15, -15)], 18, 0.65),
    "eraser": extruded([(30, -11), (20, 11), (-30, 11), (-20, -11)], 13),
    "ell": extruded([(-9, -9), (41, -9), (41, 9), (9, 9), (9, 27), (-9, 27)], 20),
    "star": extruded(STAR, 18),
}
"""Rings of points in millimetres, from the bottom up."""


def obj_of(rings: list[Array]) -> str:
    count = len(rings[0])
    ends = [np.tile((0, 0, end[0, 2]), (count, 1)) for end in (rings[0], rings[-1])]
    lines = [f"v {x:.3f} {y:.3f} {z:.3f}" for x, y, z in np.vstack([ends[0], *rings, ends[1]])]
    for level in range(len(rings) + 1):
        for corner in range(count):
            a, b = (1 + level * count + each for each in (corner, (corner + 1) % count))
            lines += [f"f {a} {b} {b + count}"] * (level > 0)
            lines += [f"f {a} {b + count} {a + count}"] * (level < len(rings))
    return "\n".join(lines)


if __name__ == "__main__":
    (folder := Path(sys.argv[1])).mkdir(parents=True, exist_ok=True)
    for name, rings in SHAPES.items():
        (folder / f"{name}.obj").write_text(obj_of(rings))
