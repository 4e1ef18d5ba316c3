"""Tags that the detector passes over: a few pixels to a cell, at a slant, or overexposed."""

from collections.abc import Sequence

import cv2
import numpy as np

from so101_core.config import FAMILIES
from so101_core.frames import Array
from so101_core.ports import Image, Tag
from so101_perception.tags.detector import TagFinder
from so101_perception.tags.tag_images import tag_image

_SPOTS = 12  # places that get a second look; bounds the time
_REACH = 36  # pixels around each spot
_TEXTURE_WINDOW = 13  # pixels, about half the width of the smallest tag that can be read
# Enlargement and gamma. Where the paper is overexposed it eats into the ink, and gamma undoes that.
_TREATMENTS = ((3, 3.0), (2, 1.0))
_SHARPENING = 1.5  # of an unsharp mask, against a webcam's blur
_LEAST_MATCH = 0.72  # correlation
_SUPERSAMPLING = 4  # times, so that a tag's cell covers several pixels


class SecondLook:
    """Enlarges the most finely chequered spots of a picture, and has the detector try those."""

    def __init__(self, family: str) -> None:
        self._finders = [TagFinder(family, 1.0, refine_edges=up < 3) for up, _ in _TREATMENTS]

    def more_tags(self, grey: Image, known: Sequence[Tag]) -> list[Tag]:
        found = {tag.id: tag for tag in known}
        for x, y in _chequered(grey, known):
            left, top = max(0, x - _REACH), max(0, y - _REACH)
            part = grey[top : y + _REACH, left : x + _REACH]
            for finder, (up, gamma) in zip(self._finders, _TREATMENTS, strict=True):
                for tag in finder.find(_treated(part, up, gamma)):
                    corners = (tag.corners + 0.5) / up - 0.5 + (left, top)
                    found.setdefault(tag.id, Tag(tag.id, corners, tag.hamming, tag.margin))
        return list(found.values())[len({tag.id for tag in known}) :]


def _chequered(grey: Image, known: Sequence[Tag]) -> list[tuple[int, int]]:
    """An edge changes one way only. A tag's cells change both ways."""
    strength = cv2.cornerMinEigenVal(np.sqrt(grey, dtype=np.float32), _TEXTURE_WINDOW)
    for tag in known:
        middle = tag.corners.mean(axis=0)
        outline = (middle + 1.6 * (tag.corners - middle)).astype(np.int32)
        cv2.fillConvexPoly(strength, outline, (0,))
    spots = []
    for _ in range(_SPOTS):
        spots.append(spot := cv2.minMaxLoc(strength)[3])
        cv2.circle(strength, spot, 2 * _REACH // 3, (0,), -1)
    return [(x, y) for x, y in spots]


def _treated(part: Image, up: int, gamma: float) -> Image:
    shades = cv2.convertScaleAbs((part / max(1, part.max())) ** gamma, alpha=255)
    blurred = cv2.GaussianBlur(shades, (0, 0), 1.0)
    shades = cv2.addWeighted(shades, 1 + _SHARPENING, blurred, -_SHARPENING, 0)
    return np.asarray(
        cv2.resize(shades, None, fx=up, fy=up, interpolation=cv2.INTER_CUBIC), np.uint8
    )


def match_tag(grey: Image, family: str, expected: Tag, reach: int) -> Tag | None:
    """The tag, shifted by up to `reach` pixels to where its pattern shows. It need not decode."""
    middle = expected.corners.mean(axis=0)
    printed = middle + FAMILIES[family][1] * (expected.corners - middle)
    if not np.all((printed >= 0) & (printed < grey.shape[::-1])):
        return None
    origin, size = np.floor(printed.min(axis=0)), np.ceil(np.ptp(printed, axis=0)).astype(int) + 2
    pattern, mask = _drawn(family, expected, origin, size)
    left, top = np.maximum(origin - reach, 0).astype(int)
    right, bottom = (origin + size + reach).astype(int)
    part = (grey[top:bottom, left:right] / np.float32(255)) ** 2
    if min(np.subtract(part.shape, pattern.shape)) < 2 or mask.sum() < 50:
        return None
    scores = np.nan_to_num(
        cv2.matchTemplate(part, pattern, cv2.TM_CCOEFF_NORMED, mask=mask), posinf=0, neginf=0
    )
    _, best, _, (x, y) = cv2.minMaxLoc(scores)
    if not (_LEAST_MATCH <= best <= 1 and 0 < x < scores.shape[1] - 1 and 0 < y < len(scores) - 1):
        return None
    between = parabola_peak(*scores[y, x - 1 : x + 2]), parabola_peak(*scores[y - 1 : y + 2, x])
    return Tag(expected.id, expected.corners + np.add((left + x, top + y), between) - origin)


def _drawn(family: str, tag: Tag, origin: Array, size: Array) -> tuple[Array, Array]:
    """The tag as a lens would blur it, and which of those pixels lie wholly on its paper."""
    cells = tag_image(family, tag.id).astype(np.float32).repeat(4, axis=0).repeat(4, axis=1)
    half = len(cells) / 2 / FAMILIES[family][1]
    square = (len(cells) - 1) / 2 + half * np.array([[-1, 1], [1, 1], [1, -1], [-1, -1]])
    corners = (tag.corners - origin + 0.5) * _SUPERSAMPLING - 0.5
    warp = cv2.getPerspectiveTransform(square.astype(np.float32), corners.astype(np.float32))
    large = tuple((size * _SUPERSAMPLING).tolist())
    ink, paper = (
        cv2.resize(
            cv2.warpPerspective(layer, warp, large), size.tolist(), interpolation=cv2.INTER_AREA
        )
        for layer in (1 - cells, np.ones_like(cells))
    )
    return np.asarray(1 - cv2.GaussianBlur(ink, (0, 0), 0.7)), (paper > 0.95).astype(np.float32)


def parabola_peak(before: float, at: float, after: float) -> float:
    """Of the parabola through three samples, from the middle one."""
    return float((before - after) / (2 * min(before - 2 * at + after, -1e-9)))
