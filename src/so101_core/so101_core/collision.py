"""Clearance of the arm's boxes from the table and from each other."""

import itertools

import numpy as np

from so101_core.frames import Array, cross
from so101_core.kinematics import ArmModel


class CollisionModel:
    def __init__(self, model: ArmModel) -> None:
        self._model = model
        placed = [
            (*model.mounts[link.name], box)
            for link in model.description.links.values()
            for box in link.boxes
        ]
        self._names = [box.name for _, _, box in placed]
        self._body = np.array([body for body, _, _ in placed])
        self._local = np.array([mount @ box.link_from_box for _, mount, box in placed])
        self._half = np.array([box.half_size for _, _, box in placed])
        self._radius = np.linalg.norm(self._half, axis=1)
        # Neighbouring links interlock by design; their joint limits keep them apart.
        self._pairs = np.array(
            [
                (a, b)
                for a, b in itertools.combinations(range(len(placed)), 2)
                if abs(self._body[a] - self._body[b]) > 1
            ]
        )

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
        a, b, offset = a[near], b[near], offset[near]
        edges_a, edges_b = (poses[i, :3, :3].transpose(0, 2, 1) for i in (a, b))
        # Two boxes are apart exactly when one of these fifteen directions separates them.
        crossed = cross(edges_a[:, :, None], edges_b[:, None, :]).reshape(-1, 9, 3)
        size = np.linalg.norm(crossed, axis=2, keepdims=True)
        crossed = np.where(size > 1e-6, crossed / np.maximum(size, 1e-6), edges_a[:, :1])
        axes = np.concatenate([edges_a, edges_b, crossed], axis=1)
        gaps = (
            np.abs(axes @ offset[:, :, None])
            - np.abs(axes @ poses[a, :3, :3]) @ self._half[a, :, None]
            - np.abs(axes @ poses[b, :3, :3]) @ self._half[b, :, None]
        )
        hits = np.flatnonzero(gaps.max(axis=(1, 2), initial=-np.inf) <= margin)
        return (self._names[a[hits[0]]], self._names[b[hits[0]]]) if hits.size else None

    def objection(self, q: Array, floor: float, margin: float = 0.0) -> str | None:
        """Why the arm must not take this pose, or None. `floor` is the least height allowed."""
        height, part = self.lowest(q)
        if height < floor:
            return f"{part} would touch the table"
        pair = self.touching(q, margin)
        return f"{pair[0]} would touch {pair[1]}" if pair else None

    def _poses(self, q: Array) -> Array:
        return np.asarray(self._model.bodies(q)[self._body] @ self._local)
