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


GEAR = [
    (r * math.cos(n * math.pi / 12), r * math.sin(n * math.pi / 12))
    for n, r in enumerate([20, 20, 16, 16] * 6)
]
CROSS = [
    (x * math.cos(a) - y * math.sin(a), x * math.sin(a) + y * math.cos(a))
    for a in np.arange(4) * math.pi / 2
    for x, y in ((22, -8), (22, 8), (8, 8))
]
SHAPES = {
    "bottle": turned((13, 0), (13, 42), (6, 54), (6, 66)),
    "barrel": turned((14, 0), (18, 12), (19, 21), (18, 30), (14, 42)),
    "capsule": turned((4, 0), (10, 4), (12, 12), (12, 44), (10, 52), (4, 56)),
    "cap": turned((19, 0), (19, 10), (16, 15)),
    "mushroom": turned((17, 0), (17, 8), (14, 14), (8, 16), (8, 30)),
    "pear": turned((6, 0), (16, 5), (19, 16), (15, 28), (9, 39), (4, 48)),
    "bolt": turned((13, 0), (13, 10), (8, 10), (8, 55), corners=6),
    "gear": extruded(GEAR, 16),
    "cross": extruded(CROSS, 17),
    "house": extruded([(16, -18), (16, 8), (0, 22), (-16, 8), (-16, -18)], 26),
    "tee": extruded(
        [(9, -30), (9, -8), (24, -8), (24, 10), (-24, 10), (-24, -8), (-9, -8), (-9, -30)], 19
    ),
    "ingot": extruded([(34, -16), (34, 16), (-34, 16), (-34, -16)], 20, 0.78),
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
