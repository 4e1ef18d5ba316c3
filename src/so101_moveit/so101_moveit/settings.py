"""Gathers config/moveit/ into the parameters that MoveIt's nodes expect."""

import xml.etree.ElementTree as ET
from collections.abc import Sequence
from typing import Any

import yaml

from so101_core.mounts import DEFAULT_MOUNT
from so101_core.resources import resource
from so101_core.urdf import urdf_text

GROUP = "arm"


def moveit_parameters(
    model: str = "so101", mount: str = DEFAULT_MOUNT, camera_pose: Sequence[float] = ()
) -> dict[str, Any]:
    """Laid out as MoveItConfigsBuilder lays them out, for MoveItPy's `config_dict`."""
    return {
        "robot_description": urdf_text(model, mount, camera_pose),
        "robot_description_semantic": _text(f"{model}.srdf"),
        "robot_description_kinematics": _yaml("kinematics"),
        "robot_description_planning": _yaml("joint_limits"),
        "ompl": _yaml("ompl_planning"),
        **_yaml("moveit_cpp"),
        **_yaml("moveit_controllers"),
    }


def neighbours(model: str) -> list[tuple[str, str]]:
    """The pairs of links that may touch."""
    pairs = ET.fromstring(_text(f"{model}.srdf")).findall("disable_collisions")
    return [(pair.attrib["link1"], pair.attrib["link2"]) for pair in pairs]


def _text(name: str) -> str:
    return resource(f"config/moveit/{name}").read_text("utf-8")


def _yaml(name: str) -> dict[str, Any]:
    return dict(yaml.safe_load(_text(f"{name}.yaml")))
