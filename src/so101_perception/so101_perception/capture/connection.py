"""Keeps a camera delivering: measures its rate, and opens it again after it has been unplugged."""

import time
from collections import deque
from pathlib import Path

from so101_core.config import CameraConfig
from so101_core.errors import BadInputError, So101Error, StaleCameraError
from so101_core.ports import LazyFrame
from so101_perception.capture.devices import is_device, lasting_path, open_device
from so101_perception.capture.socket_stream import SocketStream
from so101_perception.capture.stream import Mode, Stream
from so101_perception.capture.video import VideoStream

RATE_WINDOW = 2.0  # s; several frames even at the lowest rate
_WAIT = 0.1  # s; bounds how long closing the camera takes
_RETRY_PERIOD = 0.5  # s between two tries to open a camera that has gone
_LONGEST_SILENCE = 4.0
"""Some webcams take seconds over their first frame."""
_SLOW = 0.8  # of its rate; a sound webcam drops fewer frames


def no_device(name: str) -> BadInputError:
    return BadInputError(
        f"cameras.{name}.device is not set.",
        "Put a path from 'so101 camera list' in the configuration.",
    )


class Connection:
    """One thread polls it. Any other may read `mode`, `problem`, `rate` and `warnings`."""

    def __init__(self, name: str, camera: CameraConfig) -> None:
        if not camera.device:
            raise no_device(name)
        self._name, self._camera, self._path = name, camera, Path(camera.device)
        self._stream: Stream | None = None
        self._stamps: deque[float] = deque(maxlen=512)
        self._tried = self._heard = 0.0
        self.mode: Mode | None = None
        self.problem: So101Error | None = None
        """Why no frames come, while they do not."""

    def open(self) -> None:
        camera, self._tried = self._camera, time.monotonic()
        if is_device(self._path):
            self._path = lasting_path(self._path)
            self._stream = open_device(self._path, self._name, camera)
        elif self._path.is_socket():
            self._stream = SocketStream(self._path)
        else:
            self._stream = VideoStream(self._path)
        mode = self._stream.mode
        if (mode.width, mode.height) != (camera.width, camera.height):
            self.close()
            raise BadInputError(
                f"{self._path} is {mode.width}x{mode.height}, but cameras.{self._name} is "
                f"{camera.width}x{camera.height}. Set its width and height to match."
            )
        self.mode, self._heard = mode, time.monotonic()

    def poll(self) -> list[LazyFrame]:
        """The new frames, after a short wait for one. A fault goes to `problem`."""
        try:
            if self._stream is None and time.monotonic() - self._tried >= _RETRY_PERIOD:
                self.open()
            if self._stream is None:
                time.sleep(_WAIT)
                return []
            frames = self._stream.read(_WAIT)
            if frames:
                self.problem, self._heard = None, time.monotonic()
                self._stamps.extend(frame.stamp for frame in frames)
            elif time.monotonic() - self._heard > _LONGEST_SILENCE:
                raise StaleCameraError(
                    f"The camera {self._path} sends no frames. Plug it in again, without a hub."
                )
            return frames
        except So101Error as error:
            self.problem = error
            self.close()
            return []

    def close(self) -> None:
        stream, self._stream = self._stream, None
        self._stamps.clear()
        if stream is not None:
            stream.close()

    @property
    def rate(self) -> float | None:
        """Frames a second of late; None until it has been delivering for RATE_WINDOW seconds."""
        stamps, start = list(self._stamps), time.monotonic() - RATE_WINDOW
        if not stamps or stamps[0] > start:
            return None
        recent = [stamp for stamp in stamps if stamp > start]
        if len(recent) < 2 or recent[-1] - recent[0] < RATE_WINDOW / 2:
            return len(recent) / RATE_WINDOW
        return (len(recent) - 1) / (recent[-1] - recent[0])

    @property
    def warnings(self) -> list[str]:
        stream, rate, wanted = self._stream, self.rate, self._camera.rate
        if stream is None:
            return []
        texts, key, agreed = list(stream.warnings), f"cameras.{self._name}", stream.mode.rate
        if self._path != Path(self._camera.device):
            texts.append(f"Cameras' numbers change. Set {key}.device to {self._path}.")
        if agreed and abs(agreed / wanted - 1) > 0.05:
            texts.append(
                f"The {self._name} camera runs at {agreed:.4g} Hz, not the {wanted:g} Hz asked "
                f"for. Set {key}.rate to {agreed:.4g}, or choose another size."
            )
        if rate is not None and rate < _SLOW * (agreed or wanted):
            texts.append(
                f"The {self._name} camera delivers under {_SLOW:.0%} of its {agreed or wanted:.4g} "
                "Hz. Add light, since long exposures slow it, or give it its own USB socket."
            )
        return texts
