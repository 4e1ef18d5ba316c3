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
    """Each cell's x and y, from -3 to 3, so that a keypoint varies about as a scaled joint does."""
    x, y = np.meshgrid(np.linspace(-3, 3, columns), np.linspace(-3, 3, rows))
    return np.column_stack([x.ravel(), y.ravel()]).astype(np.float32)


def quarters(rows: int, columns: int) -> NDArray[np.int64]:
    """Which quarter each cell is, of a grid half as fine whose cells each list their four."""
    y, x = np.mgrid[:rows, :columns].reshape(2, -1)
    return np.asarray(4 * (y // 2 * -(-columns // 2) + x // 2) + 2 * (y % 2) + x % 2, np.int64)


def _waves(places: NDArray[np.generic], channels: int) -> Floats:
    index = np.arange(channels)
    angles = places.astype(float)[:, None] / 10000 ** (2 * (index // 2) / channels)
    return np.where(index % 2, np.cos(angles), np.sin(angles)).astype(np.float32)
