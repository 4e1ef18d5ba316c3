"""How the cube sits in the jaws, from the edges of its tags, which the picture's rim may cut off.

The tags' patterns are slid over the picture for a rough match. From the best few, each edge between
a black cell and a white one is looked for along its normal, and the pose is fitted to those found.
"""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from so101_core.config import FAMILIES, Config
from so101_core.frames import Array, apply, cross, from_rotation_vector, rotation_vector, transform
from so101_core.layout import cube_tags
from so101_core.ports import Frame
from so101_perception.intrinsics.rectify import Rectifier
from so101_perception.tags.detector import grey_of
from so101_perception.tags.pnp import project
from so101_perception.tags.tag_images import tag_image

_SEARCH = 0.009  # m across the line of sight; about as far as closing shifts the cube
_SEARCH_STEP = 0.001  # m; well under a tag's cell
_DEPTHS = (0.93, 1.0, 1.07)  # times the expected distance, in steps that the fit bridges
_LEAST_FACING = 0.25  # cosine to the line of sight; a steeper face shows no cells
_CANDIDATES = 3  # rough matches that are fitted; bounds the time
_ROUNDS = 5  # of finding edges and fitting to them
_PROBES = np.linspace(-0.7, 0.7, 15)  # in cells
_FEWEST_EDGES = 25  # several for each of the pose's six unknowns
_LEAST_AGREEMENT = 0.6  # the share of edges that must fit; chance gives far less
_NEAR = 0.12  # of a cell
# How far a fit may stray from its start for the price of one edge that is a cell off.
_STIFFNESS = 1 / np.array([0.1, 0.1, 0.1, 3.0, 3.0, 3.0])


@dataclass(frozen=True)
class _Marks:
    """Points on the cube's faces, a row each."""

    points: Array
    faces: Array
    """The normal of the face that each lies on."""
    values: Array
    """For a cell, 1 if white and -1 if black. For an edge, a cell's step toward the white."""

    def facing(self, camera_from_cube: Array) -> "_Marks":
        eye = -camera_from_cube[:3, 3] @ camera_from_cube[:3, :3]
        ways = eye - self.points
        seen = np.sum(ways * self.faces, axis=1) > _LEAST_FACING * np.linalg.norm(ways, axis=1)
        return _Marks(self.points[seen], self.faces[seen], self.values[seen])


class HeldCubeFinder:
    def __init__(self, config: Config) -> None:
        self._rectify = Rectifier()
        cells, edges = [], []
        for tag, cube_from_tag in cube_tags(config.cube).items():
            white = np.where(tag_image(config.tags.family, tag), 1.0, -1.0)
            self._cell = config.cube.tag_size * FAMILIES[config.tags.family][1] / len(white)
            right, up, face = cube_from_tag[:3, :3].T
            rows, columns = np.indices(white.shape) - (len(white) - 1) / 2
            centres = cube_from_tag[:3, 3] + self._cell * (
                columns[..., None] * right - rows[..., None] * up
            )
            cells += [(p, face, v) for p, v in zip(centres.reshape(-1, 3), white.flat, strict=True)]
            for axis, way in enumerate((-up * self._cell, right * self._cell)):
                steps = np.diff(white, axis=axis) / 2
                edges += [
                    (centres[at] + way / 2, face, steps[at] * way)
                    for at in zip(*np.nonzero(steps), strict=True)
                ]
        self._cells, self._edges = (
            _Marks(*map(np.array, zip(*marks, strict=True))) for marks in (cells, edges)
        )

    def find(self, frame: Frame, guesses: Sequence[Array]) -> Array | None:
        """camera_from_cube, if the cube is within 9 mm and about 8 deg of one of these."""
        grey = self._rectify(grey_of(frame.rgb), frame.lens)
        picture, matrix = np.asarray(cv2.pyrDown(grey), np.float32), frame.lens.rectified.copy()
        matrix[:2] /= 2
        fits = [self._refine(picture, matrix, p) for p in self._matches(picture, matrix, guesses)]
        agreement, pose = max(fits, key=lambda fit: fit[0])
        return pose if agreement >= _LEAST_AGREEMENT else None

    def _matches(
        self, picture: cv2.typing.MatLike, matrix: Array, guesses: Sequence[Array]
    ) -> list[Array]:
        scale = matrix[0, 0] / guesses[0][2, 3]
        contrast = picture - cv2.blur(picture, (round(3 * self._cell * scale) | 1,) * 2)
        signs = np.pad(np.clip(contrast / (0.15 * picture.mean() + 2), -1, 1), 1)
        steps = np.arange(-_SEARCH, _SEARCH + 1e-9, _SEARCH_STEP)
        shifts, matches = np.rint(steps * scale).astype(int), []
        for guess, depth in itertools.product(guesses, _DEPTHS):
            pose = transform(guess[:3, 3] * depth, guess[:3, :3])
            cells = self._cells.facing(pose)
            x, y = np.rint(project(matrix, apply(pose, cells.points))).astype(int).T + 1
            rows = np.clip(y + shifts[:, None, None], 0, signs.shape[0] - 1)
            columns = np.clip(x + shifts[None, :, None], 0, signs.shape[1] - 1)
            scores = signs[rows, columns] @ cells.values
            row, column = np.unravel_index(np.argmax(scores), scores.shape)
            shift = transform(depth * np.array([steps[column], steps[row], 0]))
            matches.append((scores[row, column], shift @ pose))
        return [pose for _, pose in sorted(matches, key=lambda m: -m[0])[:_CANDIDATES]]

    def _refine(
        self, picture: cv2.typing.MatLike, matrix: Array, start: Array
    ) -> tuple[float, Array]:
        """The share of the visible edges that lie where the fitted pose puts them, and the pose."""
        pose, agreement = start, 0.0
        for _ in range(_ROUNDS):
            edges = self._edges.facing(pose)
            points = apply(pose, edges.points)
            misses, jacobian = _edge_misses(picture, matrix, pose, points, edges)
            if len(misses) < _FEWEST_EDGES:
                return 0.0, pose
            agreement = float(np.mean(np.abs(misses) < _NEAR))
            weights = 1 / np.sqrt(1 + (misses / _NEAR) ** 2)
            strayed = np.append(
                pose[:3, 3] - start[:3, 3], rotation_vector(pose[:3, :3] @ start[:3, :3].T)
            )
            step = np.linalg.lstsq(
                np.vstack([jacobian * weights[:, None], np.diag(_STIFFNESS)]),
                np.append(misses * weights, -_STIFFNESS * strayed),
                rcond=None,
            )[0]
            turn = from_rotation_vector(step[3:])
            pose = transform(pose[:3, 3] + step[:3], turn @ pose[:3, :3])
        return agreement, pose


def _edge_misses(
    picture: cv2.typing.MatLike, matrix: Array, pose: Array, points: Array, edges: _Marks
) -> tuple[Array, Array]:
    """For the edges in view: by how many cells each is off, and how the pose would change that."""
    across = edges.values @ pose[:3, :3].T
    along = cross(across, edges.faces @ pose[:3, :3].T)
    probes = project(matrix, points[:, None] + _PROBES[:, None] * across[:, None])
    inside = np.all((probes >= 0) & (probes <= np.array(picture.shape[::-1]) - 1), axis=(1, 2))
    if not inside.any():
        return np.zeros(0), np.zeros((0, 6))
    points, across, along = points[inside], across[inside], along[inside]
    x, y = probes[inside].astype(np.float32).transpose(2, 0, 1)
    rise = np.maximum(np.diff(cv2.remap(picture, x, y, cv2.INTER_LINEAR), axis=1), 0) ** 2
    middles = (_PROBES[1:] + _PROBES[:-1]) / 2
    peak = np.abs(middles - middles[np.argmax(rise, axis=1), None]) < 0.25
    misses = (rise * peak) @ middles / np.maximum((rise * peak).sum(axis=1), 1e-6)
    # An edge is seen as the plane through it and the eye, so only motion across that plane shows.
    normals = cross(points, along)
    normals /= np.sum(normals * across, axis=1, keepdims=True)
    return misses, np.hstack([normals, cross(points - pose[:3, 3], normals)])
