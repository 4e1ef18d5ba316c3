"""MP4 files, with frame n at n / fps."""

from collections.abc import Generator
from contextlib import suppress
from fractions import Fraction
from pathlib import Path
from typing import Any

import av
import numpy as np
from av.video.reformatter import VideoReformatter
from numpy.typing import NDArray

from so101_core.ports import Image
from so101_data.folder import DamagedError, Folder
from so101_data.metadata import Clip

CODEC = "h264"
PIXELS = "yuv420p"
PRESET = "superfast"  # x264's; fast enough to keep up with the cameras on one core
QUALITY = 23  # x264's constant rate factor, at its default
KEYFRAME_INTERVAL = 2  # frames; as LeRobot's, because training reads frames at random
MOST_PIXELS = 8192 * 8192  # pixels of a decoded frame; bounds the memory that a foreign video takes
_SAMPLED_COLUMNS = 80  # columns of the grid for a picture's statistics; bounds their cost


def levels_of(rgb: Image) -> NDArray[np.int64]:
    """How many pixels on a grid have each level of each colour."""
    stride = max(1, rgb.shape[1] // _SAMPLED_COLUMNS)
    grid = rgb[::stride, ::stride].reshape(-1, 3)
    return np.array([np.bincount(colour, minlength=256) for colour in grid.T], np.int64)


class Encoder:
    def __init__(self, path: Path, size: tuple[int, int], fps: int) -> None:
        self.levels = np.zeros((3, 256), dtype=np.int64)
        """How many pixels had each level of each colour, on a grid over every frame."""
        self._count, self._period, self._converter = 0, Fraction(1, fps), VideoReformatter()
        self._file = av.open(str(path), "w", format="mp4")
        options = {"preset": PRESET, "crf": str(QUALITY), "g": str(KEYFRAME_INTERVAL), "bf": "0"}
        self._stream: Any = self._file.add_stream("libx264", fps, options=options)
        self._stream.width, self._stream.height = size
        self._stream.pix_fmt = PIXELS
        self._stream.codec_context.thread_count = 1

    def add(self, rgb: Image) -> None:
        frame = av.VideoFrame.from_ndarray(rgb, format="rgb24")
        self.levels += levels_of(rgb)
        frame = self._converter.reformat(frame, format=PIXELS)
        frame.pts, frame.time_base = self._count, self._period
        self._file.mux(self._stream.encode(frame))
        self._count += 1

    def finish(self) -> None:
        self._file.mux(self._stream.encode(None))
        self._file.close()

    def abandon(self) -> None:
        with suppress(OSError, av.FFmpegError):
            self._file.close()


def open_mp4(path: Path) -> av.container.InputContainer:
    """Naming the format keeps a playlist that is called .mp4 from opening other files."""
    # Before version 19, which dropped the option, PyAV refuses metadata that is not UTF-8.
    strict = int(av.__version__.partition(".")[0]) < 19
    lenient: dict[str, Any] = {"metadata_errors": "ignore"} if strict else {}
    return av.open(str(path), "r", format="mp4", **lenient)


def decode(
    folder: Folder, clip: Clip, fps: float
) -> Generator[tuple[float, av.VideoFrame], None, None]:
    """Each frame of the clip, with its seconds from the clip's start."""
    path, margin = folder.file(clip.file), 0.5 / fps
    with (
        folder.reading(clip.file, av.FFmpegError),
        open_mp4(path) as file,
    ):
        stream = next(iter(file.streams.video), None)
        if stream is None or stream.codec_context is None or not stream.time_base:
            raise DamagedError(clip.file, "holds no video that can be decoded")
        stream.codec_context.options = {"max_pixels": str(MOST_PIXELS)}
        stream.codec_context.thread_count = 1
        if clip.start:
            file.seek(max(0, int((clip.start - margin) / stream.time_base)), stream=stream)
        for frame in file.decode(stream):
            if frame.pts is None:
                raise DamagedError(clip.file, "has frames without times")
            time = float(frame.pts * stream.time_base)
            if clip.end is not None and time >= clip.end - margin:
                return
            if time >= clip.start - margin:
                yield time - clip.start, frame
