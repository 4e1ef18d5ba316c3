"""How bright the table is beside paper, by which a camera can later tell white from grey."""

from collections.abc import Sequence

import cv2
import numpy as np

from so101_calibration.self_calibration.sheet_views import HALF_SIZE, SheetView
from so101_core.frames import Array, apply
from so101_core.ports import Lens
from so101_perception.intrinsics.rectify import raw_pixels
from so101_perception.things.colours import white_level
from so101_perception.things.segmentation import mean_level

_BEYOND_THE_PAPER = 0.05  # m from the board's edge; more than the margins of A4 or letter paper
_RING = 0.03  # m of table around that, which share its light
_FEWEST_PIXELS = 1500  # of each; fewer may all be a jaw's
_SIDE = np.linspace(-1, 1, 8)


def table_shade(views: Sequence[SheetView], lens: Lens) -> float | None:
    """None for a screen, which has a light of its own."""
    shades = []
    for view in () if views[0].corners.on_screen else views:
        camera_from_sheet = view.camera_from(view.points, lens)
        board, paper, around = (
            _mask(view, lens, camera_from_sheet, margin)
            for margin in (0, _BEYOND_THE_PAPER, _BEYOND_THE_PAPER + _RING)
        )
        if min(board.sum(), (around & ~paper).sum()) > _FEWEST_PIXELS:
            shades.append(mean_level(view.rgb[around & ~paper]) / white_level(view.rgb[board]))
    return float(np.clip(np.median(shades), 0.03, 2)) if shades else None


def _mask(view: SheetView, lens: Lens, camera_from_sheet: Array, margin: float) -> np.ndarray:
    grid = np.dstack(np.meshgrid(_SIDE, _SIDE)).reshape(-1, 2) * (HALF_SIZE + margin)
    pixels = raw_pixels(lens, apply(camera_from_sheet, np.pad(grid, ((0, 0), (0, 1)))))
    hull = cv2.convexHull(pixels.clip(-1e4, 1e4).astype(np.int32))
    return np.asarray(cv2.fillConvexPoly(np.zeros(view.rgb.shape[:2], np.uint8), hull, (1,)) > 0)
