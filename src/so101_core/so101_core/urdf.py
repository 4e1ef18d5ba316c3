"""Reads the URDFs that we ship: boxes, fixed joints, and revolute joints about z."""

import xml.etree.ElementTree as ET
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from so101_core.frames import Array, from_rpy
from so101_core.mounts import DEFAULT_MOUNT, fit_mount
from so101_core.resources import resource


@dataclass(frozen=True)
class Box:
    name: str
    link_from_box: Array
    half_size: Array
    rgba: Array


@dataclass(frozen=True)
class UrdfLink:
    name: str
    mass: float
    centre_of_mass: Array
    inertia: Array
    """The diagonal, about the centre of mass."""
    boxes: tuple[Box, ...]


@dataclass(frozen=True)
class Joint:
    name: str
    parent: str
    child: str
    parent_from_child: Array
    limits: tuple[float, float] | None
    """None for a fixed joint."""


@dataclass(frozen=True)
class RobotDescription:
    links: dict[str, UrdfLink]
    joints: dict[str, Joint]
    """Parents come before their children."""


def urdf_text(model: str, mount: str = DEFAULT_MOUNT, camera: Sequence[float] = ()) -> str:
    """The arm with this camera mount; see `fit_mount`."""
    robot = ET.parse(resource(f"urdf/{model}.urdf")).getroot()
    fit_mount(robot, mount, camera)
    return ET.tostring(robot, encoding="unicode")


def load_description(
    model: str = "so101", mount: str = DEFAULT_MOUNT, camera: Sequence[float] = ()
) -> RobotDescription:
    robot = ET.fromstring(urdf_text(model, mount, camera))
    colours = {m.attrib["name"]: _numbers(m, "color", "rgba") for m in robot.findall("material")}
    links = [_link(element, colours) for element in robot.findall("link")]
    joints = [_joint(element) for element in robot.findall("joint")]
    return RobotDescription({k.name: k for k in links}, {j.name: j for j in joints})


def _text(element: ET.Element, path: str, attribute: str, default: str = "0") -> str:
    child = element.find(path)
    return default if child is None else child.get(attribute, default)


def _numbers(element: ET.Element, path: str, attribute: str) -> Array:
    return np.array(_text(element, path, attribute, "0 0 0").split(), dtype=float)


def _origin(element: ET.Element) -> Array:
    return from_rpy(_numbers(element, "origin", "xyz"), _numbers(element, "origin", "rpy"))


def _link(element: ET.Element, colours: dict[str, Array]) -> UrdfLink:
    material = {v.attrib["name"]: _text(v, "material", "name") for v in element.findall("visual")}
    boxes = tuple(
        Box(
            shape.attrib["name"],
            _origin(shape),
            _numbers(shape, "geometry/box", "size") / 2,
            colours[material[shape.attrib["name"]]],
        )
        for shape in element.findall("collision")
    )
    return UrdfLink(
        element.attrib["name"],
        float(_text(element, "inertial/mass", "value")),
        _numbers(element, "inertial/origin", "xyz"),
        np.array([float(_text(element, "inertial/inertia", i)) for i in ("ixx", "iyy", "izz")]),
        boxes,
    )


def _joint(element: ET.Element) -> Joint:
    limits = float(_text(element, "limit", "lower")), float(_text(element, "limit", "upper"))
    return Joint(
        element.attrib["name"],
        _text(element, "parent", "link"),
        _text(element, "child", "link"),
        _origin(element),
        limits if element.attrib["type"] == "revolute" else None,
    )
