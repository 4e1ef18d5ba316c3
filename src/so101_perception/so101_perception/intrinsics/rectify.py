"""Lens correction."""

import cv2
import numpy as np

from so101_core.errors import BadInputError
from so101_core.frames import Array, apply
from so101_core.ports import Image, Lens

_WIDEST = 1.5  # a tangent; farther from the axis, the polynomial means nothing


class Rectifier:
    """Keeps its maps for as long as the lens stays the same."""

    def __init__(self) -> None:
        self._key = b""
        self._maps: tuple[cv2.typing.MatLike, cv2.typing.MatLike] | None = None

    def __call__(self, image: Image, lens: Lens) -> Image:
        check_size(image, lens)
        if not lens.distortion.any() and np.array_equal(lens.matrix, lens.rectified):
            return image
        key = np.hstack([lens.width, lens.height, lens.distortion, *lens.matrix, *lens.rectified])
        if self._maps is None or key.tobytes() != self._key:
            size = lens.width, lens.height
            self._key = key.tobytes()
            self._maps = cv2.initUndistortRectifyMap(
                lens.matrix, lens.distortion, np.eye(3), lens.rectified, size, cv2.CV_16SC2
            )
        return np.asarray(cv2.remap(image, *self._maps, cv2.INTER_LINEAR), np.uint8)


def map_of_plane(
    lens: Lens, camera_from_plane: Array, corner: Array, cell: float, cells: int
) -> tuple[cv2.typing.MatLike, cv2.typing.MatLike]:
    """For cv2.remap: redraws a raw picture as a square of the plane, with x along the columns."""
    steps = camera_from_plane[:3, :2] * cell
    cell_from_ray = np.linalg.inv(np.column_stack([steps, apply(camera_from_plane, corner)]))
    return cv2.initUndistortRectifyMap(
        lens.matrix, lens.distortion, cell_from_ray, np.eye(3), (cells, cells), cv2.CV_16SC2
    )


def check_size(image: Image, lens: Lens) -> None:
    if image.shape[:2] != (lens.height, lens.width):
        raise BadInputError(
            f"The picture is {image.shape[1]}x{image.shape[0]}, but its calibration is for "
            f"{lens.width}x{lens.height}. Run the camera at that size, or calibrate it again."
        )


def raw_pixels(lens: Lens, points: Array) -> Array:
    """Where the camera shows points of its optical frame. The last axis holds x, y and z.

    The lens must have five coefficients, as those of `so101 setup` do.
    """
    x, y = np.moveaxis(points[..., :2] / np.maximum(points[..., 2:], 1e-3), -1, 0)
    (k1, k2, p1, p2, k3), square = lens.distortion, x * x + y * y
    held = np.minimum(square, _WIDEST**2)
    radial = 1 + held * (k1 + held * (k2 + held * k3))
    bent = [
        x * radial + 2 * p1 * x * y + p2 * (square + 2 * x * x),
        y * radial + 2 * p2 * x * y + p1 * (square + 2 * y * y),
    ]
    return np.asarray(np.stack(bent, axis=-1) * lens.matrix.diagonal()[:2] + lens.matrix[:2, 2])
