"""The meshes of `--things DIR`, each as it rests on a table."""

import math
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import cv2
import mujoco
import numpy as np

from so101_core.errors import BadInputError
from so101_core.frames import UP, Array, cross, from_rotation_vector, length, turn_z
from so101_sim.rendering.decimate import Faces, decimate

SUFFIXES = (".stl", ".obj")
MOST_MESHES = 200  # bounds the time to check them
LARGEST_MB = 20  # some 400,000 triangles; MuJoCo reads half as many from an STL file
_LONGEST = 0.15  # m; a longer thing would not fit a bowl
_SHORTEST = 0.005  # m; a smaller one is taken for a wrong unit
_MILLIMETRES_FROM = 1.0  # a mesh that is longer than this cannot be in metres
_CELL = 0.0007  # m of the grid that thins it; about three pixels of the wrist camera


@dataclass(frozen=True, eq=False)
class RestingMesh:
    vertices: Array
    """About the middle of its bounding box, with its longer level side along x."""
    faces: Faces
    size: tuple[float, float, float]


def mesh_files(folder: Path) -> list[Path]:
    """Raises BadInputError unless it has some, and all can be used."""
    if not folder.is_dir():
        raise BadInputError(f"{folder} is no folder.", "Name one with STL or OBJ files.")
    paths = sorted(p.resolve() for p in folder.iterdir() if p.suffix.lower() in SUFFIXES)
    if not 0 < len(paths) <= MOST_MESHES:
        raise BadInputError(
            f"{folder} has {len(paths)} meshes.", f"Give it 1 to {MOST_MESHES} STL or OBJ files."
        )
    for path in paths:
        resting_mesh(path)
    return paths


@cache
def resting_mesh(path: Path) -> RestingMesh:
    """On the face of its hull that has its centre lowest, which is how it is likeliest to lie."""
    from scipy.spatial import ConvexHull  # An idle twin is smaller without it.

    vertices, faces = _read(path)
    if np.ptp(vertices, axis=0).max() > _MILLIMETRES_FROM:
        vertices = vertices / 1e3
    if not _SHORTEST <= (longest := np.ptp(vertices, axis=0).max()) <= _LONGEST:
        raise BadInputError(
            f"{path} is {longest * 1e3:.1f} mm long.",
            f"Scale it to between {_SHORTEST * 1e3:g} and {_LONGEST * 1e3:g} mm, in metres or in "
            "millimetres.",
        )
    planes = ConvexHull(vertices).equations  # MuJoCo has put its centre of mass at the origin.
    down = planes[np.argmax(planes[:, 3]), :3]
    axis = cross(down, -UP)
    angle = math.atan2(length(axis), -down[2])
    axis = axis / length(axis) if length(axis) > 1e-9 else np.array([1.0, 0, 0])
    vertices = vertices @ from_rotation_vector(angle * axis).T
    _, (first, second), degrees = cv2.minAreaRect((vertices[:, :2] * 1e3).astype(np.float32))
    vertices = vertices @ turn_z(math.radians(degrees + 90 * (second > first)))[:3, :3]
    vertices -= (vertices.min(axis=0) + vertices.max(axis=0)) / 2
    x, y, z = np.ptp(vertices, axis=0).tolist()
    return RestingMesh(*decimate(vertices, faces, _CELL), (x, y, z))


def _read(path: Path) -> tuple[Array, Faces]:
    if path.stat().st_size > LARGEST_MB * 1e6:
        raise BadInputError(f"{path} has over {LARGEST_MB} MB.", "Give it fewer triangles.")
    name = f"mesh{path.suffix.lower()}"
    xml = f'<mujoco><asset><mesh file="{name}" inertia="convex"/></asset></mujoco>'
    try:
        model = mujoco.MjModel.from_xml_string(xml, {name: path.read_bytes()})
    except ValueError as error:
        raise BadInputError(
            f"{path} cannot be read: {' '.join(str(error).split())[:200]}.",
            "Export a solid as binary STL or as OBJ.",
        ) from None
    return np.array(model.mesh_vert, float), np.array(model.mesh_face, np.intp)
