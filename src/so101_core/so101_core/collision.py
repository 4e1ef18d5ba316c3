"""Clearance of the arm's boxes from the table and from each other."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from so101_core.frames import Array, cross
from so101_core.kinematics import ArmModel


class PlacedBox(NamedTuple):
    name: str
    body: int
    """The entry of `ArmModel.bodies` that carries it."""
    body_from_box: Array
    half_size: Array


def placed_boxes(model: ArmModel) -> list[PlacedBox]:
    return [
        PlacedBox(box.name, body, body_from_link @ box.link_from_box, box.half_size)
        for link in model.description.links.values()
        for body, body_from_link in [model.mounts[link.name]]
        for box in link.boxes
    ]


def pairs_that_can_meet(boxes: Sequence[PlacedBox]) -> Array:
    """Their indices, with the one nearer to the base first.

    Neighbouring links interlock by design, and their joint limits keep them apart.
    """
    pairs = itertools.permutations(range(len(boxes)), 2)
    return np.array([(a, b) for a, b in pairs if boxes[b].body - boxes[a].body > 1])


def separations(
    poses_a: Array, half_a: Array, poses_b: Array, half_b: Array
) -> tuple[Array, Array]:
    """For pairs of boxes: the widest gap along any direction, and that direction, from a to b."""
    offset = poses_b[:, :3, 3] - poses_a[:, :3, 3]
    edges_a, edges_b = (poses[:, :3, :3].transpose(0, 2, 1) for poses in (poses_a, poses_b))
    # Two boxes are apart exactly when one of these fifteen directions separates them.
    crossed = cross(edges_a[:, :, None], edges_b[:, None, :]).reshape(-1, 9, 3)
    size = np.sqrt(np.sum(crossed**2, axis=2, keepdims=True))
    crossed = np.where(size > 1e-6, crossed / np.maximum(size, 1e-6), edges_a[:, :1])
    axes = np.concatenate([edges_a, edges_b, crossed], axis=1)
    along = axes @ offset[:, :, None]
    gaps = (
        np.abs(along)
        - np.abs(axes @ poses_a[:, :3, :3]) @ half_a[:, :, None]
        - np.abs(axes @ poses_b[:, :3, :3]) @ half_b[:, :, None]
    )[:, :, 0]
    best = np.arange(len(gaps)), gaps.argmax(axis=1)
    return gaps[best], axes[best] * np.sign(along[best])


class CollisionModel:
    def __init__(self, model: ArmModel) -> None:
        self._model = model
        boxes = placed_boxes(model)
        self._names = [box.name for box in boxes]
        self._body = np.array([box.body for box in boxes])
        self._local = np.array([box.body_from_box for box in boxes])
        self._half = np.array([box.half_size for box in boxes])
        self._radius = np.linalg.norm(self._half, axis=1)
        self._pairs = pairs_that_can_meet(boxes)

    def lowest(self, q: Array) -> tuple[float, str]:
        """The height in base_link of the lowest point beyond the shoulder, and its part."""
        poses = self._poses(q)
        heights = poses[:, 2, 3] - np.sum(np.abs(poses[:, 2, :3]) * self._half, axis=1)
        heights[self._body < 2] = np.inf
        index = int(np.argmin(heights))
        return float(heights[index]), self._names[index]

    def touching(self, q: Array, margin: float = 0.0) -> tuple[str, str] | None:
        """Two parts of the arm that no plane parts by more than `margin`, if there are any."""
        poses = self._poses(q)
        a, b = self._pairs.T
        offset = poses[b, :3, 3] - poses[a, :3, 3]
        near = np.linalg.norm(offset, axis=1) < self._radius[a] + self._radius[b] + margin
        a, b = a[near], b[near]
        gaps, _ = separations(poses[a], self._half[a], poses[b], self._half[b])
        hits = np.flatnonzero(gaps <= margin)
        return (self._names[a[hits[0]]], self._names[b[hits[0]]]) if hits.size else None

    def objection(self, q: Array, floor: float, margin: float = 0.0) -> str | None:
        """Why the arm must not take this pose, or None. `floor` is the least height allowed."""
        height, part = self.lowest(q)
        if height < floor:
            return f"{part} would touch the table"
        pair = self.touching(q, margin)
        return f"{pair[0]} would touch {pair[1]}" if pair else None

    def gap_to(
        self, q: Array, points: Array, within: float, held: tuple[Array, Array] | None = None
    ) -> float:
        """Metres from the arm beyond the shoulder to the nearest point, or `within` at most.

        `held` is one more box: its pose in the tool, and its half size.
        """
        moving = self._body >= 2
        poses, half = self._poses(q)[moving], self._half[moving]
        if held is not None:
            poses = np.append(poses, [self._model.tool_pose(q) @ held[0]], axis=0)
            half = np.append(half, [held[1]], axis=0)
        reach = (np.abs(poses[:, :3, :3]) @ half[..., None])[..., 0] + within
        low = poses[:, 2, 3] - reach[:, 2] < points[:, 2].max(initial=-np.inf)
        poses, half, reach = poses[low], half[low], reach[low]
        if not len(poses):
            return within
        least, most = (poses[:, :3, 3] - reach).min(axis=0), (poses[:, :3, 3] + reach).max(axis=0)
        points = points[((least < points) & (points < most)).all(axis=1)]
        outside = (
            np.abs((points - poses[:, None, :3, 3]) @ poses[:, :3, :3]) - half[:, None]
        ).clip(min=0)
        return float(np.sqrt((outside**2).sum(axis=2).min(initial=within**2)))

    def _poses(self, q: Array) -> Array:
        return np.asarray(self._model.bodies(q)[self._body] @ self._local)
