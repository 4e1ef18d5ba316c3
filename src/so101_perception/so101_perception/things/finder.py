"""Finds the things in one picture from a calibrated camera, and measures each."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import reduce

import cv2
import numpy as np

from so101_core.config import FAMILIES
from so101_core.frames import UP, Array, apply, transform
from so101_core.joints import ROLL
from so101_core.layout import PLATE_BORDER, square_corners, table_tags
from so101_core.ports import Frame, Image, Scene
from so101_core.solids import CONTAINERS, FLOOR, Solid
from so101_core.workcell import Workcell
from so101_perception.intrinsics.rectify import Rectifier
from so101_perception.things.colours import (
    COLOURS,
    NEUTRAL,
    Colouring,
    possible_colours,
    white_level,
)
from so101_perception.things.outlines import Outline, crop_of, joined, open_sided, outlines
from so101_perception.things.segmentation import (
    Mask,
    Segmentation,
    mean_level,
    segment,
    without_specks,
    without_stripes,
)
from so101_perception.things.thing import ROOMY, Thing, measure, misfit_of
from so101_perception.things.views import CORNERS, View, arm_boxes

_TALLEST = 0.1  # m above the table that are looked at
_BORDER = 0.02  # m beyond the square, for things that lie on its edge
_SMALLEST = 0.008  # m across; anything smaller is a speck, or too small to pick
_PIXEL = 0.0007  # m; finer pixels only cost time, and show a cutting mat's grid as things
_LINE = 0.0035  # m; a cutting mat's lines are thinner, however blurred
_ARM_PADDING = {True: 0.008, False: 0.05}  # m, for the errors of its zeros: aligned, or not
_JAW_PADDING = 0.003  # m; the wrist camera moves with the jaws
_FAR_PART = 0.08  # m in front of the wrist camera; nearer parts are the hand's
_PAPER_PADDING = {False: 0.003, True: 0.013}  # m around what is printed; more from the wrist
_TALL = 0.012  # m, about the middle of a thing whose height is not known yet
_AROUND_A_TAG = 0.015  # m of table that share its light
_DARKEST = 0.03  # of paper; no table is darker
_USUAL_SHADE = 0.6  # of paper, as of pale wood
_ABOVE_INK = 1.9  # times the plate's black, from which something lies on it
_TINT_ON_INK = 12  # levels of noise, also between a pixel's channels
_TINT_SHARE = 0.25  # of its brightest channel on top of that, for the table's colour that bleeds in
_RING = 0.9, 1.04, 1.13, 1.8  # of the plate's size: its inside, its border's edges, and the table
_AS_A_SHADOW = 0.5  # of the table's brightness; only a white border makes a paler square a plate
_AS_PAPER = 1.1  # times the table's brightness
_AS_BLACK = 2.0  # times the plate's black, which a lit wall may have
_WALLS = 0.15  # of that ring; a thing beside the plate hides less
_TOUCHING = 0.006  # m between two solids' points; things that can be picked lie farther apart
_PIECES_APART = 0.012  # m; half of what must lie between two things
_AT_A_WAIST = 0.02  # m; each half of a thing that was cut there is measured a little amiss
_CUT = 3  # pixels between two such halves
_ALIKE = 0.5  # of `Colouring.overlap`
_AREA_ERROR = 2.0  # e-folds by which a thing's area may differ from what was expected
_OTHER_COLOUR = 0.6  # of the most cost that is allowed; thin stripes blur to a third colour
_NO_RIM = 0.02  # m across what shows; what the arm's padding leaves of it is smaller
_MOSTLY_HIDDEN = 0.7  # of an outline's tangents; what shows so little is a rim of the arm


@dataclass(frozen=True, eq=False)
class Look:
    """One picture, segmented."""

    view: View
    found: Segmentation
    visible: Mask
    white: float
    """The level that lit paper has, or would have if it were not clipped."""
    outlines: list[Outline]

    @property
    def table_shade(self) -> float:
        """The table's brightness beside paper, by which another camera can tell white from grey."""
        return self.found.level / self.white

    def is_faint(self, colouring: Colouring) -> bool:
        """Whether a shadow, or the table's own pattern, could have that colour."""
        return colouring.names[0] in NEUTRAL or self.blends_in(colouring)

    def blends_in(self, colouring: Colouring) -> bool:
        """Whether only its brightness tells it from the table."""
        table = possible_colours(self.found.table.clip(0, 255).astype(np.uint8)[None], self.white)
        name = colouring.names[0]
        return any(table[0, COLOURS.index(n)] for n in (NEUTRAL if name in NEUTRAL else [name]))


class ThingFinder:
    def __init__(self, workcell: Workcell) -> None:
        self._workcell, config = workcell, workcell.config
        self._rectify = {False: Rectifier(), True: Rectifier()}
        self._table, self.pan_axis = config.table.height, workcell.model.pan_axis
        printed = config.table.tag_size * FAMILIES[config.tags.family][1]
        self._tags = [square_corners(pose, printed) for pose in table_tags(config.table).values()]
        self.table_shade = 1.0 if self._tags else workcell.alignment.table_shade or _USUAL_SHADE
        """The table's brightness beside paper, while no tag shows it."""
        middle = transform((*config.table.centre, self._table + _TALLEST / 2))
        self._room = apply(
            middle,
            CORNERS
            * (config.table.size / 2 + _BORDER, config.table.size / 2 + _BORDER, _TALLEST / 2),
        )

    def fixed_look(
        self, frame: Frame, scene: Scene, joints: Array | None, carried: Sequence[Array] = ()
    ) -> Look:
        """`scene.camera` must be known. The arm is left out wherever these six joints have it."""
        assert scene.camera is not None
        view = self._view(frame, scene.camera, False)
        padding = _ARM_PADDING[self._workcell.aligned]
        arm = [] if joints is None else arm_boxes(self._workcell.model, joints, padding)
        arm += carried
        cropped = view.cropped(self._room)
        visible = cropped.mask([self._room]) & ~cropped.mask(arm)
        return self._look(
            cropped, visible, scene, self._room.mean(axis=0), [], self._shade(view, arm)
        )

    def checked(self, frame: Frame, scene: Scene) -> Scene:
        """Without a plate that is only a shadow, or the floor of a black container."""
        if scene.plate is None or scene.camera is None:
            return scene
        view, size = self._view(frame, scene.camera, False), self._workcell.config.plate.size
        inside, near, far, wide = (
            view.mask([square_corners(scene.plate, size * k)]) for k in _RING
        )
        if not (inside.any() and (ring := far & ~near).any() and (wide & ~far).any()):
            return scene
        ink = np.median(view.rgb[inside].max(axis=1))
        around = view.rgb[ring].max(axis=1)
        walls = np.mean(around < min(_AS_BLACK * ink + _TINT_ON_INK, np.percentile(around, 80) / 2))
        table = np.median(view.rgb[wide & ~far].max(axis=1))
        shadow = ink > _AS_A_SHADOW * table and np.percentile(around, 30) < _AS_PAPER * table
        return replace(scene, plate=None) if walls > _WALLS or shadow else scene

    def wrist_look(
        self,
        frame: Frame,
        joints: Array,
        scene: Scene,
        at: Array,
        known: Sequence[Solid],
        table_shade: float,
        carried: Sequence[Array] = (),
    ) -> Look:
        """`at` is the point that matters. `carried` holds the points of what the jaws hold."""
        model = self._workcell.model
        view = self._view(frame, model.camera_pose(joints), True)
        view = view.scaled(view.pixel_size(at) / _PIXEL)
        hiding = [*arm_boxes(model, joints, _JAW_PADDING, ROLL + 1), *carried]
        if scene.camera is None:  # Looking over the whole table, it sees the arm's own base too.
            parts = arm_boxes(model, joints, _ARM_PADDING[True])
            hiding += [p for p in parts if ((p - view.eye) @ view.pose[:3, 2]).min() > _FAR_PART]
        visible = ~view.mask(hiding)
        return self._look(view, visible, scene, at, known, table_shade)

    def things(
        self, look: Look, chosen: Sequence[Outline] | None = None, around: Sequence[Solid] = ()
    ) -> list[Thing]:
        """Each of the look's outlines that stands on the table, or each of those `chosen`.

        `around` are containers that are known already.
        """
        found: list[tuple[Outline, Thing]] = []
        for outline in look.outlines if chosen is None else chosen:
            containers = [*around, *(thing.solid for _, thing in found if thing.is_container)]
            if (thing := self._measure(look, outline, containers)) is None:
                continue
            for index, (other_outline, other) in enumerate(found):
                if _are_one(thing, other) or self._are_walls(look, outline, other_outline):
                    whole = joined(other_outline, outline)
                    found[index] = whole, self._measure(look, whole, containers) or other
                    break
            else:
                found.append((outline, thing))
        return [thing for _, thing in found]

    def sightings(self, look: Look, parts: Sequence[Outline], known: Thing) -> list[Thing]:
        """Another view of a known thing, for `Thing.seen_again`: each way in which to read it.

        The first part is the thing for sure.
        """
        ways = readings(whole := reduce(joined, parts), known.colouring)
        if look.blends_in(
            known.colouring
        ):  # Then shadows look like parts, and parts like the table.
            sure = [parts[0]] * (len(parts) > 1)
            ways = [*sure, *ways, *filter(None, map(open_sided, [*sure, whole]))]
        return [
            replace(
                known,
                tangents=look.view.tangents(each, known.solid.base),
                colouring=each.colouring,
                crop=crop_of(look.view.rgb, each),
            )
            for each in ways
        ]

    def outline_of(
        self, look: Look, solid: Solid, colouring: Colouring, leeway: float
    ) -> Outline | None:
        """The one that shows this solid, which may be so many metres from where it is thought."""
        view = look.view
        expected = view.mask([solid.points])
        if not (shown := expected & look.visible).any():
            return None
        rows, columns = np.nonzero(shown)
        middle, pixel = np.array([columns.mean(), rows.mean()]), view.pixel_size(solid.base)

        def cost(outline: Outline) -> float:
            gap = (
                math.dist(outline.hull.mean(axis=0), middle)
                * pixel
                / (leeway + max(solid.size) / 2)
            )
            sizes = abs(math.log(outline.area / len(rows))) / _AREA_ERROR
            return gap**2 + sizes**2 + (1 - outline.colouring.overlap(colouring)) * _OTHER_COLOUR

        best = min(look.outlines, key=cost, default=None)
        return best if best is not None and cost(best) < 1 else None

    def rest_of(self, look: Look, main: Outline, solid: Solid) -> list[Outline]:
        """The other outlines that are parts of the same thing, which a jaw has cut in pieces."""
        view = look.view
        hull = cv2.convexHull(view.pixels(solid.points).astype(np.float32))
        near = _PIECES_APART / view.pixel_size(solid.base)
        return [
            other
            for other in look.outlines
            if other is not main
            and other.colouring.overlap(main.colouring) > _ALIKE
            and cv2.pointPolygonTest(hull, other.centre.tolist(), True) > -near
            and np.linalg.norm(other.hull[:, None] - main.hull, axis=2).min() < near
        ]

    def _shade(self, view: View, arm: Sequence[Array]) -> float:
        """The table's brightness over that of the tags' paper, where the two lie side by side."""
        shades = []
        for corners in self._tags:
            near = view.cropped(outer := _padded(corners, _AROUND_A_TAG))
            free, padded = ~near.mask(arm), near.mask([_padded(corners, _PAPER_PADDING[False])])
            table = near.rgb[near.mask([outer]) & ~padded & free]
            if len(table) and len(paper := near.rgb[near.mask([corners]) & free]):
                shades.append(mean_level(table) / white_level(paper))
        return max(float(np.median(shades)), _DARKEST) if shades else self.table_shade

    def _are_walls(self, look: Look, part: Outline, other: Outline) -> bool:
        """Of one container, whose floor looks like the table."""
        pixel = look.view.pixel_size(self._about(look.view, part)[0])
        lengths = [float(np.ptp(each.hull, axis=0).max()) for each in (part, other)]
        near = math.dist(part.centre, other.centre) < max(lengths)
        if not (
            near
            and min(lengths) * pixel > ROOMY
            and part.colouring.overlap(other.colouring) > _ALIKE
        ):
            return False
        whole = self._measure(look, joined(other, part), [])
        return whole is not None and whole.is_container and whole.misfit < 1

    def _view(self, frame: Frame, pose: Array, on_wrist: bool) -> View:
        rgb = self._rectify[on_wrist](frame.rgb, frame.lens)
        return View(rgb, frame.lens.rectified, pose, on_wrist)

    def _look(
        self,
        view: View,
        visible: Mask,
        scene: Scene,
        at: Array,
        known: Sequence[Solid],
        table_shade: float,
    ) -> Look:
        padding = _PAPER_PADDING[view.on_wrist]
        paper = view.mask(_padded(corners, padding) for corners in self._tags)
        ink = np.zeros_like(paper)
        if scene.plate is not None:
            size = self._workcell.config.plate.size
            paper |= view.mask([square_corners(scene.plate, size + 2 * (PLATE_BORDER + padding))])
            ink = view.mask([square_corners(scene.plate, size - 2 * padding)]) & visible
        table = visible & ~paper
        if not table.any():
            table = np.ones_like(table)
        found = segment(
            view.rgb,
            visible | table,
            table & ~view.mask(solid.points for solid in known),
            _LINE / view.pixel_size(at) if view.on_wrist else 0,
        )
        white = found.level / table_shade
        over_print = _where(paper & ~ink, found.rgb, _is_tinted) & found.things
        things = without_specks(
            (found.things & table) | over_print | _where(ink, found.rgb, _is_on_ink)
        )
        smallest = (_SMALLEST / view.pixel_size(at)) ** 2
        if view.on_wrist:
            things = without_stripes(things, smallest) & visible
        found = replace(found, things=things)
        seen = table | ink | things

        def as_container(outline: Outline) -> float:
            near, across = self._about(view, outline)
            if across <= ROOMY:
                return math.inf
            best = measure(tangents := view.tangents(outline, near), near, across)[0]
            return misfit_of(best, tangents) if best.solid.form in CONTAINERS else math.inf

        return Look(
            view,
            found,
            seen,
            white,
            outlines(found, seen, white, smallest, as_container),
        )

    def _about(self, view: View, outline: Outline) -> tuple[Array, float]:
        """Roughly the middle of its underside, and its size."""
        near = view.point_at(outline.centre, self._table + _TALL)
        filled = math.sqrt(cv2.contourArea(outline.hull.astype(np.float32)))
        spanned = math.sqrt(np.prod(np.ptp(outline.hull, axis=0)))
        return near - _TALL * UP, view.pixel_size(near) * (filled + spanned) / 2

    def _measure(self, look: Look, outline: Outline, containers: Sequence[Solid]) -> Thing | None:
        view, table = look.view, self._workcell.config.table
        near, across = self._about(view, outline)
        tangents = view.tangents(outline, near)
        shown = math.sqrt(outline.area) * view.pixel_size(near)
        is_rim = tangents.hidden.mean() > _MOSTLY_HIDDEN and shown < _NO_RIM
        if is_rim or np.abs(near[:2] - table.centre).max() > table.size / 2 + _BORDER:
            return None
        inside = next((c for c in containers if _lies_in(view, outline, c)), None)
        if inside is not None:  # What surrounds it in the picture is behind it.
            tangents = view.tangents(replace(outline, hidden=outline.beyond), near)
        fits = measure(tangents, near + FLOOR * UP if inside else near, across)
        wide = outline.diameter * view.pixel_size(near)
        faded = misfit_of(fits[0], tangents) > 1 and look.blends_in(outline.colouring)
        if faded and wide > ROOMY and (opened := open_sided(outline)) is not None:
            partly = view.tangents(opened, near)
            if misfit_of((others := measure(partly, near, wide))[0], partly) < 1:
                tangents, fits = partly, others
        return Thing(
            tangents,
            fits,
            outline.colouring,
            _box(view, outline),
            crop_of(view.rgb, outline),
            inside,
        )


def readings(outline: Outline, known: Colouring) -> list[Outline]:
    """Likeliest first. The table's tint is likelier a shadow, unless the thing had some of it."""
    if outline.tinted is None:
        return [outline]
    if any(name in NEUTRAL for name in known.names):
        return [outline, outline.tinted]
    return [outline.tinted, outline]


def _box(view: View, outline: Outline) -> tuple[int, int, int, int]:
    """In the whole picture."""
    (x0, y0, x1, y1), (left, top) = outline.box, view.corner
    return x0 + left, y0 + top, x1 + left, y1 + top


def _are_one(part: Thing, other: Thing) -> bool:
    """A thing with a waist, or of two colours, may have been cut in two."""
    if other.is_container:  # Its lit floor may clip to another colour.
        return part.is_container and other.solid.covers(part.solid.base)
    gap = np.linalg.norm(other.solid.points[::3, None, :2] - part.solid.points[:, :2], axis=2).min()
    if part.colouring.overlap(other.colouring) > _ALIKE:
        (left, top, right, bottom), box = part.box, other.box
        abut = min(right - box[0], box[2] - left, bottom - box[1], box[3] - top) > -_CUT
        return bool(gap < (_AT_A_WAIST if abut else _PIECES_APART))
    return bool(gap < _TOUCHING and other.solid.covers(part.solid.base))


def _lies_in(view: View, outline: Outline, container: Solid) -> bool:
    """Whether it shows through the opening."""
    return container.covers(view.point_at(outline.centre, container.top))


def _padded(corners: Array, padding: float) -> Array:
    outward = corners - corners.mean(axis=0)
    return np.asarray(corners + outward * math.sqrt(2) * padding / np.linalg.norm(outward[0]))


def _where(region: Mask, rgb: Image, test: Callable[[Array], Mask]) -> Mask:
    result = np.zeros_like(region)
    if region.any():
        result[region] = test(rgb[region].astype(float))
    return result


def _is_tinted(pixels: Array) -> Mask:
    """Print is black and white, so what is not must lie over it."""
    return np.asarray(np.ptp(pixels, axis=1) > _TINT_ON_INK + _TINT_SHARE * pixels.max(axis=1))


def _is_on_ink(pixels: Array) -> Mask:
    greys = pixels.mean(axis=1)
    return np.asarray((greys > _ABOVE_INK * np.median(greys) + _TINT_ON_INK) | _is_tinted(pixels))
