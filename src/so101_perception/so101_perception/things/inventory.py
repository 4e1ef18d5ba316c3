"""What is on the table, from the fixed camera's picture and from each look of the wrist camera."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from so101_core.frames import UP, Array, apply, transform, turn_z
from so101_core.objects import DetectedObject
from so101_core.ports import Frame, Scene
from so101_core.solids import Solid
from so101_perception.things.finder import Look, ThingFinder
from so101_perception.things.thing import MOST_LOOKS, Thing
from so101_perception.things.views import CORNERS, box_around

_LEEWAY = 0.025  # m by which the fixed camera alone may misplace a thing, with the arm's drift
_WORTH_IT = 0.5  # of an outline may be hidden, if it is to measure a thing that was not aimed at
_AGREES = 12.0  # of cost, which a clean outline adds at most
_SPECK = 0.018  # m across its thinnest side; shadows and patterns give smaller outlines
_NEW = 0.012  # m from every known thing, from which an outline is another
_PART = 0.004  # m beyond a thing's outline, within which no other can have its middle
_FLOOR_SHARE = 0.55  # of a bowl's rim; few have a narrower floor
_TRUST = 0.8  # of the turn that one thing shows; the rest of its error is not the pan's


@dataclass(frozen=True, eq=False)
class Inventory:
    finder: ThingFinder
    scene: Scene
    first: Look
    """The fixed camera's, if there is one."""
    things: tuple[Thing, ...]
    pan_axis: Array
    known_pan_error: float = 0.0
    """From an earlier inventory, until this one has its own."""

    @classmethod
    def of(
        cls,
        finder: ThingFinder,
        frame: Frame,
        scene: Scene,
        joints: Array | None,
        carried: Sequence[Array] = (),
        plate: Array | None = None,
    ) -> "Inventory":
        scene = finder.checked(frame, scene) if plate is None else replace(scene, plate=plate)
        look = finder.fixed_look(frame, scene, joints, carried)
        return cls(finder, scene, look, tuple(finder.things(look)), finder.pan_axis)

    @classmethod
    def begun(
        cls,
        finder: ThingFinder,
        frame: Frame,
        scene: Scene,
        joints: Array,
        at: Array,
        carried: Sequence[Array],
    ) -> "Inventory":
        """Empty, for an arm that has only a wrist camera."""
        look = finder.wrist_look(frame, joints, scene, at, (), finder.table_shade, carried)
        return cls(finder, scene, look, (), finder.pan_axis)

    def __str__(self) -> str:
        seen = [f"a {thing.label}" for thing in self.things if not thing.is_phantom]
        seen += ["the plate"] * (self.scene.plate is not None)
        return ", ".join(seen).replace("a o", "an o") or "nothing"

    def untagged(self) -> list[Thing]:
        """Without the tagged cube, whose print looks like one thing or several."""
        cube = self.scene.cube
        return [
            t
            for t in self.things
            if t.is_container or cube is None or not t.solid.covers(cube[:3, 3], _NEW)
        ]

    def boxed(self, found: DetectedObject) -> DetectedObject:
        """With its box in the picture."""
        view = self.first.view
        pixels = view.pixels(apply(found.pose, CORNERS * found.size / 2)) + view.corner
        return replace(found, box=box_around(pixels))

    def wrist_look(
        self, frame: Frame, joints: Array, at: Array, carried: Sequence[Array] = ()
    ) -> Look:
        solids = [self.by_arm(thing) for thing in self.things]
        return self.finder.wrist_look(
            frame, joints, self.scene, at, solids, self.first.table_shade, carried
        )

    def updated(self, look: Look, aimed_at: Thing | None = None) -> "Inventory":
        """With what the look adds, and new things last. The others keep their places."""
        things, left = [], list(look.outlines)
        matches = {}
        for thing in sorted(self.things, key=lambda thing: thing is not aimed_at):
            remaining = replace(look, outlines=left)
            if outline := self.finder.outline_of(
                remaining, self.by_arm(thing), thing.colouring, _LEEWAY
            ):
                parts = [outline]
                if thing is aimed_at and not thing.is_container:
                    parts += self.finder.rest_of(remaining, outline, self.by_arm(thing))
                matches[thing] = self.finder.sightings(look, parts, thing)
                left = [other for other in left if other not in parts]
        for thing in self.things:
            again = matches.get(thing)
            if thing is aimed_at and again:
                seen = thing.seen_again(again, may_mislead=look.blends_in(thing.colouring))
                things.append(replace(seen, close_looks=thing.close_looks + 1))
            elif thing is aimed_at:
                things.append(replace(thing, close_looks=thing.close_looks + 1, missed=True))
            elif aimed_at is None and again and again[0].tangents.hidden.mean() < _WORTH_IT:
                better = thing.seen_again(again)
                things.append(
                    better if better.fits[0].cost < thing.fits[0].cost + _AGREES else thing
                )
            else:
                things.append(thing)
        containers = [thing.solid for thing in things if thing.is_container]
        for new in self.finder.things(look, left, containers):
            others = (t for t in things if new.is_container or not (t.is_container and new.inside))
            apart = not any(t.solid.covers(new.solid.base, _NEW) for t in others)
            clear = aimed_at is None or new.tangents.hidden.mean() < _WORTH_IT
            speck = look.is_faint(new.colouring) and min(new.solid.size) < _SPECK
            if apart and clear and not speck:
                things.append(new)
        return replace(self, things=tuple(_without_parts(things, self.things, aimed_at)))

    @property
    def pan_error(self) -> float:
        """Radians by which the arm finds things turned about its pan axis."""
        turns = []
        for thing in self.things:
            if thing.seen_closely and not thing.missed and not thing.tangents.by_arm.all():
                x, y, _ = thing.solid.base - self.pan_axis
                turns.append(float(thing.fits[0].arm_error @ (-y, x, 0)) / (x * x + y * y))
        return _TRUST * float(np.median(turns)) if turns else self.known_pan_error

    def by_arm(self, thing: Thing) -> Solid:
        """Where the arm's model finds it."""
        solid = thing.solid
        if thing.tangents.by_arm.any():
            return solid.moved(thing.fits[0].arm_error, thing.fits[0].arm_turn)
        return solid.moved(self.point_by_arm(solid.base) - solid.base, self.pan_error)

    def point_by_arm(self, point: Array) -> Array:
        return apply(transform(self.pan_axis) @ turn_z(self.pan_error), point - self.pan_axis)

    def obstacles(self, *but: Thing | None) -> tuple[Solid, ...]:
        real = [t for t in self.things if not (t.is_phantom and min(t.solid.size) < _SPECK)]
        solids = [t.solid for t in real if not (t.is_phantom or t.is_container)]
        real = [
            t
            for t in real
            if not (t.is_phantom and any(s.covers(t.solid.base, _PART) for s in solids))
        ]
        return tuple(_as_it_may_lie(self.by_arm(t), t.inside) for t in real if t not in but)


def _as_it_may_lie(solid: Solid, container: Solid | None) -> Solid:
    """It was measured as lying on the floor, but a bowl's walls hold a long thing higher."""
    if container is None or container.form != "bowl":
        return solid
    spare = math.hypot(*solid.size[:2]) - _FLOOR_SHARE * container.width
    rise = container.height * spare / ((1 - _FLOOR_SHARE) * container.width)
    return solid.moved(float(np.clip(rise, 0, container.height / 2)) * UP)


def _without_parts(
    things: list[Thing], before: Sequence[Thing], aimed_at: Thing | None
) -> list[Thing]:
    """What a close look has shown to be a part of the thing that it was aimed at is a phantom."""
    if aimed_at is None or (whole := things[before.index(aimed_at)]).is_container or whole.missed:
        return things
    return [
        replace(each, missed=True, close_looks=MOST_LOOKS)
        if each is not whole
        and not each.is_container
        and whole.solid.covers(each.solid.base, _PART)
        else each
        for each in things
    ]
