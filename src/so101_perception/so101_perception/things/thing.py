"""One thing on the table, as far as it has been seen."""

import math
from collections.abc import Collection, Sequence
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
_SURELY_ROOMY = 0.097  # m; likewise if much of it is hidden, when a large brick fits a small bowl
_WIDEST_THING = 0.06  # m across its narrower side; a wider solid is likelier to be hollow
POOR_FIT = 15.0  # of cost in each view; clean outlines of a plain solid stay under half of it
_CLEAN = 10.0  # of cost in each view; beyond it the outlines err more, and so prove less
MOST_LOOKS = 3  # at one thing; each is from another side
_AT_ODDS = 0.6  # of the misfit, under which it must fall without a view
_SPOILED = 1.5  # of misfit; a view that leaves so much has taken a shadow for the thing
_MOSTLY_SEEN = 0.25  # of its outlines may be hidden, in a thing that needs no further look
SAME_PLACE = 0.015  # m; more than two measures of a thing that lies still differ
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
    left_out: Tangents | None = None
    """The last view that was at odds with the earlier ones. The next may bear it out."""

    @property
    def solid(self) -> Solid:
        return self.fits[0].solid

    @property
    def seen_closely(self) -> bool:
        return self.close_looks > 0

    @property
    def misfit(self) -> float:
        """From 1 on it is poor."""
        return misfit_of(self.fits[0], self.tangents)

    @property
    def is_unconfirmed(self) -> bool:
        """Its shape rests on one view, and each later one was at odds with that."""
        return self.left_out is not None and self.tangents.views < 2

    @property
    def is_unclear(self) -> bool:
        partly_hidden = bool(self.tangents.hidden.mean() > _MOSTLY_SEEN)
        return self.is_unconfirmed or self.misfit > 1 or partly_hidden

    @property
    def is_certain(self) -> bool:
        """Another look is unlikely to change its colours, or a shape that is far in the lead."""
        return self.close_looks >= (2 if self.is_unclear else 1)

    def lead(self, nouns: Collection[str]) -> float:
        """How much better the best of these shapes fits than the best other. Behind, negative."""
        own, others = (
            min(
                (d for noun, d in self.doubts.items() if (noun in nouns) == wanted),
                default=math.inf,
            )
            for wanted in (True, False)
        )
        return others - own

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
        errs_more = min(2, max(1, self.misfit * POOR_FIT / _CLEAN))
        return {noun: (cost - least) / errs_more for noun, cost in costs.items()}

    @property
    def label(self) -> str:
        return f"{self.colouring} {min(self.doubts, key=self.doubts.__getitem__)}"

    def is_still(self, earlier: "Thing") -> bool:
        """Whether it is that thing, which has not moved."""
        there = not earlier.is_container and earlier.solid.covers(self.solid.base, SAME_PLACE)
        return there and earlier.colouring.overlap(self.colouring) > _SAME_COLOUR

    def detected(self) -> DetectedObject:
        return DetectedObject(self.label, self.solid.pose, self.solid.size, self.box)

    def taken_for(self, nouns: set[str], leeway: float) -> "Thing":
        """With such a form first, if it fits within so much of the best."""

        def cost(fit: Fit) -> float:
            return fit.cost - leeway * (fit.solid.noun in nouns)

        return replace(self, fits=tuple(sorted(self.fits, key=cost)))

    def seen_again(self, readings: Sequence["Thing"], may_mislead: bool = False) -> "Thing":
        """With another view of it, as the first reading that fits. A view that is at odds goes.

        One that `may_mislead` is itself left out, if it spoils a clean fit.
        """
        solid, tried = self.solid, []
        across = math.sqrt(solid.length * solid.width)

        def fitted(tangents: Tangents) -> tuple[float, Tangents, tuple[Fit, ...]]:
            fits = measure(tangents, solid.base, across)
            return misfit_of(fits[0], tangents), tangents, fits

        for again in readings:
            tried.append((fitted(Tangents.joined([self.tangents, again.tangents])), again))
            if tried[-1][0][0] < _CLEAN / POOR_FIT:
                break
        (misfit, tangents, fits), again = min(tried, key=lambda each: each[0][0])
        if self.is_container and misfit > max(1, _SPOILED * self.misfit):
            return replace(self, left_out=again.tangents, missed=False)
        if misfit > 1:
            others = [tangents.without(view) for view in range(tangents.views)] * (
                tangents.views > 2
            )
            if self.left_out is not None:
                others.append(Tangents.joined([self.left_out, again.tangents]))
            best = min(map(fitted, others), key=lambda each: each[0], default=None)
            if best is not None and best[0] < min(1, _AT_ODDS * misfit):
                _, tangents, fits = best
            elif may_mislead and self.misfit < 1 and misfit > _SPOILED:
                return replace(self, left_out=again.tangents, missed=False)
        if (
            self.is_container
            and fits[0].solid.form not in CONTAINERS
            and misfit_of(fits[0], tangents) > 1
        ):
            return replace(self, left_out=again.tangents, missed=False)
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
            left_out=self.left_out,
            at_first=self.at_first or solid,
        )


def misfit_of(fit: Fit, tangents: Tangents) -> float:
    """One view alone counts as two, since the priors cost as much for it."""
    return fit.cost / (POOR_FIT * max(tangents.views, 2))


def measure(tangents: Tangents, near: Array, across: float) -> tuple[Fit, ...]:
    """As a container if it is wide enough for one, and otherwise as a thing to pick."""
    fits = fit_forms(tangents, THINGS, near, across)
    hollow = fit_forms(tangents, CONTAINERS, near, across) if across > ROOMY else []
    least = _SURELY_ROOMY if tangents.hidden.mean() > _WHOLE else ROOMY
    roomy = [fit for fit in hollow if min(fit.solid.size[:2]) > least]
    favour = _HOLLOW[min(fits[0].solid.size[:2]) > _WIDEST_THING]
    return tuple(roomy if roomy and roomy[0].cost < fits[0].cost + favour else fits)
