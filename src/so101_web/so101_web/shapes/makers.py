"""The maker's meshes of the arm, from its URDF or from an MJCF model such as Menagerie's."""

import xml.etree.ElementTree as ET
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import numpy as np

from so101_core.errors import BadInputError
from so101_core.frames import Array, apply, from_rpy, inverse, transform
from so101_core.joints import JOINTS
from so101_core.kinematics import ArmModel
from so101_sim.rendering.decimate import Faces, decimate
from so101_web.shapes.parts import Part

_CELL = 0.002  # m of the grid that thins the meshes, to about a tenth of their triangles
_LARGEST_MB = 20  # of one file; seven times the maker's largest
_MOST_PARTS = 100  # bounds the time to load them; the maker has 17
_SAME_FRAME = 0.003  # m or rad by which a joint's frame may differ from ours
_PRINTED = 1.0, 0.82, 0.12
_TRIANGLE = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])
_REMEDY = "Name the maker's so101_new_calib.urdf, with its assets folder beside it."


def model_file(path: Path) -> Path | None:
    """The path itself, or the model in that folder. None for a folder without one."""
    if not path.is_dir():
        return path
    patterns = "*new_calib.urdf", "*.urdf", "so10?.xml"
    return next((file for pattern in patterns for file in sorted(path.glob(pattern))), None)


def makers_parts(path: Path, model: ArmModel) -> list[Part]:
    """Without the wrist camera. Raises BadInputError for a file that does not show this arm."""
    if (file := model_file(path)) is None:
        raise BadInputError(f"{path} holds no model of the arm.", _REMEDY)
    try:
        parts = list(_of_mjcf(file, model) if file.suffix == ".xml" else _of_urdf(file, model))
    except OSError as error:
        raise BadInputError(f"{error.filename}: {error.strerror}.", _REMEDY) from None
    except (ET.ParseError, ValueError, KeyError) as error:
        raise BadInputError(f"{file} is no URDF of the arm ({error!s:.100}).", _REMEDY) from None
    if {part.body for part in parts} != set(range(len(JOINTS) + 1)):
        raise BadInputError(f"{file} does not have a mesh for each of the arm's links.", _REMEDY)
    return parts


def _of_urdf(file: Path, model: ArmModel) -> Iterator[Part]:
    robot = ET.fromstring(_read(file))
    bodies: dict[str, int] = {}
    for index, name in enumerate(JOINTS):
        if (joint := robot.find(f"joint[@name='{name}']")) is None:
            raise ValueError(f"it has no joint {name}")
        ours = model.description.joints[name].parent_from_child
        if not np.abs(_origin(joint) - ours).max() <= _SAME_FRAME:
            raise ValueError(f"the frame of its {name} is not that of the configured arm")
        bodies |= {_attribute(joint, "parent", "link"): index}
        bodies |= {_attribute(joint, "child", "link"): index + 1}
    colours = {m.get("name"): _attribute(m, "color", "rgba") for m in robot.findall("material")}
    shown = [
        (bodies[link.attrib["name"]], visual)
        for link in robot.findall("link")
        if link.get("name") in bodies
        for visual in link.findall("visual[geometry]")
        if visual.find("geometry/mesh") is not None
    ]
    if len(shown) > _MOST_PARTS:
        raise ValueError(f"it has over {_MOST_PARTS} meshes")
    for body, visual in shown:
        scale = _attribute(visual, "geometry/mesh", "scale") or "1 1 1"
        mesh = file.parent / _attribute(visual, "geometry/mesh", "filename")
        vertices, faces = _stl(mesh, tuple(map(float, scale.split())))
        rgba = _attribute(visual, "material/color", "rgba")
        rgba = rgba or colours.get(_attribute(visual, "material", "name")) or ""
        colour = list(map(float, rgba.split()[:3])) or _PRINTED
        yield Part(body, colour, apply(_origin(visual), vertices), faces)


def _of_mjcf(file: Path, arm: ArmModel) -> Iterator[Part]:
    import mujoco

    from so101_sim.world.foreign_model import load_foreign

    foreign = load_foreign(file, arm)
    model, data, ours = foreign.model, mujoco.MjData(foreign.model), arm.bodies(np.zeros(6))
    data.qpos[[model.joint(name).qposadr[0] for name in JOINTS]] = 0
    mujoco.mj_kinematics(model, data)
    for index in range(model.ngeom):
        geom = model.geom(index)
        is_mesh = geom.type[0] == int(mujoco.mjtGeom.mjGEOM_MESH)
        if not is_mesh or geom.group[0] > 2 or geom.bodyid[0] not in foreign.links:
            continue
        if "camera" in (mesh := model.mesh(geom.dataid[0])).name:
            continue
        body = foreign.links[geom.bodyid[0]] + 1
        vertices, faces = decimate(
            model.mesh_vert[mesh.vertadr[0] :][: mesh.vertnum[0]].astype(float),
            model.mesh_face[mesh.faceadr[0] :][: mesh.facenum[0]].astype(np.intp),
            _CELL,
        )
        pose = transform(data.geom_xpos[index], data.geom_xmat[index].reshape(3, 3))
        rgba = model.mat_rgba[geom.matid[0]] if geom.matid[0] >= 0 else geom.rgba
        yield Part(body, rgba[:3].tolist(), apply(inverse(ours[body]) @ pose, vertices), faces)


def _attribute(element: ET.Element, path: str, name: str) -> str:
    return "" if (child := element.find(path)) is None else child.get(name, "")


def _origin(element: ET.Element) -> Array:
    xyz, rpy = ((_attribute(element, "origin", key) or "0 0 0").split() for key in ("xyz", "rpy"))
    return from_rpy(np.array(xyz, float), np.array(rpy, float))


def _read(path: Path) -> bytes:
    if path.stat().st_size > _LARGEST_MB * 1e6:
        raise BadInputError(f"{path} has over {_LARGEST_MB} MB.", _REMEDY)
    return path.read_bytes()


@cache
def _stl(path: Path, scale: tuple[float, ...]) -> tuple[Array, Faces]:
    content = _read(path)
    count = int.from_bytes(content[80:84], "little")
    if not count or len(content) != 84 + count * _TRIANGLE.itemsize:
        raise BadInputError(f"{path} is no binary STL file.", "Download the file itself again.")
    corners = np.frombuffer(content, _TRIANGLE, count, 84)["corners"].reshape(-1, 3) * np.array(
        scale
    )
    if not np.abs(corners).max() < 1:
        raise BadInputError(f"{path} is not in metres.", "Give its mesh a scale in the URDF.")
    return decimate(corners, np.arange(3 * count).reshape(-1, 3), _CELL)
