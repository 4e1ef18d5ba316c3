"""What is kept of one wrist picture: its tags, and where the joints were about then."""

from dataclasses import dataclass

import numpy as np

from so101_core.frames import Array
from so101_core.ports import Arm, TagFrame

LONGEST_DELAY = 0.2  # s by which a picture's stamp may follow its exposure; bounds what is fitted
_DELAYS = np.linspace(0, LONGEST_DELAY, 21)  # s; one for each of the driver's cycles in that time


@dataclass(frozen=True)
class WristView:
    frame: TagFrame
    motion: Array
    """3 x 6: each measured joint as a parabola in the time before the frame's stamp."""
    sweeping: bool = False

    def joints(self, stamp_delay: float) -> Array:
        return np.asarray([stamp_delay**2, stamp_delay, 1] @ self.motion)


def view_of(frame: TagFrame, arm: Arm, sweeping: bool = False) -> WristView:
    return WristView(frame, motion_before(frame.stamp, arm), sweeping)


def motion_before(stamp: float, arm: Arm) -> Array:
    """As in WristView."""
    past = np.array([arm.joints_at(stamp - delay) for delay in _DELAYS])
    return np.polyfit(_DELAYS, past, 2)
