"""The ChArUco board: its pattern, and where its corners are in a picture."""

from dataclasses import dataclass, replace
from functools import cache

import cv2
import numpy as np
from numpy.typing import NDArray

from so101_core.frames import Array
from so101_core.ports import Image

COLUMNS = 7  # squares; with ROWS, they fit both A4 and letter paper
ROWS = 9  # squares
SQUARE = 0.025  # m
MARKER = 0.015  # m, which leaves each corner 5 mm of white around it
CELL = MARKER / 6
"""A marker is six cells wide, and a square ten."""
FEWEST_CORNERS = 10  # in one view; fewer hardly fix more than its own pose

_SCREEN_IDS = 50  # the first marker's id on a screen, by which a camera tells that from paper
_WORKING_SIDE = 1920  # pixels, to which a larger picture is scaled for the search
_SUBPIXEL = cv2.TERM_CRITERIA_EPS + cv2.TERM_CRITERIA_COUNT, 40, 0.002


@dataclass(frozen=True)
class BoardView:
    ids: NDArray[np.int32]
    pixels: Array
    """A row for each id. Pixel centres lie at whole coordinates."""
    mirrored: bool = False
    """Whether the picture is. The pixels are in the picture as given, either way."""
    on_screen: bool = False

    @property
    def points(self) -> Array:
        """On the board, in metres."""
        return np.asarray(_board().getChessboardCorners(), float)[self.ids]

    def distance(self, other: "BoardView") -> float:
        """How far the corners that both show have moved, in pixels; infinite if there are none."""
        _, mine, theirs = np.intersect1d(self.ids, other.ids, return_indices=True)
        moves = np.linalg.norm(self.pixels[mine] - other.pixels[theirs], axis=1)
        return float(moves.mean()) if len(moves) else np.inf

    def usable(self) -> bool:
        """Enough corners, and not nearly all along one line."""
        rows, columns = np.divmod(self.ids, COLUMNS - 1)
        return len(self.ids) >= FEWEST_CORNERS and min(len(set(rows)), len(set(columns))) >= 3


def board_image(on_screen: bool = False) -> NDArray[np.bool_]:
    """A pixel to a CELL; True is white."""
    cells = round(SQUARE / CELL)
    fine = _board(on_screen).generateImage((COLUMNS * cells * 10, ROWS * cells * 10))
    return np.asarray(fine)[5::10, 5::10] > 127


def find_board(rgb: Image, on_screen: bool = False) -> BoardView | None:
    """Mirrored markers do not decode, so the flipped picture is tried too.

    A flat board in a mirror looks as it would from behind, which a lens fit takes as it comes.
    """
    grey = np.asarray(cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY), np.uint8)
    if (view := _find(grey, on_screen)) is not None:
        return view
    if (view := _find(np.ascontiguousarray(grey[:, ::-1]), on_screen)) is None:
        return None
    return replace(view, pixels=view.pixels * (-1, 1) + (grey.shape[1] - 1, 0), mirrored=True)


def _find(grey: Image, on_screen: bool) -> BoardView | None:
    shrink = -(-max(grey.shape) // _WORKING_SIDE)
    small = cv2.resize(grey, None, fx=1 / shrink, fy=1 / shrink, interpolation=cv2.INTER_AREA)
    corners, ids, _, _ = cv2.aruco.CharucoDetector(_board(on_screen)).detectBoard(small)
    if ids is None or len(ids) < FEWEST_CORNERS:
        return None
    rough = (np.reshape(corners, (-1, 2)) + 0.5) * shrink - 0.5
    # Some versions of OpenCV put these corners half a pixel off. cornerSubPix does so in none.
    smooth = cv2.GaussianBlur(np.asarray(grey, np.float32), (0, 0), 1.0)
    spacing = np.sort(np.linalg.norm(rough[:, None] - rough, axis=2), axis=1)[:, 1]
    kept, refined = [], []
    for index, (corner, pitch) in enumerate(zip(rough, spacing, strict=True)):
        # The window must hold the corner's own edges, and no part of a marker.
        half = int(np.clip(0.75 * pitch * (SQUARE - MARKER) / 2 / SQUARE, 2, 10 * shrink))
        start = corner.reshape(1, 1, 2).astype(np.float32)
        found = cv2.cornerSubPix(smooth, start, (half, half), (-1, -1), _SUBPIXEL).ravel()
        inside = (found > half + 1).all() and (found < np.array(grey.shape[::-1]) - half - 2).all()
        if inside and np.abs(found - corner).max() < 2 * shrink:
            kept.append(index)
            refined.append(found)
    view = BoardView(
        np.ravel(ids).astype(np.int32)[kept], np.array(refined, float), False, on_screen
    )
    return view if view.usable() else None


@cache
def _board(on_screen: bool = False) -> "cv2.aruco.CharucoBoard":
    family = cv2.aruco.DICT_4X4_100 if on_screen else cv2.aruco.DICT_4X4_50
    ids = np.arange(COLUMNS * ROWS // 2) + _SCREEN_IDS * on_screen
    markers = cv2.aruco.getPredefinedDictionary(family)
    return cv2.aruco.CharucoBoard((COLUMNS, ROWS), SQUARE, MARKER, markers, ids)
