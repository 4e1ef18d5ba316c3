"""Reads a video file, at once or paced like the camera that it stands in for."""

import time
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path

import av
import numpy as np

from so101_core.errors import BadInputError
from so101_core.ports import Image, LazyFrame
from so101_perception.capture.stream import Mode

MAX_SIDE = 4096  # pixels; 4K video fits
_MOST_BEHIND = 0.25  # s, after which playing goes on from now and does not catch up
_TEXT_CODECS = ("ansi", "bintext", "idf", "xbin")  # FFmpeg would draw a text file


class Video:
    def __init__(self, path: Path) -> None:
        self.path = path
        if not path.is_file():
            raise BadInputError(
                f"{path}: no such file. Name a video, or a camera from 'so101 camera list'."
            )
        with self._open() as (_, track):
            rate, codec = float(track.guessed_rate or 30), track.codec_context.name
        with closing(self.frames()) as frames:
            first = next(frames)
        self.mode = Mode(first.width, first.height, rate, codec)

    def count(self) -> int:
        with self._open() as (container, track):
            return sum(packet.size > 0 for packet in container.demux(track))

    def frames(self) -> Generator[av.VideoFrame, None, None]:
        """At least one, all of one size."""
        size = None
        with self._open() as (container, track):
            for frame in container.decode(track):
                size = size or (frame.width, frame.height)
                if size != (frame.width, frame.height):
                    raise self._unreadable("its frames change size")
                yield frame
        if size is None:
            raise self._unreadable("it has no frames")

    @contextmanager
    def _open(self) -> Iterator[tuple[av.container.InputContainer, av.VideoStream]]:
        try:
            # A playlist must not send FFmpeg to the network.
            options = {"protocol_whitelist": "file"}
            with av.open(str(self.path.absolute()), options=options) as container:
                track = next(iter(container.streams.video), None)
                codec = track and track.codec_context
                if track is None or not codec or codec.name in _TEXT_CODECS:
                    raise self._unreadable("it holds no video")
                if max(codec.width, codec.height) > MAX_SIDE:
                    raise self._unreadable(f"a side may have at most {MAX_SIDE} pixels")
                yield container, track
        except (av.FFmpegError, UnicodeDecodeError) as error:
            raise self._unreadable(getattr(error, "strerror", None) or "damaged") from None

    def _unreadable(self, cause: str) -> BadInputError:
        return BadInputError(
            f"{self.path}: cannot be read as a video ({cause}). Name a whole MP4, MKV or AVI file."
        )


def pixels(frame: av.VideoFrame) -> Image:
    return np.ascontiguousarray(frame.to_ndarray(format="rgb24"), np.uint8)


class VideoStream:
    """Plays the file at its own rate, over and over."""

    def __init__(self, path: Path) -> None:
        self._video = Video(path)
        self._frames = self._video.frames()
        self._due = time.monotonic()
        self.mode = self._video.mode
        self.warnings: list[str] = []

    def read(self, timeout: float) -> list[LazyFrame]:
        now = time.monotonic()
        if now - self._due > _MOST_BEHIND:
            self._due = now
        time.sleep(min(timeout, max(0, self._due - now)))
        frames, now = [], time.monotonic()
        while self._due <= now:
            if (frame := next(self._frames, None)) is None:
                self._frames = self._video.frames()
                continue
            frames.append(
                LazyFrame(self._due, partial(pixels, frame), 3 * frame.width * frame.height)
            )
            self._due += 1 / self.mode.rate
        return frames

    def close(self) -> None:
        self._frames.close()
