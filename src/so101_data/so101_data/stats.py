"""LeRobot's statistics of a feature, over any number of frames, in fixed memory."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from so101_core.frames import Array

QUANTILES = {"q01": 0.01, "q10": 0.1, "q50": 0.5, "q90": 0.9, "q99": 0.99}  # those of LeRobot
_MOST_BINS = 4096  # bins; bounds the memory, and keeps a quantile within 1/2048 of the range


class _Channel:
    """One number's moments, and a histogram whose bins double in width as its range grows."""

    def __init__(self) -> None:
        self._weight = self._mean = self._squares = 0.0
        self._low, self._high = math.inf, -math.inf
        self._width = 2.0**-24
        self._edges, self._counts = np.empty(0), np.empty(0)

    def add(self, values: Array, weights: Array) -> None:
        weight, mean = float(weights.sum()), float(np.average(values, weights=weights))
        step, share = mean - self._mean, weight / (self._weight + weight)
        self._squares += float(weights @ (values - mean) ** 2) + step**2 * self._weight * share
        self._mean += step * share
        self._weight += weight
        self._low, self._high = min(self._low, values.min()), max(self._high, values.max())
        while self._high - self._low > _MOST_BINS * self._width:
            self._width *= 2
        edges = np.floor(np.append(self._edges, values) / self._width) * self._width
        self._edges, bins = np.unique(edges, return_inverse=True)
        self._counts = np.bincount(bins, np.append(self._counts, weights)).astype(float)

    def result(self) -> dict[str, float]:
        ranks = np.array(list(QUANTILES.values())) * self._weight
        edges = self._edges[np.searchsorted(np.cumsum(self._counts), ranks)]
        return {
            "min": float(self._low),
            "max": float(self._high),
            "mean": self._mean,
            "std": math.sqrt(self._squares / self._weight),
            **dict(zip(QUANTILES, np.maximum(edges, self._low).tolist(), strict=True)),
        }


class FeatureStats:
    """Quantiles are those of all the frames, to 1/2048 of the range. The rest is exact."""

    def __init__(self) -> None:
        self._channels: list[_Channel] = []
        self._frames, self._is_image = 0, False

    def add_column(self, column: NDArray[Any]) -> None:
        values = column.reshape(len(column), -1).T.astype(float)
        for channel, each in zip(self._grown(len(values), len(column)), values, strict=True):
            channel.add(each, np.ones(len(each)))

    def add_levels(self, levels: NDArray[Any], frames: int) -> None:
        """`levels` counts the pixels of these frames: 3 colours x 256."""
        self._is_image = True
        for channel, counts in zip(self._grown(3, frames), levels, strict=True):
            seen = np.flatnonzero(counts)
            channel.add(seen / 255, counts[seen] * frames / counts.sum())

    def result(self) -> dict[str, list[Any]]:
        results = [channel.result() for channel in self._channels]
        return {
            name: [[[each[name]]] if self._is_image else each[name] for each in results]
            for name in results[0]
        } | {"count": [self._frames]}

    def _grown(self, channels: int, frames: int) -> list[_Channel]:
        self._frames += frames
        self._channels = self._channels or [_Channel() for _ in range(channels)]
        return self._channels
