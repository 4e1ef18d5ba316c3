"""Looks at the cameras now and then. A steady subscription would keep their detectors busy."""

import math
import threading
import time
from contextlib import ExitStack, suppress
from functools import partial
from typing import Any

import cv2
import numpy as np

from so101_core.errors import So101Error
from so101_core.ports import Frame, Scene, TagFrame
from so101_perception.intrinsics.rectify import Rectifier
from so101_perception.scene import overlay
from so101_ros.alignment import AlignmentFeed
from so101_ros.arm import ArmClient
from so101_ros.convert import scene_from
from so101_ros.feeds import TaggedFrames, display_order, scene_feed
from so101_ros.runtime import So101Node
from so101_web.sightings import Sightings, table_from_picture

_WRIST_REST = 0.2  # s between looks; its view changes with every move
_FIXED_REST = 0.6  # s between looks; its pictures cost the most to examine
_RESTS_A_LOOK = 5  # a rest is at least so many looks long, so a busy computer is asked less
_PATIENCE = 2.0  # s for a picture, as a job has
_UNWATCHED = 1.0  # wall s after the last tab asked; an open one asks at least every 0.4 s
_POLL = 0.05  # wall s; bounds how late a look begins
_WIDTH = 960  # pixels; bounds the size of what is sent to each tab
_QUALITY = 75  # of 100, for JPEG; likewise


class CameraPreviews:
    def __init__(
        self, node: So101Node, alignment: AlignmentFeed, arm: ArmClient, sightings: Sightings
    ) -> None:
        self._node, self._alignment, self._arm, self._sightings = node, alignment, arm, sightings
        self._cameras = node.config.cameras
        self.names = display_order(self._cameras)
        self._scenes = scene_feed(node)
        self._frames: dict[str, tuple[Frame, TagFrame]] = {}
        self._jpegs: dict[int, bytes] = {}
        self._asked, self._ending = -_UNWATCHED, threading.Event()
        self._scene: Scene | None = None
        self.states: dict[str, dict[str, Any] | None] = dict.fromkeys(self.names)
        """Of each camera's last picture: its `tags`, and its `table_from_picture` if that is known.
        None if the camera has sent none lately."""
        self._threads = [threading.Thread(target=self._watch, args=(name,)) for name in self.names]
        for thread in self._threads:
            thread.start()

    def pictures(self) -> dict[int, bytes]:
        self._asked = time.monotonic()
        return dict(self._jpegs)

    def close(self) -> None:
        self._ending.set()
        for thread in self._threads:
            thread.join()

    def _watch(self, camera: str) -> None:
        keep, tagged = partial(self._keep, camera), camera in self._cameras.tag_readers
        feeds = self._node.run(
            lambda: TaggedFrames(self._node, f"{camera}_camera", keep, tagged).feeds
        )
        if camera == self._cameras.fixed_name:
            feeds.append(self._scenes)
        rest = _WRIST_REST if camera == self._cameras.wrist_name else _FIXED_REST
        rectifier, looked, took = Rectifier(), -math.inf, 0.0
        while not self._ending.wait(_POLL):
            # By the graph's clock, so that a twin that lags is given less to render.
            began = self._node.time.now()
            due = abs(began - looked) >= max(rest, _RESTS_A_LOOK * took)
            if not due or time.monotonic() - self._asked > _UNWATCHED:
                continue
            self._frames.pop(camera, None)
            with ExitStack() as stack:
                for feed in feeds:
                    stack.enter_context(feed.listening())
                whole = self._await(camera)
            looked = self._node.time.now()
            took = looked - began if camera in self._frames else 0.0
            if camera == self._cameras.fixed_name and not whole:
                self._scene = None
            if (pair := self._frames.get(camera)) is None:
                self.states[camera] = None
            else:
                with suppress(So101Error):  # The nodes that need the picture say what is wrong.
                    self._draw(camera, rectifier, *pair)

    def _keep(self, camera: str, frame: Frame, tags: TagFrame) -> None:
        self._frames[camera] = frame, tags

    def _await(self, camera: str) -> bool:
        """Whether its picture came in time, and from the first fixed camera a scene too."""
        deadline = self._node.time.now() + _PATIENCE
        while self._node.time.now() < deadline and not self._ending.wait(_POLL / 5):
            message = self._scenes.latest if camera == self._cameras.fixed_name else None
            if message is not None:
                self._scene = scene_from(message)
            if camera in self._frames and (
                message is not None or camera != self._cameras.fixed_name
            ):
                return True
        return False

    def _draw(self, camera: str, rectifier: Rectifier, frame: Frame, tags: TagFrame) -> None:
        scene = self._scene if camera == self._cameras.fixed_name else None
        workcell, history, servos = self._alignment.workcell, self._arm.history, self._arm.servos
        config, pose, sightings = workcell.config, None, self._sightings
        picture = overlay.annotated(rectifier, frame, tags, scene, config)
        size = picture.shape[1], picture.shape[0]
        if scene is not None:
            pose, at_work = scene.camera, bool(servos and servos.mover)
            sightings.by_fixed_camera(workcell, frame, scene, history, at_work)
            for item in () if at_work else sightings.untagged:
                x0, y0, x1, y1 = (np.tile(size, 2) * np.array(item.box)).astype(int)
                overlay.draw_boxes(picture, [(item.label, (x0, y0, x1, y1))])
        elif camera == self._cameras.wrist_name and history.latest() is not None:
            pose = workcell.model.camera_pose(history.at(frame.stamp))
            if self._cameras.fixed_name is None:
                sightings.by_wrist_camera(config, tags, pose)
        scale = min(1.0, _WIDTH / picture.shape[1])
        small = cv2.resize(picture[..., ::-1], None, None, scale, scale, cv2.INTER_AREA)
        jpeg = cv2.imencode(".jpg", small, [cv2.IMWRITE_JPEG_QUALITY, _QUALITY])[1]
        self._jpegs[self.names.index(camera)] = jpeg.tobytes()
        onto = None
        if pose is not None:
            onto = table_from_picture(tags.matrix, size, pose, config.table.height)
        self.states[camera] = {
            "tags": sorted(tag.id for tag in tags.tags),
            "table_from_picture": None if onto is None else onto.round(5).tolist(),
        }
