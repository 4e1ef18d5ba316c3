"""Builds the whole MuJoCo model of a scenario: arm, table, tags, cube, plate, light and cameras."""

import math
import xml.etree.ElementTree as ET
from dataclasses import replace
from pathlib import Path
from typing import Any

import cv2
import mujoco
import numpy as np

from so101_core.config import FAMILIES, Config
from so101_core.frames import BASE_FRAME, Array, apply, from_rpy, transform, turn_z
from so101_core.joints import JOINTS
from so101_core.kinematics import GRAVITY, ArmModel
from so101_core.layout import CUBE_TURNS, cube_tags
from so101_core.ports import Image
from so101_perception.printing.setup_sheet import sheet_picture
from so101_perception.tags.tag_images import tag_image
from so101_sim.world.arm_mjcf import OPTICAL_FROM_MUJOCO, add, add_arm
from so101_sim.world.camera_mounts import fixed_camera_poses
from so101_sim.world.footprint import Footprint
from so101_sim.world.foreign_mjcf import add_foreign_arm
from so101_sim.world.foreign_model import load_foreign
from so101_sim.world.homemade import PAPER
from so101_sim.world.scenario import Clutter, Scenario, corner_tags, stuck
from so101_sim.world.sheet import Sheet
from so101_sim.world.tabletop_mjcf import add_tabletop

TIMESTEP = 0.002  # s; MuJoCo's default, and five to a cycle of the driver
OBSTACLE = "obstacle"
"""The one mocap body. It waits out of sight, under the table."""

_PAPER = 2e-5  # m, half a sticker's thickness; just enough to render in front of its face
INK = 20  # of 255, for printed black
WHITE = 240  # of 255, for paper
_PALE = (0.95, 0.82, 0.72, 1)  # RGBA
_SKIN = (0.76, 0.56, 0.44, 1)  # RGBA
_HALF_TABLE = 1.2  # m; it fills both cameras' views
_MAT_TILE = 0.04  # m, of the cutting mat's repeated texture: four cells of its grid
_BEZEL = 0.008  # m around a tablet's screen
_CARD_MASS = 0.012  # kg
_FOOT = 0.001  # m, the radius of the points on which a loose plate stands
_LOOSE_THINGS = ("clutter1", "clutter2")
_DENSITY = 600.0  # kg/m^3, like wood
_TABLE_FRICTION = 0.5  # coefficient of card or plastic on a table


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
    add(
        add(root, "default"),
        "geom",
        solref="0.01 1",
        solimp="0.95 0.99 0.001",
        friction=_TABLE_FRICTION,
    )
    assets, world = add(root, "asset"), add(root, "worldbody")
    files: dict[str, bytes] = {}

    def material(name: str, image: Image) -> str:
        files[f"{name}.png"] = cv2.imencode(".png", image, [cv2.IMWRITE_PNG_COMPRESSION, 0])[
            1
        ].tobytes()
        add(assets, "texture", name=name, type="2d", file=f"{name}.png")
        add(assets, "material", name=name, texture=name, specular=0)
        return name

    rig, rng = scenario.rig, np.random.default_rng([12, scenario.rig.seed])
    work = rig.handiwork
    white = WHITE if work is None else round(255 * PAPER)

    def stick(parent: ET.Element, name: str, picture: Image, pose: Array, side: float) -> None:
        sticker = add(parent, "geom", pose, type="box", size=(side / 2, side / 2, _PAPER), mass=0)
        sticker.attrib |= {"material": material(name, picture), "contype": "0", "conaffinity": "0"}

    def stick_tag(parent: ET.Element, tag: int, pose: Array, size: float) -> None:
        ink = INK if work is None else white * rng.uniform(work.ink, work.sheen)
        cells = np.where(tag_image(config.tags.family, tag), white, ink).astype(np.uint8)
        side = size * rig.tag_scale * FAMILIES[config.tags.family][1]
        stick(parent, f"tag{tag}", cells.repeat(32, axis=0).repeat(32, axis=1), pose, side)

    table = config.table
    surface = transform((*table.centre, table.height))
    if rig.table == "cutting mat":
        top = material("mat", _mat(scenario))
        assets[-1].set(
            "texrepeat", f"{2 * _HALF_TABLE / _MAT_TILE:g} {2 * _HALF_TABLE / _MAT_TILE:g}"
        )
    else:
        top = material("table", _grain(scenario))
    size = (_HALF_TABLE, _HALF_TABLE, 0.1)
    add(world, "geom", surface, name="table", type="plane", size=size, material=top)
    tabletop = scenario.tabletop
    if work is not None or tabletop is not None:
        # It bears the loose plate's feet, and lets slabs through.
        world[-1].attrib |= {"contype": "0", "conaffinity": "3"}
    for tag, pose in corner_tags(config, rig).items():
        stick_tag(world, tag, pose, table.tag_size)
    if (sheet := scenario.sheet) is not None:
        ink = INK if work is None else white * work.sheen
        cells = np.where(sheet_picture(bool(sheet.thickness)) | sheet.covered, white, ink)
        picture = cells.astype(np.uint8).repeat(8, axis=0).repeat(8, axis=1)
        _add_sheet(world, sheet, material("sheet", picture), table.height)
    clutter = {f"clutter{n + 1}": thing for n, thing in enumerate(scenario.conditions.clutter)}
    for name, thing in clutter.items() if work is None else ():
        _add_slab(world, name, thing, table.height)
    if scenario.hand is not None:
        _add_hand(world, scenario.hand, table.height)
    _add_lights(world, scenario)
    for name, pose in fixed_camera_poses(config, rig).items():
        add(world, "camera", pose @ OPTICAL_FROM_MUJOCO, name=name)

    flaws = scenario.rig, scenario.conditions.jaw_friction
    if mjcf is None:
        add_arm(world, arm, *flaws)
        shoulder = arm.description.joints[JOINTS[0]].child
        add(add(root, "contact"), "exclude", body1=BASE_FRAME, body2=shoulder)
    else:
        files |= add_foreign_arm(root, world, load_foreign(mjcf, arm), *flaws)

    edge = config.cube.size + (0 if work is None else work.cube_error_mm / 1e3)
    away = table.height - 1
    start = _lying(scenario.cube, table.height + edge / 2 if tabletop is None else away)
    cube = add(
        world, "body", start @ transform(rotation=CUBE_TURNS[scenario.cube_turn]), name="cube"
    )
    add(cube, "freejoint", name="cube")
    mass, paper = scenario.conditions.cube_mass_kg, [white / 255] * 3 + [1]
    add(cube, "geom", name="cube", type="box", size=[edge / 2] * 3, mass=mass, rgba=paper)
    if tabletop is not None:  # It floats out of sight, under the table.
        cube.set("gravcomp", "1")
        cube[-1].attrib |= {"contype": "0", "conaffinity": "0"}
    faces = cube_tags(config.cube.model_copy(update={"size": edge}))
    for tag, pose in stuck(faces, work.cube_tags if work else None).items():
        stick_tag(cube, tag, pose, config.cube.tag_size)

    plate = Clutter(scenario.plate, False, config.plate.thickness, (0.04, 0.04, 0.04))
    if tabletop is not None and not tabletop.has_plate:
        _add_slab(world, "plate", plate, away - 1)
    elif work is None:
        _add_slab(world, "plate", plate, table.height)
    else:
        card = _add_loose_plate(world, replace(plate, rgb=(PAPER, PAPER, PAPER)), table.height)
        glare = np.linspace(work.ink, work.sheen, 64) * np.full((64, 1), white)
        on_top = transform((0, 0, config.plate.thickness))
        stick(card, "plate", glare.astype(np.uint8), on_top, config.plate.size * rig.tag_scale)
        for name in _LOOSE_THINGS if tabletop is None else ():
            _add_loose_thing(world, name, clutter.get(name), table.height)
    if tabletop is not None:
        add_tabletop(root, files, tabletop, table.height)

    obstacle = add(world, "body", name=OBSTACLE, mocap="true", pos=(0, 0, table.height - 1))
    add(obstacle, "geom", name=OBSTACLE, type="box", size=(0.04, 0.04, 0.012), rgba=_PALE)
    return mujoco.MjModel.from_xml_string(ET.tostring(root, encoding="unicode"), files)


def _lying(spot: Footprint, height: float) -> Array:
    return from_rpy((spot.x, spot.y, height), (0, 0, spot.yaw))


def _add_slab(parent: ET.Element, name: str, thing: Clutter, table: float) -> ET.Element:
    """It reaches down into the table, since MuJoCo lets things sink through a thin box."""
    spot, depth = thing.footprint, 0.02
    return add(
        parent,
        "geom",
        _lying(spot, table + thing.height - depth),
        name=name,
        type="cylinder" if thing.round else "box",
        size=(spot.width / 2, depth) if thing.round else (spot.width / 2, spot.length / 2, depth),
        rgba=(*thing.rgb, 1),
    )


def _add_sheet(world: ET.Element, sheet: Sheet, material: str, table: float) -> None:
    spot, surface = sheet.footprint, table - 1 if sheet.away else table
    if sheet.thickness:
        case = replace(spot, width=spot.width + 2 * _BEZEL, length=spot.length + 2 * _BEZEL)
        _add_slab(world, "tablet", Clutter(case, False, sheet.thickness, (0.1, 0.1, 0.1)), surface)
    pose, size = _lying(spot, surface + sheet.thickness), (spot.width / 2, spot.length / 2, _PAPER)
    add(world, "geom", pose, type="box", size=size, material=material, contype=0, conaffinity=0)


def _add_loose_plate(world: ET.Element, plate: Clutter, table: float) -> ET.Element:
    """It slides and turns on three feet, which alone touch the table."""
    body = add(world, "body", _lying(plate.footprint, table), name="plate")
    for axis in np.eye(3):
        add(body, "joint", type="slide", axis=axis)
    add(body, "joint", type="hinge", axis=(0, 0, 1))
    at_origin = replace(plate, footprint=replace(plate.footprint, x=0, y=0, yaw=0))
    slab = _add_slab(body, "plate", at_origin, 0.0)
    slab.attrib |= {"mass": str(_CARD_MASS), "contype": "0"}
    for turn in (0, 1 / 3, 2 / 3):
        spot = apply(turn_z(math.tau * turn), (0.35 * plate.footprint.width, 0, _FOOT))
        foot: dict[str, Any] = {"contype": 2, "conaffinity": 0, "group": 3}
        add(body, "geom", pos=spot, type="sphere", size=_FOOT, mass=0, **foot)
    return body


def _add_loose_thing(world: ET.Element, name: str, thing: Clutter | None, table: float) -> None:
    """It slides and turns against its joints' friction, which costs less than contacts would.

    A thing that is absent keeps its joints, so that all scenes of a rig have the same state.
    """
    spot = Footprint(0, 0, 0, 0.05, 0.05) if thing is None else thing.footprint
    mass = _DENSITY * spot.width * spot.length * (0.01 if thing is None else thing.height)
    body = add(world, "body", _lying(spot, table), name=name)
    add(body, "inertial", pos=(0, 0, 0), mass=mass, diaginertia=[mass * spot.width**2 / 6] * 3)
    drag = _TABLE_FRICTION * mass * GRAVITY
    for axis in np.eye(3)[:2]:
        add(body, "joint", type="slide", axis=axis, frictionloss=drag)
    add(body, "joint", type="hinge", axis=(0, 0, 1), frictionloss=drag * spot.width / 3)
    if thing is not None:
        at_origin = replace(thing, footprint=replace(spot, x=0, y=0, yaw=0))
        _add_slab(body, name, at_origin, 0.0).set("contype", "0")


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


def _mat(scenario: Scenario) -> Image:
    """Pale lines of 0.6 mm, every 10 mm, as BGR."""
    tile = np.full((64, 64, 3), scenario.conditions.table_rgb[::-1])
    tile[::16] = tile[:, ::16] = (0.75, 0.8, 0.72)
    return np.asarray(255 * tile, np.uint8)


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
