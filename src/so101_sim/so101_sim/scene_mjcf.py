"""Builds the whole MuJoCo model of a scenario: arm, table, tags, cube, plate, light and cameras."""

import math
import xml.etree.ElementTree as ET
from pathlib import Path

import cv2
import mujoco
import numpy as np

from so101_core.config import FAMILIES, Config
from so101_core.frames import BASE_FRAME, Array, apply, from_rpy, transform
from so101_core.joints import JOINTS
from so101_core.kinematics import ArmModel
from so101_core.layout import CUBE_TURNS, cube_tags, table_tags
from so101_core.ports import Image
from so101_perception.tag_images import tag_image
from so101_sim.arm_mjcf import OPTICAL_FROM_MUJOCO, add, add_arm
from so101_sim.foreign_mjcf import add_foreign_arm
from so101_sim.foreign_model import load_foreign
from so101_sim.scenario import Footprint, Scenario

TIMESTEP = 0.002
OBSTACLE = "obstacle"
"""The one mocap body. It waits out of sight, under the table."""

_PAPER = 2e-5
INK, WHITE = 20, 240
_PALE, _SKIN = (0.95, 0.82, 0.72, 1), (0.76, 0.56, 0.44, 1)
_LEAN = math.radians(25)


def nominal_overhead_pose(config: Config) -> Array:
    """Beyond the far edge, leaning toward the arm, which is at the top of its picture."""
    table = config.table
    height = 0.64 * table.size / 0.525
    position = (table.centre[0] + 0.523 * height, table.centre[1], table.height + height)
    return from_rpy(position, (math.pi + _LEAN, 0, math.pi / 2))


def build_model(
    config: Config, arm: ArmModel, scenario: Scenario, mjcf: Path | None = None
) -> mujoco.MjModel:
    """With `mjcf`, the arm is that file's."""
    root = ET.Element("mujoco")
    add(root, "compiler", angle="radian")
    add(root, "option", timestep=TIMESTEP, integrator="implicitfast", cone="elliptic", impratio=10)
    add(root, "statistic", extent=1)
    visual = add(root, "visual")
    add(visual, "map", znear=0.008, zfar=4)
    add(visual, "quality", offsamples=0, shadowsize=0, numquads=1)
    add(visual, "headlight", active=0)
    add(add(root, "default"), "geom", solref="0.01 1", solimp="0.95 0.99 0.001", friction=0.5)
    assets, world = add(root, "asset"), add(root, "worldbody")
    files: dict[str, bytes] = {}

    def material(name: str, image: Image) -> str:
        files[f"{name}.png"] = cv2.imencode(".png", image, [cv2.IMWRITE_PNG_COMPRESSION, 0])[
            1
        ].tobytes()
        add(assets, "texture", name=name, type="2d", file=f"{name}.png")
        add(assets, "material", name=name, texture=name, specular=0)
        return name

    def stick(parent: ET.Element, tag: int, pose: Array, size: float) -> None:
        half = size * scenario.rig.tag_scale * FAMILIES[config.tags.family][1] / 2
        cells = np.where(tag_image(config.tags.family, tag), WHITE, INK).astype(np.uint8)
        picture = cells.repeat(32, axis=0).repeat(32, axis=1)
        sticker = add(parent, "geom", pose, type="box", size=(half, half, _PAPER), mass=0)
        sticker.attrib |= {
            "material": material(f"tag{tag}", picture),
            "contype": "0",
            "conaffinity": "0",
        }

    table = config.table
    surface = transform((*table.centre, table.height))
    wood = material("table", _grain(scenario))
    add(world, "geom", surface, name="table", type="plane", size=(1.2, 1.2, 0.1), material=wood)
    for tag, pose in table_tags(table).items():
        stick(world, tag, pose, table.tag_size)
    _add_flat_things(world, config, scenario)
    if scenario.hand is not None:
        _add_hand(world, scenario.hand, table.height)
    _add_lights(world, scenario)
    error = scenario.rig.overhead_camera.mount.matrix()
    camera = nominal_overhead_pose(config) @ error @ OPTICAL_FROM_MUJOCO
    add(world, "camera", camera, name="overhead")

    flaws = scenario.rig, scenario.conditions.jaw_friction
    if mjcf is None:
        add_arm(world, arm, *flaws)
        shoulder = arm.description.joints[JOINTS[0]].child
        add(add(root, "contact"), "exclude", body1=BASE_FRAME, body2=shoulder)
    else:
        files |= add_foreign_arm(root, world, load_foreign(mjcf, arm), *flaws)

    size = config.cube.size
    start = _lying(scenario.cube, table.height + size / 2)
    cube = add(
        world, "body", start @ transform(rotation=CUBE_TURNS[scenario.cube_turn]), name="cube"
    )
    add(cube, "freejoint", name="cube")
    mass, white = scenario.conditions.cube_mass_kg, [WHITE / 255] * 3 + [1]
    add(cube, "geom", name="cube", type="box", size=[size / 2] * 3, mass=mass, rgba=white)
    for tag, pose in cube_tags(config.cube).items():
        stick(cube, tag, pose, config.cube.tag_size)
    obstacle = add(world, "body", name=OBSTACLE, mocap="true", pos=(0, 0, table.height - 1))
    add(obstacle, "geom", name=OBSTACLE, type="box", size=(0.04, 0.04, 0.012), rgba=_PALE)
    return mujoco.MjModel.from_xml_string(ET.tostring(root, encoding="unicode"), files)


def _lying(spot: Footprint, height: float) -> Array:
    return from_rpy((spot.x, spot.y, height), (0, 0, spot.yaw))


def _add_flat_things(world: ET.Element, config: Config, scenario: Scenario) -> None:
    things = [(scenario.plate, False, config.plate.thickness, 0.04)]
    things += [(o.footprint, o.round, o.height, o.grey) for o in scenario.conditions.dark_objects]
    for index, (spot, is_round, height, grey) in enumerate(things):
        # They reach down into the table, since MuJoCo lets things sink through a thin box.
        depth = 0.02
        add(
            world,
            "geom",
            _lying(spot, config.table.height + height - depth),
            name=f"clutter{index}" if index else "plate",
            type="cylinder" if is_round else "box",
            size=(spot.width / 2, depth) if is_round else (spot.width / 2, spot.length / 2, depth),
            rgba=(grey, grey, grey, 1),
        )


def _add_hand(world: ET.Element, hand: Footprint, table: float) -> None:
    """It is only seen, and touches nothing."""
    palm, look = _lying(hand, table + 0.05), {"rgba": _SKIN, "contype": 0, "conaffinity": 0}
    add(
        world, "geom", palm, type="ellipsoid", size=(hand.length / 2, hand.width / 2, 0.015), **look
    )
    ends = apply(palm, np.array([[-hand.length / 2, 0, 0], [-0.7, 0, 0.12]]))
    add(world, "geom", None, type="capsule", fromto=ends.ravel(), size=0.028, **look)


def _add_lights(world: ET.Element, scenario: Scenario) -> None:
    lamp = scenario.conditions.lamp
    plain = {"castshadow": "false", "specular": "0 0 0"}
    sky = [0.55 if lamp is None else 0.12] * 3
    add(
        world,
        "light",
        None,
        type="directional",
        dir=(-0.3, 0.2, -1),
        diffuse=sky,
        ambient=[0.4] * 3,
        **plain,
    )
    if lamp is not None:
        falloff = (0, 0, 1 / lamp[2] ** 2)
        add(
            world,
            "light",
            None,
            pos=lamp,
            diffuse=[0.5] * 3,
            attenuation=falloff,
            cutoff=89,
            exponent=0,
            **plain,
        )


def _grain(scenario: Scenario) -> Image:
    """Streaks in the table's colour, as BGR."""
    rng = np.random.default_rng([3, scenario.seed])
    streaks = sum(
        cv2.resize(rng.normal(0, 0.6, shape), (512, 512), interpolation=cv2.INTER_CUBIC)
        for shape in ((256, 24), (64, 8), (12, 12))
    )
    shade = 1 + scenario.conditions.table_grain * np.rot90(
        np.asarray(streaks), int(rng.integers(2))
    )
    colour = np.array(scenario.conditions.table_rgb[::-1])
    return np.asarray(np.clip(shade[..., None] * colour * 255, 0, 255), dtype=np.uint8)
