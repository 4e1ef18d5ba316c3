"""Recent joint readings and pictures, for pairing those of one moment."""

from collections import deque

import numpy as np

from so101_core.frames import Array
from so101_core.ports import LazyFrame


class JointHistory:
    """One thread may add while others read."""

    def __init__(self, capacity: int = 200) -> None:
        self._samples: deque[tuple[float, Array]] = deque(maxlen=capacity)

    def add(self, time: float, joints: Array) -> None:
        self._samples.append((time, joints))

    def latest(self) -> tuple[float, Array] | None:
        return self._samples[-1] if self._samples else None

    def at(self, time: float) -> Array:
        """Interpolated; outside the span that is held, the nearer end."""
        samples = self._samples.copy()
        later_time, later = samples[-1]
        for earlier_time, earlier in reversed(samples):
            if earlier_time <= time:
                if later_time <= time:
                    return later
                share = (time - earlier_time) / (later_time - earlier_time)
                return np.asarray(earlier + share * (later - earlier))
            later_time, later = earlier_time, earlier
        return later


class FrameHistory:
    """The FrameBuffer port. One thread may add while others read."""

    def __init__(self, capacity: int = 16) -> None:
        self._frames: deque[tuple[float, LazyFrame]] = deque(maxlen=capacity)

    def add(self, arrival: float, frame: LazyFrame) -> None:
        self._frames.append((arrival, frame))

    def newest_at(self, time: float) -> LazyFrame | None:
        """Before the span that is held, its first."""
        frames = self._frames.copy()
        arrived = (frame for arrival, frame in reversed(frames) if arrival <= time)
        return next(arrived, frames[0][1] if frames else None)
