"""Thins a triangle mesh for rendering, by merging the vertices within each cell of a grid."""

import numpy as np
from numpy.typing import NDArray

from so101_core.frames import Array

Faces = NDArray[np.intp]


def decimate(vertices: Array, faces: Faces, cell: float) -> tuple[Array, Faces]:
    """A merged vertex goes where its faces' planes meet best, which keeps edges and corners."""
    _, group = np.unique(np.floor(vertices / cell).astype(int), axis=0, return_inverse=True)
    group = group.ravel()
    count, merged = group.max() + 1, group[faces]
    mean = np.zeros((count, 3))
    np.add.at(mean, group, vertices)
    mean /= np.bincount(group)[:, None]

    a, b, c = vertices[faces].transpose(1, 0, 2)
    normals = np.cross(b - a, c - a)
    normals /= np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-30)
    planes, pull = np.zeros((count, 3, 3)), np.zeros((count, 3))
    for corner in merged.T:
        np.add.at(planes, corner, normals[:, :, None] * normals[:, None, :])
        np.add.at(pull, corner, normals * np.sum(normals * (a - mean[corner]), axis=1)[:, None])
    # Along a flat face or a straight edge the planes have no say, and the mean stands.
    planes += (1e-2 * np.trace(planes, axis1=1, axis2=2) + 1e-9)[:, None, None] * np.eye(3)
    moves = np.clip(np.linalg.solve(planes, pull[:, :, None])[:, :, 0], -cell / 2, cell / 2)

    merged = merged[(merged != np.roll(merged, 1, axis=1)).all(axis=1)]
    if len(merged) < 4:
        return vertices, faces
    first = (merged.argmin(axis=1)[:, None] + np.arange(3)) % 3
    merged = np.unique(np.take_along_axis(merged, first, axis=1), axis=0)
    used, renumbered = np.unique(merged, return_inverse=True)
    return (mean + moves)[used], renumbered.reshape(-1, 3)
