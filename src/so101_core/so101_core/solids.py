"""The convex solids that stand for untagged things. Each rests on a level surface.

A solid is known by its support function: how far it reaches along each direction. That is also what
a silhouette measures, since each of its tangents is a plane that touches the solid.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

from so101_core.frames import UP, Array, apply, from_rpy

Form = Literal["cube", "brick", "ramp", "triangle", "ball", "cylinder", "roller", "bowl", "box"]
"""A ramp lies on a rectangular face, and a triangle stands on its end. A roller lies down."""
CONTAINERS: tuple[Form, ...] = ("bowl", "box")
NOUNS: dict[Form, str] = {"ramp": "wedge", "triangle": "wedge", "roller": "cylinder"}
"""What people call those forms. The others go by their own names."""
FLOOR = 0.004  # m; about the thickness of a container's floor

_SPACING = 0.007  # m between the points of a surface; less than a jaw is wide
_ROUND = 24  # corners of the polygon that stands for a circle; 1 % inside it at most


def support(form: Form, sizes: Array, x: Array, y: Array, z: Array) -> Array:
    """From the middle of its underside, along directions in its own axes.

    `sizes` is length, width, height and `Solid.skew`, each of which broadcasts with the directions.
    """
    half_length, half_width, height, skew = sizes[0] / 2, sizes[1] / 2, sizes[2], sizes[3]
    top = np.maximum(z * height, 0)
    if form in ("cube", "brick", "box"):
        reach = np.abs(x) * half_length + np.abs(y) * half_width + top
    elif form == "ramp":
        reach = np.abs(y) * half_width + np.maximum(x * half_length, top - x * half_length)
    elif form == "triangle":
        apex = y * half_width + skew * half_length * x
        reach = np.maximum(np.abs(x) * half_length - y * half_width, apex) + top
    elif form == "ball":
        reach = half_width * (1 + z)
    elif form == "cylinder":
        reach = np.hypot(x, y) * half_width + top
    elif form == "roller":
        reach = np.abs(x) * half_length + (np.hypot(y, z) + z) * half_width
    else:
        rim = np.hypot(x, y) * half_width
        reach = np.maximum(rim + z * height, skew * rim)
    return np.asarray(reach)


@dataclass(frozen=True, eq=False)
class Solid:
    form: Form
    base: Array
    """The middle of its underside, in base_link."""
    yaw: float
    length: float
    """Metres along its own x. A ramp is highest at its negative end."""
    width: float
    height: float
    skew: float = 0.0
    """Where along its length a triangle's apex is, from -1 to 1; a bowl's floor over its rim."""

    @property
    def noun(self) -> str:
        return NOUNS.get(self.form, self.form)

    @property
    def size(self) -> tuple[float, float, float]:
        return self.length, self.width, self.height

    @property
    def pose(self) -> Array:
        """Of the middle of the box around it."""
        return from_rpy(self.base + self.height / 2 * UP, (0, 0, self.yaw))

    @property
    def top(self) -> float:
        return float(self.base[2] + self.height)

    def moved(self, shift: Array, turn: float = 0.0) -> "Solid":
        return replace(self, base=self.base + shift, yaw=self.yaw + turn)

    def reach(self, directions: Array) -> Array:
        """How far from the origin of base_link it reaches along each of these unit vectors."""
        x, y, z = (directions @ self.pose[:3, :3]).T
        return directions @ self.base + support(
            self.form, np.array([*self.size, self.skew]), x, y, z
        )

    def covers(self, point: Array, margin: float = 0.0) -> bool:
        """Whether the point lies over or under it, give or take so many metres."""
        angles = self.yaw + np.arange(_ROUND) * math.tau / _ROUND
        level = np.column_stack([np.cos(angles), np.sin(angles), 0 * angles])
        return bool((level @ point <= self.reach(level) + margin).all())

    def section(self, height: float) -> Array:
        """The corners of its outline at this height above its underside, in its own x and y."""
        x, y, share = self.length / 2, self.width / 2, min(max(height / self.height, 0.0), 1.0)
        chord = math.sqrt(max(0.0, 1 - (2 * share - 1) ** 2))
        angles = np.arange(_ROUND) * math.tau / _ROUND
        circle = y * np.column_stack([np.cos(angles), np.sin(angles)])
        radii = {"ball": chord, "cylinder": 1.0, "bowl": self.skew + (1 - self.skew) * share}
        if self.form in radii:
            return np.asarray(circle * radii[self.form])
        if self.form == "triangle":
            return np.array([(-x, -y), (x, -y), (self.skew * x, y)])
        end = x * (1 - 2 * share) if self.form == "ramp" else x
        y *= chord if self.form == "roller" else 1.0
        return np.array([(-x, -y), (end, -y), (end, y), (-x, y)])

    @cached_property
    def points(self) -> Array:
        """On its surface, in base_link. A container has them on its wall alone."""
        rings = []
        for height in np.linspace(0, self.height, 2 + int(self.height / _SPACING)):
            rings.append(_along(self.section(height), height))
        if self.form not in CONTAINERS:
            top = self.section(self.height)
            middle = top.mean(axis=0)
            rings += [_along(middle + (top - middle) * k, self.height) for k in (0.15, 0.55)]
        return apply(from_rpy(self.base, (0, 0, self.yaw)), np.vstack(rings))


def _along(corners: Array, height: float) -> Array:
    """Points along a polygon's sides, its corners among them unless it is round."""
    closed = np.vstack([corners, corners[:1]])
    walked = np.append(0, np.cumsum(np.linalg.norm(np.diff(closed, axis=0), axis=1)))
    stops = np.linspace(0, walked[-1], 8 + int(walked[-1] / _SPACING), endpoint=False)
    stops = stops if len(corners) == _ROUND else np.append(stops, walked[:-1])
    return np.column_stack([*(np.interp(stops, walked, c) for c in closed.T), 0 * stops + height])


def points_of(solids: Iterable[Solid]) -> Array:
    return np.vstack([np.empty((0, 3)), *(solid.points for solid in solids)])
