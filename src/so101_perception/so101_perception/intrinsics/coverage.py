"""Collects views of the board that differ from each other, and says which are still wanted."""

import math

import numpy as np

from so101_core.errors import PoorViewsError
from so101_perception.intrinsics.board import BoardView
from so101_perception.intrinsics.lens_fit import FEWEST_VIEWS, LensFit, fit_lens

WANTED_VIEWS = 25  # about three for each of the picture's nine parts
MOST_VIEWS = 60  # bounds how long someone must hold the board
AIMED_FOCAL_SIGMA = 0.0007
"""A live calibration goes on until it is this sure, or has MOST_VIEWS."""

_PLACES = (
    ("top left", "top", "top right"),
    ("left", "middle", "right"),
    ("bottom left", "bottom", "bottom right"),
)
_EDGE = 0.25
"""The outer places take this share of the picture's width and height."""
_CORNERS_IN_A_PLACE = 5  # so that one stray corner does not count as covering it
_DIFFERENT = 0.03
"""Of the picture's diagonal."""
_VIEWS_BETWEEN_FITS = 5  # since a fit takes longer than a frame


class Coverage:
    def __init__(self, width: int, height: int) -> None:
        self.size, self.diagonal = (width, height), math.hypot(width, height)
        self.views: list[BoardView] = []
        self._counts = np.zeros((3, 3), int)
        self._next_fit = WANTED_VIEWS
        self._complaint = ""

    def add(self, view: BoardView, room: int = MOST_VIEWS) -> bool:
        """Keeps a new view while there are fewer than `room`, or if it reaches an empty place."""
        if any(view.distance(other) < _DIFFERENT * self.diagonal for other in self.views):
            return False
        columns, rows = np.digitize(view.pixels / self.size, (_EDGE, 1 - _EDGE)).T
        fills = (self._counts[rows, columns] < _CORNERS_IN_A_PLACE).any()
        if len(self.views) >= room and not fills:
            return False
        np.add.at(self._counts, (rows, columns), 1)
        self.views.append(view)
        return True

    def missing(self) -> list[str]:
        return [_PLACES[r][c] for r, c in np.argwhere(self._counts < _CORNERS_IN_A_PLACE)]

    def advice(self) -> str:
        if missing := self.missing():
            return f"Bring the board to the picture's {', '.join(missing)}."
        return self._complaint or "Tilt the board another way, and hold it still."

    def fit(self) -> LensFit:
        """Raises PoorViewsError."""
        if not self.views:
            raise PoorViewsError(
                "The board was not seen. Use the one from 'so101 tags print board', close enough "
                "to fill half the picture."
            )
        if len(self.views) >= FEWEST_VIEWS and (missing := self.missing()):
            raise PoorViewsError(
                f"The board never reached the picture's {', '.join(missing)}, so the distortion "
                "there is unknown. Add such views; the board may stick out of the picture."
            )
        return fit_lens(self.views, *self.size)

    def finished(self) -> LensFit | None:
        """The fit, once more views would add little. Raises PoorViewsError if there is no room."""
        count = len(self.views)
        if count < min(self._next_fit, MOST_VIEWS) or self.missing():
            return None
        if count >= MOST_VIEWS:
            return self.fit()
        self._next_fit = count + _VIEWS_BETWEEN_FITS
        try:
            fit, self._complaint = self.fit(), ""
        except PoorViewsError as error:
            self._complaint = str(error)
            return None
        return fit if fit.focal_sigma <= AIMED_FOCAL_SIGMA else None
