"""Reads someone else's MJCF of the arm, and refuses one that cannot stand in for ours."""

import hashlib
import math
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from pathlib import Path

import mujoco
import numpy as np

from so101_core.errors import BadInputError
from so101_core.frames import TOOL_FRAME, Array, inverse, transform
from so101_core.joints import JOINTS, ROLL
from so101_core.kinematics import ArmModel

LARGEST_FILE_MB = 2  # many times the makers' own models, as are the next three
LARGEST_ASSETS_MB = 100  # of meshes and textures
MOST_GEOMS = 500  # bounds the time of a physics step
MOST_TRIANGLES = 2_000_000  # bounds the time to load it
_FARTHEST = 0.05  # m from our URDF's; more, and it is another arm or another base frame
_MOST_TURNED = math.radians(30)  # likewise


@dataclass(frozen=True, eq=False)
class ForeignModel:
    model: mujoco.MjModel
    links: dict[int, int]
    """The arm's bodies, parents first, each with the joint that moves it; -1 for the base."""
    camera: int
    hand_from_tool: Array
    """gripper_frame_link, in the body that wrist_roll turns."""
    digest: str
    """Of the compiled model, and so of its includes and meshes too."""


def load_foreign(path: Path, arm: ArmModel) -> ForeignModel:
    """Compiled once in a process, unless the file changes."""
    if not path.is_file():
        raise BadInputError(f"{path}: no such file. Name an MJCF model of the arm.")
    status = path.stat()
    if status.st_size > LARGEST_FILE_MB * 1e6:
        raise BadInputError(
            f"{path} has {status.st_size / 1e6:.1f} MB, and {LARGEST_FILE_MB} are allowed. "
            "Name the model's XML file, with its meshes in files of their own."
        )
    try:
        return _load(path.resolve(), (status.st_mtime_ns, status.st_size), arm)
    except BadInputError as error:
        raise BadInputError(f"{path}: {error}") from None


@lru_cache(maxsize=2)
def _load(path: Path, _version: tuple[int, int], arm: ArmModel) -> ForeignModel:
    model = _compile(path)
    moved = _moved_bodies(model)
    links = {int(model.body_rootid[moved[0]]): -1}
    for body, parent in enumerate(model.body_parentid.tolist()):
        if parent in links:
            links[body] = moved.index(body) if body in moved else links[parent]
    _check_parts(model, links, moved)
    data = mujoco.MjData(model)
    data.qpos[[model.joint(name).qposadr[0] for name in JOINTS]] = 0
    mujoco.mj_kinematics(model, data)
    _check_zero_pose(data, arm)

    def pose(body: int) -> Array:
        return transform(data.xpos[body], data.xmat[body].reshape(3, 3))

    named = mujoco.mj_name2id(model, mujoco.mjtObj.mjOBJ_BODY, TOOL_FRAME)
    tool = pose(named) if links.get(named) == ROLL else arm.tool_pose(np.zeros(5))
    compiled = np.zeros(mujoco.mj_sizeModel(model), np.uint8)
    mujoco.mj_saveModel(model, None, compiled)
    digest = hashlib.sha256(compiled.data).hexdigest()
    camera = _wrist_camera(model, links)
    return ForeignModel(model, links, camera, inverse(pose(moved[ROLL])) @ tool, digest)


def _compile(path: Path) -> mujoco.MjModel:
    if path.suffix != ".xml":
        raise BadInputError("its name does not end in .xml. Name an MJCF file.")
    try:
        spec = mujoco.MjSpec.from_file(str(path))
        files = [path.parent / spec.meshdir / mesh.file for mesh in spec.meshes]
        files += [path.parent / spec.texturedir / texture.file for texture in spec.textures]
        size = sum(file.stat().st_size for file in files if file.is_file()) / 1e6
        _at_most(math.ceil(size), LARGEST_ASSETS_MB, "MB of meshes and textures")
        _at_most(len(spec.geoms), MOST_GEOMS, "geoms")
        model = spec.compile()
    except (ValueError, mujoco.FatalError) as error:
        cause = " ".join(str(error).split())[:300].removeprefix("Error: ").rstrip(".")
        raise BadInputError(
            f"MuJoCo cannot load it ({cause}). Mend the XML, and keep its meshes where it names "
            "them."
        ) from None
    rendered = model.geom_dataid[model.geom_type == int(mujoco.mjtGeom.mjGEOM_MESH)]
    _at_most(int(model.mesh_facenum[rendered].sum()), MOST_TRIANGLES, "triangles")
    return model


def _at_most(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise BadInputError(f"it has {count} {what}, and {limit} are allowed. Simplify the model.")


def _moved_bodies(model: mujoco.MjModel) -> list[int]:
    names = [model.joint(index).name for index in range(model.njnt)]
    if missing := [name for name in JOINTS if name not in names]:
        raise BadInputError(
            f"it has no joint {', '.join(missing)}. Name its six joints {', '.join(JOINTS)}."
        )
    for name in JOINTS:
        joint = model.joint(name)
        if joint.type[0] != int(mujoco.mjtJoint.mjJNT_HINGE) or not joint.limited[0]:
            raise BadInputError(f"{name} is not a hinge with a range. Make it one.")
    moved = [int(model.joint(name).bodyid[0]) for name in JOINTS]
    for index, (inner, outer) in enumerate(pairwise([0, *moved])):
        if model.body_weldid[model.body_parentid[outer]] != inner or model.body_jntnum[outer] != 1:
            raise BadInputError(
                f"{JOINTS[index]} is not the only joint between its link and the one before. Fix "
                f"the base to the world, and chain just {', '.join(JOINTS)}; the twin adds the "
                "backlash."
            )
    return moved


def _check_parts(model: mujoco.MjModel, links: dict[int, int], moved: list[int]) -> None:
    if any(model.body_jntnum[body] for body in links if body not in moved):
        raise BadInputError("its arm has more than six joints. Remove the others.")
    extras = {"equalities": model.neq, "tendons": model.ntendon, "contact pairs": model.npair}
    if found := [name for name, count in extras.items() if count]:
        raise BadInputError(
            f"it has {' and '.join(found)}, which the twin cannot take over. Remove them."
        )
    kinds = model.geom_type[np.isin(model.geom_bodyid, list(links))]
    if (
        (kinds < int(mujoco.mjtGeom.mjGEOM_SPHERE)) | (kinds > int(mujoco.mjtGeom.mjGEOM_MESH))
    ).any():
        raise BadInputError("its arm has a plane, height field or SDF. Use primitives and meshes.")


def _check_zero_pose(data: mujoco.MjData, arm: ArmModel) -> None:
    for name, ours in zip(JOINTS, arm.bodies(np.zeros(6))[1:], strict=True):
        joint = data.joint(name)
        turned = math.acos(np.clip(joint.xaxis @ ours[:3, 2], -1, 1))
        apart = float(np.linalg.norm(np.cross(joint.xanchor - ours[:3, 3], ours[:3, 2])))
        if turned > _MOST_TURNED or apart > _FARTHEST:
            raise BadInputError(
                f"with all joints at 0, the axis of {name} is {apart * 1e3:.0f} mm and "
                f"{math.degrees(turned):.0f} deg from our URDF's; {_FARTHEST * 1e3:.0f} mm and "
                f"{math.degrees(_MOST_TURNED):.0f} deg are allowed. Give it the URDF's base "
                "frame, zeros and directions."
            )


def _wrist_camera(model: mujoco.MjModel, links: dict[int, int]) -> int:
    found = [i for i, body in enumerate(model.cam_bodyid.tolist()) if links.get(body) == ROLL]
    if len(found) > 1:
        found = [index for index in found if "wrist" in model.camera(index).name.lower()]
    if len(found) != 1:
        raise BadInputError(
            "it has no one wrist camera. Put a <camera> on the link that wrist_roll turns; among "
            "several, give just one a name with 'wrist' in it."
        )
    return found[0]
