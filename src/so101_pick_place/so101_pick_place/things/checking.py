"""Looks for a thing that has been let go, and says where it is."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from so101_core.frames import apply, from_rpy
from so101_core.solids import Solid
from so101_perception.things.colours import COLOURS, NEUTRAL, possible_colours
from so101_perception.things.finder import Look
from so101_perception.things.inventory import Inventory
from so101_perception.things.thing import SAME_PLACE, Thing
from so101_pick_place.motion import PickMotion
from so101_pick_place.phases.lookouts import ASIDE, look_at, look_from_afar, turn_aside
from so101_pick_place.things.finding import take_stock, wrist_look
from so101_pick_place.things.holding import HeldThing
from so101_pick_place.things.putting import Place

_RECENT = 0.2  # s; the arm was out of the way so long before it reached home
_FAR = (0.22, 0.165)  # m from the wrist camera; from the first, a container's floor shows whole
_ALIKE = 0.5  # of `Colouring.overlap`, from which two things cannot be told apart
_SHOWS = {False: 0.45, True: 0.25}  # of its area must show: on a surface, and in a container
_CHANGED = 0.2  # of the table's brightness, between two colours; a shadow's edge gives less
_MOSTLY = 0.6  # of its pixels
_BARELY = 0.4  # of its outline is hidden
_ON_THE_PLATE = 0.04  # m from the plate's centre


@dataclass(frozen=True, eq=False)
class Whereabouts:
    seen_there: bool
    stray: Thing | None
    """A thing of its colour that has turned up elsewhere."""
    looks_alike: bool
    """It has the destination's colour, or none that is known, so it cannot be seen there."""
    distance: float = math.nan
    """Metres from the point, where that can be measured."""


def look_for(
    motion: PickMotion, before: Inventory, held: HeldThing, place: Place, lying: Solid
) -> Whereabouts:
    """From home. `lying` is where it was let go, as the fixed camera would have it."""
    motion.journal.enter("check")
    colour = None if held.thing is None else held.thing.colouring
    if motion.ports.scenes is None:
        after = _from_above(motion, before, place)
        new = [t for t in after.things if _is_new(t, before, held)]
    else:
        after = take_stock(motion, before.finder, age=_RECENT, plate=before.scene.plate)
        if hidden := place.thing is None and _is_hidden(lying, after.first):
            after = _from_beside(motion, before, lying)
        new = [t for t in after.things if _is_new(t, before, held) and not _is_at_the_arm(t, place)]
        there = [t for t in new if hidden and t.solid.covers(place.point, _ON_THE_PLATE)]
        new = there or [
            t for t in new if _has_changed(t, before.first, after.first) or _was_it(t, held)
        ]
    new = [t for t in new if colour is None or t.colouring.overlap(colour) > _ALIKE / 2]
    if place.thing is None and place.point[2] < motion.config.table.height + SAME_PLACE / 2:
        nearest = min(new, key=lambda t: math.dist(t.solid.base, place.point), default=None)
        distance = (
            math.inf if nearest is None else math.dist(nearest.solid.base[:2], place.point[:2])
        )
        if distance <= (_ON_THE_PLATE if place.name == "plate" else motion.config.pick.tolerance):
            return Whereabouts(True, None, False, distance)
        if nearest is not None and _is_part_of(nearest, lying, after.first):
            return Whereabouts(True, None, False)
        alike = (
            place.name == "plate"
            and colour is not None
            and max(map(colour.likeness, ("black", "grey"))) > _ALIKE
        )
        return Whereabouts(False, nearest, alike)
    names = NEUTRAL if colour is None else [n for n in COLOURS if colour.likeness(n) > _ALIKE / 2]
    beneath = place.thing and place.thing.colouring
    if place.in_container and beneath:
        names = [name for name in names if beneath.likeness(name) < _ALIKE / 2]
    gain = _shown(after.first, names, place, lying)
    if not before.first.view.on_wrist:
        gain -= _shown(before.first, names, place, lying)
    if gain >= _SHOWS[place.in_container]:
        return Whereabouts(True, None, False)
    outside = [
        t
        for t in new
        if not t.inside and not (place.thing and place.thing.solid.covers(t.solid.base))
    ]
    if outside or not names:
        return Whereabouts(False, next(iter(outside), None), not names)
    both = motion.ports.wrist is not None and motion.ports.scenes is not None
    return Whereabouts(both and _shows_from_above(motion, before, names, place, lying), None, False)


def _from_above(motion: PickMotion, before: Inventory, place: Place) -> Inventory:
    """What lies at the place, for an arm that has only a wrist camera. It ends at home."""
    roll = motion.paths.model.level_roll
    look_from_afar(motion, place.by_arm, _FAR, roll)
    look = wrist_look(motion, before, place.by_arm)
    containers = [thing.solid for thing in before.things if thing.is_container]
    things = before.finder.things(look, around=containers)
    motion.clock.spent("close_look")
    motion.go_home()
    return replace(before, first=look, things=tuple(things))


def _from_beside(motion: PickMotion, before: Inventory, lying: Solid) -> Inventory:
    """By the fixed camera, with the arm turned to where it does not hide this. It ends at home."""
    for pan in ASIDE:
        turn_aside(motion, pan)
        after = take_stock(motion, before.finder, age=0.0, plate=before.scene.plate)
        if not _is_hidden(lying, after.first):
            break
    motion.go_home()
    return after


def _is_hidden(solid: Solid, look: Look) -> bool:
    """By the arm, from a camera at the side."""
    own = look.view.mask([solid.points])
    return bool((own & look.visible).sum() < _MOSTLY * own.sum())


def _is_new(thing: Thing, before: Inventory, held: HeldThing) -> bool:
    earlier = (t for t in before.things if t is not held.thing)
    return not thing.is_container and not any(map(thing.is_still, earlier))


def _has_changed(thing: Thing, before: Look, after: Look) -> bool:
    """One that was overlooked at first has not turned up, and must not be fetched."""
    shades = []
    for look in (before, after):
        if not (shown := look.view.mask([thing.solid.points]) & look.visible).any():
            return False
        shades.append(np.median(look.found.rgb[shown], axis=0) / look.found.table.mean())
    return math.dist(*shades) > _CHANGED


def _is_part_of(thing: Thing, whole: Solid, look: Look) -> bool:
    """Of a dark thing on the plate, only what rises over the plate's edge may show."""
    part = look.view.mask([thing.solid.points])
    return bool((part & look.view.mask([whole.points])).sum() > _MOSTLY * part.sum())


def _was_it(thing: Thing, held: HeldThing) -> bool:
    return held.thing is not None and held.thing.solid.covers(thing.solid.base, SAME_PLACE)


def _is_at_the_arm(thing: Thing, place: Place) -> bool:
    """Away from the destination, what barely shows is likelier a part of the arm."""
    hidden = thing.tangents.hidden.mean() > _BARELY
    return bool(hidden and not thing.solid.covers(place.point, _ON_THE_PLATE))


def _shown(look: Look, names: Sequence[str], place: Place, lying: Solid) -> float:
    """The pixels of these colours where it should be, as a share of the thing's own."""
    view = look.view
    own = view.mask([lying.points])
    region = own
    if place.in_container and place.thing is not None:
        bowl = place.thing.solid
        rim = np.pad(bowl.section(bowl.height), ((0, 0), (0, 1)), constant_values=bowl.height)
        region = view.mask([apply(from_rpy(bowl.base, (0, 0, bowl.yaw)), rim)]) | own
    region = region & look.found.things
    if not (names and region.any()):
        return 0.0
    possible = possible_colours(look.found.rgb[region], look.white)
    return float(
        possible[:, [COLOURS.index(name) for name in names]].any(axis=1).sum() / max(own.sum(), 1)
    )


def _shows_from_above(
    motion: PickMotion, table: Inventory, names: Sequence[str], place: Place, lying: Solid
) -> bool:
    if not look_at(motion, place.by_arm, _FAR[0], motion.paths.model.level_roll):
        return False
    look = wrist_look(motion, table, place.by_arm)
    motion.clock.spent("close_look")
    motion.go_home()
    return (
        _shown(look, names, place, lying.moved(place.by_arm - place.point))
        >= _SHOWS[place.in_container]
    )
