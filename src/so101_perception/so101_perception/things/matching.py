"""How well each thing fits a description."""

import math
from collections.abc import Callable, Sequence

from so101_core.ports import Image
from so101_perception.things.colours import Colouring, blend_of
from so101_perception.things.thing import MOST_LOOKS, Thing
from so101_perception.things.words import Description

NameScores = Callable[[str, Sequence[Image]], Sequence[float]]
"""For each picture, from 0 to 1: how surely it shows what the words name."""

TIE = 3.0  # of cost, within which two things fit alike
_MAIN_COLOUR = {False: 0.3, True: 0.55}  # the least likeness: until it is certain, and then
_EITHER_COLOUR = 0.12  # the least likeness of each of two colours
_COLOUR_COST = 12.0  # for no likeness at all
_MIXED_COST = 6.0  # for another colour that fits as well
_SHAPE_DOUBT = {False: math.inf, True: 12.0}  # the most, likewise
_LEAST_LEAD = 0.5  # of cost, where no solid fits well
_LAST_DOUBT = 2.0  # the most after the last look; a wrong thing is worse than a refusal
_SHAPE_COST = 0.5  # for each unit of doubt
_MOST_SHAPE_COST = 10.0  # since an outline that was cut wrongly fits no shape
_NAMED = 0.25  # the least score of a model's
_NAME_COST = 8.0  # for a score of nothing
_CLICK = 0.015  # m from a thing, within which a point means it
_CLICK_COST = 300.0  # for each metre from its centre
_CLEARLY = 1.25  # times another's size, from which a thing is the larger one


def colour_cost(wanted: Sequence[str], colouring: Colouring, closely: bool) -> float:
    likeness = [
        0.0 if closely and name in colouring.only_in_glare else colouring.likeness(name)
        for name in wanted
    ]
    if len(wanted) > 1:
        both = min(likeness) >= _EITHER_COLOUR
        if not both and (mixed := blend_of(*wanted)) not in wanted:  # Thin stripes blur.
            closely &= colouring.likeness(mixed) < _MAIN_COLOUR[True]
        if not (both or (max(likeness) >= _MAIN_COLOUR[False] and not closely)):
            return math.inf
        return _COLOUR_COST * (1 - max(likeness) + 0.5 * (not both))
    if wanted and likeness[0] < _MAIN_COLOUR[closely]:
        return math.inf
    return sum(_COLOUR_COST * (1 - each) for each in likeness)


def name_costs(wanted: Description, crops: Sequence[Image], namer: NameScores) -> list[float]:
    if not (wanted.needs_model and crops):
        return [0.0] * len(crops)
    return [_NAME_COST * (1 - s) if s >= _NAMED else math.inf for s in namer(wanted.text, crops)]


def ranked(
    wanted: Description, things: Sequence[Thing], namer: NameScores, final: bool = False
) -> list[tuple[float, Thing]]:
    """Those that may fit, best first. A thing that is not yet certain gets more leeway.

    With `final`, no closer look will follow, and a container must have the shape as it is.
    """
    possible = [
        (cost, thing) for thing in things if (cost := _cost(wanted, thing, final)) < math.inf
    ]
    named = name_costs(wanted, [thing.crop for _, thing in possible], namer)
    found = [(cost + more, thing) for (cost, thing), more in zip(possible, named, strict=True)]
    found = [(cost, thing) for cost, thing in found if cost < math.inf]
    mixed = [_MIXED_COST * thing.colouring.likeness_but(wanted.colours) for _, thing in found]
    if wanted.colours:  # Of two that have the colour, the one that has no other is meant.
        found = [(cost + m - min(mixed), t) for (cost, t), m in zip(found, mixed, strict=True)]
    found.sort(key=lambda pair: pair[0])
    if wanted.size is None or not found:
        return found
    measure, sign = wanted.size
    alike = [(cost, thing) for cost, thing in found if cost < found[0][0] + 2 * TIE]
    sizes = [sign * math.log(_size(thing, measure)) for _, thing in alike]
    return [
        pair
        for pair, size in zip(alike, sizes, strict=True)
        if size > max(sizes) - math.log(_CLEARLY)
    ]


def best_of(ranking: Sequence[tuple[float, Thing]]) -> list[Thing]:
    """The first, and those that the words fit as well."""
    least, best = ranking[0]
    return [t for cost, t in ranking if cost - least < TIE * (2 if t.label == best.label else 0.5)]


def _cost(wanted: Description, thing: Thing, final: bool) -> float:
    cost = colour_cost(wanted.colours, thing.colouring, thing.is_certain)
    if wanted.nouns and not wanted.needs_model:
        doubt = min(thing.doubts.get(noun, math.inf) for noun in wanted.nouns)
        certain = thing.is_certain or (final and thing.is_container)
        most = _LAST_DOUBT if thing.close_looks >= MOST_LOOKS else _SHAPE_DOUBT[certain]
        most = 0.0 if certain and thing.is_container else most
        if thing.close_looks >= MOST_LOOKS and not thing.is_container:
            shapeless = thing.misfit > 1 and thing.lead(wanted.nouns) < _LEAST_LEAD
            if shapeless or thing.is_unconfirmed:
                return math.inf
        if doubt == math.inf or doubt > most:
            return math.inf
        cost += min(_SHAPE_COST * doubt, _MOST_SHAPE_COST)
    if wanted.near is not None:
        solid = thing.at_first or thing.solid
        if not solid.covers(solid.base * (0, 0, 1) + (*wanted.near, 0), _CLICK):
            return math.inf
        cost += _CLICK_COST * math.dist(wanted.near, solid.base[:2]) + 2 * TIE * thing.is_container
    return cost


def _size(thing: Thing, measure: str) -> float:
    size = thing.solid.size
    return {"volume": math.prod(size), "height": size[2], "length": max(size)}[measure]
