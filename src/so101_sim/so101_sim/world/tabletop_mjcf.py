"""The MuJoCo bodies of a tabletop's things and containers."""

import math
import xml.etree.ElementTree as ET
from typing import Any

import cv2
import numpy as np

from so101_core.frames import Array, from_rpy, turn_z
from so101_core.kinematics import GRAVITY
from so101_sim.world.arm_mjcf import add
from so101_sim.world.tabletop import Container, Tabletop, Toy, container_name, toy_name
from so101_sim.world.user_meshes import resting_mesh

WALL = 0.003  # m, also of a container's floor
_SUNK = 0.02  # m that the floor reaches into the table, since things sink through a thin box
_STAVES = 20  # flat pieces in a bowl's wall; it then looks round to the fixed camera
_CONTAINER_MASS = 0.08  # kg; a light plastic bowl, which a touch moves
_FRICTION = 0.5  # coefficient of plastic on a table
_ROLLING = (_FRICTION, 0.002, 0.0002)  # and m against spinning and rolling, as of wood on wood
_TEXELS = 64  # along a face's side


def add_tabletop(
    root: ET.Element, files: dict[str, bytes], tabletop: Tabletop, table: float
) -> None:
    assets, world = root.find("asset"), root.find("worldbody")
    assert assets is not None
    assert world is not None
    for index, toy in enumerate(tabletop.toys):
        name, spot = toy_name(index), toy.footprint
        pose = from_rpy((spot.x, spot.y, table + toy.height / 2), (0, 0, spot.yaw))
        body = add(world, "body", pose, name=name)
        add(body, "freejoint", name=name)
        look = _look(assets, files, name, toy)
        add(body, "geom", name=name, mass=toy.mass_kg, **look, **_shape(assets, name, toy))
    for index, container in enumerate(tabletop.containers):
        _add_container(world, container_name(index), container, table)


def _shape(assets: ET.Element, name: str, toy: Toy) -> dict[str, Any]:
    x, y, z = toy.footprint.width / 2, toy.footprint.length / 2, toy.height / 2
    rolls = {"condim": 6, "friction": _ROLLING}
    if toy.form in ("cube", "brick"):
        return {"type": "box", "size": (x, y, z)}
    if toy.form == "ball":
        return {"type": "sphere", "size": y, **rolls}
    if toy.form == "cylinder":
        return {"type": "cylinder", "size": (y, z)}
    if toy.form == "roller":
        return {"type": "cylinder", "size": (y, x), "zaxis": (1, 0, 0), **rolls}
    if toy.mesh is not None:
        mesh = resting_mesh(toy.mesh)
        add(assets, "mesh", name=name, vertex=mesh.vertices, face=mesh.faces, inertia="convex")
    elif toy.form == "ramp":
        corners = [(a, side, b) for side in (-y, y) for a, b in ((-x, -z), (x, -z), (-x, z))]
        add(assets, "mesh", name=name, vertex=corners)
    else:
        corners = [
            (a, b, end) for end in (-z, z) for a, b in ((-x, -y), (x, -y), (toy.apex * x, y))
        ]
        add(assets, "mesh", name=name, vertex=corners)
    return {"type": "mesh", "mesh": name}


def _look(assets: ET.Element, files: dict[str, bytes], name: str, toy: Toy) -> dict[str, Any]:
    if toy.second is None:
        return {"rgba": (*toy.paint.rgb, 1)}
    rows = np.arange(_TEXELS) / _TEXELS
    second = (rows * 3 % 1 > 0.75) if toy.striped else rows >= 0.5
    column: Array = np.where(second[:, None], toy.second.rgb, toy.paint.rgb)
    bgr = np.repeat(255 * column[:, None, ::-1], _TEXELS, axis=1).astype(np.uint8)
    files[f"{name}.png"] = cv2.imencode(".png", bgr)[1].tobytes()
    add(assets, "texture", name=name, type="cube", file=f"{name}.png")
    add(assets, "material", name=name, texture=name, specular=0)
    return {"material": name}


def _add_container(world: ET.Element, name: str, container: Container, table: float) -> None:
    """It slides and turns against its joints' friction, which costs less than contacts would."""
    spot, height = container.footprint, container.height
    body = add(world, "body", from_rpy((spot.x, spot.y, table), (0, 0, spot.yaw)), name=name)
    inertia = _CONTAINER_MASS * spot.width**2 / 6
    add(body, "inertial", pos=(0, 0, 0), mass=_CONTAINER_MASS, diaginertia=[inertia] * 3)
    drag = _FRICTION * _CONTAINER_MASS * GRAVITY
    for axis in np.eye(3)[:2]:
        add(body, "joint", type="slide", axis=axis, frictionloss=drag)
    add(body, "joint", type="hinge", axis=(0, 0, 1), frictionloss=drag * spot.width / 3)
    look: dict[str, Any] = {"rgba": (*container.paint.rgb, 1), "contype": 0}
    x, y = spot.width / 2, spot.length / 2
    floor = {"name": name, "pos": (0, 0, WALL - _SUNK), **look}
    if container.noun == "box":
        add(body, "geom", None, type="box", size=(x, y, _SUNK), **floor)
        for quarter, (out, along) in enumerate([(x, y), (y, x)] * 2):
            pose = turn_z(quarter * math.pi / 2) @ from_rpy(
                (out - WALL / 2, 0, height / 2), (0, 0, 0)
            )
            add(body, "geom", pose, type="box", size=(WALL / 2, along, height / 2), **look)
        return
    inner = container.floor_share * x
    add(body, "geom", None, type="cylinder", size=(inner, _SUNK), **floor)
    middle, lean = ((x + inner - WALL) / 2, 0, height / 2), math.atan2(x - inner, height)
    half = WALL / 2, x * math.tan(math.pi / _STAVES), math.hypot(x - inner, height) / 2
    for stave in range(_STAVES):
        pose = turn_z(math.tau * stave / _STAVES) @ from_rpy(middle, (0, lean, 0))
        add(body, "geom", pose, type="box", size=half, **look)
