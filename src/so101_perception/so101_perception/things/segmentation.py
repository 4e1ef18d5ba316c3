"""Tells what lies on a table from the table itself, and from the shadows on it.

A shadow only darkens the table's colour, by half at most, and has a soft edge. So a pixel belongs
to a thing if it has another tint, if it is much brighter or darker, or if it lies on a sharp edge.
"""

from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from so101_core.ports import Image

Mask = NDArray[np.bool_]
Plane = NDArray[np.float32]

_CLIPPED = 247  # the level from which a channel may have been brighter
_UNCLIPPED = 232  # the level under which none was, though JPEG has smeared it
_TINT_SHARE = 0.085  # of a pixel's length off the table's tint; wood varies by less
_TINT_NOISE = 7.0  # levels on top of that, for the sensor and JPEG
_DARKEST_SHADOW = 0.4  # of the table's brightness, with its grain and the lamps' flicker
_BRIGHTER = 0.3  # more than the table, at least
_SIGMAS = 4.5  # of the table's own scatter, which no threshold may be under
_SAMPLES = 4000  # pixels from which the table's tint and scatter are worked out
_COARSE = 8  # pixels to a cell of the map of its brightness
_LIGHT_SPAN = 0.12  # of the picture's diagonal, over which the light changes little
_NEUTRAL = 0.12  # the spread of a table's channels, under which grey things have its tint
_SHARPNESS = 2.05  # a fine gradient over a coarse one; a thing's edge has 2.6, a shadow's 1.5
_HARD_SHADOW = 0.5, 1.02  # of the table's brightness; a grey thing is darker
_MOSTLY = 0.7  # of a shadow's pixels are so; the rest lie by the thing
_FAINTEST_EDGE = 0.045  # of the brightness in each pixel
_FADING = 0.33  # of that, down to which an edge is followed
_FAINT_SIGMAS = 3.0  # of the table's own gradient, likewise
_AS_TABLE = 0.75, 1.8  # of a patch's median; its lines are no brighter
_PALE_LINE = 1.25  # times the table beside it
_RULED = 0.08  # of the table's pixels, from which it has lines
_STRIPE = 7  # pixels; 5 mm from the wrist, which is less than lies between two things
_SMALLEST = 5  # pixels; the grid of a cutting mat is thinner, and any graspable thing is wider


@dataclass(frozen=True, eq=False)
class Segmentation:
    rgb: Image
    """Smoothed."""
    things: Mask
    light: Plane
    """The table's brightness where it is lit, over its median."""
    table: NDArray[np.float32]
    """Its RGB, at that median."""
    tinted: Mask
    """What has another tint than the table, and so is no shadow."""
    level: float
    """The table's brightness with its pale lines, as a camera farther off would see it."""


def segment(
    rgb: Image, visible: Mask, likely_table: Mask | None = None, line: float = 0
) -> Segmentation:
    """Only what is `visible` is looked at. Most of it, or of `likely_table`, is the table.

    If the table has pale lines, those of under `line` pixels are taken out first.
    """
    known = visible if likely_table is None else visible & likely_table
    known = known if known.sum() > visible.sum() / 10 else visible
    smooth = np.asarray(cv2.medianBlur(_without_lines(rgb, known, line), _SMALLEST), np.uint8)
    pixels = smooth.astype(np.float32)
    tint = _tint(_sample(pixels, known))
    brightness, off_tint = _against(pixels, tint)
    allowed = _TINT_NOISE + _TINT_SHARE * brightness
    allowed *= max(
        1.0, _SIGMAS / 1.5 * float(np.median(_sample(np.divide(off_tint, allowed), known)))
    )
    tinted = np.asarray(off_tint / allowed, np.float32)
    lit = _lit(brightness, known & (tinted < 1))
    ratio = brightness / lit
    above = _sample(ratio, known & (tinted < 1) & (ratio > 1)) - 1
    scatter = 1.48 * float(np.median(above)) if len(above) else 0.0
    brighter = (ratio - 1) / max(_BRIGHTER, _SIGMAS * scatter)
    brighter[(smooth.min(axis=2) >= _CLIPPED) & (ratio > 1 + _BRIGHTER / 2)] = 2  # or it would be
    things = _to_half_height(np.maximum(tinted, brighter) * visible) | (ratio < _DARKEST_SHADOW)
    things = without_specks(things & visible)
    if np.ptp(tint) < _NEUTRAL:
        things = _with_sharp_edges(rgb, things, visible, known, ratio, things & (tinted > 1))
        things |= _shaded_faces(things & (tinted < 1), visible & (ratio < _HARD_SHADOW[0]))
    middle = float(np.median(_sample(lit, known)))
    table, bare = tint * middle, known & ~things if (known & ~things).any() else known
    lines = (_sample(rgb, bare).mean() + 1) / (_sample(smooth, bare).mean() + 1)
    level = float(table.mean() * lines)
    return Segmentation(smooth, things, lit / middle, table, _to_half_height(tinted), level)


def mean_level(pixels: Image) -> float:
    """Of a patch of table: with its lines, but without shadows and what lies there."""
    greys = pixels.mean(axis=1)
    middle = float(np.median(greys))
    return float(greys[(greys >= _AS_TABLE[0] * middle) & (greys <= _AS_TABLE[1] * middle)].mean())


def _without_lines(rgb: Image, table: Mask, line: float) -> Image:
    """They would cling to a thing's outline, and swell it."""
    if (width := 2 * round(line / 2) + 1) < 3:
        return rgb
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (width, width))
    opened = np.asarray(cv2.morphologyEx(rgb, cv2.MORPH_OPEN, disc), np.uint8)
    before, after = (_sample(each, table).mean(axis=1) for each in (rgb, opened))
    return opened if np.mean(before > _PALE_LINE * after + _TINT_NOISE) > _RULED else rgb


def _sample(values: NDArray[Any], where: Mask) -> NDArray[Any]:
    step = max(1, int(np.sqrt(where.sum() / _SAMPLES)))
    return values[::step, ::step][where[::step, ::step]]


def _tint(pixels: NDArray[np.float32]) -> NDArray[np.float32]:
    """The commonest, as a unit vector."""
    whole = pixels[pixels.max(axis=1) < _UNCLIPPED]
    pixels = whole if len(whole) > len(pixels) / 10 else pixels
    tints = (pixels + 1) / np.linalg.norm(pixels + 1, axis=1, keepdims=True)
    some = tints[:: 1 + len(tints) // 100]
    distances = np.linalg.norm(tints - some[:, None], axis=2)
    near = distances[np.argmax((distances < _TINT_SHARE / 2).sum(axis=1))] < _TINT_SHARE
    tint = np.median(tints[near], axis=0)
    return np.asarray(tint / np.linalg.norm(tint), np.float32)


def _against(pixels: NDArray[np.float32], tint: NDArray[np.float32]) -> tuple[Plane, Plane]:
    """How bright a table would have to be to come nearest to each pixel, and the miss."""
    brightness = pixels @ tint
    miss = np.sqrt(np.maximum(np.einsum("ijk,ijk->ij", pixels, pixels) - brightness**2, 0))
    clipped = np.maximum(np.maximum(pixels[..., 0], pixels[..., 1]), pixels[..., 2]) >= _CLIPPED
    some = pixels[clipped]
    weights = np.where(some < _CLIPPED, tint, 0)
    whole = (some * weights).sum(axis=1) / np.maximum(weights @ tint, 1e-6)
    whole = np.where(weights.any(axis=1), whole, 255 / max(float(tint.min()), 0.05))
    miss[clipped] = np.linalg.norm(some - np.minimum(whole[:, None] * tint, 255), axis=1)
    brightness[clipped] = np.maximum(whole, brightness[clipped])
    return brightness, miss


def _lit(brightness: Plane, table: Mask) -> Plane:
    """A smooth fit that leaves the shadows out."""
    small, where = brightness[::_COARSE, ::_COARSE], table[::_COARSE, ::_COARSE]
    level = float(np.percentile(small[where], 65)) if where.any() else float(small.mean())
    span, lit = _LIGHT_SPAN * float(np.hypot(*small.shape)), np.full_like(small, level)
    for darkest, brightest in ((0.6, 1.6), (0.78, 1.4), (0.85, 1.3)):
        weights = (where & (small > darkest * lit) & (small < brightest * lit)).astype(np.float32)
        total, count = (cv2.GaussianBlur(a, (0, 0), span / 2) for a in (weights * small, weights))
        lit = np.asarray((total + 1e-3 * lit) / (count + 1e-3), np.float32)
    return np.maximum(np.asarray(cv2.resize(lit, brightness.shape[::-1]), np.float32), 1)


def _to_half_height(score: Plane) -> Mask:
    """Above 1, and out to where a blurred edge really is."""
    peak = np.asarray(cv2.dilate(np.minimum(score, 8), np.ones((5, 5), np.uint8)))
    inside = cv2.erode((score > 1).astype(np.uint8), np.ones((7, 7), np.uint8)) > 0
    return np.asarray(inside | (score > np.maximum(1, 0.42 * peak)))


def grown(mask: Mask, pixels: int) -> Mask:
    square = np.ones((2 * pixels + 1,) * 2, np.uint8)
    return np.asarray(cv2.dilate(mask.astype(np.uint8), square) > 0)


def without_specks(mask: Mask) -> Mask:
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (_SMALLEST, _SMALLEST))
    core = cv2.morphologyEx(mask.astype(np.uint8), cv2.MORPH_OPEN, disc)
    return np.asarray(mask & grown(core > 0, 1))


def without_stripes(mask: Mask, smallest: float) -> Mask:
    """A thing's stripes may have the table's colour. Pieces of fewer pixels are left out."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats(mask.astype(np.uint8))
    pieces = (mask & np.take(stats[:, 4] >= smallest, labels.astype(int))).astype(np.uint8)
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (_STRIPE, _STRIPE))
    return np.asarray(cv2.morphologyEx(pieces, cv2.MORPH_CLOSE, disc) > 0)


def _shaded_faces(grey: Mask, dark: Mask) -> Mask:
    """What is darker than a shadow, and touches a grey thing, is a side of that thing."""
    faces = without_specks(dark)
    beside = grown(grey, 1)
    return _continued(beside & faces, faces)


def _with_sharp_edges(
    rgb: Image, things: Mask, visible: Mask, known: Mask, ratio: Plane, coloured: Mask
) -> Mask:
    """Adds what such edges span, unless it is a bare lamp's shadow of a coloured thing."""
    logs = cv2.log(cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY).astype(np.float32) + 12)
    fine, coarse = (_gradient(cv2.GaussianBlur(logs, (0, 0), sigma)) for sigma in (0.7, 3.0))
    noise = float(np.median(_sample(fine, known)))
    least = max(_FAINTEST_EDGE, _SIGMAS * noise)
    ridge = fine >= 0.8 * np.asarray(cv2.dilate(fine, np.ones((3, 3), np.uint8)))
    inner = cv2.erode(visible.astype(np.uint8), np.ones((5, 5), np.uint8)) > 0
    beside = grown(things, 3)
    sharp = ridge & (fine > _SHARPNESS * coarse) & inner & ~beside
    faint = sharp & (fine > max(_FADING * least, _FAINT_SIGMAS * noise))
    edges = _continued(sharp & (fine > least), faint)
    joined = cv2.dilate(edges.astype(np.uint8), np.ones((7, 7), np.uint8))
    count, labels = cv2.connectedComponents(joined)
    filled = things.astype(np.uint8)
    by_colour = grown(coloured, 7)
    rows, columns = np.nonzero(edges)
    of_edge = labels[rows, columns]
    for label in np.flatnonzero(np.bincount(of_edge, minlength=count) >= 3 * _SMALLEST):
        points = np.column_stack([columns, rows])[of_edge == label].astype(np.int32)
        hull = cv2.convexHull(points)
        x, y, width, height = cv2.boundingRect(hull)
        window = np.s_[y : y + height, x : x + width]
        inside = cv2.fillConvexPoly(np.zeros((height, width), np.uint8), hull - (x, y), (1,)) > 0
        shade = ratio[window][inside & ~things[window]]
        is_shade = ((shade > _HARD_SHADOW[0]) & (shade < _HARD_SHADOW[1])).mean() > _MOSTLY
        if not (is_shade and (by_colour[window] & inside).any()):
            cv2.fillConvexPoly(filled, hull, (1,))
    # Close the gap that was kept free around what was found already.
    closed = cv2.morphologyEx(filled, cv2.MORPH_CLOSE, np.ones((9, 9), np.uint8)) > 0
    added = grown((filled > 0) & ~things, 5)
    return without_specks(((filled > 0) | (closed & added)) & visible)


def _continued(strong: Mask, faint: Mask) -> Mask:
    """An edge fades where a face is as bright as the table. It is followed there, as by Canny."""
    _, labels = cv2.connectedComponents(
        cv2.dilate(faint.astype(np.uint8), np.ones((3, 3), np.uint8))
    )
    lengths = np.bincount(labels[strong], minlength=labels.max() + 1)
    return np.asarray(faint & (lengths[np.asarray(labels, int)] >= _SMALLEST) | strong)


def _gradient(plane: cv2.typing.MatLike) -> Plane:
    across, down = (cv2.Sobel(plane, cv2.CV_32F, *way, scale=1 / 8) for way in ((1, 0), (0, 1)))
    return np.asarray(cv2.magnitude(across, down), np.float32)
