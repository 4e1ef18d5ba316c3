"""Cameras on macOS and Windows, which have no path, and numbers that change.

Each gets a name such as camera:HD-Webcam-C270-3fa41c, from its model and the system's identifier
for it. OpenCV captures, through AVFoundation or DirectShow.
"""

import hashlib
import re
import sys
import time
from functools import partial
from typing import Any

import cv2
import numpy as np

from so101_core.config import CAMERA_PREFIX, CameraConfig
from so101_core.errors import BadInputError, StaleCameraError
from so101_core.ports import Image, LazyFrame
from so101_perception.capture.stream import Mode

_BACKEND = cv2.CAP_DSHOW if sys.platform == "win32" else cv2.CAP_AVFOUNDATION
_AUTOMATIC = 1  # DirectShow's CameraControl_Flags_Auto, which OpenCV gives for CAP_PROP_AUTOFOCUS
_FARTHEST_FOCUS = 0
_LENS_TRAVEL_TIME = 0.5  # s allowed for the lens to reach a new focus; a guess
_START_TIME = 4.0  # s; some webcams take seconds over their first frame
_RETRY_PERIOD = 0.05  # s; a few frames at most


def plugged_in() -> dict[str, Any]:
    """By its name, each camera's `index` for OpenCV, and its model's `name`."""
    from cv2_enumerate_cameras import enumerate_cameras

    return {_name_of(camera): camera for camera in enumerate_cameras(_BACKEND)}


def _name_of(camera: Any) -> str:
    model = "-".join(re.findall(r"[A-Za-z0-9]+", camera.name)[:6]) or "unknown"
    identity = hashlib.sha256((camera.path or camera.name).encode()).hexdigest()[:6]
    return f"{CAMERA_PREFIX}{model}-{identity}"


class NamedStream:
    """Frames are stamped on arrival. The camera has the configured focus until this is closed."""

    def __init__(self, device: str, name: str, camera: CameraConfig) -> None:
        if camera.exposure != "auto":
            raise BadInputError(
                f"cameras.{name}.exposure is {camera.exposure:g}, which only Linux can set.",
                "Set it to auto.",
            )
        if (found := plugged_in().get(device)) is None:
            raise StaleCameraError(
                f"The camera {device} is not plugged in, or is in another socket.",
                "'so101 camera list' shows the cameras that are there.",
            )
        self._device, self._capture = device, cv2.VideoCapture(found.index, _BACKEND)
        self._restore: tuple[int, float] | None = None
        self._settled_at = 0.0
        self.warnings: list[str] = []
        try:
            self.mode = self._set_mode(camera)
            self._hold_focus(name, camera.focus)
        except BaseException:
            self.close()
            raise

    def read(self, timeout: float) -> list[LazyFrame]:
        """OpenCV has its own timeout."""
        bgr, stamp = self._next_picture(), time.monotonic()
        if bgr is None:
            time.sleep(timeout)
            return []
        if stamp < self._settled_at or bgr.shape != (self.mode.height, self.mode.width, 3):
            return []
        return [LazyFrame(stamp, partial(_rgb, bgr), bgr.nbytes)]

    def close(self) -> None:
        if self._restore is not None:
            self._capture.set(*self._restore)
        self._capture.release()

    def _next_picture(self) -> Any:
        whole, bgr = self._capture.read()
        return bgr if whole else None

    def _set_mode(self, camera: CameraConfig) -> Mode:
        """The size is that of a picture, since a camera may claim one that it does not deliver."""
        capture = self._capture
        # In this order: DirectShow forgets the encoding when the size or the rate changes.
        capture.set(cv2.CAP_PROP_FRAME_WIDTH, camera.width)
        capture.set(cv2.CAP_PROP_FRAME_HEIGHT, camera.height)
        capture.set(cv2.CAP_PROP_FPS, camera.rate)
        capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
        deadline = time.monotonic() + _START_TIME
        while capture.isOpened() and time.monotonic() < deadline:
            if (bgr := self._next_picture()) is not None:
                rate = max(0.0, capture.get(cv2.CAP_PROP_FPS))
                return Mode(bgr.shape[1], bgr.shape[0], rate, "RGB")
            time.sleep(_RETRY_PERIOD)
        raise StaleCameraError(
            f"The camera {self._device} gives no pictures.",
            "End any program that is using it, and let this terminal use cameras in the system's "
            "privacy settings.",
        )

    def _hold_focus(self, name: str, wanted: str | int) -> None:
        """OpenCV cannot focus on macOS, which then looks like a camera without the control."""
        capture, key = self._capture, f"cameras.{name}.focus"
        mode, before = capture.get(cv2.CAP_PROP_AUTOFOCUS), capture.get(cv2.CAP_PROP_FOCUS)
        if wanted == "auto":
            held = capture.set(cv2.CAP_PROP_AUTOFOCUS, 1)
            self.warnings.append(
                f"Autofocus changes the focal length, so no calibration fits the {name} camera. "
                f"Set {key} to fixed or to a number."
            )
        else:
            focus = _FARTHEST_FOCUS if isinstance(wanted, str) else wanted
            held = capture.set(cv2.CAP_PROP_AUTOFOCUS, 0) and capture.set(cv2.CAP_PROP_FOCUS, focus)
        if mode > 0:
            automatic = int(mode) & _AUTOMATIC
            self._restore = (
                (cv2.CAP_PROP_AUTOFOCUS, 1) if automatic else (cv2.CAP_PROP_FOCUS, before)
            )
            self._settled_at = time.monotonic() + _LENS_TRAVEL_TIME
        if not held and wanted != "fixed":
            raise BadInputError(
                f"{key} is {wanted}, which this camera refuses.", "Set it to fixed."
            )
        if not held and mode > 0:
            self.warnings.append(
                f"The {name} camera does not let its focus be set to {_FARTHEST_FOCUS}, so its "
                f"focal length may differ from the calibration's. Set {key} to a number."
            )


def _rgb(bgr: Any) -> Image:
    return np.asarray(cv2.cvtColor(bgr, cv2.COLOR_BGR2RGB), np.uint8)
