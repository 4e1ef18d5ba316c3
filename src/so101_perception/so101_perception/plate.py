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
from numpy.typing import NDArray

from so101_core.config import Config
from so101_core.frames import Array, from_rpy, inverse
from so101_core.ports import Frame, Image
from so101_perception.rectify import check_size, map_of_plane

_CELL = 0.001
_BORDER = 0.04
_DARK = 0.42
"""Of the table's brightness at that spot."""
_EDGE_BAND = 2.5
_FEWEST_DARK, _LEAST_OUTLINE = 0.35, 0.3
_MOST_BARE, _MOST_SPILL = 0.04, 0.2

Mask = NDArray[np.bool_]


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
        self._height = config.table.height + config.plate.thickness
        self._cells = round((config.table.size + 2 * _BORDER) / _CELL)
        self._origin = np.array(config.table.centre) - (self._cells - 1) * _CELL / 2

    def find(self, frame: Frame, base_from_camera: Array) -> Array | None:
        """The pose of the centre of the plate's top in base_link."""
        dark, bare = _classify(*self._map(frame, base_from_camera))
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
        return from_rpy((*(self._origin + best.centre * _CELL), self._height), (0, 0, best.angle))

    def _map(self, frame: Frame, base_from_camera: Array) -> tuple[Image, Mask]:
        """The table from straight above, x along the columns, and which of it the camera sees."""
        check_size(frame.rgb, frame.lens)
        corner = np.append(self._origin, self._height)
        maps = map_of_plane(frame.lens, inverse(base_from_camera), corner, _CELL, self._cells)
        view = cv2.GaussianBlur(cv2.remap(frame.rgb, *maps, cv2.INTER_LINEAR), (0, 0), 0.8)
        inside = cv2.remap(np.ones(frame.rgb.shape[:2], np.uint8), *maps, cv2.INTER_NEAREST)
        return np.asarray(view, np.uint8), cv2.erode(inside, np.ones((7, 7), np.uint8)) > 0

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


def _classify(view: Image, seen: Mask) -> tuple[Mask, Mask]:
    """Which cells are dark and which are bare table, against a smooth fit of the table's colour."""
    x, y = np.meshgrid(*[np.linspace(-1, 1, 40)] * 2)
    terms = np.dstack([x**i * y**j for i in range(3) for j in range(3 - i)]).reshape(-1, 6)
    colours = cv2.resize(view, (40, 40), interpolation=cv2.INTER_AREA).reshape(-1, 3).astype(float)
    usable = (
        cv2.resize(seen.astype(np.uint8), (40, 40), interpolation=cv2.INTER_NEAREST).ravel() > 0
    )
    if usable.sum() < 100:
        return np.zeros_like(seen), np.zeros_like(seen)
    fit = np.broadcast_to(np.median(colours[usable], axis=0), colours.shape)
    for tolerance in (0.4, 0.25, 0.2):
        table = usable & (np.abs(colours - fit).max(axis=1) <= tolerance * fit.max(axis=1))
        fit = terms @ np.linalg.lstsq(terms[table], colours[table], rcond=None)[0]
    background = cv2.resize(
        np.maximum(fit, 4).reshape(40, 40, 3).astype(np.float32), view.shape[:2]
    )
    red, green, blue = cv2.split(view / background)
    brightest, dimmest = (
        np.maximum(np.maximum(red, green), blue),
        np.minimum(np.minimum(red, green), blue),
    )
    bare = (dimmest > 0.72) & (brightest < 1.28) & (brightest - dimmest < 0.15) & seen
    # The edge of anything on the plate passes through the table's shade, but only in a thin line.
    bare = cv2.morphologyEx(bare.astype(np.uint8), cv2.MORPH_OPEN, np.ones((6, 6), np.uint8)) > 0
    return (brightest < _DARK) & seen, bare
