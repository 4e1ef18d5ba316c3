"""The fixed position codes, for the network in torch and in ONNX alike."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]


def sequence_code(length: int, channels: int) -> Floats:
    return _waves(np.arange(length), channels)


def grid_code(rows: int, columns: int, channels: int) -> Floats:
    """A row for each cell, counted along the grid's rows. The first half of it codes the row."""
    down, across = (
        _waves(2 * np.pi * np.arange(1, n + 1) / (n + 1e-6), channels // 2) for n in (rows, columns)
    )
    return np.hstack([np.repeat(down, columns, axis=0), np.tile(across, (rows, 1))])


def cell_centres(rows: int, columns: int) -> Floats:
    """Each cell's x and y, from -1 to 1."""
    x, y = np.meshgrid(np.linspace(-1, 1, columns), np.linspace(-1, 1, rows))
    return np.column_stack([x.ravel(), y.ravel()]).astype(np.float32)


def _waves(places: NDArray[np.generic], channels: int) -> Floats:
    index = np.arange(channels)
    angles = places.astype(float)[:, None] / 10000 ** (2 * (index // 2) / channels)
    return np.where(index % 2, np.cos(angles), np.sin(angles)).astype(np.float32)
