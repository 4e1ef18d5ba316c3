"""One thing on the table, as far as it has been seen."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

from so101_core.frames import Array
from so101_core.objects import DetectedObject
from so101_core.ports import Image
from so101_core.solids import CONTAINERS, Solid
from so101_perception.things.colours import Colouring
from so101_perception.things.fitting import THINGS, Fit, fit_forms
from so101_perception.things.views import Tangents

ROOMY = 0.08  # m across both ways, from which it may be a container; the jaws take far less
_WIDEST_THING = 0.06  # m across its narrower side; a wider solid is likelier to be hollow
POOR_FIT = 30.0  # of cost; clean outlines of a plain solid stay under half of it
_CLEAN = 20.0  # of cost; beyond it the outlines err more than is assumed, and so prove less
_MOSTLY_SEEN = 0.25  # of its outlines may be hidden, in a thing that needs no further look
_SAME_PLACE = 0.015  # m; more than two measures of a thing that lies still differ
_SAME_COLOUR = 0.25  # of `Colouring.overlap`
_WHOLE = 0.4  # of an outline may be hidden, for its colours to be believed
_HOLLOW = {False: 12.0, True: 150.0}  # of cost in favour of a container: if it is narrow, or wide
_OBLONG = 1.35  # its longest side over its shortest, from which a block is a brick
_NO_BRICK = 10.0  # of cost, for calling a block a brick whose sides are about equal


@dataclass(frozen=True, eq=False)
class Thing:
    tangents: Tangents
    fits: tuple[Fit, ...]
    """One for each form, best first."""
    colouring: Colouring
    box: tuple[int, int, int, int]
    """Its pixels in the picture in which it was first seen."""
    crop: Image
    """Those pixels, with a little of what is around them."""
    inside: Solid | None = None
    """The container that it lies in."""
    close_looks: int = 0
    """By the wrist camera, and aimed at it."""
    missed: bool = False
    """The last of those did not show it."""
    at_first: Solid | None = None
    """Before any second view, and so as it was listed or clicked."""

    @property
    def solid(self) -> Solid:
        return self.fits[0].solid

    @property
    def seen_closely(self) -> bool:
        return self.close_looks > 0

    @property
    def is_certain(self) -> bool:
        """Another look is unlikely to change what it is taken for."""
        clean = self.fits[0].cost < POOR_FIT and self.tangents.hidden.mean() < _MOSTLY_SEEN
        return self.close_looks >= (1 if clean else 2)

    @property
    def is_container(self) -> bool:
        return self.solid.form in CONTAINERS

    @property
    def is_phantom(self) -> bool:
        """It was not there when it was looked for."""
        return self.missed and self.close_looks > 1

    @cached_property
    def doubts(self) -> dict[str, float]:
        """For each noun: how much worse than the best its forms fit."""
        costs: dict[str, float] = {}
        for fit in self.fits:
            cubic = max(fit.solid.size) < _OBLONG * min(fit.solid.size)
            cost = fit.cost + _NO_BRICK * (fit.solid.form == "brick" and cubic)
            costs[fit.solid.noun] = min(cost, costs.get(fit.solid.noun, math.inf))
            if fit.solid.form == "brick" and cubic:
                costs["cube"] = min(fit.cost, costs.get("cube", math.inf))
        least = min(costs.values())
        return {
            noun: (cost - least) / min(2, max(1, least / _CLEAN)) for noun, cost in costs.items()
        }

    @property
    def label(self) -> str:
        return f"{self.colouring} {min(self.doubts, key=self.doubts.__getitem__)}"

    def is_still(self, earlier: "Thing") -> bool:
        """Whether it is that thing, which has not moved."""
        there = not earlier.is_container and earlier.solid.covers(self.solid.base, _SAME_PLACE)
        return there and earlier.colouring.overlap(self.colouring) > _SAME_COLOUR

    def detected(self) -> DetectedObject:
        return DetectedObject(self.label, self.solid.pose, self.solid.size, self.box)

    def taken_for(self, nouns: set[str], leeway: float) -> "Thing":
        """With such a form first, if it fits within so much of the best."""

        def cost(fit: Fit) -> float:
            return fit.cost - leeway * (fit.solid.noun in nouns)

        return replace(self, fits=tuple(sorted(self.fits, key=cost)))

    def seen_again(self, again: "Thing") -> "Thing":
        """With another view of it. A first one that the later ones contradict is dropped."""
        tangents, solid = Tangents.joined([self.tangents, again.tangents]), self.solid
        across = math.sqrt(solid.length * solid.width)
        fits = measure(tangents, solid.base, across)
        if fits[0].cost > POOR_FIT and self.tangents.by_arm.any() and not tangents.by_arm.all():
            closer = tangents.rows(tangents.by_arm)
            if (better := measure(closer, solid.base, across))[0].cost < fits[0].cost / 2:
                tangents, fits = closer, better
        whole = again.tangents.hidden.mean() < _WHOLE
        return replace(
            again if whole else self,
            tangents=tangents,
            fits=fits,
            colouring=again.colouring.after(self.colouring) if whole else self.colouring,
            box=self.box,
            inside=self.inside,
            close_looks=self.close_looks,
            missed=False,
            at_first=self.at_first or solid,
        )


def measure(tangents: Tangents, near: Array, across: float) -> tuple[Fit, ...]:
    """As a container if it is wide enough for one, and otherwise as a thing to pick."""
    fits = fit_forms(tangents, THINGS, near, across)
    hollow = fit_forms(tangents, CONTAINERS, near, across) if across > ROOMY else []
    roomy = [fit for fit in hollow if min(fit.solid.size[:2]) > ROOMY]
    favour = _HOLLOW[min(fits[0].solid.size[:2]) > _WIDEST_THING]
    return tuple(roomy if roomy and roomy[0].cost < fits[0].cost + favour else fits)
