"""The Camera port on a real camera or a video file, without ROS."""

import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace

from so101_core.config import Config
from so101_core.errors import StaleCameraError
from so101_core.history import FrameHistory
from so101_core.job import CAMERA_TIMEOUT, WallClock, wait_for
from so101_core.ports import Clock, Frame, LazyFrame, Lens
from so101_perception.capture.connection import Connection
from so101_perception.intrinsics.lenses import configured_lens, nominal_lens

_START_TIME = 5.0  # s for the first frame, since a webcam takes seconds to start


class RealCamera:
    def __init__(self, name: str, connection: Connection, lens: Lens, clock: Clock) -> None:
        self._name, self._clock = name, clock
        self._offset = clock.now() - time.monotonic()
        self._newest: LazyFrame | None = None
        self._recent = FrameHistory()
        self.connection, self.lens = connection, lens

    def next_frame(self, after: float) -> Frame:
        def newest() -> Frame | None:
            frame = self._newest
            if frame is None or (stamp := frame.stamp + self._offset) <= after:
                return None
            if time.monotonic() - frame.stamp > CAMERA_TIMEOUT:
                return None
            return None if (rgb := frame.decode()) is None else Frame(stamp, rgb, self.lens)

        timeout = CAMERA_TIMEOUT if self._newest else _START_TIME
        if (frame := wait_for(self._clock, newest, timeout)) is None:
            cause = self.connection.problem or "Check its cable, and use no hub."
            raise StaleCameraError(
                f"No whole frame came from the {self._name} camera for {timeout:.0f} s. {cause}"
            )
        return frame

    def newest_at(self, time: float) -> LazyFrame | None:
        return self._recent.newest_at(time)

    def receive(self, done: threading.Event) -> None:
        while not done.is_set():
            if frames := self.connection.poll():
                self._newest = frames[-1]
                arrival = time.monotonic() + self._offset
                self._recent.add(
                    arrival, replace(frames[-1], stamp=frames[-1].stamp + self._offset)
                )


@contextmanager
def open_camera(
    config: Config, name: str, *, calibrated: bool = True, clock: Clock | None = None
) -> Iterator[RealCamera]:
    """The configured camera, which comes back by itself after being unplugged.

    Args:
        calibrated: If false, no intrinsics are read, and frames carry a lens that is a guess.
        clock: For stamps and waits; it must run in real time. time.monotonic by default.

    Raises:
        BadInputError: The configuration, the intrinsics and the camera do not fit together.
        StaleCameraError: The camera is unplugged, in use or forbidden.
    """
    camera = config.cameras.named(name)
    with closing(Connection(name, camera)) as connection:
        lens = configured_lens(config, name) if calibrated else nominal_lens(camera)
        connection.open()
        real, done = (
            RealCamera(name, connection, lens, clock or WallClock()),
            threading.Event(),
        )
        thread = threading.Thread(target=real.receive, args=(done,), daemon=True)
        thread.start()
        try:
            yield real
        finally:
            done.set()
            thread.join()
