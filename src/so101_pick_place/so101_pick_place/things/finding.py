"""Finds the one thing that some words mean, looking closer with the wrist camera where in doubt."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from so101_core.errors import NoCubeError, OutOfReachError
from so101_core.frames import UP, Array, apply
from so101_core.joints import ROLL
from so101_core.ports import FreeMove, Scene
from so101_perception.scene.survey import require_table, survey
from so101_perception.things.finder import Look, ThingFinder
from so101_perception.things.inventory import Inventory
from so101_perception.things.matching import TIE, best_of, ranked
from so101_perception.things.namer import namer_for
from so101_perception.things.thing import MOST_LOOKS, Thing
from so101_perception.things.words import Description
from so101_pick_place.motion import PickMotion
from so101_pick_place.objects.base import TableView
from so101_pick_place.phases.lookouts import ASIDE, look_from_afar, sharp_frame, turn_aside
from so101_pick_place.phases.overview import over_the_table
from so101_pick_place.phases.plate_lookout import PlateLookout
from so101_pick_place.things.grasping import hover_pose, plan_grasp
from so101_pick_place.things.side_look import go_to_side

# Metres from the pan axis, the pan, and the roll from level. From _FAR, their views together cover
# where things can lie. The last two show what the jaws hide in the others.
_SPOTS = (
    (0.21, 0.0, 0.0),
    (0.18, 0.75, 0.0),
    (0.16, 1.4, 0.0),
    (0.18, -0.75, 0.0),
    (0.16, -1.4, 0.0),
    (0.15, -1.0, 1.5),
    (0.15, 1.0, -1.5),
)
_FAR = (0.27, 0.2, 0.15)  # m from the camera; from the first, a bowl fits into the picture
_UNLIKELY = 7.0  # of cost; a thing that fits so badly is taken only if the search shows no better
_RECENT = 0.4  # s; the age of a fixed camera's picture that still shows the arm where it is
_TURNS = (0.0, 0.7, -0.7)  # rad of roll for each look at one thing from above
_CLEAR_LEAD = 7.0  # of cost; in one look from above, a wrong shape leads by less
_AS_GOOD = 1.0  # of cost; a shape that is farther behind is not a thing's own
_APART = 0.03  # m from one thing to another's middle; those that can be picked lie farther apart
_RIVAL = 2 * TIE  # of cost behind the best, within which a closer look may put a thing first
_SHAPELESS = 30.0  # of cost, by which a symmetric solid is preferred for what no solid fits
_MOSTLY_HIDDEN = 0.55  # of its outlines; the jaws hide at most 0.4 of a true thing
_LEEWAY = 12.0  # of cost, by which the shape that was asked for is preferred


@dataclass(frozen=True, eq=False)
class Found:
    table: Inventory
    index: int
    """A later look replaces a thing, and keeps its index."""

    @property
    def thing(self) -> Thing:
        return self.table.things[self.index]


def take_stock(
    motion: PickMotion,
    finder: ThingFinder,
    carried: Array | None = None,
    age: float = _RECENT,
    plate: Array | None = None,
) -> Inventory:
    """By the fixed camera, with the arm at rest; or else by the wrist's.
    `carried` are points in the tool. `plate` is where that lay before something was put on it.
    """
    ports = motion.ports
    if ports.scenes is None:
        return look_over_the_table(motion, finder, carried)[0]
    assert ports.fixed is not None
    for _ in range(3):
        scene = survey(ports.scenes, ports.clock, need_plate=False, looks=1, age=age)
        if scene.camera is not None:
            break
        age = 0.0
    require_table(scene)
    frame, joints = TableView(scene, ports.fixed).frame, motion.arm.joints()
    tool = motion.model.tool_pose(joints)
    held = [] if carried is None else [apply(tool, carried)]
    table = Inventory.of(finder, frame, scene, joints, held, plate)
    ports.clock.spent("things")
    return table


def look_over_the_table(
    motion: PickMotion, finder: ThingFinder, carried: Array | None = None
) -> tuple[Inventory, list[Look]]:
    """The plate must be known before any picture is taken apart, or it would count as a thing."""
    plates, plate, views = PlateLookout(motion, carried), None, []
    for spot in over_the_table(motion, carried):
        views.append((*sharp_frame(motion), spot))
        plate = plates.find() if plate is None else plate
    if not views:
        raise OutOfReachError(
            "The arm finds no pose from which to look over the table.", "Run 'so101 setup'."
        )
    table, looks = None, []
    for frame, joints, spot in views:
        held = [] if carried is None else [apply(motion.model.tool_pose(joints), carried)]
        if table is None:
            table = Inventory.begun(
                finder, frame, Scene(frame.stamp, plate=plate), joints, spot, held
            )
        looks.append(table.wrist_look(frame, joints, spot, held))
        table = table.updated(looks[-1])
        motion.clock.spent("close_look")
    assert table is not None
    return table, looks


def with_hidden(motion: PickMotion, table: Inventory, pan: float) -> Inventory:
    """With what the fixed camera sees once the arm has turned aside. New things come last."""
    turn_aside(motion.among(table.obstacles()), pan)
    seen = take_stock(motion, table.finder, age=0.0, plate=table.scene.plate).things
    new = [
        t
        for t in seen
        if not any(old.solid.covers(t.solid.base, _APART / 2) for old in table.things)
    ]
    return replace(table, things=(*table.things, *new))


def wrist_look(motion: PickMotion, table: Inventory, at: Array) -> Look:
    return table.wrist_look(*sharp_frame(motion), at)


def look_from_here(
    motion: PickMotion, table: Inventory, at: Array, aimed_at: Thing | None
) -> Inventory:
    table = table.updated(wrist_look(motion, table, at), aimed_at)
    motion.clock.spent("close_look")
    return table


def inspect(motion: PickMotion, found: Found, grasping: bool, spot: Array | None = None) -> Found:
    """A close look. For a thing that is to be grasped, it is from above that grasp."""
    table, thing = found.table, found.thing
    solid, everything = table.by_arm(thing), motion.among(table.obstacles())
    model, jaw = motion.paths.model, motion.config.pick.jaw_opening
    pitch, roll = math.radians(80), model.level_roll
    if grasping and not thing.is_container:
        try:
            grasp = plan_grasp(motion.among(table.obstacles(thing)), solid, thing.label, spot)
            pitch, roll, jaw = model.pitch(grasp.joints), grasp.joints[ROLL], grasp.opening
        except OutOfReachError:
            pass  # It may be better than it looked from afar.
    roll += _TURNS[thing.close_looks % len(_TURNS)] * (1 if roll < model.level_roll else -1)
    arrived = False
    if thing.seen_closely and not (thing.missed or thing.is_container):
        rival = next(fit.solid for fit in thing.fits if fit.solid.noun != solid.noun)
        arrived = go_to_side(everything, solid, rival, thing.tangents.lines_of_sight)
    if thing.is_container:
        rim = solid.base + solid.height * UP
        arrived = look_from_afar(everything, rim, _FAR, roll)
    elif not arrived and (goal := hover_pose(everything, solid, pitch, roll, jaw)) is not None:
        motion.arm.start_grip(jaw)
        way = everything.plan(FreeMove(motion.arm.joints(), goal, jaw=jaw))
        motion.clock.spent("planning")
        everything.follow(way)
        arrived = True
    if not arrived:
        return _with(found, replace(thing, close_looks=MOST_LOOKS))
    return Found(look_from_here(motion, table, solid.pose[:3, 3], thing), found.index)


def choose(
    motion: PickMotion,
    table: Inventory,
    wanted: Description,
    grasping: bool,
    spot: Array | None = None,
    but: int | None = None,
    laden: bool = False,
    others: Sequence[Thing] = (),
) -> Found:
    """Raises NoCubeError, with what was seen, unless the words fit just one thing.

    Anything but a plain container has had a close look afterwards. `but` is an index to leave out.
    With `laden` jaws, which would hide things and hang among them, there is no closer look;
    nor is there without a wrist camera.
    `others` were on the table beside it before, and are not it.
    """
    blind = motion.ports.wrist is None
    spots = [(0.0, pan, 0.0) for pan in ASIDE] if blind else _SPOTS
    namer, searches, laden = namer_for(motion.config), iter(() if laden else spots), laden or blind
    while True:
        fit = [
            t for n, t in enumerate(table.things) if n != but and not (grasping and t.is_container)
        ]
        fit = [t for t in fit if not any(t.is_still(other) for other in others)]
        ranking = ranked(wanted, [t for t in fit if _is_real(t)], namer, final=laden)
        if wanted.needs_model:
            motion.clock.spent("naming")
        if not ranking:
            unseen = [t for t in fit if not (laden or t.seen_closely) and _may_hide(t, wanted)]
            if (search := next(searches, None)) is not None:
                table = _search(motion, table, search)
            elif unseen:  # From afar, a pattern blurs to another colour.
                table = inspect(motion, Found(table, table.things.index(unseen[0])), False).table
            else:
                raise NoCubeError(
                    f"Nothing on the table fits {wanted.text!r}. There is {table}.",
                    "Put it there, or name it otherwise.",
                )
            continue
        alike = best_of(ranking)
        sure = not wanted.nouns and all(cost < TIE / 2 for cost, _ in ranking[:2])
        if len(alike) > 1 and sure and not _may_be_one(*alike[:2]):
            break
        rivals = [thing for cost, thing in ranking if cost < ranking[0][0] + _RIVAL]
        doubtful = [t for t in rivals if _is_in_doubt(t, wanted, len(rivals) > 1, ranking[0][0])]
        if doubtful and not laden:
            first = Found(table, table.things.index(doubtful[0]))
            table = inspect(motion, first, grasping, spot).table
        elif (
            grasping and ranking[0][0] > _UNLIKELY and (search := next(searches, None)) is not None
        ):
            table = _search(motion, table, search)
        else:
            break
    if not wanted.needs_model:
        alike = [t for t in alike if t.lead(wanted.nouns) > -_AS_GOOD] or alike
    if len(alike) > 1:
        places = "; ".join(
            f"the {t.label} at {t.solid.base[0]:.2f} {t.solid.base[1]:.2f}" for t in alike
        )
        raise NoCubeError(
            f"{wanted.text!r} fits {len(alike)} things: {places}.", "Say which, in those words."
        )
    (thing,) = alike
    shaped = thing.taken_for(set(wanted.nouns), _LEEWAY)
    if grasping and not wanted.nouns and thing.misfit > 1:  # A wedge is gripped off its middle.
        shaped = thing.taken_for({"brick", "cube", "cylinder", "ball"}, _SHAPELESS)
    return _with(Found(table, table.things.index(thing)), shaped)


def _with(found: Found, thing: Thing) -> Found:
    things = tuple(thing if n == found.index else t for n, t in enumerate(found.table.things))
    return Found(replace(found.table, things=things), found.index)


def _is_real(thing: Thing) -> bool:
    """What stays mostly hidden in every look is a shadow, or the edge of something else."""
    glimpsed = thing.close_looks >= MOST_LOOKS and thing.tangents.hidden.mean() > _MOSTLY_HIDDEN
    return not (thing.is_phantom or (glimpsed and not (thing.is_container or thing.inside)))


def _may_be_one(thing: Thing, other: Thing) -> bool:
    """From afar, a thing with a waist looks like two."""
    return not thing.seen_closely and thing.solid.covers(other.solid.base, _APART)


def _may_hide(thing: Thing, wanted: Description) -> bool:
    """Whether it has the shape. Of a white or grey thing, only the lit top may have shown."""
    pale = {"white", "grey"}
    if thing.colouring.names[0] in pale and pale & set(wanted.colours) and not thing.is_container:
        return True
    return any(thing.doubts.get(noun, math.inf) < _RIVAL for noun in wanted.nouns)


def _is_in_doubt(thing: Thing, wanted: Description, has_rivals: bool, cost: float) -> bool:
    if thing.close_looks >= MOST_LOOKS:
        return False
    if thing.is_container:
        faint = thing.colouring.names[0] in ("white", "grey")  # A wall may look like the table.
        if thing.seen_closely:
            return (thing.is_unclear or cost > TIE) and not thing.is_certain
        return faint or thing.is_unclear or has_rivals or cost > TIE
    by_shape = bool(wanted.nouns) and not wanted.needs_model
    return (
        not thing.seen_closely
        or thing.missed
        or (by_shape and (thing.is_unconfirmed or thing.lead(wanted.nouns) < _CLEAR_LEAD))
        or ((thing.is_unclear or thing.tangents.views < 2 or cost > TIE) and thing.close_looks < 2)
    )


def _search(motion: PickMotion, table: Inventory, search: tuple[float, float, float]) -> Inventory:
    among, model, (reach, pan, turn) = motion.among(table.obstacles()), motion.paths.model, search
    if motion.ports.wrist is None:
        return with_hidden(motion, table, pan)
    spot = model.pan_axis * (1, 1, 0) + reach * model.outward(pan) + motion.config.table.height * UP
    if not look_from_afar(among, spot, _FAR, model.level_roll + turn):
        return table
    return look_from_here(motion, table, spot, None)
