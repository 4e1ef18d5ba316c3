"""Builds the arm's MuJoCo bodies from a foreign model, with one rig's flaws in them."""

import math
import xml.etree.ElementTree as ET
from functools import lru_cache
from typing import Any

import mujoco
import numpy as np

from so101_core.frames import BASE_FRAME, TOOL_FRAME, Array, from_quaternion, transform
from so101_core.joints import JOINTS, PAN, ROLL
from so101_sim.rendering.decimate import decimate
from so101_sim.world.arm_mjcf import OPTICAL_FROM_MUJOCO, add, add_drive
from so101_sim.world.camera_mounts import WRIST_MOUNT
from so101_sim.world.flaws import Rig
from so101_sim.world.foreign_model import ForeignModel

_CELL = 0.002  # m of the grid that thins the visible meshes; about two pixels
_HAND_CELL = 0.0007  # m; finer, since the wrist camera sees the hand from close by
_CONTACT = [
    key
    for key in (
        *("contype", "conaffinity", "condim", "priority", "solref", "solimp", "margin", "gap"),
        *("solmix", "adhesion"),  # not in every version of MuJoCo
    )
    if hasattr(mujoco.MjModel, f"geom_{key}")
]
_UNSEEN = 3
"""Cameras do not draw the geoms of this group and those above it."""


def add_foreign_arm(
    root: ET.Element, world: ET.Element, foreign: ForeignModel, rig: Rig, friction: float
) -> dict[str, bytes]:
    """Returns the mesh files that it names."""
    model, assets = foreign.model, add(root, "asset")
    bodies = {0: add(world, "body", rig.base.matrix(), name=BASE_FRAME)}
    files: dict[str, bytes] = {}

    def mesh(index: int, cell: float | None) -> str:
        name = f"arm{index}_{cell or 'hull'}"
        if f"{name}.msh" not in files:
            files[f"{name}.msh"] = _mesh_file(foreign, index, cell)
            add(assets, "mesh", name=name, file=f"{name}.msh", inertia="shell")
        return name

    for index, link in foreign.links.items():
        theirs = model.body(index)
        pose = _pose(theirs)
        if theirs.jntnum[0]:
            pose = transform(rig.link_error_mm[link] / 1e3) @ pose
        body = bodies[index] = add(bodies[theirs.parentid[0]], "body", pose, name=f"arm{index}")
        if theirs.jntnum[0]:
            joint, play = model.joint(JOINTS[link]), math.radians(rig.backlash_deg[link])
            add_drive(body, joint.name, joint.range, play, pos=joint.pos, axis=joint.axis)
            body[0].set("ref", str(joint.qpos0[0]))
        scale = rig.mass_scale[link] if link >= 0 else 1.0
        mass = {"mass": theirs.mass * scale, "diaginertia": theirs.inertia * scale}
        add(body, "inertial", None, pos=theirs.ipos, quat=theirs.iquat, **mass)
        for geom in map(model.geom, np.flatnonzero(model.geom_bodyid == index)):
            meshed = geom.type[0] == int(mujoco.mjtGeom.mjGEOM_MESH)
            if geom.contype[0] or geom.conaffinity[0]:
                contact = {key: getattr(model, f"geom_{key}")[geom.id] for key in _CONTACT}
                contact["friction"] = geom.friction * (friction if link >= ROLL else 1, 1, 1)
                hull = mesh(geom.dataid[0], None) if meshed else None
                _add_geom(body, geom, hull, group=_UNSEEN, **contact)
            if geom.group[0] < _UNSEEN:
                cell = _HAND_CELL if link >= ROLL else _CELL
                shape = mesh(geom.dataid[0], cell) if meshed else None
                _add_geom(body, geom, shape, contype=0, conaffinity=0, rgba=_colour(model, geom))

    add(
        bodies[model.joint(JOINTS[ROLL]).bodyid[0]], "body", foreign.hand_from_tool, name=TOOL_FRAME
    )
    camera = model.camera(foreign.camera)
    error = OPTICAL_FROM_MUJOCO @ rig.wrist_camera.error() @ OPTICAL_FROM_MUJOCO
    add(bodies[camera.bodyid[0]], "camera", _pose(camera) @ error, name=WRIST_MOUNT)
    contacts = add(root, "contact")
    for first, second in _excluded(foreign):
        add(contacts, "exclude", body1=f"arm{first}", body2=f"arm{second}")
    return files


def _pose(part: Any) -> Array:
    return from_quaternion(part.pos, np.roll(part.quat, -1))


def _add_geom(body: ET.Element, geom: Any, mesh: str | None, **values: Any) -> None:
    kind = mujoco.mjtGeom(geom.type[0]).name.removeprefix("mjGEOM_").lower()
    values |= {"mesh": mesh} if mesh else {"size": geom.size}
    add(body, "geom", _pose(geom), type=kind, **values)


def _colour(model: mujoco.MjModel, geom: Any) -> Array:
    """As in MuJoCo, a geom's own colour wins unless it is the default."""
    plain = geom.matid[0] < 0 or not np.array_equal(geom.rgba, (0.5, 0.5, 0.5, 1))
    return np.asarray(geom.rgba if plain else model.mat_rgba[geom.matid[0]])


def _excluded(foreign: ForeignModel) -> list[tuple[int, int]]:
    """Its own, and the shoulder from the base, as between any other two neighbours."""
    model = foreign.model
    shoulder = int(model.joint(JOINTS[PAN]).bodyid[0])
    pairs = {divmod(signature, 1 << 16) for signature in model.exclude_signature.tolist()}
    pairs.add((int(model.body_parentid[shoulder]), shoulder))
    return sorted(pair for pair in pairs if set(pair) <= set(foreign.links))


@lru_cache(maxsize=1024)
def _mesh_file(foreign: ForeignModel, index: int, cell: float | None) -> bytes:
    """In MuJoCo's binary format: thinned to be seen or, without a cell, the hull that collides."""
    model = foreign.model
    vertices = model.mesh_vert[model.mesh_vertadr[index] :][: model.mesh_vertnum[index]]
    faces = model.mesh_face[model.mesh_faceadr[index] :][: model.mesh_facenum[index]]
    if cell is not None:
        vertices, faces = decimate(vertices.astype(float), faces, cell)
    else:
        graph = model.mesh_graph[model.mesh_graphadr[index] :]
        corners, sides = graph[:2]
        faces = graph[2 + 3 * corners + 3 * sides :][: 3 * sides]
        used, faces = np.unique(faces, return_inverse=True)
        vertices, faces = vertices[used], faces.reshape(-1, 3)
    header = np.array([len(vertices), 0, 0, len(faces)], "<i4")
    return header.tobytes() + vertices.astype("<f4").tobytes() + faces.astype("<i4").tobytes()
