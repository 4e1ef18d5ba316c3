"""Builds the arm's MuJoCo bodies from our URDF, with one rig's flaws in them."""

import math
import xml.etree.ElementTree as ET
from typing import Any

import numpy as np

from so101_core.frames import BASE_FRAME, WRIST_CAMERA_FRAME, Array, from_rpy, quaternion, transform
from so101_core.joints import JOINTS
from so101_core.kinematics import ArmModel
from so101_core.urdf import UrdfLink
from so101_hardware.bus import sts3215 as sts
from so101_sim.world.camera_mounts import WRIST_MOUNT
from so101_sim.world.flaws import Rig

OPTICAL_FROM_MUJOCO = from_rpy((0, 0, 0), (math.pi, 0, 0))
"""A MuJoCo camera looks along -z with y up; an optical frame looks along z with y down."""

_HARD = {"solreflimit": "0.004 1", "solimplimit": "0.99 0.999 0.001"}


def add(parent: ET.Element, tag: str, pose: Array | None = None, **values: Any) -> ET.Element:
    """A child element, with numbers and arrays written out."""
    if pose is not None:
        values |= {"pos": pose[:3, 3], "quat": np.roll(quaternion(pose), 1)}
    text = {
        key: value if isinstance(value, str) else " ".join(f"{v:.10g}" for v in np.ravel(value))
        for key, value in values.items()
    }
    return ET.SubElement(parent, tag, text)


def add_arm(world: ET.Element, model: ArmModel, rig: Rig, friction: float) -> None:
    links = model.description.links
    bodies = {BASE_FRAME: add(world, "body", rig.base.matrix(), name=BASE_FRAME)}
    _fill(bodies[BASE_FRAME], links[BASE_FRAME], 1.0, friction)
    for joint in model.description.joints.values():
        index = model.mounts[joint.child][0] - 1
        pose = joint.parent_from_child
        if joint.limits is not None:
            pose = transform(rig.link_error_mm[index] / 1e3) @ pose
        body = bodies[joint.child] = add(bodies[joint.parent], "body", pose, name=joint.child)
        if joint.limits is not None:
            play = math.radians(rig.backlash_deg[JOINTS.index(joint.name)])
            add_drive(body, joint.name, joint.limits, play)
        _fill(body, links[joint.child], rig.mass_scale[index], friction)
    mount = rig.wrist_camera.error() @ OPTICAL_FROM_MUJOCO
    add(bodies[WRIST_CAMERA_FRAME], "camera", mount, name=WRIST_MOUNT)


def add_drive(body: ET.Element, name: str, limits: Any, backlash: float, **axis: Any) -> None:
    """Two hinges on one axis: the motor behind its gears, and the free play after them."""
    add(
        body,
        "joint",
        name=name,
        range=limits,
        armature=sts.ROTOR_INERTIA,
        damping=sts.VISCOUS_FRICTION,
        frictionloss=sts.DRY_FRICTION,
        solreffriction="0.004 1",
        solimpfriction="0.99 0.999 0.001",
        solreflimit="0.01 1",
        **axis,
    )
    if backlash:
        play = (-backlash / 2, backlash / 2)
        add(
            body,
            "joint",
            None,
            name=f"{name}_play",
            range=play,
            armature=2e-4,
            damping=0.01,
            **_HARD,
            **axis,
        )


def _fill(body: ET.Element, link: UrdfLink, mass_scale: float, friction: float) -> None:
    if link.mass:
        mass, inertia = link.mass * mass_scale, link.inertia * mass_scale
        add(body, "inertial", pos=link.centre_of_mass, mass=mass, diaginertia=inertia)
    for box in link.boxes:
        add(
            body,
            "geom",
            box.link_from_box,
            name=box.name,
            type="box",
            size=box.half_size,
            rgba=box.rgba,
            friction=friction,
            priority=1,
        )
