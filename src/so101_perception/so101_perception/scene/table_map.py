"""Redraws the overhead picture as a map of the table, and tells what is bare."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from so101_core.config import Config
from so101_core.frames import Array, inverse
from so101_core.ports import Frame, Image, Lens
from so101_perception.intrinsics.rectify import check_size, map_of_plane
from so101_perception.things.views import View

_BORDER = 0.04  # m beyond the square, for things that lie on its edge
_DARK = 0.42
"""Of the table's brightness at that spot."""

Mask = NDArray[np.bool_]


class TableMap:
    """The square and a border around it, at the height of the plate's top."""

    def __init__(self, config: Config, cell: float) -> None:
        self.cell, self.cells = cell, round((config.table.size + 2 * _BORDER) / cell)
        origin = np.array(config.table.centre) - (self.cells - 1) * cell / 2
        self.corner: Array = np.append(origin, config.table.height + config.plate.thickness)
        """The centre of the first cell, in base_link."""

    def draw(self, frame: Frame, base_from_camera: Array) -> tuple[Image, Mask]:
        """The table from straight above, x along the columns, and which of it the camera sees."""
        check_size(frame.rgb, frame.lens)
        camera = inverse(base_from_camera)
        maps = map_of_plane(frame.lens, camera, self.corner, self.cell, self.cells)
        view = cv2.GaussianBlur(cv2.remap(frame.rgb, *maps, cv2.INTER_LINEAR), (0, 0), 0.8)
        inside = cv2.remap(np.ones(frame.rgb.shape[:2], np.uint8), *maps, cv2.INTER_NEAREST)
        return np.asarray(view, np.uint8), cv2.erode(inside, np.ones((7, 7), np.uint8)) > 0

    def shown_past(self, solids: Sequence[Array], lens: Lens, base_from_camera: Array) -> Mask:
        """The cells within the rectified picture that none of these convex solids hides."""
        view = View(
            np.empty((lens.height, lens.width, 0), np.uint8), lens.rectified, base_from_camera
        )
        steps = np.arange(self.cells) * self.cell
        points = self.corner + np.dstack([*np.meshgrid(steps, steps), np.zeros((self.cells,) * 2)])
        pixels = view.pixels(points).astype(np.float32)
        free = (~view.mask(solids)).astype(np.uint8)
        return np.asarray(cv2.remap(free, pixels[..., 0], pixels[..., 1], cv2.INTER_NEAREST) > 0)

    def around(self, point: Array, radius: float) -> Mask:
        """The cells within this distance of a point."""
        disc = np.zeros((self.cells, self.cells), np.uint8)
        centre = np.rint((point[:2] - self.corner[:2]) / self.cell).astype(int).tolist()
        return np.asarray(cv2.circle(disc, centre, round(radius / self.cell), (1,), -1) > 0)


def table_colour(view: Image, seen: Mask) -> NDArray[np.float32] | None:
    """A smooth fit of what each cell would be if it were bare; None if too little is seen."""
    x, y = np.meshgrid(*[np.linspace(-1, 1, 40)] * 2)
    terms = np.dstack([x**i * y**j for i in range(3) for j in range(3 - i)]).reshape(-1, 6)
    colours = cv2.resize(view, (40, 40), interpolation=cv2.INTER_AREA).reshape(-1, 3).astype(float)
    usable = (
        cv2.resize(seen.astype(np.uint8), (40, 40), interpolation=cv2.INTER_NEAREST).ravel() > 0
    )
    if usable.sum() < 100:
        return None
    fit = np.broadcast_to(np.median(colours[usable], axis=0), colours.shape)
    for tolerance in (0.4, 0.25, 0.2):
        table = usable & (np.abs(colours - fit).max(axis=1) <= tolerance * fit.max(axis=1))
        fit = terms @ np.linalg.lstsq(terms[table], colours[table], rcond=None)[0]
    coarse = np.maximum(fit, 4).reshape(40, 40, 3).astype(np.float32)
    return np.asarray(cv2.resize(coarse, view.shape[:2]), np.float32)


def classify(view: Image, seen: Mask) -> tuple[Mask, Mask]:
    """Which cells are dark, and which are bare table."""
    if (background := table_colour(view, seen)) is None:
        return np.zeros_like(seen), np.zeros_like(seen)
    red, green, blue = cv2.split(view / background)
    brightest, dimmest = (
        np.maximum(np.maximum(red, green), blue),
        np.minimum(np.minimum(red, green), blue),
    )
    bare = (dimmest > 0.72) & (brightest < 1.28) & (brightest - dimmest < 0.15) & seen
    # The edge of anything on the plate passes through the table's shade, but only in a thin line.
    bare = cv2.morphologyEx(bare.astype(np.uint8), cv2.MORPH_OPEN, np.ones((6, 6), np.uint8)) > 0
    return (brightest < _DARK) & seen, bare
