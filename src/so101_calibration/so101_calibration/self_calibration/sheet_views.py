"""What is kept of one wrist picture of the sheet."""

from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from so101_calibration.alignment.views import LONGEST_DELAY, motion_before
from so101_core.frames import Array, transform
from so101_core.mirroring import Unmirrored
from so101_core.ports import Arm, Camera, Clock, Image, Lens
from so101_perception.intrinsics import board

HALF_SIZE = np.array([board.COLUMNS, board.ROWS]) * board.SQUARE / 2
"""Metres from the board's middle to its edges."""


@dataclass(frozen=True, eq=False)
class SheetView:
    corners: board.BoardView
    motion: Array
    """As in WristView."""
    rgb: Image
    sweeping: bool = False

    @cached_property
    def points(self) -> Array:
        """On a flat sheet of full size, from its middle, with z up."""
        return np.asarray((self.corners.points - (*HALF_SIZE, 0)) * (1, -1, 1))

    @property
    def size(self) -> tuple[int, int]:
        return self.rgb.shape[1], self.rgb.shape[0]

    def joints(self, stamp_delay: float = 0.0) -> Array:
        return np.asarray([stamp_delay**2, stamp_delay, 1] @ self.motion[:, :5])

    def camera_from(self, points: Array, lens: Lens) -> Array:
        """The pose in the camera of the frame in which the corners lie at these points."""
        _, turn, shift = cv2.solvePnP(
            points, self.corners.pixels, lens.matrix, lens.distortion, flags=cv2.SOLVEPNP_SQPNP
        )
        turn, shift = cv2.solvePnPRefineLM(
            points, self.corners.pixels, lens.matrix, lens.distortion, turn, shift
        )
        return transform(np.ravel(shift), cv2.Rodrigues(turn)[0])


class SheetCamera:
    """The wrist camera. Its first sight of the sheet shows which that is, and any mirroring."""

    def __init__(self, camera: Camera, clock: Clock, arm: Arm) -> None:
        self.camera, self._clock, self._arm = Unmirrored(camera, False), clock, arm
        self.on_screen: bool | None = None

    def look(self, sweeping: bool = False) -> SheetView | None:
        frame = self.camera.next_frame(self._clock.now() + (0.0 if sweeping else LONGEST_DELAY))
        motion, rgb = motion_before(frame.stamp, self._arm), frame.rgb
        for on_screen in (False, True) if self.on_screen is None else (self.on_screen,):
            found = board.find_board(rgb, on_screen)
            self._clock.spent("sighting")
            if found is None or (found.mirrored and self.on_screen is not None):
                continue
            if found.mirrored:
                pixels = found.pixels * (-1, 1) + (rgb.shape[1] - 1, 0)
                found, rgb = replace(found, pixels=pixels), np.ascontiguousarray(rgb[:, ::-1])
            self.on_screen = on_screen
            self.camera.mirrored |= found.mirrored
            return SheetView(found, motion, rgb, sweeping)
        return None
