"""Finds the black plate in the overhead picture, also when it is partly hidden.

The picture is redrawn as a map of the table. Each dark patch proposes squares of the plate's size
that lie along its straight edges. A square is believed if its outline has dark inside and light
outside, no bare table shows within it, and the dark does not run on past its edges.
"""

import itertools
import math
from dataclasses import dataclass

import cv2
import numpy as np

from so101_core.config import Config
from so101_core.frames import Array, from_rpy
from so101_core.ports import Frame
from so101_perception.table_map import Mask, TableMap, classify

_CELL = 0.001
_EDGE_BAND = 2.5
_FEWEST_DARK, _LEAST_OUTLINE = 0.35, 0.3
_MOST_BARE, _MOST_SPILL = 0.04, 0.2


@dataclass(frozen=True)
class _Square:
    """In cells of the map."""

    centre: Array
    angle: float

    def axes(self) -> Array:
        c, s = math.cos(self.angle), math.sin(self.angle)
        return np.array([[c, s], [-s, c]])

    def sample(self, mask: Mask, local: Array) -> Mask:
        cells = np.rint(self.centre + local @ self.axes()).astype(int)
        cells = np.clip(cells, 0, len(mask) - 1)
        return np.asarray(mask[cells[..., 1], cells[..., 0]])


class PlateFinder:
    def __init__(self, config: Config) -> None:
        self._side = config.plate.size / _CELL
        self._map = TableMap(config, _CELL)

    def find(self, frame: Frame, base_from_camera: Array) -> Array | None:
        """The pose of the centre of the plate's top in base_link."""
        dark, bare = classify(*self._map.draw(frame, base_from_camera))
        contours, _ = cv2.findContours(
            dark.astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE
        )
        best, best_score = None, 0.0
        for contour in contours:
            if cv2.contourArea(contour) < 0.1 * self._side**2:
                continue
            outline = contour[:, 0].astype(float)
            for proposal in self._proposals(outline):
                square = self._refine(proposal, outline)
                if (score := self._score(square, dark, bare)) > best_score:
                    best, best_score = square, score
        if best is None:
            return None
        return from_rpy(self._map.corner + np.append(best.centre, 0) * _CELL, (0, 0, best.angle))

    def _proposals(self, outline: Array) -> list[_Square]:
        chords = np.roll(outline, -7, axis=0) - np.roll(outline, 7, axis=0)
        angles = np.arctan2(chords[:, 1], chords[:, 0])
        tries = np.radians(np.arange(90))
        votes = np.exp(8 * (np.cos(4 * (angles - tries[:, None])) - 1)).sum(axis=1)
        angle = float(tries[np.argmax(votes)])
        axes = _Square(np.zeros(2), angle).axes()
        centres = []
        for along in (outline @ axes.T).T:
            counts, edges = np.histogram(along, np.arange(along.min() - 3, along.max() + 5, 2))
            counts = np.convolve(counts, [1, 1], "full")
            lines = []
            for _ in range(3):
                peak = int(np.argmax(counts))
                if counts[peak] >= 0.12 * self._side:
                    lines.append(edges[peak])
                counts[max(0, peak - 3) : peak + 4] = 0
            middles = [line + sign * self._side / 2 for line in lines for sign in (-1, 1)]
            centres.append([m for m in middles if along.min() < m + 10 and m - 10 < along.max()])
        return [_Square(np.array(centre) @ axes, angle) for centre in itertools.product(*centres)]

    def _refine(self, square: _Square, outline: Array) -> _Square:
        """Least squares on the outline's points that lie near the square's sides."""
        half = self._side / 2 - 0.5  # an outline runs through the last dark cells
        for band in (2 * _EDGE_BAND, _EDGE_BAND, _EDGE_BAND):
            local = (outline - square.centre) @ square.axes().T
            rows, misses = [], []
            for axis in (0, 1):
                off, along = local[:, axis] - half * np.sign(local[:, axis]), local[:, 1 - axis]
                near = (np.abs(off) < band) & (np.abs(along) < half - band)
                row = np.zeros((near.sum(), 3))
                row[:, axis], row[:, 2] = 1, along[near] * (2 * axis - 1)
                rows.append(row)
                misses.append(off[near])
            step = np.linalg.lstsq(np.vstack(rows), np.hstack(misses), rcond=None)[0]
            square = _Square(square.centre + step[:2] @ square.axes(), square.angle + step[2])
        return square

    def _score(self, square: _Square, dark: Mask, bare: Mask) -> float:
        half = self._side / 2
        run = np.linspace(-half + _EDGE_BAND, half - _EDGE_BAND, 32)
        area = np.dstack(np.meshgrid(run, run))

        def ring(distance: float) -> Array:
            sides = np.array([np.column_stack([np.full(32, s * distance), run]) for s in (-1, 1)])
            return np.concatenate([sides, sides[..., ::-1]])

        inner, outer = (square.sample(dark, ring(half + s * _EDGE_BAND)) for s in (-1, 1))
        edges, spills = (inner & ~outer).mean(axis=1), (inner & outer).mean()
        covered, showing = square.sample(dark, area).mean(), square.sample(bare, area).mean()
        pinned = min(edges[:2].max(), edges[2:].max()) >= 0.3
        plausible = covered >= _FEWEST_DARK and showing <= _MOST_BARE and spills <= _MOST_SPILL
        if not (pinned and plausible and edges.mean() >= _LEAST_OUTLINE):
            return 0.0
        return float(edges.mean() + covered - spills - 5 * showing)
