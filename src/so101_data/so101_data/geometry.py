"""What our recorder knew of a pick's geometry. Training works out its keypoints' labels from it."""

from typing import Annotated, Literal

import cv2
import numpy as np
from pydantic import BaseModel, Field, field_validator

from so101_core.frames import Array, from_rotation_vector, rotation_vector, transform
from so101_core.ports import Lens

_Side = Annotated[int, Field(ge=1, le=16384)]
_Focal = Annotated[float, Field(gt=0)]
_Point = tuple[float, float, float]
_Five = tuple[float, float, float, float, float]
_WIDEST = 1.15  # of the ray through a picture's corner; beyond it a lens's polynomial folds back
_NEAREST = 0.01  # m in front of a camera, within which it sees nothing


class CameraGeometry(BaseModel, frozen=True, allow_inf_nan=False):
    """The lens is that of the camera's own pictures, once they are unmirrored."""

    size: tuple[_Side, _Side]
    focal: tuple[_Focal, _Focal]
    centre: tuple[float, float]
    distortion: tuple[float, ...]
    mirrored: bool
    on_wrist: bool
    position: _Point
    rotation: _Point
    """A rotation vector. Both are in the tool's frame for a wrist camera, and else in base_link."""

    @field_validator("distortion")
    @classmethod
    def _as_opencv_has_them(cls, values: tuple[float, ...]) -> tuple[float, ...]:
        if len(values) not in (4, 5, 8):
            raise ValueError("a lens has 4, 5 or 8 coefficients")
        return values

    @classmethod
    def of(cls, lens: Lens, pose: Array, mirrored: bool, on_wrist: bool) -> "CameraGeometry":
        return cls(
            size=(lens.width, lens.height),
            focal=lens.matrix.diagonal()[:2].tolist(),
            centre=lens.matrix[:2, 2].tolist(),
            distortion=lens.distortion.tolist(),
            mirrored=mirrored,
            on_wrist=on_wrist,
            position=pose[:3, 3].round(5).tolist(),
            rotation=rotation_vector(pose[:3, :3]).round(5).tolist(),
        )

    @property
    def pose(self) -> Array:
        return transform(self.position, from_rotation_vector(np.array(self.rotation)))

    def pixels(self, points: Array, size: tuple[int, int]) -> Array:
        """Of points in the camera's frame, in its picture as stored at this size.

        They are NaN for what lies behind it, or far outside its view.
        """
        depths = np.maximum(points[:, 2:], _NEAREST)
        rays = points[:, :2] / depths
        corner = np.linalg.norm(self.rays(np.zeros((1, 2)), size)[0, :2])
        seen = (points[:, 2] > _NEAREST) & (np.linalg.norm(rays, axis=1) < _WIDEST * corner)
        unit = np.column_stack([np.nan_to_num(rays), np.ones(len(rays))])
        own = cv2.projectPoints(unit, np.zeros(3), np.zeros(3), *self._lens)[0][:, 0]
        middle, steps = self._framing(size)
        stored = (own - middle) / steps + np.subtract(size, 1) / 2
        return np.where(seen[:, None], stored, np.nan)

    def rays(self, pixels: Array, size: tuple[int, int]) -> Array:
        """The inverse of `pixels`, for a depth of 1."""
        middle, steps = self._framing(size)
        own = (pixels - np.subtract(size, 1) / 2) * steps + middle
        rays = cv2.undistortPoints(own[:, None].astype(float), *self._lens)[:, 0]
        return np.column_stack([rays, np.ones(len(rays))])

    @property
    def _lens(self) -> tuple[Array, Array]:
        (fx, fy), (cx, cy) = self.focal, self.centre
        return np.array([[fx, 0, cx], [0, fy, cy], [0, 0, 1]]), np.array(self.distortion)

    def _framing(self, size: tuple[int, int]) -> tuple[Array, Array]:
        """As `framing.fit` crops and scales: the middle, and how many of its pixels make one."""
        scale = np.divide(self.size, size).min()
        return np.subtract(self.size, 1) / 2, scale * np.array([1 - 2 * self.mirrored, 1])


class PickGeometry(BaseModel, frozen=True, allow_inf_nan=False):
    """In metres and radians, and in base_link."""

    model: Literal["so101", "so100"]
    signs: _Five
    zeros: _Five
    """The URDF's five angles are the stored degrees, in radians, times `signs`, plus these."""
    cameras: dict[str, CameraGeometry]
    delay: float
    """Seconds by which a wrist picture is older than its stamp."""
    thing: _Point
    """Its centre, at the start."""
    yaw: float | None
    """None for a thing without tags, and for one that may have been turned since it was seen."""
    sides: Literal[2, 4]
    """How many times it looks the same in a whole turn."""
    destination: _Point
