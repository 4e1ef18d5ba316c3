"""A camera's focus and exposure: read, held as configured, and put back.

Controls are asked for by id, since kernels have renamed them, and one at a time, since a listing
of them all fails as soon as the camera mishandles any.
"""

import errno
import time
from contextlib import suppress
from dataclasses import dataclass
from typing import Protocol

from linuxpy.ioctl import ioctl
from linuxpy.video.device import get_control, set_control
from linuxpy.video.raw import IOC, ControlFlag, ControlID, ExposureAutoType, v4l2_queryctrl

from so101_core.config import EXPOSURE_STEP, CameraConfig
from so101_core.errors import BadInputError
from so101_perception.capture.stream import Setting, Settings

_LENS_TRAVEL_TIME = 0.5  # s allowed for the lens to reach a new focus; a guess
_MODE_CHANGE_TIME = 0.5  # s; some cameras refuse a value just after leaving automatic mode
_RETRY_PERIOD = 0.05  # s; a few frames at most
_UNUSABLE = ControlFlag.DISABLED | ControlFlag.READ_ONLY


class File(Protocol):
    def fileno(self) -> int: ...


def read_settings(file: File) -> Settings:
    return Settings(_focus(file).setting(), _exposure(file).setting())


class CameraControls:
    """Notes what the camera has now. Raises OSError only if the camera has been unplugged."""

    def __init__(self, file: File) -> None:
        self._focus, self._exposure = _focus(file), _exposure(file)
        self._dynamic_rate = _find(file, ControlID.EXPOSURE_AUTO_PRIORITY)
        self.warnings: list[str] = []
        self.settled_at = 0.0
        """By time.monotonic. Earlier frames may have been taken at another focus."""

    def hold(self, name: str, camera: CameraConfig) -> None:
        """Raises BadInputError for a value that the user chose and the camera cannot give."""
        self._hold_focus(name, camera.focus)
        self._hold_exposure(name, camera.exposure)
        if self._dynamic_rate is not None:
            self._dynamic_rate.write(0)  # or automatic exposure lowers the rate in dim light

    def restore(self) -> None:
        with suppress(OSError):  # an unplugged camera has forgotten our values anyway
            self._focus.restore()
            self._exposure.restore()
            if self._dynamic_rate is not None:
                self._dynamic_rate.restore()

    def _hold_focus(self, name: str, wanted: str | int) -> None:
        key, focus = f"cameras.{name}.focus", self._focus
        if wanted == "auto":
            if not focus.make_automatic():
                raise BadInputError(f"{key} is auto, but the camera has no autofocus. Use fixed.")
            self.warnings.append(
                f"Autofocus changes the focal length, so no calibration fits the {name} camera. "
                f"Set {key} to fixed or to a number."
            )
            return
        if not isinstance(wanted, str):
            focus.choose(key, wanted, default="fixed")
        elif (focus.value or focus.was_automatic) and not focus.fix(self._default_focus()):
            self.warnings.append(
                f"The {name} camera does not let its focus be set, so its focal length may "
                "differ from the calibration's. Use another camera if positions come out wrong."
            )
        if focus.value and (focus.was_automatic or focus.value.written != focus.value.before):
            self.settled_at = time.monotonic() + _LENS_TRAVEL_TIME

    def _default_focus(self) -> int:
        """Some cameras give a default outside their own range. The minimum is the farthest."""
        if (control := self._focus.value) is None:
            return 0
        usable = control.minimum <= control.default <= control.maximum
        return control.default if usable else control.minimum

    def _hold_exposure(self, name: str, wanted: str | float) -> None:
        if isinstance(wanted, str):
            self._exposure.make_automatic()
        else:
            self._exposure.choose(f"cameras.{name}.exposure", wanted, default="auto")


@dataclass
class _CameraControl:
    file: File
    id: int
    minimum: int
    maximum: int
    step: int
    default: int
    before: int
    written: int | None = None

    def write(self, value: int) -> bool:
        """Whether the camera took it."""
        end = time.monotonic() + _MODE_CHANGE_TIME
        while True:
            try:
                set_control(self.file, self.id, value)
            except OSError as error:
                if error.errno == errno.ENODEV:
                    raise
                if error.errno not in (errno.EACCES, errno.EBUSY) or time.monotonic() > end:
                    return False
                time.sleep(_RETRY_PERIOD)
            else:
                self.written = value
                return True

    def restore(self) -> None:
        if self.written is not None:
            self.write(self.before)


@dataclass(frozen=True)
class _Adjustment:
    """A value, and the mode that decides who sets it. A camera may lack either."""

    mode: _CameraControl | None
    value: _CameraControl | None
    manual_mode: int
    automatic_modes: tuple[int, ...]
    unit: float = 1
    """What one count of the value is in the configuration."""

    @property
    def was_automatic(self) -> bool:
        return self.mode is not None and self.mode.before in self.automatic_modes

    def setting(self) -> Setting | None:
        if (value := self.value) is None:
            return Setting(self.was_automatic, None, None, None, None) if self.mode else None
        counts = value.before, value.minimum, value.maximum, value.step
        return Setting(self.was_automatic, *(round(count * self.unit, 6) for count in counts))

    def make_automatic(self) -> bool:
        if self.mode is None:
            return False
        return self.was_automatic or any(map(self.mode.write, self.automatic_modes))

    def fix(self, count: int) -> bool:
        """The mode goes first: the driver refuses a value while the camera is in charge of it."""
        mode, value = self.mode, self.value
        if mode and mode.before != self.manual_mode and not mode.write(self.manual_mode):
            return False
        return value is not None and value.write(count)

    def choose(self, key: str, wanted: float, default: str) -> None:
        value, count = self.value, round(wanted / self.unit)
        if value is None:
            cause = "the camera has no such control"
        elif not value.minimum <= count <= value.maximum:
            # The driver would silently take the nearest end instead.
            raise BadInputError(
                f"{key} is {wanted:g}. Allowed for this camera: {default}, or "
                f"{value.minimum * self.unit:g} to {value.maximum * self.unit:g}."
            )
        elif self.fix(count):
            return
        else:
            cause = "the camera refuses it"
        raise BadInputError(f"{key} is {wanted:g}, but {cause}. Set it to {default}.")

    def restore(self) -> None:
        """The value can only be written in manual mode, so that decides the order."""
        mode, value = self.mode, self.value
        if mode and mode.written is not None and mode.before == self.manual_mode:
            mode.restore()
            if value:
                value.write(value.before)  # the automatic mode has moved it
        else:
            for control in filter(None, (value, mode)):
                control.restore()


def _focus(file: File) -> _Adjustment:
    mode, value = _find(file, ControlID.FOCUS_AUTO), _find(file, ControlID.FOCUS_ABSOLUTE)
    return _Adjustment(mode, value, manual_mode=0, automatic_modes=(1,))


def _exposure(file: File) -> _Adjustment:
    return _Adjustment(
        _find(file, ControlID.EXPOSURE_AUTO),
        _find(file, ControlID.EXPOSURE_ABSOLUTE),
        manual_mode=ExposureAutoType.MANUAL,
        # A webcam has no iris, so it usually calls its automatic mode aperture priority.
        automatic_modes=(ExposureAutoType.APERTURE_PRIORITY, ExposureAutoType.AUTO),
        unit=EXPOSURE_STEP,
    )


def _find(file: File, control_id: int) -> _CameraControl | None:
    """None also for a control that the camera lists but cannot work, as cheap ones do."""
    query = v4l2_queryctrl(id=control_id)
    try:
        ioctl(file, IOC.QUERYCTRL, query)
        if query.flags & _UNUSABLE:
            return None
        before = get_control(file, control_id)
    except OSError as error:
        if error.errno == errno.ENODEV:
            raise
        return None
    limits = query.minimum, query.maximum, query.step
    return _CameraControl(file, control_id, *limits, default=query.default_value, before=before)
