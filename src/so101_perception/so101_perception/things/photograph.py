"""Finds things in a bare photograph of a table, with no calibration."""

import math
from dataclasses import dataclass, replace

import cv2
import numpy as np

from so101_core.ports import Image
from so101_perception.things.colours import Colouring
from so101_perception.things.matching import NameScores, colour_cost, name_costs
from so101_perception.things.outlines import Outline, crop_of, outlines
from so101_perception.things.segmentation import Mask, segment
from so101_perception.things.words import Description

_WIDTH = 960  # pixels along its longer side; a thing is then tens of them across
_ROUGH = 0.018  # of the brightness in each pixel; a table changes by less, even at a shadow's edge
_SMALLEST = 0.014  # of the longer side, across a thing
_RIM = 0.004  # of the longer side, within which the table's own edge may lie
_AT_THE_RIM = 0.12  # of a thing's outline; with more it reaches in from outside, as the arm does
_SOLID = 0.62  # of its hull; a cable or a pair of glasses fills less
_PALE_TABLE = 0.2  # the spread of its channels, under which a table is taken for white
_CLIPPED = 230  # the table's level, from which much of it is clipped
_OVEREXPOSED = 1.4  # times that level, which it would have had
_NOT_ROUND = 0.8  # of the circle around it; a ball fills more
_NOT_SQUAT = 1.75  # times as long as wide; no cube or ball looks so from any side
_RAGGED_COST = 10.0  # for filling none of its hull


@dataclass(frozen=True, eq=False)
class PhotographedThing:
    colouring: Colouring
    box: tuple[int, int, int, int]
    """x0, y0, x1 and y1 in the photograph's pixels."""
    crop: Image
    outline: Outline
    """In the scaled picture."""

    @property
    def label(self) -> str:
        """One view with no scale does not tell its shape."""
        return f"{self.colouring} thing"


def things_in(rgb: Image) -> list[PhotographedThing]:
    """What the table surrounds, largest first. The table is the largest smooth region."""
    scale = min(1.0, _WIDTH / max(rgb.shape[:2]))
    size = max(1, round(rgb.shape[1] * scale)), max(1, round(rgb.shape[0] * scale))
    small = np.asarray(cv2.resize(rgb, size, interpolation=cv2.INTER_AREA), np.uint8)
    side, bare = max(size), _bare_table(small)
    if not bare.any():
        return []
    hull = cv2.convexHull(cv2.findNonZero(bare.astype(np.uint8)))
    filled = cv2.fillConvexPoly(np.zeros(bare.shape, np.uint8), hull, (1,))
    rim = np.ones((2 * round(_RIM * side) + 1,) * 2, np.uint8)
    table = cv2.erode(filled, rim, borderValue=(0,)) > 0
    if not (table & bare).any():
        return []
    found = segment(small, table, bare)
    pale = np.ptp(found.table) < _PALE_TABLE * found.table.max()
    white = max(16.0, float(found.table.mean()) if pale else float(np.percentile(small, 99)))
    white *= _OVEREXPOSED if white > _CLIPPED else 1
    found, things = replace(found, things=_clear_of_the_frame(found.things, side)), []
    for outline in outlines(
        found, table, white, (_SMALLEST * side) ** 2, lambda _outline: math.inf
    ):
        if _at_the_rim(outline) < _AT_THE_RIM and _solidity(outline) >= _SOLID:
            x0, y0, x1, y1 = (round(value / scale) for value in outline.box)
            things.append(
                PhotographedThing(
                    outline.colouring, (x0, y0, x1, y1), crop_of(small, outline), outline
                )
            )
    return things


def matching(
    wanted: Description, things: list[PhotographedThing], namer: NameScores
) -> list[PhotographedThing]:
    """Best first. A shape rules out only the outlines that no view of it could have."""
    costs = {thing: colour_cost(wanted.colours, thing.colouring, closely=True) for thing in things}
    shapes = () if wanted.needs_model else wanted.nouns
    things = [
        t
        for t in things
        if costs[t] < math.inf and (not shapes or any(_may_be(n, t.outline) for n in shapes))
    ]
    for thing, cost in zip(
        things, name_costs(wanted, [t.crop for t in things], namer), strict=True
    ):
        costs[thing] += cost + _RAGGED_COST * (1 - _solidity(thing.outline))
    things = sorted((t for t in things if costs[t] < math.inf), key=costs.__getitem__)
    if wanted.size is not None:
        sign = wanted.size[1]
        things.sort(key=lambda thing: -sign * thing.outline.area)
    return things


def _bare_table(rgb: Image) -> Mask:
    logs = cv2.GaussianBlur(cv2.log(rgb.astype(np.float32) + 20), (0, 0), 1.5)
    across, down = (cv2.Sobel(logs, cv2.CV_32F, *way, scale=1 / 8) for way in ((1, 0), (0, 1)))
    slope = np.hypot(across, down).max(axis=2)
    rough = slope > max(_ROUGH, 3 * float(np.median(slope)))
    smooth = cv2.erode((~rough).astype(np.uint8), np.ones((5, 5), np.uint8))
    count, labels, stats, _ = cv2.connectedComponentsWithStats(smooth, connectivity=4)
    return np.asarray(labels == 1 + np.argmax(stats[1:, 4]) if count > 1 else smooth > 0)


def _clear_of_the_frame(things: Mask, side: int) -> Mask:
    """Without what reaches in over the picture's edge, as the jaws do in a wrist camera's."""
    _, labels = cv2.connectedComponents(things.astype(np.uint8))
    rim = math.ceil(2 * _RIM * side)
    frame = np.ones_like(things)
    frame[rim:-rim, rim:-rim] = False
    return np.asarray(things & ~np.isin(labels, labels[frame]))


def _at_the_rim(outline: Outline) -> float:
    sides = np.linalg.norm(np.roll(outline.hull, -1, axis=0) - outline.hull, axis=1)
    return float(sides[outline.beyond & np.roll(outline.beyond, -1)].sum() / max(sides.sum(), 1))


def _solidity(outline: Outline) -> float:
    return min(1.0, outline.area / max(cv2.contourArea(outline.hull.astype(np.float32)), 1))


def _may_be(noun: str, outline: Outline) -> bool:
    hull = outline.hull.astype(np.float32)
    shorter, longer = sorted(cv2.minAreaRect(hull)[1])
    if noun == "ball":
        return bool(
            cv2.contourArea(hull) > _NOT_ROUND * math.pi * cv2.minEnclosingCircle(hull)[1] ** 2
        )
    return noun != "cube" or longer < _NOT_SQUAT * shorter
