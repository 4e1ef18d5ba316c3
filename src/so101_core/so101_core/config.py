"""What may be configured, and within which bounds. config/so101.yaml has defaults and meanings."""

import difflib
import math
import os
import re
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, Literal

import yaml
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationInfo,
    field_validator,
    model_validator,
)

from so101_core.config_file import load_layers
from so101_core.errors import BadInputError, MissingCameraError
from so101_core.frames import WRIST_CAMERA_FRAME
from so101_core.joints import (
    ARM_JOINTS,
    BAUD_RATES,
    FIRMEST_GRIP,
    FOLDED,
    GAP_PER_RADIAN,
    GRIPPER,
    is_folded,
)
from so101_core.kinematics import ArmModel, load_model
from so101_core.mounts import MountName
from so101_core.resources import resource

Family = Literal["tag36h11", "tagStandard41h12"]
Role = Literal["wrist", "fixed"]
# For each family: how many ids it has, and its printed width over its detected width.
FAMILIES: dict[str, tuple[int, float]] = {
    "tag36h11": (587, 10 / 8),
    "tagStandard41h12": (2115, 9 / 5),
}
_MOST_CAMERAS = 6  # more than one computer's USB ports carry
_CAMERA_NAME = re.compile(r"[a-z][a-z0-9_]{0,31}")  # fit for a ROS topic and a dataset's key
_LARGEST_FOCUS = 65535  # a USB camera's focus is a 16-bit number
CAMERA_PREFIX = "camera:"  # of a camera's name on macOS and Windows, where it has no path
EXPOSURE_STEP = 1e-4  # s; V4L2 counts exposure times in these


def _not_a_flag(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError("a number is needed")
    return value


def _whole(value: Any) -> Any:
    """Reads 1e6 as well. The field then refuses what has a fraction."""
    with suppress(ValueError, TypeError):
        return float(value) if isinstance(value, str) else _not_a_flag(value)
    return str(value)


def _version(value: Any) -> str:
    if str(value) not in ("1", "1.0"):
        raise ValueError("1, which is the only version that this so101 reads")
    return "1"


def _path(value: Any, info: ValidationInfo) -> str:
    """Absolute, with its links kept: a link is what gives a camera its lasting name."""
    if value in (None, ""):
        return ""
    if not isinstance(value, str) or not value.isprintable() or len(value) > 1024:
        raise ValueError('a path of at most 1024 characters, or "" for none')
    try:
        return str((info.context or {}).get("folder", Path.cwd()) / Path(value).expanduser())
    except RuntimeError:
        raise ValueError("a path; this one begins at a home folder that does not exist") from None


def _device(value: Any, info: ValidationInfo) -> str:
    if str(value).isdigit():
        raise ValueError("a path from 'so101 camera list', since cameras' numbers change")
    path = _path(value, info)
    return str(value) if str(value).startswith(CAMERA_PREFIX) else path


def _model_source(value: Any, info: ValidationInfo) -> str:
    """A folder becomes an absolute path, and so is told from a name."""
    if not (path := _path(value, info)):
        raise ValueError("a model's name on Hugging Face, or a folder")
    named = re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", value) and not Path(path).is_dir()
    return str(value) if named else path


def _focus(value: Any) -> str | int:
    if (text := str(value).strip().lower()) in ("fixed", "auto"):
        return text
    with suppress(ValueError):
        if (number := float(text)).is_integer() and 0 <= number <= _LARGEST_FOCUS:
            return int(number)
    raise ValueError("fixed, auto, or a whole number in the range from 'so101 camera list --look'")


def _exposure(value: Any, info: ValidationInfo) -> str | float:
    if (text := str(value).strip().lower()) == "auto":
        return text
    # A longer one would lower the frame rate. A wrong rate is reported on its own.
    longest = int(1 / EXPOSURE_STEP / info.data.get("rate", 1)) / (1 / EXPOSURE_STEP)
    with suppress(ValueError):
        if EXPOSURE_STEP <= float(text) <= longest:
            return float(text)
    raise ValueError(
        f"auto, or seconds from {EXPOSURE_STEP:g} to {longest:g}, which is one frame at its rate"
    )


def _baud_rate(rate: int) -> int:
    if rate not in BAUD_RATES:
        raise ValueError(f"one that a servo has: {', '.join(map(str, BAUD_RATES))}")
    return rate


def _model_name(value: Any) -> str:
    return str(value).strip().lower().replace("-", "")


def _mount_name(value: Any) -> str:
    return str(value).strip().lower().replace("-", "_").replace(" ", "_")


def _camera_pose(value: Any) -> tuple[float, ...]:
    if value in (None, "", [], ()):
        return ()
    with suppress(ValueError, TypeError):
        pose = tuple(map(float, value)) if isinstance(value, list | tuple) else ()
        angles_fit = all(abs(angle) <= math.tau for angle in pose[3:])
        if len(pose) == 6 and angles_fit and 0.02 <= math.hypot(*pose[:3]) <= 0.15:
            return pose
    raise ValueError(
        "[] for none, or six numbers: x, y and z, from 0.02 to 0.15 m away, then roll, pitch and "
        "yaw in radians"
    )


Real = Annotated[float, BeforeValidator(_not_a_flag)]
Whole = Annotated[int, BeforeValidator(_whole)]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class ArmConfig(Section):
    model: Annotated[Literal["so101", "so100"], BeforeValidator(_model_name)]
    camera_mount: Annotated[MountName, BeforeValidator(_mount_name)]
    camera_pose: Annotated[tuple[float, ...], BeforeValidator(_camera_pose)]
    baud_rate: Annotated[Whole, AfterValidator(_baud_rate)]
    p_gain: Whole = Field(ge=8, le=48)
    speed: Real = Field(ge=0.2, le=3.5)
    acceleration: Real = Field(ge=0.5, le=30)
    max_speed: Real = Field(ge=0.2, le=5)
    grip_effort: Real = Field(ge=0.15, le=FIRMEST_GRIP)
    collision_force: Real = Field(ge=0, le=30)
    contact_force: Real = Field(ge=1, le=30)
    policy_clearance: Real = Field(ge=-0.1, le=0.05)
    soft_gain: Whole = Field(ge=4, le=16)
    soft_torque: Real = Field(ge=0.15, le=1)
    rest_temperature: Real = Field(ge=45, le=68)
    home: tuple[Real, ...] = Field(min_length=5, max_length=5)
    park: tuple[Real, ...] = Field(min_length=5, max_length=5)

    @property
    def nominal(self) -> ArmModel:
        """The URDF's arm with this camera mount, before any alignment."""
        return load_model(self.model, self.camera_mount, self.camera_pose)

    @field_validator("home", "park")
    @classmethod
    def _within_travel(cls, pose: tuple[float, ...], info: ValidationInfo) -> tuple[float, ...]:
        model = load_model(info.data.get("model", "so101"))
        for name, angle, low, high in zip(ARM_JOINTS, pose, model.lower, model.upper, strict=False):
            if not low <= angle <= high:
                raise ValueError(f"{name} may be from {low:.2f} to {high:.2f} rad")
        return pose

    @model_validator(mode="after")
    def _agree(self) -> "ArmConfig":
        if self.speed > self.max_speed:
            raise ValueError(f"arm.speed may be at most arm.max_speed ({self.max_speed})")
        if self.soft_gain > self.p_gain:
            raise ValueError(f"arm.soft_gain may be at most arm.p_gain ({self.p_gain})")
        if not is_folded(self.park):
            raise ValueError(
                f"arm.park must be folded, since the torque goes off there: shoulder_lift at most "
                f"-{FOLDED}, and elbow_flex at least {FOLDED}"
            )
        return self


class TagsConfig(Section):
    family: Family

    @field_validator("family", mode="before")
    @classmethod
    def _any_case(cls, name: Any) -> Any:
        return {known.lower(): known for known in FAMILIES}.get(str(name).strip().lower(), name)


class TableConfig(Section):
    size: Real = Field(ge=0.3, le=1.0)
    centre: tuple[Annotated[Real, Field(ge=-0.5, le=0.5)], ...] = Field(min_length=2, max_length=2)
    height: Real = Field(ge=-0.1, le=0.05)
    tag_size: Real = Field(ge=0.015, le=0.1)
    tag_offset: Real = Field(ge=0.1, le=0.5)
    tag_ids: tuple[Whole, ...] = Field(min_length=4, max_length=4)
    corner_tags: bool = True  # The default is for the alignments that were saved without it.


class MeasuredTable(TableConfig):
    """A table whose corner tags `align` has found. No file configures one."""

    tag_shifts: tuple[tuple[float, float, float], ...]
    """For each tag: x, y and yaw, from where `tag_offset` has it."""


class CubeConfig(Section):
    size: Real = Field(ge=0.02, le=0.045)
    tag_size: Real = Field(ge=0.008, le=0.036)
    tag_ids: tuple[Whole, ...] = Field(min_length=6, max_length=6)


class PlateConfig(Section):
    size: Real = Field(ge=0.06, le=0.15)
    thickness: Real = Field(ge=0.0001, le=0.01)


class CameraConfig(Section):
    role: Annotated[Role, BeforeValidator(lambda value: str(value).strip().lower())]
    device: Annotated[str, BeforeValidator(_device)] = ""
    intrinsics: Annotated[str, BeforeValidator(_path)] = ""
    width: Whole = Field(ge=160, le=1920)
    height: Whole = Field(ge=120, le=1080)
    vertical_view: Real = Field(ge=0.5, le=1.1)
    rate: Real = Field(ge=2, le=60)
    focus: Annotated[Literal["fixed", "auto"] | int, BeforeValidator(_focus)]
    exposure: Annotated[Literal["auto"] | float, BeforeValidator(_exposure)]


class CamerasConfig(Section):
    """Each camera is an attribute, under the name that the user gave it."""

    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, CameraConfig] = Field(init=False)

    @model_validator(mode="after")
    def _distinct(self) -> "CamerasConfig":
        if len(wrists := self._with_role("wrist")) > 1:
            raise ValueError(f"only one camera may have the role wrist, not {' and '.join(wrists)}")
        users: dict[str, str] = {}
        for name, camera in self.__pydantic_extra__.items():
            device = os.path.realpath(camera.device) if camera.device else ""
            is_camera = device.startswith("/dev/") or Path(device).name.startswith(CAMERA_PREFIX)
            if is_camera and (first := users.setdefault(device, name)) != name:
                raise ValueError(
                    f"cameras.{first}.device and cameras.{name}.device must be different cameras"
                )
        return self

    @property
    def names(self) -> tuple[str, ...]:
        """The wrist's first, then the fixed ones."""
        return (*self._with_role("wrist"), *self._with_role("fixed"))

    @property
    def wrist_name(self) -> str | None:
        return self.name_of("wrist")

    @property
    def fixed_name(self) -> str | None:
        """The first fixed camera, which is the one that finds things on the table."""
        return self.name_of("fixed")

    @property
    def tag_readers(self) -> tuple[str, ...]:
        """Those two, as far as they exist. Any other camera is only for datasets and policies."""
        return tuple(filter(None, (self.wrist_name, self.fixed_name)))

    def named(self, name: str) -> CameraConfig:
        if name not in self.__pydantic_extra__:
            raise MissingCameraError(
                f"There is no camera {name[:60]!r}.",
                f"Allowed: {', '.join(self.names) or 'none'}. The configuration's cameras "
                "section adds others.",
                wanted=name,
            )
        return self.__pydantic_extra__[name]

    def name_of(self, role: Role) -> str | None:
        return next(iter(self._with_role(role)), None)

    @property
    def roles(self) -> set[Role]:
        return {camera.role for camera in self.__pydantic_extra__.values()}

    def only(self, names: Collection[str]) -> "CamerasConfig":
        return CamerasConfig.model_validate({name: self.named(name) for name in names})

    def require(self, role: Role) -> str:
        """The name of the camera that plays this role in a pick."""
        if name := self.name_of(role):
            return name
        raise MissingCameraError(
            f"This needs a {role} camera, and the configuration has none.",
            f"Add one to its cameras section, with 'role: {role}'.",
            wanted=role,
        )

    def frame(self, name: str) -> str:
        """Its optical frame on TF."""
        on_wrist = self.named(name).role == "wrist"
        return WRIST_CAMERA_FRAME if on_wrist else f"{name}_camera_optical_frame"

    def _with_role(self, role: Role) -> list[str]:
        return [name for name, camera in self.__pydantic_extra__.items() if camera.role == role]


class PickConfig(Section):
    jaw_clearance: Real = Field(ge=0.002, le=0.02)
    jaw_opening: Real = Field(ge=0.4, le=1.2)
    hover_height: Real = Field(ge=0.05, le=0.15)
    carry_height: Real = Field(ge=0.06, le=0.2)
    release_height: Real = Field(ge=-0.005, le=0.04)
    tolerance: Real = Field(ge=0.002, le=0.2)
    precision: Real = Field(ge=0.002, le=0.2)
    by_sight: bool
    attempts: Whole = Field(ge=1, le=10)
    patience: Real = Field(ge=0, le=600)
    retry_after_collision: bool
    stray: Real = Field(ge=0, le=0.04)


class ThingsConfig(Section):
    model: Annotated[str, BeforeValidator(_model_source)]


class PbvsConfig(Section):
    speed: Real = Field(ge=0.02, le=0.25)
    tolerance: Real = Field(ge=0.0005, le=0.005)
    timeout: Real = Field(ge=2, le=60)
    stamp_delay: Real = Field(ge=0, le=0.2)


class Config(Section):
    version: Annotated[Literal["1"], BeforeValidator(_version)]
    arm: ArmConfig
    tags: TagsConfig
    table: TableConfig
    cube: CubeConfig
    plate: PlateConfig
    cameras: CamerasConfig
    pick: PickConfig
    things: ThingsConfig
    pbvs: PbvsConfig

    def changed(self, section: str, **values: Any) -> "Config":
        """With other values in one section. They are not checked."""
        return self.model_copy(update={section: getattr(self, section).model_copy(update=values)})

    @model_validator(mode="after")
    def _tags_fit(self) -> "Config":
        count, printed = FAMILIES[self.tags.family]
        ids = self.cube.tag_ids + self.table.tag_ids
        if len(set(ids)) < len(ids) or not all(0 <= tag < count for tag in ids):
            raise ValueError(
                f"cube.tag_ids and table.tag_ids must be ten different ids from 0 to {count - 1}"
            )
        if self.cube.tag_size * printed > self.cube.size + 1e-9:
            largest = int(self.cube.size / printed * 1e5 + 1e-6) / 1e5
            raise ValueError(
                f"cube.tag_size may be at most {largest:g} for a "
                f"{self.tags.family} tag and its border to fit a cube.size of {self.cube.size}"
            )
        return self

    @model_validator(mode="after")
    def _jaws_fit(self) -> "Config":
        width, closed = self.cube.size + self.pick.jaw_clearance, load_model(self.arm.model).lower
        if self.pick.jaw_opening < (least := closed[GRIPPER] + width / GAP_PER_RADIAN):
            raise ValueError(
                f"pick.jaw_opening must be at least {least + 0.005:.2f} for the jaws to go around "
                f"a cube.size of {self.cube.size} with its pick.jaw_clearance"
            )
        return self


def _choose_cameras(defaults: dict[str, Any], overlay: dict[str, Any]) -> None:
    """Gives each of the user's cameras the defaults of its role.

    A default camera goes if it is set to none, or if the file has only others of its role.
    """
    if not isinstance(given := overlay.get("cameras"), dict):
        return
    usual, chosen = defaults["cameras"], {}
    by_role = {camera["role"]: camera for camera in usual.values()}
    removed = [name for name, keys in given.items() if str(keys).strip().lower() == "none"]
    for name in removed:
        del given[name]
    for name, keys in given.items():
        role = keys.get("role") if isinstance(keys, dict) else None
        if not _CAMERA_NAME.fullmatch(name) or name in ("none", "all", *CameraConfig.model_fields):
            raise BadInputError(
                f"cameras.{name[:60]} cannot name a camera. Use up to 32 letters, digits and "
                "underscores, beginning with a letter, and indent the camera's keys under it."
            )
        near = difflib.get_close_matches(name, usual, 1, cutoff=0.8)
        if role is None and near and near[0] not in name:
            raise BadInputError(
                f"unknown key 'cameras.{name}'. Did you mean '{near[0]}'? If not, give it a role."
            )
        guess = "wrist" if "wrist" in name else "fixed"
        chosen[name] = by_role.get(str(role).strip().lower(), by_role[guess])
    roles = {camera["role"] for camera in chosen.values()}
    kept = {
        name: chosen.get(name, camera)
        for name, camera in usual.items()
        if name in chosen or not (name in removed or camera["role"] in roles)
    }
    defaults["cameras"] = kept | chosen
    if len(defaults["cameras"]) > _MOST_CAMERAS:
        raise BadInputError(f"there may be at most {_MOST_CAMERAS} cameras. Remove some.")


def load_config(path: Path | str | None = None) -> Config:
    """The defaults, overlaid with the user's file. Raises BadInputError if that is wrong."""
    defaults, overlay = resource("config/so101.yaml"), None if path is None else Path(path)
    return load_layers(Config, defaults, overlay, _choose_cameras)


def config_text(config: Config, whole: bool = True) -> str:
    """A file that `load_config` reads as the same, wherever it lies.

    Unless it is to be `whole`, it has only the cameras and the keys that differ from the defaults.
    """
    values, defaults = config.model_dump(mode="json"), load_config()
    if not whole:
        for section, usual in defaults.model_dump(mode="json", exclude={"cameras"}).items():
            if values[section] == usual:
                del values[section]
            else:
                values[section] = {k: v for k, v in values[section].items() if v != usual[k]}
    missing = (name for name in defaults.cameras.names if name not in config.cameras.names)
    values["cameras"] |= dict.fromkeys(missing, "none")
    return yaml.safe_dump(values, sort_keys=False, default_flow_style=None if whole else False)
