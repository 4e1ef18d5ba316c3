"""A rectified picture from a known pose, and the tangent planes that an outline in it gives."""

import itertools
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from so101_core.collision import placed_boxes
from so101_core.frames import Array, apply, inverse
from so101_core.kinematics import ArmModel
from so101_core.ports import Image
from so101_perception.things.outlines import Outline
from so101_perception.things.segmentation import Mask

Box = tuple[int, int, int, int]
CORNERS = np.array(list(itertools.product((-1.0, 1.0), repeat=3)))
_TANGENTS = 36  # around an outline; more add time, and only repeat the same edges
_NEAREST = 0.008  # m in front of the lens, to which nearer points are moved
_EDGE = 0.5  # pixels from the centres of an outline's last pixels to its edge
_PIXEL_ERROR = 0.6  # pixels by which an outline errs
_SHAPE_ERROR = 0.0003  # m by which a real thing differs from any solid


@dataclass(frozen=True, eq=False)
class Tangents:
    """Planes that touch one thing, a row each."""

    normals: Array
    """Away from it, in base_link."""
    offsets: Array
    errors: Array
    """Standard deviations in metres."""
    hidden: NDArray[np.bool_]
    """The thing reaches that far, and perhaps farther."""
    by_arm: NDArray[np.bool_]
    """Seen from the wrist, and so in the arm's own idea of where things are."""

    @property
    def views(self) -> int:
        return len(self.offsets) // _TANGENTS

    @property
    def wrist_views(self) -> NDArray[np.bool_]:
        """For each view from the wrist: which rows are its own."""
        views = np.arange(len(self.offsets)) // _TANGENTS
        return np.asarray(views == np.unique(views[self.by_arm])[:, None])

    @property
    def lines_of_sight(self) -> Array:
        """One for each view, either way round."""
        normals = self.normals.reshape(-1, _TANGENTS, 3)
        return np.asarray(np.linalg.svd(normals)[2][:, -1])

    def without(self, view: int) -> "Tangents":
        return self.rows(np.arange(len(self.offsets)) // _TANGENTS != view)

    def rows(self, chosen: NDArray[np.bool_]) -> "Tangents":
        return Tangents(*(column[chosen] for column in vars(self).values()))

    @staticmethod
    def joined(parts: Sequence["Tangents"]) -> "Tangents":
        columns = zip(*(vars(part).values() for part in parts), strict=True)
        return Tangents(*map(np.concatenate, columns))


@dataclass(frozen=True, eq=False)
class View:
    rgb: Image
    matrix: Array
    pose: Array
    """The camera's, in base_link."""
    on_wrist: bool = False
    corner: tuple[int, int] = (0, 0)
    """Of a cropped view, in the whole picture."""

    @property
    def eye(self) -> Array:
        return self.pose[:3, 3]

    def pixels(self, points: Array) -> Array:
        ahead = apply(inverse(self.pose), points)
        ahead[..., 2] = np.maximum(ahead[..., 2], _NEAREST)
        return np.asarray((ahead / ahead[..., 2:]) @ self.matrix[:2].T)

    def values_at(self, layer: NDArray[Any], points: Array) -> NDArray[Any]:
        """What an array of the picture's size holds where the points show. Outside it is zero."""
        x, y = (self.pixels(points).clip(-1, layer.shape[::-1]) + 1).astype(int).T
        return np.asarray(np.pad(layer, 1)[y, x])

    def point_at(self, pixel: Array, height: float) -> Array:
        """What the pixel shows, if its z is `height`. Above the horizon it is far away."""
        ray = self.pose[:3, :3] @ np.linalg.solve(self.matrix, np.append(pixel, 1))
        return np.asarray(self.eye + ray * (height - self.eye[2]) / min(ray[2], -0.02))

    def pixel_size(self, point: Array) -> float:
        """Metres that one pixel spans there."""
        return max(float((point - self.eye) @ self.pose[:3, 2]), _NEAREST) / float(
            self.matrix[0, 0]
        )

    def mask(self, solids: Iterable[Array]) -> Mask:
        """The pixels that show any of these convex solids, each given by its points."""
        mask = np.zeros(self.rgb.shape[:2], np.uint8)
        for points in solids:
            if ((points - self.eye) @ self.pose[:3, 2]).max() > _NEAREST:
                hull = cv2.convexHull(np.rint(self.pixels(points)).astype(np.int32))
                cv2.fillConvexPoly(mask, hull, (1,))
        return mask > 0

    def cropped(self, points: Array) -> "View":
        """To the pixels around these points, and at least one."""
        pixels, size = self.pixels(points), np.array(self.rgb.shape[1::-1])
        left, top = np.clip(pixels.min(axis=0), 0, size - 16).astype(int)
        right, bottom = np.clip(pixels.max(axis=0), (left + 16, top + 16), size).astype(int)
        matrix = self.matrix - np.outer((left, top, 0), (0, 0, 1))
        return View(
            self.rgb[top:bottom, left:right],
            matrix,
            self.pose,
            self.on_wrist,
            (int(left), int(top)),
        )

    def scaled(self, share: float) -> "View":
        if share >= 1:
            return self
        rgb = np.asarray(
            cv2.resize(self.rgb, None, fx=share, fy=share, interpolation=cv2.INTER_AREA), np.uint8
        )
        shift = (share - 1) / 2
        matrix = np.array([[share, 0, shift], [0, share, shift], [0, 0, 1]]) @ self.matrix
        return View(rgb, matrix, self.pose, self.on_wrist)

    def tangents(self, outline: Outline, near: Array) -> Tangents:
        """`near` is about where the thing is."""
        angles = np.arange(_TANGENTS) * math.tau / _TANGENTS
        ways = np.column_stack([np.cos(angles), np.sin(angles)])
        reaches = ways @ outline.hull.T
        farthest = reaches.max(axis=1)
        lines = np.column_stack([ways, -farthest - _EDGE])
        normals = lines @ self.matrix @ self.pose[:3, :3].T
        normals /= np.linalg.norm(normals, axis=1, keepdims=True)
        hidden = (outline.hidden & (reaches > farthest[:, None] - 1)).any(axis=1)
        error = np.full(_TANGENTS, math.hypot(_PIXEL_ERROR * self.pixel_size(near), _SHAPE_ERROR))
        return Tangents(
            normals, normals @ self.eye, error, hidden, np.full(_TANGENTS, self.on_wrist)
        )


def box_around(pixels: Array) -> Box:
    x0, y0, x1, y1 = np.rint([*pixels.min(axis=0), *pixels.max(axis=0)]).astype(int).tolist()
    return x0, y0, x1, y1


def arm_boxes(model: ArmModel, joints: Array, padding: float, from_body: int = 0) -> list[Array]:
    """The corners of the arm's boxes, from this entry of `ArmModel.bodies` on."""
    bodies = model.bodies(joints)
    return [
        apply(bodies[box.body] @ box.body_from_box, CORNERS * (box.half_size + padding))
        for box in placed_boxes(model)
        if box.body >= from_body and not (from_body and box.name.startswith("camera"))
    ]
