"""Turns chunks, each tied to the time of its observation, into an action for any moment."""

from dataclasses import dataclass

import numpy as np

from so101_core.frames import Array


@dataclass(frozen=True)
class Prediction:
    time: float
    """When its observation's joints were read."""
    chunk: Array
    """Empty if a picture came damaged."""
    seconds: float = 0.0
    """That the inference took."""


class TemporalEnsembler:
    def __init__(self, fps: float, coefficient: float | None, hold_last_row: bool = False) -> None:
        """The i-th oldest chunk weighs exp(-coefficient * i). With None, only the newest counts."""
        self._fps, self._coefficient, self._hold_last_row = fps, coefficient, hold_last_row
        self._predictions: list[Prediction] = []
        self._last_row: Array | None = None

    def add(self, prediction: Prediction) -> None:
        kept = [] if self._coefficient is None else self._predictions
        self._predictions = [*kept, prediction]
        self._last_row = prediction.chunk[-1] if self._hold_last_row else None

    def clear(self) -> None:
        self._predictions, self._last_row = [], None

    def at(self, time: float) -> Array | None:
        """Chunks that end earlier are forgotten. With none left: the last row if held, or None."""
        self._predictions = [
            p for p in self._predictions if (time - p.time) * self._fps <= len(p.chunk) - 1 + 1e-6
        ]
        if not self._predictions:
            return self._last_row
        actions = [_between(p.chunk, (time - p.time) * self._fps) for p in self._predictions]
        weights = np.exp(-(self._coefficient or 0.0) * np.arange(len(actions)))
        return np.asarray(np.average(actions, axis=0, weights=weights))


def _between(chunk: Array, frame: float) -> Array:
    frame = min(max(frame, 0.0), len(chunk) - 1)
    before = int(frame)
    after = min(before + 1, len(chunk) - 1)
    return np.asarray(chunk[before] + (frame - before) * (chunk[after] - chunk[before]))
