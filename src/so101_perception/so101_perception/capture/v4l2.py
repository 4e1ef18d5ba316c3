"""Capture from a Video4Linux device.

This speaks to the driver itself, since neither OpenCV nor FFmpeg tells a camera from its metadata
node, or says which clock stamped a frame.
"""

import errno
import fcntl
import mmap
import os
import select
import time
from contextlib import closing, suppress
from ctypes import c_uint32
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import cv2
import numpy as np

from so101_core.config import CameraConfig
from so101_core.errors import BadInputError, So101Error, StaleCameraError
from so101_core.ports import Image, LazyFrame
from so101_perception.capture import v4l2_abi as abi
from so101_perception.capture.controls import CameraControls, read_settings
from so101_perception.capture.stream import Mode, Settings

_VIDEO_MAJOR = 81  # Linux's device number for video4linux
_BUFFERS = 4  # frames that the driver may fill while one is being read
_FORMATS = (abi.PIX_FMT_MJPEG, abi.PIX_FMT_JPEG, abi.PIX_FMT_YUYV)
_QUEUE = {"type": abi.BUF_TYPE_VIDEO_CAPTURE, "memory": abi.MEMORY_MMAP}
_UNPLUGGED = "is not plugged in. Check its cable and socket; 'so101 camera list' shows what is."
_FORBIDDEN = "may not be opened by you. Run 'sudo usermod -aG video $USER', and log in again."
_CAUSES = {
    errno.ENOENT: _UNPLUGGED,
    errno.ENODEV: _UNPLUGGED,
    errno.ENXIO: _UNPLUGGED,
    errno.EACCES: _FORBIDDEN,
    errno.EPERM: _FORBIDDEN,
    errno.EBUSY: "is in use. End the program that has it, such as a so101 graph or a browser.",
    errno.ENOSPC: "finds no room on its USB bus. Move one camera to another socket, without a hub.",
}
_UNSTAMPED = (
    "gives no usable timestamps, so its frames are stamped on arrival. Raise pbvs.stamp_delay if "
    "it is the wrist camera."
)

Argument = TypeVar("Argument")


class DeviceFile:
    """Every system call that capture makes. Each may raise OSError."""

    def __init__(self, path: Path) -> None:
        # Merely opening some other device, such as the arm's serial port, can disturb it.
        if os.major(path.stat().st_rdev) != _VIDEO_MAJOR:
            raise OSError(errno.ENOTTY, "not a video device")
        self._descriptor = os.open(path, os.O_RDWR | os.O_NONBLOCK)

    def ask(self, request: int, argument: Argument) -> Argument:
        """The driver writes its answer into the argument."""
        buffer: Any = argument
        fcntl.ioctl(self._descriptor, request, buffer)
        return argument

    def fileno(self) -> int:
        """For linuxpy, which makes the calls for the controls."""
        return self._descriptor

    def map(self, offset: int, length: int) -> mmap.mmap:
        return mmap.mmap(self._descriptor, length, offset=offset)

    def wait(self, timeout: float) -> None:
        poll = select.poll()
        poll.register(self._descriptor, select.POLLIN)
        poll.poll(timeout * 1e3)

    def close(self) -> None:
        os.close(self._descriptor)


@dataclass(frozen=True)
class DeviceDescription:
    name: str
    sizes: tuple[tuple[int, int], ...]
    """Those it offers as MJPG or, failing that, uncompressed."""


def describe(path: Path) -> DeviceDescription | None:
    """None for a node that gives no pictures, such as the second one of each webcam."""
    try:
        with closing(DeviceFile(path)) as device:
            return _describe(device)
    except OSError as error:
        raise _explain(path, error) from None


def settings_of(path: Path) -> Settings:
    """Its focus and exposure as they are now, even while it streams."""
    try:
        with closing(DeviceFile(path)) as device:
            return read_settings(device)
    except OSError as error:
        raise _explain(path, error) from None


class V4l2Stream:
    """Refuses another size than the one asked for, and warns of any other difference.

    The camera has the configured focus and exposure until this is closed.
    """

    def __init__(self, path: Path, name: str, camera: CameraConfig) -> None:
        width, height, rate = camera.width, camera.height, camera.rate
        self._path, self._opened = path, time.monotonic()
        self._controls: CameraControls | None = None
        self._maps: list[mmap.mmap] = []
        self.warnings: list[str] = []
        try:
            self._device = DeviceFile(path)
            try:
                self._pixels = self._set_format(width, height)
                self.mode = Mode(width, height, self._set_rate(rate), _name(self._pixels))
                self._start()
                # Only now is the camera ours alone, and some forget their exposure as they start.
                self._controls = CameraControls(self._device)
                self._controls.hold(name, camera)
            except BaseException:
                self.close()
                raise
        except OSError as error:
            raise _explain(path, error) from None
        self._settled_at = self._controls.settled_at
        self.warnings += self._controls.warnings
        if self._pixels.pixelformat == abi.PIX_FMT_YUYV:
            self._warn(
                f"has no MJPG at {width}x{height}, and sends YUYV. That can fill USB and halve "
                "the rate: give it a socket of its own, without a hub."
            )

    def read(self, timeout: float) -> list[LazyFrame]:
        frames = []
        try:
            self._device.wait(timeout)
            with suppress(BlockingIOError):
                for _ in self._maps:
                    buffer = self._device.ask(abi.DQBUF, abi.Buffer(**_QUEUE))
                    if buffer.bytesused and not buffer.flags & abi.BUF_FLAG_ERROR:
                        data = self._maps[buffer.index][: buffer.bytesused]
                        decode = partial(self._decode, data)
                        frames.append(LazyFrame(self._stamp(buffer), decode, len(data)))
                    self._device.ask(abi.QBUF, buffer)
        except OSError as error:
            raise _explain(self._path, error) from None
        return [frame for frame in frames if frame.stamp >= self._settled_at]

    def close(self) -> None:
        """The driver stops the camera when the file and its last mapping have gone."""
        if self._controls is not None:
            self._controls.restore()
        while self._maps:
            self._maps.pop().close()
        self._device.close()

    def _set_format(self, width: int, height: int) -> Any:
        description = _describe(self._device)
        if description is None:
            raise _explain(self._path, OSError(errno.ENOTTY, ""))
        for wanted in _FORMATS:
            request = abi.V4l2Format(type=abi.BUF_TYPE_VIDEO_CAPTURE)
            pixels = request.fmt.pix
            pixels.width, pixels.height, pixels.pixelformat = width, height, wanted
            # A driver does not refuse a mode that it lacks: it answers with another.
            self._device.ask(abi.S_FMT, request)
            if (pixels.width, pixels.height, pixels.pixelformat) == (width, height, wanted):
                return pixels
        offers = ", ".join(f"{w}x{h}" for w, h in description.sizes) or "none that so101 can read"
        raise BadInputError(
            f"The camera {self._path} has no {width}x{height} in MJPG or YUYV; it answers "
            f"{pixels.width}x{pixels.height} {_name(pixels)}. Set its width and height in the "
            f"configuration to one of its sizes: {offers}."
        )

    def _set_rate(self, rate: float) -> float:
        kind = abi.BUF_TYPE_VIDEO_CAPTURE
        wish = abi.StreamParameters(type=kind, numerator=1000, denominator=round(rate * 1000))
        answer = abi.StreamParameters(type=kind)
        for request, argument in ((abi.S_PARM, wish), (abi.G_PARM, answer)):
            try:
                self._device.ask(request, argument)
            except OSError as error:
                if error.errno not in (errno.ENOTTY, errno.EINVAL):  # these mean a fixed rate
                    raise
        return float(answer.denominator / answer.numerator) if answer.numerator else 0.0

    def _start(self) -> None:
        granted = self._device.ask(abi.REQBUFS, abi.BufferRequest(count=_BUFFERS, **_QUEUE))
        for index in range(granted.count):
            buffer = self._device.ask(abi.QUERYBUF, abi.Buffer(index=index, **_QUEUE))
            self._maps.append(self._device.map(buffer.m.offset, buffer.length))
            self._device.ask(abi.QBUF, buffer)
        self._device.ask(abi.STREAMON, c_uint32(abi.BUF_TYPE_VIDEO_CAPTURE))

    def _stamp(self, buffer: abi.Buffer) -> float:
        now, stamp = time.monotonic(), float(buffer.tv_sec + buffer.tv_usec * 1e-6)
        clock = buffer.flags & abi.BUF_FLAG_TIMESTAMP_MASK
        if clock == abi.BUF_FLAG_TIMESTAMP_MONOTONIC and self._opened - 1 <= stamp <= now:
            return stamp
        self._warn(_UNSTAMPED)
        return now

    def _decode(self, data: bytes) -> Image | None:
        raw, width, height = np.frombuffer(data, np.uint8), self.mode.width, self.mode.height
        if self._pixels.pixelformat == abi.PIX_FMT_YUYV:
            stride = max(self._pixels.bytesperline, 2 * width)
            if len(raw) < stride * height:
                return None
            rows = raw[: stride * height].reshape(height, stride)[:, : 2 * width]
            rgb = cv2.cvtColor(rows.reshape(height, width, 2), cv2.COLOR_YUV2RGB_YUYV)
            return np.asarray(rgb, np.uint8)
        if b"\xff\xd9" not in data:  # cut off before JPEG's end marker
            return None
        bgr = cv2.imdecode(raw, cv2.IMREAD_COLOR | cv2.IMREAD_IGNORE_ORIENTATION)
        if bgr is None or bgr.shape[:2] != (height, width):
            return None
        return np.asarray(cv2.cvtColor(bgr, cv2.COLOR_BGR2RGB), np.uint8)

    def _warn(self, text: str) -> None:
        if (warning := f"The camera {self._path} {text}") not in self.warnings:
            self.warnings.append(warning)


def _describe(device: DeviceFile) -> DeviceDescription | None:
    answer = device.ask(abi.QUERYCAP, abi.Capability())
    # `capabilities` covers all the camera's nodes, so it says "capture" of the metadata node too.
    own = answer.device_caps if answer.capabilities & abi.CAP_DEVICE_CAPS else answer.capabilities
    if not (own & abi.CAP_VIDEO_CAPTURE and own & abi.CAP_STREAMING):
        return None
    sizes = next(filter(None, (_sizes(device, kind) for kind in _FORMATS)), [])
    return DeviceDescription(answer.card.decode(errors="replace"), tuple(sorted(set(sizes))))


def _sizes(device: DeviceFile, pixel_format: int) -> list[tuple[int, int]]:
    sizes: list[tuple[int, int]] = []
    with suppress(OSError):  # the list ends with EINVAL
        while True:
            size = abi.FrameSize(index=len(sizes), pixel_format=pixel_format)
            if device.ask(abi.ENUM_FRAMESIZES, size).type != abi.FRMSIZE_TYPE_DISCRETE:
                break
            sizes.append((size.width, size.height))
    return sizes


def _name(pixels: Any) -> str:
    return str(pixels.pixelformat.to_bytes(4, "little").decode(errors="replace"))


def _explain(path: Path, error: OSError) -> So101Error:
    if error.errno == errno.ENOTTY:
        return BadInputError(f"{path} gives no pictures. Take a path from 'so101 camera list'.")
    cause = _CAUSES.get(error.errno or 0, f"failed ({error.strerror}). Plug it in again.")
    return StaleCameraError(f"The camera {path} {cause}")
