"""The wrist camera's mounts: where each puts the lens, and the room that it takes.

The URDF files hold `menagerie`. The maker's two were measured on its STL files (TheRobotStudio,
SO-ARM100, Optional/). Poses are x, y, z, roll, pitch and yaw in wrist_camera_mount_link, which
coincides with gripper_link: the jaws point along -z.
"""

import math
import xml.etree.ElementTree as ET
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, get_args

import numpy as np

from so101_core.frames import apply, from_rpy, length

MountName = Literal["menagerie", "hex_nut", "integrated"]
MOUNTS: tuple[MountName, ...] = get_args(MountName)
DEFAULT_MOUNT: MountName = "menagerie"

_TILT = math.radians(25)  # of the maker's plate, toward the jaws
_LINK, _JOINT = "wrist_camera_mount_link", "wrist_camera_joint"
_BEHIND_THE_LENS = 0.011  # m, to the middle of an unknown mount's plate and camera board
_PALM = np.array([0.0, 0.0, -0.02])  # where an unknown mount is taken to be fixed


class _Part(NamedTuple):
    name: str
    pose: Sequence[float]
    size: Sequence[float]
    material: str = "printed"


@dataclass(frozen=True)
class _Mount:
    camera: Sequence[float]
    """The optical frame, with the jaws at the bottom of the picture."""
    parts: Sequence[_Part]


def _makers(side: int, *extra: _Part) -> _Mount:
    """The same bracket on the +y side of the gripper (1), or on the -y side (-1)."""

    def at(y: float, z: float, tilt: float) -> tuple[float, ...]:
        return 0.0025, side * y, z, side * tilt, 0, 0

    return _Mount(
        (0.0025, side * 0.0678, -0.0061, math.pi - _TILT, 0, math.pi * (side < 0)),
        (
            _Part("camera_bracket", at(0.030, -0.007, 0), (0.035, 0.012, 0.004)),
            _Part("camera_strut", at(0.0465, 0.003, math.radians(44)), (0.035, 0.03, 0.004)),
            _Part("camera_plate", at(0.0727, 0.0053, -_TILT), (0.035, 0.035, 0.004)),
            _Part("camera_board", at(0.0746, 0.0094, -_TILT), (0.032, 0.032, 0.005), "servo"),
            *extra,
        ),
    )


_PRESETS = {
    "hex_nut": _makers(1, _Part("camera_tab", (0, 0.026, -0.018, 0, 0, 0), (0.026, 0.004, 0.02))),
    "integrated": _makers(-1),
}


def _own(camera: Sequence[float]) -> _Mount:
    """A 32 mm camera board on a plate, and a straight strut from the palm to it."""
    plate = apply(from_rpy(camera[:3], camera[3:]), (0, 0, -_BEHIND_THE_LENS))
    x, y, z = way = plate - _PALM
    along = (0, math.atan2(math.hypot(x, y), z), math.atan2(y, x))
    return _Mount(
        camera,
        (
            _Part("camera_strut", (*(_PALM + way / 2), *along), (0.004, 0.02, length(way))),
            _Part("camera_plate", (*plate, *camera[3:]), (0.042, 0.042, 0.012)),
        ),
    )


def fit_mount(robot: ET.Element, name: str, camera: Sequence[float] = ()) -> None:
    """Change one of our URDFs to this mount or, given its camera's pose, to the user's own."""
    if name == DEFAULT_MOUNT and not camera:
        return
    mount = _own(camera) if camera else _PRESETS[name]
    (link,) = robot.findall(f"link[@name='{_LINK}']")
    for shape in link.findall("visual") + link.findall("collision"):
        link.remove(shape)
    for part in mount.parts:
        for kind in ("visual", "collision"):
            shape = ET.SubElement(link, kind, name=part.name)
            ET.SubElement(shape, "origin", _origin(part.pose))
            ET.SubElement(ET.SubElement(shape, "geometry"), "box", size=_text(part.size))
            if kind == "visual":
                ET.SubElement(shape, "material", name=part.material)
    (centre_of_mass,) = link.findall("inertial/origin")
    centre_of_mass.set("xyz", _text(mount.camera[:3]))
    (origin,) = robot.findall(f"joint[@name='{_JOINT}']/origin")
    origin.attrib |= _origin(mount.camera)


def _origin(pose: Sequence[float]) -> dict[str, str]:
    return {"xyz": _text(pose[:3]), "rpy": _text(pose[3:])}


def _text(values: Iterable[float]) -> str:
    return " ".join(f"{value:.9g}" for value in values)
