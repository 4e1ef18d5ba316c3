"""Finds the plate's black square in the overhead picture, also when it is partly hidden.

The picture is redrawn as a map of the table, and a square of the plate's size is tried at every
place and angle. The best few are fitted to their edges. One is believed if enough of its outline is
an edge, it is black, no bare table shows within it, and the black does not run on past it.
"""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from so101_core.config import Config
from so101_core.frames import Array, from_rpy
from so101_core.ports import Frame, Image
from so101_perception.objects.dark_square import (
    Outline,
    Picture,
    logarithm,
    probe_outline,
    square_scores,
)
from so101_perception.scene.table_map import Mask, TableMap, classify

_CELL = 0.001  # m; about one pixel of the fixed camera
_COARSE = 3  # cells to each one of the search
_ANGLES = np.radians(np.arange(0, 90, 4.5))
_CANDIDATES = 5  # squares that are examined; bounds the time
_LEAST_SCORE = 0.12  # of `square_scores`; low, since the tests below decide
_ON_THE_LINE = 1.5  # cells
_SIZE_DOUBT = 0.02  # Overexposed paper eats into the black, and unmeasured tags skew the map.
_LEAST_OUTLINE = 0.35  # the share of it that must show, with the arm over the rest
_LEAST_SIDE = 0.3  # the share that must show of one side in each direction, to fix the centre
_LEAST_RATIO = 1.4  # of the shades outside and inside, over the whole outline
_FEWEST_DARK = 0.25  # the share of its area that is black; the arm and the cube hide the rest
_MOST_BARE = 0.06  # the share of its area that may look like the table
_MOST_SPILL = 0.16  # the share of its outline that may be black on both sides
_SAME_SHADE = 1.2  # times the ink's brightness, within which a shade counts as black
_BEYOND = 4.0  # how much black around it tells against it; a black box has walls
_MOST_COLOUR = 0.4  # the channels' spread in the black, as a share of the brightest
_COLOUR_NOISE = 8  # levels on top of that, for the sensor's noise


class PlateFinder:
    def __init__(self, config: Config) -> None:
        self._half = config.plate.size / _CELL / 2
        self._map = TableMap(config, _CELL)

    def find(self, frame: Frame, base_from_camera: Array) -> Array | None:
        """The pose of the centre of the plate's top in base_link."""
        return self.sight(frame, base_from_camera)[0]

    def sight(
        self, frame: Frame, base_from_camera: Array, hiding: Sequence[Array] = ()
    ) -> tuple[Array | None, float]:
        """The same, and the share of its outline that shows past these convex solids."""
        colours, seen = self._map.draw(frame, base_from_camera)
        if hiding:
            seen &= self._map.shown_past(hiding, frame.lens, base_from_camera)
        red, green, blue = cv2.split(colours)
        # Against black, a brown or a green table shows best in its strongest colour.
        view, valid = cv2.max(cv2.max(red, green), blue).astype(np.float32), seen.astype(np.uint8)
        bare, best, best_score, shown = classify(colours, seen)[1], None, 0.0, 0.0
        for guess in self._candidates(view, valid):
            place, outline = self._refine(view, valid, guess)
            if (score := self._score(place, outline, colours, bare)) > best_score:
                best, best_score, shown = place, score, float(outline.is_edge.mean())
        if best is None:
            return None, 0.0
        yaw = math.atan2(best[1, 0], best[0, 0])
        return from_rpy(self._map.corner + np.append(best[:, 2], 0) * _CELL, (0, 0, yaw)), shown

    def _candidates(self, view: Picture, valid: Image) -> list[Array]:
        """Each is x, y and angle."""
        count = len(view) // _COARSE
        logs, seen = (
            cv2.resize(
                layer[: count * _COARSE, : count * _COARSE],
                (count, count),
                interpolation=cv2.INTER_AREA,
            )
            for layer in (logarithm(view), valid.astype(np.float32))
        )
        half, wide, found = round(self._half / _COARSE), round(count * math.sqrt(2)), []
        for angle in _ANGLES:
            place = _place((count - 1) / 2, (count - 1) / 2, angle)
            place[:, 2] -= place[:, :2].sum(axis=1) * (wide - 1) / 2
            turned, inside = (
                cv2.warpAffine(
                    a, place, (wide, wide), None, cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
                )
                for a in (logs, seen)
            )
            scores = square_scores(turned, (inside > 0.99).astype(np.float32), half, 1)
            for _ in range(2):
                _, score, _, spot = cv2.minMaxLoc(scores)
                found.append((score, *((place @ (*spot, 1) + 0.5) * _COARSE - 0.5), angle))
                cv2.circle(scores, spot, half // 2, (0,), -1)
        chosen: list[Array] = []
        for score, *guess in sorted(found, reverse=True):
            new = all(math.dist(guess[:2], other[:2]) > self._half / 4 for other in chosen)
            if new and score >= _LEAST_SCORE and len(chosen) < _CANDIDATES:
                chosen.append(np.array(guess))
        return chosen

    def _refine(self, view: Picture, valid: Image, guess: Array) -> tuple[Array, Outline]:
        fit = np.append(guess, 1.0)  # and the size, as a share
        for spread in (2, 1.5, 1, 1):
            outline = probe_outline(view, valid, _place(*fit), self._half, spread)
            normals, local, misses = outline.normals, outline.local, outline.misses
            turning = np.sum(normals * local[:, ::-1] * (-1, 1), axis=1)
            rows = np.column_stack([normals, turning, np.full(len(local), self._half)])
            weights = outline.is_edge / np.sqrt(1 + (misses / spread**2) ** 2)
            prior = np.diag([0.1, 0.1, 1, 1 / _SIZE_DOUBT])
            step = np.linalg.lstsq(
                np.vstack([rows * weights[:, None], prior]),
                np.append(misses * weights, (0, 0, 0, (1 - fit[3]) / _SIZE_DOUBT)),
                rcond=None,
            )[0]
            fit += (*(_place(*fit)[:, :2] @ step[:2]), *step[2:])
        fit[3] = np.clip(fit[3], 1 - 4 * _SIZE_DOUBT, 1 + 4 * _SIZE_DOUBT)
        return _place(*fit), probe_outline(view, valid, _place(*fit), self._half)

    def _score(self, place: Array, outline: Outline, colours: Image, bare: Mask) -> float:
        edge = outline.is_edge & (np.abs(outline.misses) < _ON_THE_LINE)
        sides = edge.reshape(2, 2, -1).mean(axis=2)
        if sides.max(axis=0).min() < _LEAST_SIDE or edge.mean() < _LEAST_OUTLINE:
            return 0.0
        ink = np.median(outline.inside[edge])
        ratio = float(np.median(outline.outside[edge] / outline.inside[edge]))
        run = np.linspace(-0.9, 0.9, 24) * self._half
        cells = np.dstack(np.meshgrid(run, run)).reshape(-1, 2) @ place[:, :2].T + place[:, 2]
        x, y = np.rint(cells).astype(int).clip(0, len(bare) - 1).T
        brightest, spread = colours[y, x].max(axis=1), np.ptp(colours[y, x], axis=1)
        black = (brightest < ink * math.sqrt(min(ratio, 4))) & (
            spread < _MOST_COLOUR * brightest + _COLOUR_NOISE
        )
        spill = np.mean(np.maximum(outline.inside, outline.outside) < _SAME_SHADE * ink)
        showing = np.mean(bare[y, x] & ~black)
        if (
            ratio < _LEAST_RATIO
            or black.mean() < _FEWEST_DARK
            or showing > _MOST_BARE
            or spill > _MOST_SPILL
        ):
            return 0.0
        evidence = edge.mean() + black.mean() + 0.5 * math.log(min(ratio, 4)) - spill - 5 * showing
        ring = 1.15 * outline.local @ place[:, :2].T + place[:, 2]
        x, y = np.rint(ring).astype(int).clip(0, len(bare) - 1).T
        beyond = np.mean(colours[y, x].max(axis=1) < _SAME_SHADE**2 * ink + _COLOUR_NOISE)
        return float(evidence / (1 + _BEYOND * beyond))


def _place(x: float, y: float, angle: float, size: float = 1.0) -> Array:
    cos, sin = size * math.cos(angle), size * math.sin(angle)
    return np.array([[cos, -sin, x], [sin, cos, y]])
