"""Capture from webcams that a fake driver plays, and from video files."""

import ctypes
import errno
import math
import mmap
import os
import shutil
import subprocess
import sys
import termios
import time
from collections import deque
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace

import av
import cv2
import linuxpy.ioctl
import numpy as np
import pytest
from linuxpy.video.raw import IOC, ControlFlag, ControlID

from so101_core.config import load_config
from so101_core.errors import BadInputError, StaleCameraError
from so101_core.layout import square_corners, table_tags
from so101_perception.capture import connection, controls, devices, look, real_camera, v4l2
from so101_perception.capture import v4l2_abi as abi
from so101_perception.capture.real_camera import open_camera
from so101_perception.capture.video import VideoStream
from so101_perception.intrinsics import lens_calibration
from so101_perception.intrinsics.intrinsics_file import write_intrinsics
from so101_perception.intrinsics.lenses import nominal_lens
from so101_perception.tags.tag_images import tag_image

pytestmark = pytest.mark.wall_clock
ORANGE, BLUE = (250, 120, 10), (10, 40, 200)
DELAY = 0.06
META_CAPTURE = 0x00800000
AUTOFOCUS, FOCUS = ControlID.FOCUS_AUTO, ControlID.FOCUS_ABSOLUTE
EXPOSURE_MODE, EXPOSURE = ControlID.EXPOSURE_AUTO, ControlID.EXPOSURE_ABSOLUTE
DYNAMIC_RATE = ControlID.EXPOSURE_AUTO_PRIORITY
MANUAL_MODES = {FOCUS: (AUTOFOCUS, 0), EXPOSURE: (EXPOSURE_MODE, 1)}


def fail(number):
    raise OSError(number, os.strerror(number))


@dataclass
class Control:
    value: int
    minimum: int = 0
    maximum: int = 1
    step: int = 1
    default: int = 0
    menu: tuple[int, ...] = ()
    flags: int = 0
    read_error: int = 0
    write_errors: tuple[int, ...] = ()
    """For the next writes, one each."""


def c920(**changes):
    """Its controls as v4l2-ctl lists them, the focus's impossible default included."""
    found = {
        AUTOFOCUS: Control(1),
        FOCUS: Control(35, 0, 250, 5, default=8189),
        EXPOSURE_MODE: Control(3, 0, 3, menu=(1, 3)),
        EXPOSURE: Control(250, 3, 2047, default=250),
        DYNAMIC_RATE: Control(1),
    }
    for name, fields in changes.items():
        if fields is None:
            del found[ControlID[name]]
        else:
            vars(found[ControlID[name]]).update(fields)
    return found


class Webcam:
    def __init__(self, colour=ORANGE, serial="", **changes):
        self.picture, self.serial = np.full((8, 8, 3), colour, np.uint8), serial
        self.modes = {
            abi.PIX_FMT_YUYV: [(640, 480)],
            abi.PIX_FMT_MJPEG: [(640, 480), (1280, 720)],
        }
        self.rate, self.slowdown, self.flags = 30, 1, abi.BUF_FLAG_TIMESTAMP_MONOTONIC
        self.damage, self.refusals, self.exposures = lambda data: data, {}, []
        self.files, self.controls = [], {}
        vars(self).update(changes)

    def values(self):
        return {key: control.value for key, control in self.controls.items()}


class FakeFile:
    """Behaves as the V4L2 documentation says a webcam's node does."""

    def __init__(self, webcam, metadata):
        self.webcam, self.metadata, self.gone = webcam, metadata, False
        self.maps, self.queued, self.due = [], deque(), None
        if "open" in webcam.refusals:
            fail(webcam.refusals["open"])
        webcam.files.append(self)

    def ask(self, request, argument):
        webcam = self.webcam
        if self.gone or request in webcam.refusals:
            fail(webcam.refusals.get(request, errno.ENODEV))
        if request == abi.QUERYCAP:
            argument.card = b"USB Camera"
            argument.capabilities = abi.CAP_DEVICE_CAPS | abi.CAP_VIDEO_CAPTURE | abi.CAP_STREAMING
            own = META_CAPTURE if self.metadata else abi.CAP_VIDEO_CAPTURE
            argument.device_caps = own | abi.CAP_STREAMING
        elif request == abi.ENUM_FRAMESIZES:
            sizes = webcam.modes.get(argument.pixel_format, [])[argument.index :]
            argument.type = abi.FRMSIZE_TYPE_DISCRETE
            argument.width, argument.height = sizes[0] if sizes else fail(errno.EINVAL)
        elif request == abi.S_FMT:
            self._set_format(argument.fmt.pix)
        elif request in (abi.S_PARM, abi.G_PARM):
            argument.numerator, argument.denominator = 1, webcam.rate
        elif request == abi.QUERYBUF:
            argument.m.offset, argument.length = 4096 * argument.index, len(self.data)
        elif request == abi.QBUF:
            self.queued.append(argument.index)
        elif request == abi.STREAMON:
            self.due = time.monotonic()
        elif request == abi.DQBUF:
            self._deliver(argument)
        elif request in (IOC.QUERYCTRL, IOC.G_CTRL, IOC.S_CTRL):
            self._control(request, argument)
        return argument

    def _control(self, request, argument):
        """As uvcvideo's uvc_ctrl.c does."""
        found = self.webcam.controls
        control = found.get(argument.id) or fail(errno.EINVAL)
        if request == IOC.QUERYCTRL:
            argument.minimum, argument.maximum = control.minimum, control.maximum
            argument.step, argument.default_value = control.step, control.default
            argument.flags = control.flags
        elif request == IOC.G_CTRL:
            argument.value = fail(control.read_error) if control.read_error else control.value
        else:
            if control.write_errors:
                error, *control.write_errors = control.write_errors
                fail(error)
            mode, manual = MANUAL_MODES.get(argument.id, (None, None))
            if mode in found and found[mode].value != manual:
                fail(errno.EACCES)
            if control.menu and argument.value not in control.menu:
                fail(errno.EINVAL)
            steps = round((argument.value - control.minimum) / control.step)
            control.value = min(control.minimum + max(steps, 0) * control.step, control.maximum)

    def _set_format(self, pix):
        if any(file.due for file in self.webcam.files):
            fail(errno.EBUSY)
        if pix.pixelformat not in self.webcam.modes:
            pix.pixelformat = next(iter(self.webcam.modes))
        sizes = self.webcam.modes[pix.pixelformat]
        pix.width, pix.height = size = min(sizes, key=lambda size: abs(size[0] - pix.width))
        rgb = cv2.resize(self.webcam.picture, size, interpolation=cv2.INTER_AREA)
        if pix.pixelformat == abi.PIX_FMT_YUYV:
            frame = av.VideoFrame.from_ndarray(rgb, format="rgb24").reformat(format="yuyv422")
            self.data, pix.bytesperline = bytes(frame.planes[0]), frame.planes[0].line_size
        else:
            self.data = cv2.imencode(".jpg", rgb[..., ::-1])[1].tobytes()

    def _deliver(self, buffer):
        if not self.queued or time.monotonic() < self.due:
            fail(errno.EAGAIN)
        data, buffer.index = self.webcam.damage(self.data), self.queued.popleft()
        self.maps[buffer.index][: len(data)] = data
        buffer.bytesused, buffer.flags = len(data), self.webcam.flags
        buffer.tv_sec, buffer.tv_usec = divmod(round((self.due - DELAY) * 1e6), 10**6)
        self.webcam.exposures.append(self.due - DELAY)
        self.due += self.webcam.slowdown / self.webcam.rate

    def map(self, offset, length):
        assert offset == 4096 * len(self.maps)
        self.maps.append(mmap.mmap(-1, length))
        return self.maps[-1]

    def wait(self, timeout):
        time.sleep(min(timeout, max(0, self.due - time.monotonic())))

    def close(self):
        assert all(mapping.closed for mapping in self.maps)
        self.webcam.files.remove(self)


class Usb:
    """Makes nodes and links as the kernel and udev do."""

    def __init__(self, dev):
        self.dev, self.nodes = dev, {}
        for kind in ("by-id", "by-path"):
            (dev / "v4l" / kind).mkdir(parents=True)

    def by_id(self, webcam, index=0):
        return self.dev / f"v4l/by-id/usb-Cam{webcam.serial}-video-index{index}"

    def by_path(self, socket, index=0):
        return self.dev / f"v4l/by-path/pci-usb-0:{socket}:1.0-video-index{index}"

    def plug(self, webcam, socket=1):
        for index in (0, 1):
            node = next(p for n in range(99) if not (p := self.dev / f"video{n}").exists())
            self.nodes[node] = webcam, index == 1
            os.mkfifo(node)
            for link in (self.by_id(webcam, index), self.by_path(socket, index)):
                link.unlink(missing_ok=True)
                link.symlink_to(f"../../{node.name}")
        return webcam

    def unplug(self, webcam):
        for node in [node for node, (owner, _) in self.nodes.items() if owner is webcam]:
            del self.nodes[node]
            node.unlink()
        for link in [link for link in self.dev.glob("v4l/*/*") if not link.exists()]:
            link.unlink()
        for file in list(webcam.files):
            file.gone = True

    def open(self, path):
        return FakeFile(*self.nodes.get(path.resolve()) or fail(errno.ENOENT))


@pytest.fixture
def usb(tmp_path, monkeypatch):
    usb = Usb(tmp_path.resolve() / "dev")
    monkeypatch.setattr(devices, "DEV", usb.dev)
    monkeypatch.setattr(v4l2, "DeviceFile", usb.open)
    monkeypatch.setattr(linuxpy.ioctl, "fcntl", SimpleNamespace(ioctl=FakeFile.ask))
    monkeypatch.setattr(connection, "_RETRY_PERIOD", 0.05)
    for module in (connection, look):
        monkeypatch.setattr(module, "RATE_WINDOW", 0.5)
    return usb


@pytest.fixture
def configure(tmp_path, config):
    """Writes a configuration with this wrist camera, and intrinsics for 640x480."""
    write_intrinsics(tmp_path / "wrist.yaml", nominal_lens(config.cameras.wrist), "wrist")

    def configure(device, more=""):
        path = tmp_path / "mine.yaml"
        path.write_text(f"cameras: {{wrist: {{device: '{device}', intrinsics: wrist.yaml{more}}}}}")
        return path

    return configure


@pytest.fixture
def wrist(configure):
    return lambda device, more="", **options: open_camera(
        load_config(configure(device, more)), "wrist", **options
    )


@pytest.fixture
def video(tmp_path):
    """Five frames at 30 Hz, each brighter by 40."""
    with av.open(str(path := tmp_path / "wrist.mp4"), "w") as container:
        track = container.add_stream("mpeg4", rate=30, width=640, height=480)
        for n in range(5):
            rgb = np.full((480, 640, 3), 40 * n + 20, np.uint8)
            container.mux(track.encode(av.VideoFrame.from_ndarray(rgb, format="rgb24")))
        container.mux(track.encode())
    return path


def until(probe, timeout=15):
    end = time.monotonic() + timeout
    while not (value := probe()):
        assert time.monotonic() < end
        time.sleep(0.01)
    return value


def shows(frame, colour):
    return np.abs(frame.rgb.astype(int) - colour).max() <= 5


def test_our_structures_are_the_kernels(tmp_path):
    if not (shutil.which("cc") and Path("/usr/include/linux/videodev2.h").exists()):
        pytest.skip("needs a C compiler and the kernel's headers")
    facts = {
        f"{'V4L2' if name.startswith(('BUF_', 'MEM', 'CAP', 'FRM', 'PIX')) else 'VIDIOC'}_{name}": n
        for name, n in vars(abi).items()
        if name.isupper()
    }
    within = dict.fromkeys(("capability", "capturemode"), "parm.capture.")
    within |= dict.fromkeys(("numerator", "denominator"), "parm.capture.timeperframe.")
    for ours, theirs, prefixes in (
        (abi.Capability, "capability", {}),
        (abi.V4l2Format, "format", {}),
        (abi._Pixels, "pix_format", {}),
        (abi.StreamParameters, "streamparm", within),
        (abi.FrameSize, "frmsizeenum", dict.fromkeys(("width", "height"), "discrete.")),
        (abi.BufferRequest, "requestbuffers", {}),
        (abi.Buffer, "buffer", dict.fromkeys(("tv_sec", "tv_usec"), "timestamp.")),
    ):
        for name in {name for name, _ in ours._fields_} - {"rest", "flags"}:
            member = prefixes.get(name, "") + name
            facts[f"offsetof(struct v4l2_{theirs}, {member})"] = getattr(ours, name).offset
    facts["offsetof(struct v4l2_buffer, flags)"] = abi.Buffer.flags.offset
    facts["sizeof(struct v4l2_buffer)"] = ctypes.sizeof(abi.Buffer)
    (source := tmp_path / "abi.c").write_text(
        "#include <stddef.h>\n#include <sys/time.h>\n#include <linux/videodev2.h>\n"
        + "".join(f'_Static_assert({text} == {n}u, "{text}");\n' for text, n in facts.items())
    )
    run = subprocess.run(["cc", "-fsyntax-only", source], capture_output=True, check=False)
    assert len(facts) > 50
    assert run.returncode == 0, run.stderr.decode()


def test_the_real_device_file_opens_nothing_but_a_video_device(video):
    with pytest.raises(BadInputError, match="gives no pictures"):
        v4l2.describe(video)


def test_the_real_device_files_calls_reach_the_kernel(tmp_path, monkeypatch):
    monkeypatch.setattr(v4l2, "_VIDEO_MAJOR", 0)
    (path := tmp_path / "plain").write_bytes(bytes(mmap.ALLOCATIONGRANULARITY) + b"frame")
    with closing(v4l2.DeviceFile(path)) as file, file.map(mmap.ALLOCATIONGRANULARITY, 5) as mapping:
        file.wait(5)
        assert mapping[:] == b"frame"
        assert file.ask(termios.FIONREAD, abi.V4l2Format()).type == path.stat().st_size
        with pytest.raises(OSError, match="Inappropriate ioctl"):
            file.ask(abi.S_FMT, abi.V4l2Format())
    assert v4l2.settings_of(path) == controls.Settings(focus=None, exposure_s=None)


def test_cameras_with_serial_numbers_go_by_identity_and_metadata_nodes_are_skipped(usb):
    one, two = usb.plug(Webcam(serial="_A"), 1), usb.plug(Webcam(serial="_B"), 2)
    found = devices.find_cameras()
    assert [device.node.name for device in found] == ["video0", "video2"]
    assert [device.path for device in found] == [usb.by_id(one), usb.by_id(two)]
    assert found[0].sizes == ((640, 480), (1280, 720))


def test_identical_cameras_go_by_socket_and_their_shared_identity_is_refused(usb, wrist):
    webcam = usb.plug(Webcam(), 1)
    usb.plug(Webcam(BLUE), 2)
    assert [device.path for device in devices.find_cameras()] == [usb.by_path(1), usb.by_path(2)]
    with pytest.raises(BadInputError, match="either of two cameras"), wrist(usb.by_id(webcam)):
        pass


def test_frames_are_mjpg_in_rgb_with_the_drivers_stamp_and_the_files_lens(usb, wrist):
    webcam = usb.plug(Webcam())
    with wrist(usb.by_id(webcam)) as camera:
        first = camera.next_frame(-math.inf)
        second = camera.next_frame(first.stamp)
        assert str(camera.connection.mode) == "640x480 MJPG at 30 Hz"
        assert until(lambda: camera.connection.rate) == pytest.approx(30, rel=0.02)
        assert camera.connection.warnings == []
    assert shows(first, ORANGE)
    assert second.stamp > first.stamp
    assert min(abs(first.stamp - exposure) for exposure in webcam.exposures) < 0.002
    assert first.lens.matrix[0, 0] == pytest.approx(552, abs=0.5)
    assert webcam.files == []


@pytest.mark.parametrize(
    ("changes", "warning"),
    [
        ({"modes": {abi.PIX_FMT_YUYV: [(640, 480)]}}, "has no MJPG at 640x480, and sends YUYV"),
        ({"rate": 15}, "runs at 15 Hz, not the 30 Hz asked for"),
        ({"slowdown": 2}, "delivers under 80% of its 30 Hz"),
        ({"flags": 0}, "its frames are stamped on arrival"),
    ],
)
def test_a_worse_mode_works_and_is_named(usb, wrist, changes, warning):
    with wrist(usb.by_id(usb.plug(Webcam(**changes)))) as camera:
        assert shows(camera.next_frame(-math.inf), ORANGE)
        assert warning in until(lambda: camera.connection.warnings)[0]


def test_mjpg_without_huffman_tables_is_read(usb, wrist):
    def strip(data):
        return data[: data.index(b"\xff\xc4")] + data[data.index(b"\xff\xda") :]

    with wrist(usb.by_id(usb.plug(Webcam(damage=strip)))) as camera:
        assert shows(camera.next_frame(-math.inf), ORANGE)


@pytest.mark.parametrize(
    "changes",
    [{"damage": lambda data: data[:-900]}, {"flags": abi.BUF_FLAG_ERROR}, {"slowdown": 1e6}],
)
def test_damaged_or_absent_frames_never_pass_for_new_ones(usb, wrist, monkeypatch, changes):
    monkeypatch.setattr(real_camera, "CAMERA_TIMEOUT", 0.3)
    monkeypatch.setattr(real_camera, "_START_TIME", 0.3)
    with (
        wrist(usb.by_id(usb.plug(Webcam(**changes)))) as camera,
        pytest.raises(StaleCameraError, match="No whole frame came from the wrist camera"),
    ):
        camera.next_frame(time.monotonic())


@pytest.mark.parametrize(
    ("changes", "kind", "message"),
    [
        ({"modes": {abi.PIX_FMT_MJPEG: [(800, 600)]}}, BadInputError, "its sizes: 800x600"),
        ({"refusals": {"open": errno.EACCES}}, StaleCameraError, "usermod -aG video"),
        ({"refusals": {abi.S_FMT: errno.EBUSY}}, StaleCameraError, "is in use"),
        ({"refusals": {abi.STREAMON: errno.ENOSPC}}, StaleCameraError, "no room on its USB bus"),
    ],
)
def test_a_camera_that_cannot_serve_says_why_and_is_let_go(usb, wrist, changes, kind, message):
    webcam = usb.plug(Webcam(**changes))
    with pytest.raises(kind, match=message), wrist(usb.by_id(webcam)):
        pass
    assert webcam.files == []


def test_a_metadata_node_is_refused(usb, wrist):
    path = usb.by_id(usb.plug(Webcam()), index=1)
    with pytest.raises(BadInputError, match="gives no pictures"), wrist(path):
        pass


@pytest.mark.parametrize("name", ["v4l/by-path/pci-usb-0:1:1.0-video-index0", "video0"])
def test_the_same_camera_comes_back_though_the_numbers_have_changed(usb, wrist, name):
    mine, other = usb.plug(Webcam(), 1), usb.plug(Webcam(BLUE), 2)
    with wrist(usb.dev / name) as camera:
        camera.next_frame(-math.inf)
        assert bool(camera.connection.warnings) == (name == "video0")
        usb.unplug(mine)
        usb.unplug(other)
        assert "is not plugged in" in str(until(lambda: camera.connection.problem))
        usb.plug(other, 2)
        time.sleep(0.3)
        assert other.exposures == []
        usb.plug(mine, 1)
        assert shows(camera.next_frame(time.monotonic()), ORANGE)
        assert camera.connection.problem is None


def test_a_camera_that_falls_silent_is_opened_again(usb, configure, monkeypatch):
    monkeypatch.setattr(connection, "_LONGEST_SILENCE", 0.2)
    path = usb.by_id(usb.plug(Webcam(slowdown=1e6)))
    with closing(
        connection.Connection("wrist", load_config(configure(path)).cameras.wrist)
    ) as link:
        until(link.poll)
        assert "sends no frames" in str(until(lambda: link.poll() or link.problem))
        assert len(until(link.poll)) == 1


LEFT_MANUAL = {"FOCUS_AUTO": {"value": 0}, "EXPOSURE_AUTO": {"value": 1}}


@pytest.mark.parametrize(
    ("changes", "more", "held"),
    [
        ({}, "", {AUTOFOCUS: 0, FOCUS: 0, EXPOSURE_MODE: 3, DYNAMIC_RATE: 0}),
        ({"FOCUS_ABSOLUTE": {"default": 60}}, "", {AUTOFOCUS: 0, FOCUS: 60}),
        ({"FOCUS_AUTO": None}, "", {FOCUS: 0}),
        (LEFT_MANUAL, "", {FOCUS: 0, EXPOSURE_MODE: 3}),
        ({"EXPOSURE_AUTO": {"value": 1, "menu": (0, 1)}}, "", {EXPOSURE_MODE: 0}),
        ({}, ", focus: 40, exposure: 0.0083", {FOCUS: 40, EXPOSURE_MODE: 1, EXPOSURE: 83}),
        (LEFT_MANUAL, ", focus: 250, exposure: 0.0003", {FOCUS: 250, EXPOSURE: 3}),
        ({"FOCUS_ABSOLUTE": {"write_errors": [errno.EACCES] * 2}}, ", focus: 40", {FOCUS: 40}),
    ],
)
def test_focus_and_exposure_are_held_and_then_put_back(usb, wrist, changes, more, held):
    webcam = usb.plug(Webcam(controls=c920(**changes)))
    before = webcam.values()
    with wrist(usb.by_id(webcam), more) as camera:
        assert held.items() <= webcam.values().items()
        assert camera.connection.warnings == []
    assert webcam.values() == before


def test_what_the_automatic_modes_moved_is_put_back_too(usb, wrist):
    webcam = usb.plug(Webcam(controls=c920(**LEFT_MANUAL)))
    before = webcam.values()
    with wrist(usb.by_id(webcam), ", focus: auto") as camera:
        assert webcam.values()[AUTOFOCUS] == 1
        assert "no calibration fits the wrist camera" in camera.connection.warnings[0]
        webcam.controls[FOCUS].value = webcam.controls[EXPOSURE].value = 100
    assert webcam.values() == before


def test_after_a_replug_the_focus_is_held_again_before_any_frame_is_passed_on(usb, wrist):
    webcam = usb.plug(Webcam(controls=c920()))
    with wrist(usb.by_id(webcam), ", focus: 40") as camera:
        camera.next_frame(-math.inf)
        usb.unplug(webcam)
        until(lambda: camera.connection.problem)
        plugged, webcam = time.monotonic(), usb.plug(Webcam(controls=c920()))
        assert camera.next_frame(plugged).stamp > plugged + controls._LENS_TRAVEL_TIME
        assert (webcam.values()[AUTOFOCUS], webcam.values()[FOCUS]) == (0, 40)
    assert webcam.controls == c920()


def test_a_camera_that_another_program_uses_keeps_its_controls(usb, wrist):
    webcam = usb.plug(Webcam(controls=c920()))
    with wrist(usb.by_id(webcam), ", focus: 40"):
        with pytest.raises(StaleCameraError, match="in use"), wrist(usb.by_id(webcam)):
            pass
        assert (webcam.values()[AUTOFOCUS], webcam.values()[FOCUS]) == (0, 40)


@pytest.mark.parametrize(
    ("changes", "warned"),
    [
        ({"FOCUS_AUTO": None, "FOCUS_ABSOLUTE": None}, False),
        ({"FOCUS_AUTO": None, "FOCUS_ABSOLUTE": {"read_error": errno.EPIPE}}, False),
        ({"FOCUS_AUTO": None, "FOCUS_ABSOLUTE": {"flags": ControlFlag.DISABLED}}, False),
        ({"EXPOSURE_AUTO_PRIORITY": {"write_errors": [errno.EIO]}}, False),
        ({"FOCUS_ABSOLUTE": None}, True),
        ({"FOCUS_AUTO": {"write_errors": [errno.EIO]}}, True),
    ],
)
def test_the_defaults_work_on_any_camera_and_warn_only_of_a_focus_that_may_move(
    usb, wrist, changes, warned
):
    with wrist(usb.by_id(usb.plug(Webcam(controls=c920(**changes))))) as camera:
        assert shows(camera.next_frame(-math.inf), ORANGE)
        told = ["does not let its focus be set" in text for text in camera.connection.warnings]
    assert told == ([True] if warned else [])


@pytest.mark.parametrize(
    ("changes", "more", "message"),
    [
        ({}, "focus: 255", "wrist.focus is 255. Allowed for this camera: fixed, or 0 to 250."),
        ({}, "exposure: 0.0002", "is 0.0002. Allowed for this camera: auto, or 0.0003 to 0.2047."),
        ({"FOCUS_ABSOLUTE": None}, "focus: 0", "has no such control. Set it to fixed."),
        ({"FOCUS_AUTO": None}, "focus: auto", "the camera has no autofocus"),
        ({"EXPOSURE_ABSOLUTE": None}, "exposure: 0.01", "has no such control. Set it to auto."),
        ({"EXPOSURE_AUTO": {"menu": (3,)}}, "exposure: 0.01", "the camera refuses it"),
        ({}, "exposure: 0.04", "seconds from 0.0001 to 0.0333, which is one frame at its rate"),
        ({}, "focus: near", "focus is 'near'. Allowed: fixed, auto, or a whole number"),
    ],
)
def test_a_value_the_camera_cannot_give_is_refused_and_nothing_stays_changed(
    usb, wrist, changes, more, message
):
    webcam = usb.plug(Webcam(controls=c920(**changes)))
    with pytest.raises(BadInputError) as refusal, wrist(usb.by_id(webcam), f", {more}"):
        pass
    assert message in str(refusal.value)
    assert (webcam.controls, webcam.files) == (c920(**changes), [])


def test_list_and_check_show_the_ranges_and_the_present_values(usb, cli, configure):
    usb.plug(Webcam(controls=c920()), 1)
    usb.plug(Webcam(), 2)
    path = configure(usb.by_path(1), ", focus: 42")
    # The camera without a role is opened as the overhead one, and must not get its focus.
    path.write_text(path.read_text().replace("{wrist:", "{overhead: {focus: 9}, wrist:"))
    listed = cli("camera", "list", "--look", "--config", path)
    assert listed.status == 0
    assert "focus: fixed, now 40; takes 0 to 250, in steps of 5" in listed.out
    assert "exposure: automatic, now 0.025 s; takes 0.0003 to 0.2047 s" in listed.out
    assert "focus: cannot be set from the computer" in listed.out
    checked = cli("camera", "check", "--camera", "wrist", "--config", path, "--json")
    assert "Focus: fixed, now 40; takes 0 to 250" in checked.err
    assert checked.json["exposure_s"] == {
        "automatic": True,
        "value": 0.025,
        "minimum": 0.0003,
        "maximum": 0.2047,
        "step": 0.0001,
    }


def test_calibration_refuses_autofocus_and_names_the_focus_it_had(
    usb, cli, config, configure, monkeypatch
):
    device = usb.by_id(usb.plug(Webcam(controls=c920())))
    command = "camera", "calibrate", "--camera", "wrist", "--force", "--config"
    refused = cli(*command, configure(device, ", focus: auto"))
    assert (refused.status, "autofocus changes the focal length" in refused.err) == (2, True)
    fit = lens_calibration.LensCalibration(
        nominal_lens(config.cameras.wrist), 25, 0.1, 0.001, 0, False
    )
    monkeypatch.setattr(lens_calibration, "calibrate_live", lambda *_: fit)
    assert "It is for focus 40." in cli(*command, configure(device, ", focus: 40")).out


def test_a_video_plays_at_its_rate_and_starts_over(video):
    shots, start = [], time.monotonic()
    with closing(VideoStream(video)) as stream:
        while len(shots) < 8:
            shots += stream.read(0.1)
    assert time.monotonic() - start >= 7 / 30
    assert np.median(np.diff([shot.stamp for shot in shots])) == pytest.approx(1 / 30)
    assert [int(shot.decode().mean() // 40) for shot in shots[:8]] == [0, 1, 2, 3, 4, 0, 1, 2]


def test_sizes_must_agree_and_intrinsics_may_be_left_out(wrist, video, config):
    small = ", width: 320, height: 240"
    message = r"wrist\.yaml: The calibration is for 640x480, but cameras\.wrist is 320x240"
    with pytest.raises(BadInputError, match=message), wrist(video, small):
        pass
    with (
        pytest.raises(BadInputError, match="mp4 is 640x480"),
        wrist(video, small, calibrated=False),
    ):
        pass
    with pytest.raises(BadInputError, match="device is not set"), open_camera(config, "wrist"):
        pass
    bare = look.with_camera(config, "wrist", device=str(video))
    with pytest.raises(BadInputError, match="intrinsics is not set"), open_camera(bare, "wrist"):
        pass
    with open_camera(bare, "wrist", calibrated=False) as camera:
        assert camera.next_frame(-math.inf).rgb.shape == (480, 640, 3)


def table_from_above(config):
    picture = np.full((960, 1280, 3), 200, np.uint8)
    for tag, pose in table_tags(config.table).items():
        top_left = square_corners(pose, 0.05)[3, :2] - config.table.centre
        x, y = np.rint(top_left * (1600, -1600) + (640, 480)).astype(int)
        cells = tag_image("tag36h11", tag).repeat(8, 0).repeat(8, 1)
        picture[y : y + 80, x : x + 80] = 255 * cells[..., None]
    return picture


def test_list_and_check_tell_a_wrist_camera_that_has_the_overhead_view(
    usb, cli, config, configure, tmp_path
):
    usb.plug(Webcam(picture=table_from_above(config)), 1)
    usb.plug(Webcam(), 2)
    path = configure(usb.by_path(1))
    listed = cli("camera", "list", "--out", tmp_path / "seen", "--config", path, "--json")
    first, second = listed.json["cameras"]
    assert listed.status == 1
    assert (first["configured_as"], first["view"], second["view"]) == ("wrist", "overhead", None)
    assert (first["mirrored"], second["mirrored"]) == (False, False)
    assert "Exchange cameras.wrist.device" in first["problem"]
    assert cv2.imread(second["picture"]).shape == (720, 1280, 3)
    checked = cli("camera", "check", "--camera", "wrist", "--config", path, "--json")
    assert [finding["code"] for finding in checked.json["findings"]] == ["swapped"]
    assert checked.json["rate_hz"] == pytest.approx(30, rel=0.02)


@pytest.mark.parametrize("hidden", [False, True])
def test_list_and_check_recognise_a_mirrored_view_and_say_so(usb, cli, config, configure, hidden):
    picture = table_from_above(config)
    if hidden:  # with three tags, the view is told by the camera's pose
        picture[:480, :640] = 200
    usb.plug(Webcam(picture=picture[:, ::-1].copy()), 1)
    path = configure(usb.by_path(1))
    for command in (("list", "--look"), ("check", "--camera", "wrist")):
        run = cli("camera", *command, "--config", path, "--json")
        seen = run.json.get("cameras", [run.json])[0]
        assert (seen["view"], seen["mirrored"]) == ("overhead", True)
        assert "The picture is mirrored. 'so101 align --port PORT" in run.err


def test_list_names_what_is_absent_or_forbidden(usb, cli, configure):
    assert cli("camera", "list", "--json").json == {"cameras": [], "problems": []}
    usb.plug(Webcam(refusals={"open": errno.EACCES}), 1)
    run = cli("camera", "list", "--config", configure(usb.by_path(2)))
    assert run.status == 1
    assert run.out.count("usermod -aG video") == 1
    assert "which is not plugged in" in run.out


def test_calibrating_a_camera_that_sees_no_board_ends_by_itself(usb, cli, tmp_path):
    path, out = usb.by_id(usb.plug(Webcam())), tmp_path / "new.yaml"
    run = cli("camera", "calibrate", path, "--camera", "Wrist", "--timeout", 1, "--out", out)
    assert (run.status, out.exists()) == (1, False)
    assert "The board was not seen" in run.err


@pytest.mark.ros
def test_the_node_waits_for_its_camera_and_decodes_only_for_a_listener(
    usb, configure, ros_domain, monkeypatch, capfd
):
    from sensor_msgs.msg import CameraInfo, Image

    from so101_perception.ros.camera_node import CameraNode
    from so101_ros.convert import seconds
    from so101_ros.convert_vision import frame_from, lens_from
    from so101_ros.runtime import So101Node, ros, spinning

    decoded, infos, images, log, decode = [], [], [], [], cv2.imdecode
    monkeypatch.setattr(cv2, "imdecode", lambda *args: decoded.append(1) or decode(*args))
    with ros(["--ros-args", "-p", f"config:={configure(usb.by_path(1))}"], ros_domain) as context:
        node, listener = CameraNode(context=context), So101Node("listener", context=context)
        listener.create_subscription(CameraInfo, "wrist_camera/camera_info", infos.append, 100)
        with spinning(node), spinning(listener):
            try:
                until(lambda: log.append(capfd.readouterr().err) or "not plugged in" in log[-1])
                webcam = usb.plug(Webcam())
                until(lambda: len(infos) >= 10)
                assert decoded == []
                listener.create_subscription(Image, "wrist_camera/image_raw", images.append, 5)
                until(lambda: len(images) >= 3)
                usb.unplug(webcam)
                until(lambda: node._connection.problem)
                count = len(images)
                usb.plug(webcam)
                until(lambda: len(images) > count + 5)
            finally:
                node.finish()
    assert (node.failure, webcam.files) == (None, [])
    assert images[0].header in [info.header for info in infos]
    assert images[0].header.frame_id == "wrist_camera_optical_frame"
    assert shows(frame_from(images[0], lens_from(infos[0])), ORANGE)
    stamps = np.array([seconds(info.header.stamp) for info in infos[:10]])
    exposures = np.array(webcam.exposures) + time.time() - time.monotonic()
    assert np.median(np.abs(stamps[:, None] - exposures).min(axis=1)) < 0.002
    assert np.diff(stamps).max() < 1.5 / 30


@pytest.mark.ros
def test_the_nodes_process_plays_a_video_and_refuses_intrinsics_of_another_size(
    configure, video, ros_domain
):
    from sensor_msgs.msg import Image

    from so101_ros.runtime import So101Node, ros, spinning

    command = [sys.executable, "-m", "so101_perception.ros.camera_node", "--ros-args", "-p"]
    wrong = [*command, f"config:={configure(video, ', width: 800')}"]
    refused = subprocess.run(wrong, capture_output=True, text=True, timeout=60, check=False)
    assert refused.returncode == 2
    assert "is for 640x480, but cameras.wrist is 800x480" in refused.stderr
    images = []
    with ros(domain=ros_domain) as context:
        listener = So101Node("listener", context=context)
        listener.create_subscription(Image, "wrist_camera/image_raw", images.append, 5)
        right = [*command, f"config:={configure(video)}", "-r", "__node:=wrist_camera"]
        with spinning(listener), subprocess.Popen(right) as process:
            try:
                until(lambda: len(images) > 7, timeout=60)
                process.terminate()
                assert process.wait(20) == 0
            finally:
                process.kill()
    assert (images[0].width, images[0].height, images[0].encoding) == (640, 480, "rgb8")
