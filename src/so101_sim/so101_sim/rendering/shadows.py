"""Shadows, far cheaper than OpenGL's: a small map of what hangs over each spot of the table.

Each solid shades whatever lies wholly below it, as seen from the light. So the arm shades the cube
and its own jaws, but no solid shades its own far side, which the lighting does.
"""

from itertools import product

import cv2
import mujoco
import numpy as np
from numpy.typing import NDArray

from so101_core.frames import Array
from so101_sim.world.scenario import Shadows

Plane = NDArray[np.float32]

_CELL = 0.002  # m
_CELLS = 600  # along each side of the shadow map, which covers the work area
_CORNERS = np.array([*product((-1, 1), repeat=3)])
_PRISM = np.array([(np.cos(a), np.sin(a), z) for a in np.arange(8) * np.pi / 4 for z in (-1, 1)])
_AROUND = np.array(
    [
        (np.sqrt(1 - z**2) * np.cos(2.4 * n), np.sqrt(1 - z**2) * np.sin(2.4 * n), z)
        for n, z in enumerate(np.linspace(-15, 15, 16) / 16)
    ]
)
"""As many directions as a prism has corners, spread evenly by the golden angle."""
_THINNEST = 0.001  # m; stickers cast no shadow
_LOWEST = 0.0035  # m above the table up to which a thing that lies on it shades: past the plate
_UNSEEN_GROUP = 3  # MuJoCo renders no geom of this group or a higher one


class ShadowMap:
    def __init__(self, model: mujoco.MjModel, shadows: Shadows) -> None:
        self._shadows, self._slant = shadows, np.array(shadows.slant)
        table, half = model.geom("table"), model.geom_aabb[:, 3:]
        self._table = float(table.pos[2])
        self._origin = table.pos[:2] - _CELL * _CELLS / 2
        casts = (half.min(axis=1) > _THINNEST) & (model.geom_group < _UNSEEN_GROUP)
        casts[[table.id, model.geom("plate").id]] = False
        self._casters = np.flatnonzero(casts)
        is_round = model.geom_type[self._casters] == int(mujoco.mjtGeom.mjGEOM_CYLINDER)
        shapes = np.where(is_round[:, None, None], _PRISM, np.tile(_CORNERS, (2, 1)))
        boxes = model.geom_aabb[self._casters]
        self._outlines = boxes[:, None, :3] + shapes * boxes[:, None, 3:]
        for row, geom in enumerate(self._casters):
            if model.geom_type[geom] == int(mujoco.mjtGeom.mjGEOM_SPHERE):
                self._outlines[row] = _AROUND * model.geom_size[geom, 0]
            elif model.geom(geom).name.startswith("thing") and model.geom_dataid[geom] >= 0:
                mesh = model.mesh(model.geom_dataid[geom])
                vertices = model.mesh_vert[mesh.vertadr[0] :][: mesh.vertnum[0]]
                scaled = (vertices - boxes[row, :3]) / boxes[row, 3:]
                self._outlines[row] = vertices[np.argmax(scaled @ _AROUND.T, axis=0)]

    def light(self, data: mujoco.MjData, eye: Array, rays: Plane, depth: Plane) -> Plane:
        """The share of the light that reaches what each ray sees. `eye` is the camera's pose."""
        to_cell = np.column_stack([np.eye(2), self._slant]) / _CELL
        start = to_cell @ (eye[:3, 3] - (*self._origin, self._table))
        rows = np.vstack([to_cell, (0, 0, 1)]) @ eye[:3, :3]
        rows = np.column_stack([rows, (*start, eye[2, 3] - self._table)])
        x, y, height = cv2.split(cv2.transform(rays * depth[..., None], rows))
        shaded = cv2.remap(self._render(data, to_cell), x, y, cv2.INTER_NEAREST) > height + 5e-4
        return np.where(shaded, np.float32(self._shadows.brightness), np.float32(1))

    def _render(self, data: mujoco.MjData, to_cell: Array) -> Plane:
        turns = data.geom_xmat[self._casters].reshape(-1, 3, 3).transpose(0, 2, 1)
        points = self._outlines @ turns + data.geom_xpos[self._casters, None]
        points -= (*self._origin, self._table)
        above = points[..., 2].max(axis=1) > _LOWEST
        points[..., 2] = points[..., 2].clip(min=0)
        heights = np.maximum(points[..., 2].min(axis=1), _LOWEST)
        cells = np.rint(points @ to_cell.T).astype(np.int32)
        cover = np.zeros((_CELLS, _CELLS), np.float32)
        for index in np.flatnonzero(above)[np.argsort(heights[above])]:
            cv2.fillConvexPoly(cover, cv2.convexHull(cells[index]), (heights[index],))
        return cover
