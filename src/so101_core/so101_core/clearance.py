"""The gaps between the arm's boxes and the table, and among them, with their gradients.

There is one row for each box that can meet the table, and then one for each pair of boxes that can
meet each other. A gap is negative where they overlap.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from so101_core.collision import PlacedBox, pairs_that_can_meet, placed_boxes, separations
from so101_core.frames import UP, Array, cross
from so101_core.kinematics import ArmModel

_NEAR = 0.01  # m; nearer pairs are tried edge against edge too, which costs too much for all


class Clearances(NamedTuple):
    gaps: Array
    """Metres. That of two boxes more than a centimetre apart may be understated."""
    gradients: Array
    """Metres for a radian of each of the six joints."""
    points: Array
    """In base_link, where each gap is narrowest."""


class ClearanceModel:
    def __init__(self, model: ArmModel, table: float, extra: Sequence[PlacedBox] = ()) -> None:
        """`table` is its height in base_link. `extra` boxes count as the arm's own."""
        self._model, self._table = model, table
        self._boxes = boxes = [*placed_boxes(model), *extra]
        self._body = np.array([box.body for box in boxes])
        self._local = np.array([box.body_from_box for box in boxes])
        self._half = np.array([box.half_size for box in boxes])
        self._above = np.flatnonzero(self._body >= 2)
        self._inner, self._outer = pairs_that_can_meet(boxes).T
        self.table_rows = slice(len(self._above))
        self.body_rows = slice(len(self._above), None)
        first = np.append(np.zeros_like(self._above), self._body[self._inner])
        self.moving_boxes = np.append(self._above, self._outer)
        """For each row, the index of the box that is farther from the base."""
        last = self._body[self.moving_boxes]
        joints = np.arange(6)
        self._between = (first[:, None] <= joints) & (joints < last[:, None])
        self.rows = len(first)

    def on_table(self, row: int) -> bool:
        return row < len(self._above)

    def parts(self, row: int) -> tuple[str, str]:
        """What moves, and what it meets."""
        if self.on_table(row):
            return self._boxes[self._above[row]].name, "the table"
        pair = row - len(self._above)
        return self._boxes[self._outer[pair]].name, self._boxes[self._inner[pair]].name

    def at(self, q: Array) -> Clearances:
        bodies = self._model.bodies(q)
        poses = bodies[self._body] @ self._local
        centres, axes = poses[:, :3, 3], poses[:, :3, :3].transpose(0, 2, 1)
        edges = axes * self._half[:, :, None]
        lowest = (centres - (np.sign(edges[:, None, :, 2]) @ edges)[:, 0])[self._above]
        gaps, normals, points = self._pairs(poses, centres, axes, edges)
        points = np.concatenate([lowest, points])
        normals = np.concatenate([np.broadcast_to(UP, lowest.shape), normals])
        hinges, origins = bodies[1:, :3, 2], bodies[1:, :3, 3]
        gradients = cross(points, normals) @ hinges.T + normals @ cross(origins, hinges).T
        return Clearances(
            np.append(lowest[:, 2] - self._table, gaps), gradients * self._between, points
        )

    def _pairs(
        self, poses: Array, centres: Array, axes: Array, edges: Array
    ) -> tuple[Array, Array, Array]:
        """Each pair's gap, the direction in which its outer box leaves, and its nearest point."""
        inner, outer, count = self._inner, self._outer, len(centres)
        faces = axes.reshape(-1, 3)
        # Along each face's normal: how far every box reaches, and where its centre lies.
        reaches = np.abs(faces @ edges.transpose(1, 2, 0)).sum(axis=0)
        offsets = (faces @ centres.T).reshape(count, 3, count) - (axes @ centres[:, :, None])
        beyond = np.abs(offsets) - reaches.reshape(count, 3, count) - self._half[:, :, None]
        both = np.concatenate([beyond[inner, :, outer], beyond[outer, :, inner]], axis=1)
        best = both.argmax(axis=1)
        gaps, of_inner = both[np.arange(len(best)), best], best < 3
        owner, other = np.where(of_inner, inner, outer), np.where(of_inner, outer, inner)
        away = axes[owner, best % 3] * np.sign(offsets[owner, best % 3, other])[:, None]
        spokes = edges[other]
        points = centres[other] - (np.sign(spokes @ away[:, :, None]) * spokes).sum(axis=1)
        normals = np.where(of_inner[:, None], away, -away)
        if (near := np.flatnonzero(gaps < _NEAR)).size:
            a, b = inner[near], outer[near]
            exact, directions = separations(poses[a], self._half[a], poses[b], self._half[b])
            if (crossing := exact > gaps[near] + 1e-6).any():
                near, a, b = near[crossing], a[crossing], b[crossing]
                gaps[near], normals[near] = exact[crossing], directions[crossing]
                points[near] = _crossings(centres[[a, b]], edges[[a, b]], normals[near])
        return gaps, normals, points


def _crossings(centres: Array, edges: Array, normals: Array) -> Array:
    """Where two boxes' nearest edges cross, seen along the normal from the first to the second."""
    along = (edges @ normals[:, :, None])[..., 0]
    level = np.abs(along) == np.abs(along).min(axis=2, keepdims=True)
    sides = np.sign(along) * ~level * np.array([1, -1])[:, None, None]
    middles = centres + (sides[..., None] * edges).sum(axis=2)
    first, second = (level[..., None] * edges).sum(axis=2)
    across = cross(second, normals)
    slant = np.sum(first * across, axis=1)
    share = np.sum((middles[1] - middles[0]) * across, axis=1) / np.where(slant, slant, np.inf)
    return np.asarray(middles[0] + share[:, None] * first)
