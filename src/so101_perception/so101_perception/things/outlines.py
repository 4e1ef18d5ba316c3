"""Parts what lies on the table into the outlines of single things."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.typing import NDArray

from so101_core.frames import Array
from so101_core.ports import Image
from so101_perception.things.colours import COLOURS, NEUTRAL, Colouring, colouring, possible_colours
from so101_perception.things.segmentation import Mask, Segmentation, grown

_NOTCH = 3.0  # pixels deep; a single convex thing's ragged edge has none
_NECK = 0.8  # of a patch's longer side; two notches farther apart are no neck
_TIGHTER = 0.25  # of the lesser half, by which the hulls must shrink, or the notches are only flaws
_OUTSIDE = 0.3  # of a patch beyond a thing's hull, from which it is another thing
_SOME = 0.25  # of a patch; a smaller tinted part is a mark on a grey thing
_NOT_ALL = 0.96  # of its hull; a tinted part that leaves less is the same outline
_RIM = 5  # pixels inside a container's outline that show its own colour, whatever it holds
_BESIDE = 3  # pixels from what hides a thing, within which its outline may be that one's
_CHORD = 0.6  # of an outline's diameter; a shorter side cuts little off
_BY_ITS_ENDS = 0.06  # of that side, within which the outline has begun to fade
_CONTEXT = 0.25  # of a thing's size, on each side of its crop
_MOST_PARTS = 6  # of one patch; bounds the time on a patterned table
_MOST_PATCHES = 40  # likewise


@dataclass(frozen=True, eq=False)
class Outline:
    hull: Array
    """Corners in pixels."""
    hidden: NDArray[np.bool_]
    """For each corner: whether the thing may go on there, behind another or beyond the picture."""
    beyond: NDArray[np.bool_]
    """The same, but for the other things."""
    colouring: Colouring
    area: float
    """Pixels that show it."""
    tinted: "Outline | None" = None
    """Without what has the table's tint, which may be a shadow or a grey part of it."""

    @property
    def box(self) -> tuple[int, int, int, int]:
        (x0, y0), (x1, y1) = self.hull.min(axis=0), self.hull.max(axis=0)
        return int(x0), int(y0), int(x1) + 1, int(y1) + 1

    @property
    def diameter(self) -> float:
        return float(np.linalg.norm(self.hull[:, None] - self.hull, axis=2).max())

    @property
    def centre(self) -> Array:
        return np.asarray((self.hull.min(axis=0) + self.hull.max(axis=0)) / 2)


def outlines(
    found: Segmentation,
    visible: Mask,
    white: float,
    smallest: float,
    as_container: Callable[[Outline], float],
) -> list[Outline]:
    """Largest first. `as_container` is how badly a patch fits one: under 1 it is one, and
    infinitely if it has none.
    """
    count, labels, stats, _ = cv2.connectedComponentsWithStats(found.things.astype(np.uint8))
    unseen = np.pad(~visible[1:-1, 1:-1], 1, constant_values=True)
    result: list[Outline] = []
    for label in sorted(range(1, count), key=lambda label: -stats[label, 4])[:_MOST_PATCHES]:
        x, y, width, height, area = stats[label].tolist()
        if area < smallest:
            break
        corner = np.maximum(np.array([x, y]) - _BESIDE, 0)
        window = np.s_[corner[1] : y + height + _BESIDE, corner[0] : x + width + _BESIDE]
        possible = possible_colours(found.rgb[window], white * float(found.light[window].mean()))
        patch = _Patch(labels[window] == label, unseen[window], possible, corner, smallest)
        for part in patch.parts(as_container):
            whole, core = patch.outline(part), _opened(part & found.tinted[window])
            if (
                _SOME * whole.area < core.sum()
                and _filled(core).sum() < _NOT_ALL * _filled(part).sum()
            ):
                whole = replace(whole, tinted=patch.outline(core, whole=part))
            result.append(whole)
    return sorted(result, key=lambda outline: -outline.area)


def open_sided(outline: Outline) -> Outline | None:
    """As if it went on beyond its longest side, where it may have faded into the table."""
    sides = np.linalg.norm(np.roll(outline.hull, -1, axis=0) - outline.hull, axis=1)
    if sides.max() < _CHORD * outline.diameter:
        return None
    middle = outline.hull[[longest := int(sides.argmax()), (longest + 1) % len(sides)]]
    gaps = np.linalg.norm(outline.hull[:, None] - middle, axis=2).min(axis=1)
    return replace(outline, hidden=outline.hidden | (gaps <= _BY_ITS_ENDS * sides.max()))


def crop_of(rgb: Image, outline: Outline) -> Image:
    """About square, with a little of what is around it."""
    half = (0.5 + _CONTEXT) * float(np.ptp(outline.hull, axis=0).max())
    (left, top), (right, bottom) = (
        (outline.centre + way * half).clip(0).astype(int) for way in (-1, 1)
    )
    return rgb[top : bottom + 1, left : right + 1]


def joined(first: Outline, second: Outline) -> Outline:
    """For two parts that have turned out to be one thing."""
    corners = np.vstack([first.hull, second.hull])
    kept = cv2.convexHull(corners.astype(np.float32), returnPoints=False)[:, 0].astype(int)
    hidden = np.append(first.beyond, second.beyond)[kept]
    larger = max(first, second, key=lambda outline: outline.area)
    tinted = None
    if first.tinted or second.tinted:
        tinted = joined(first.tinted or first, second.tinted or second)
    area = first.area + second.area
    return Outline(corners[kept], hidden, hidden, larger.colouring, area, tinted)


@dataclass(frozen=True, eq=False)
class _Patch:
    """Things that overlap in the picture, or one alone."""

    mask: Mask
    unseen: Mask
    possible: NDArray[np.float32]
    corner: NDArray[np.int_]
    smallest: float

    def outline(self, part: Mask, whole: Mask | None = None) -> Outline:
        """The rest of `whole` is not taken for another thing that hides it."""
        hull, inner = _hull(part), part & ~grown(~part, 2)
        others = _opened(self.mask & ~grown(_filled(part if whole is None else whole), 1))
        beyond, behind = (grown(m, _BESIDE)[hull[:, 1], hull[:, 0]] for m in (self.unseen, others))
        colours = colouring(self.possible[inner if inner.sum() > self.smallest / 8 else part])
        return Outline(
            hull + self.corner.astype(float), beyond | behind, beyond, colours, float(part.sum())
        )

    def parts(self, as_container: Callable[[Outline], float]) -> Iterator[Mask]:
        """A container is told from things by its colour, and things from each other by notches."""
        waiting = [self.mask]
        for _ in range(_MOST_PARTS):
            if not waiting:
                return
            part = waiting.pop(0)
            misfit = as_container(self.outline(part))
            halves = self._by_colour(part) if misfit < math.inf else []
            if len(halves) > 1:
                yield halves[0]
                waiting += halves[1:]
            elif misfit >= 1 and (halves := self._by_notches(part)):
                waiting += halves
            else:
                yield part
        yield from waiting

    def _by_colour(self, part: Mask) -> list[Mask]:
        """What has its main colour, and then each other piece."""
        rim = part & grown(~np.pad(_filled(part), 1), _RIM)[1:-1, 1:-1]
        main = colouring(self.possible[rim]).names[0]
        # The shade inside a container makes a neutral one look darker.
        alike = {"white": ("white", "grey"), "grey": NEUTRAL, "black": ("black", "grey")}
        own = self.possible[..., [COLOURS.index(name) for name in alike.get(main, [main])]].any(
            axis=2
        )
        others = _pieces(_opened(part & ~own), self.smallest)
        rest = _pieces(
            _opened(part & ~grown(np.any([part & False, *others], axis=0), 1)), self.smallest
        )
        if not rest:
            return []
        apart = [
            piece
            for piece in rest[1:]
            if (piece & ~_filled(rest[0])).sum() > _OUTSIDE * piece.sum()
        ]
        return [rest[0], *others, *apart]

    def _by_notches(self, part: Mask) -> list[Mask]:
        """Two convex things that overlap leave a notch on each side of their neck."""
        contours, _ = cv2.findContours(
            part.astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE
        )
        contour = max(contours, key=len)
        order = np.sort(cv2.convexHull(contour, returnPoints=False), axis=0)
        defects = cv2.convexityDefects(contour, order) if len(order) > 3 else None
        if defects is None:
            return []
        clear = ~grown(self.unseen, _BESIDE)
        deep = sorted(
            ((d / 256, *contour[i, 0].tolist()) for *_, i, d in defects[:, 0]), reverse=True
        )
        notches = [(x, y) for depth, x, y in deep if depth >= _NOTCH and clear[y, x]]
        longer = max(cv2.minAreaRect(contour)[1])
        if len(notches) < 2 or math.dist(*notches[:2]) > _NECK * longer:
            return []
        cut = cv2.line(part.astype(np.uint8), notches[0], notches[1], (0,), 2) > 0
        halves = _pieces(cut, self.smallest)
        hulls = [int(_filled(half).sum()) for half in halves]
        tighter = len(halves) > 1 and _filled(part).sum() - sum(hulls) > _TIGHTER * hulls[1]
        return halves if tighter else []


def _pieces(mask: Mask, smallest: float) -> list[Mask]:
    """Largest first."""
    count, labels, stats, _ = cv2.connectedComponentsWithStats(mask.astype(np.uint8))
    order = sorted(range(1, count), key=lambda label: -stats[label, 4])
    return [labels == label for label in order if stats[label, 4] >= smallest]


def _hull(mask: Mask) -> NDArray[np.int32]:
    contours, _ = cv2.findContours(
        mask.astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE
    )
    return np.asarray(cv2.convexHull(np.vstack(contours))[:, 0], np.int32)


def _filled(mask: Mask) -> Mask:
    return np.asarray(cv2.fillConvexPoly(np.zeros(mask.shape, np.uint8), _hull(mask), (1,)) > 0)


def _opened(mask: Mask) -> Mask:
    """Without the blurred seams between two colours."""
    square = np.ones((4, 4), np.uint8)
    core = cv2.erode(mask.astype(np.uint8), square, anchor=(1, 1))
    return np.asarray(cv2.dilate(core, square, anchor=(2, 2)) > 0)
