"""A video of the cameras side by side, with what perception found outlined."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from fractions import Fraction
from functools import partial
from pathlib import Path

import av
import cv2
import numpy as np

from so101_core.files import replacing
from so101_core.job import wait_for_camera
from so101_core.ports import Frame, Image, TagFrame
from so101_perception.intrinsics.rectify import Rectifier
from so101_perception.scene import overlay
from so101_ros.convert import scene_from
from so101_ros.feeds import TaggedFrames, display_order, scene_feed
from so101_ros.runtime import So101Node

_HEIGHT = 540  # pixels; every camera's picture is scaled to it, and H.264 needs an even number
_RATE = 30  # frames a second; the wrist camera's by default


class Film:
    def __init__(self, node: So101Node, path: Path) -> None:
        self.caption = ""
        self._config, cameras = node.config, node.config.cameras
        self._cameras = display_order(cameras)
        self._pacing = cameras.wrist_name or cameras.require("fixed")
        """The camera whose every picture makes a frame."""
        self._container = av.open(str(path), "w")
        self._stream = self._container.add_stream("h264", _RATE, {"preset": "veryfast"})
        self._rectifiers = {camera: Rectifier() for camera in self._cameras}
        self._panels: dict[str, Image] = {}
        self._scenes = scene_feed(node)
        self._lock = threading.Lock()
        self._closed = False
        self._last = -1
        self.began: float | None = None
        self.feeds = [self._scenes]
        for camera in self._cameras:
            show, tagged = partial(self._show, camera), camera in cameras.tag_readers
            self.feeds += TaggedFrames(node, f"{camera}_camera", show, tagged).feeds

    def close(self) -> None:
        with self._lock:
            self._closed = True
            if self.began is not None:
                self._container.mux(self._stream.encode())
            self._container.close()

    def _show(self, camera: str, frame: Frame, tags: TagFrame) -> None:
        message = self._scenes.latest if camera == self._config.cameras.fixed_name else None
        scene = None if message is None else scene_from(message)
        picture = overlay.annotated(self._rectifiers[camera], frame, tags, scene, self._config)
        width = 2 * round(_HEIGHT * picture.shape[1] / picture.shape[0] / 2)
        self._panels[camera] = np.asarray(cv2.resize(picture, (width, _HEIGHT)), np.uint8)
        with self._lock:
            if (
                camera == self._pacing
                and len(self._panels) == len(self._cameras)
                and not self._closed
            ):
                self._add(frame.stamp)

    def _add(self, stamp: float) -> None:
        picture = np.hstack([self._panels[camera] for camera in self._cameras])
        if self.began is None:
            self.began = stamp
            self._stream.height, self._stream.width = picture.shape[:2]
        text = f"simulated  {stamp - self.began:4.1f} s  {self.caption}"
        overlay.label(picture, text, (14, _HEIGHT - 16), (255, 255, 255), 0.8)
        frame = av.VideoFrame.from_ndarray(picture, format="rgb24")
        frame.pts = self._last = max(self._last + 1, round((stamp - self.began) * _RATE))
        frame.time_base = Fraction(1, _RATE)
        self._container.mux(self._stream.encode(frame))


@contextmanager
def filming(node: So101Node, path: Path) -> Iterator[Film]:
    """Begins once all cameras have been heard."""
    with replacing(path) as draft, ExitStack() as stack:
        film = Film(node, draft)
        stack.callback(film.close)
        for feed in film.feeds:
            stack.enter_context(feed.listening())
        wait_for_camera(node.time, lambda: film.began, "the cameras")
        yield film
