"""Chooses a two-sided grasp on a solid, clear of its neighbours, and where to look from."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from so101_core import ik
from so101_core.errors import OutOfReachError
from so101_core.frames import UP, Array, apply, cross, from_rpy, length, turn_z, wrap
from so101_core.joints import ELBOW, GAP_PER_RADIAN, GRIPPER, ROLL
from so101_core.layout import CUBE_REACH
from so101_core.solids import Solid, points_of
from so101_pbvs.law import STANDOFF
from so101_pick_place.grasps.release import pitches_at
from so101_pick_place.motion import PickMotion

WIDEST = 0.06  # m; any wider, and the moving jaw is so slanted that things squeeze out
FLATTEST = 0.008  # m; the fingertips cannot be trusted to come nearer to the table
_PITCHES = np.radians([90, 82, 75, 69, 60, 51, 42])
_FRICTION_CONE = math.atan(0.4)  # rad of the closing direction from the faces' normal
_MOST_SLIP = 0.2  # rad by which the jaws may be tilted beyond that, on a low thing
_TIP_CLEARANCE = 0.003  # m over the surface; the guard crawls there, so a touch is light
_AMPLE_CLEARANCE = 0.01  # m, for a thing that is tall enough; more than the arm errs in height
_OVER_THE_TOP = 0.0065  # m for the pads' middle; the fingertips then still reach its sides
_BELOW_THE_TIPS = {False: 0.3, True: 0.17}  # of its height; less if it is round, or it pops out
_ENOUGH_TO_HOLD = 0.012  # m of a flat side, of which the arm's error may leave half
_DEEPEST = 0.03  # m below its top; the jaws widen above their pads
_SLANT = 0.08  # m that the moving pad is higher than the fixed one, for each metre of width
_ROOMS = ((0.01, 0.005), (0.006, 0.003), (0.004, 0.001))
"""Metres from each jaw to the thing, and from the hand to its neighbours; the first that fits."""
_WIDER = np.array([0, 0.006, 0.014, 0.024])  # m more between the fingertips, tried in turn
_ABOVE = 0.002  # m from the open jaws to any part of the thing
_TIPS = 0.004  # m from the tool toward the fingertips, which are then just under its top
_AT_THE_TOP = 0.55  # of the clearance
_ON_AN_EDGE = 0.005  # m from its ends, within which a face cannot oppose an edge
_SELF_CLEARANCE = 0.004  # m between the arm's own parts
_LEAST_BEND = 0.15  # rad of the elbow; a straighter one swings far for a small correction
# Each cost is in radians of skew.
_TILT_COST = 0.5  # for a radian from upright, since tilted jaws grip less of the sides
_ROLL_COST = 0.2  # for a radian from the present roll; it takes time, and a new look
_WIDTH_COST = 8.0  # for a metre, since the jaws are more parallel on a narrow side
_WIDE = 0.045  # m, beyond which things begin to squeeze out
_WIDE_COST = 100.0  # for a metre more
_LEAN_COST = 1.5  # for a radian off flat at the release
_MOST_ROLL = math.radians(125)  # from level; beyond it the camera hangs under the hand
_UPSIDE_DOWN = 1.0  # for going beyond it, when the roll's stops leave no other way
_MOST_TRIES = 24  # for each room; bounds the planning time
_HOVER_OVER = 0.06  # m from its top to the fingertips, with which the jaws hide none of it
_HOVER_CLEARANCE = 0.015  # m from any thing, all of which have been seen only from afar
_WELL_AIMED = 0.01  # m off the camera's axis


@dataclass(frozen=True, eq=False)
class Pinch:
    """Two opposite contacts."""

    middle: Array
    across: Array
    """Level, from the moving jaw to the fixed one."""
    width: float


@dataclass(frozen=True, eq=False)
class ThingGrasp:
    pinch: Pinch
    joints: Array
    tool: Array
    opening: float
    """The jaw's angle on the way down."""
    clearance: float
    """Metres that closing pushes the thing."""


def pinches(solid: Solid, sideways: Array) -> Iterator[Pinch]:
    """Each way of gripping it between faces, or between a face and an edge, one way round.

    A round thing can be gripped in any direction; those are counted from `sideways`.
    """
    height = (
        solid.height / 3 if solid.form == "ramp" else max(solid.height / 2, solid.height - _DEEPEST)
    )
    frame = from_rpy(solid.base + height * UP, (0, 0, solid.yaw))
    x, y, middle = frame[:3, 0], frame[:3, 1], frame[:3, 3]
    if solid.form in ("ball", "cylinder"):
        for turn in np.radians([0, 30, -30, 60, -60, 90]):
            yield Pinch(middle, turn_z(turn)[:3, :3] @ sideways, solid.width)
    elif solid.form == "triangle":
        corners = apply(frame, np.pad(solid.section(0), ((0, 0), (0, 1))))
        for first, second, apex in (np.roll(corners, shift, axis=0) for shift in range(3)):
            along = (second - first) / length(second - first)
            foot = first + along * float((apex - first) @ along)
            if min((foot - first) @ along, (second - foot) @ along) > _ON_AN_EDGE:
                yield Pinch((foot + apex) / 2, cross(UP, along), length(apex - foot))
            sides = [(end - apex) / length(end - apex) for end in (first, second)]
            if sides[0] @ sides[1] > math.cos(
                _FRICTION_CONE
            ):  # Its long sides are nearly parallel.
                across = cross(UP, sides[0] + sides[1]) / length(sides[0] + sides[1])
                yield Pinch(corners.mean(axis=0), across, 2 / 3 * length(second - first))
    elif solid.form == "ramp":
        yield Pinch(middle - solid.length / 6 * x, y, solid.width)
    else:
        yield Pinch(middle, y, solid.width)
        yield Pinch(middle, x, solid.length)


def plan_grasp(
    motion: PickMotion, solid: Solid, name: str, spot: Array | None = None
) -> ThingGrasp:
    """Among the motion's obstacles. With a `spot`, it is to be set down flat there."""
    model = motion.paths.model
    pan = model.pan_toward(solid.base)
    every = list(pinches(solid, cross(UP, model.outward(pan))))
    if solid.height < FLATTEST:
        raise OutOfReachError(
            f"The {name} is too flat: {solid.height * 1e3:.0f} mm, "
            f"and the jaws need {FLATTEST * 1e3:.0f}.",
            "Stand it on its edge.",
        )
    if not (possible := [pinch for pinch in every if pinch.width <= WIDEST]):
        narrowest = min((pinch.width for pinch in every), default=solid.width)
        raise OutOfReachError(
            f"The {name} is too wide: {narrowest * 1e3:.0f} mm, "
            f"and the jaws take {WIDEST * 1e3:.0f}.",
            "Turn it onto another side, or pick something narrower.",
        )
    candidates, reasons = _candidates(motion, solid, possible, spot), []
    reachable: dict[int, bool] = {}
    for clearance, margin in _ROOMS:
        for index, (pinch, pitch) in itertools.islice(
            (c for c in enumerate(candidates) if reachable.get(c[0], True)), _MOST_TRIES
        ):
            try:
                grasp = _fit(motion, solid, pinch, pitch, clearance)
            except OutOfReachError as error:
                reachable[index] = False
                reasons.append(error.cause)
                continue
            reachable[index] = True
            if _is_clear(motion, solid, grasp, margin):
                return grasp
    if any(reachable.values()):
        raise OutOfReachError(
            f"The {name} is too crowded: every grasp would touch what is beside it.",
            "Give it 25 mm of room on two opposite sides.",
        )
    raise OutOfReachError(
        f"No grasp reaches the {name}, {model.reach(solid.base):.2f} m from the pan axis.",
        f"Move it to between {CUBE_REACH[0]:.2f} and {CUBE_REACH[1]:.2f} m, or turn it. "
        f"From above, {next(iter(reasons), 'the jaws cannot be turned to its sides')}.",
    )


def tip_clearance(solid: Solid) -> float:
    """Metres from the fingertips to the surface that it rests on."""
    is_round = solid.form in ("ball", "roller")
    spare = 0.0 if is_round or solid.form == "ramp" else solid.height - _ENOUGH_TO_HOLD
    wanted = max(_BELOW_THE_TIPS[is_round] * solid.height, spare)
    return float(np.clip(wanted, _TIP_CLEARANCE, _AMPLE_CLEARANCE))


def backed_off(motion: PickMotion, grasp: ThingGrasp, back: float) -> Array:
    """The five joints with which the jaws are so many metres back along their axis."""
    model, tool, q = motion.paths.model, grasp.tool, grasp.joints
    target = ik.ToolTarget(tool[:3, 3] - back * tool[:3, 2], model.pitch(q), q[ROLL], np.zeros(3))
    return ik.nearest(model, target, ik.Limits.of(model), q)


def hover_pose(
    motion: PickMotion, solid: Solid, pitch: float, roll: float, jaw: float
) -> Array | None:
    """With the solid on the wrist camera's axis, and the hand well above every thing."""
    model, config = motion.paths.model, motion.config
    camera, limits = model.tool_from_camera(), ik.Limits.of(model, ik.GRASP_MARGIN)
    centre = solid.pose[:3, 3]
    options: list[tuple[float, int, Array]] = []
    lowest = max(
        config.table.height + config.pick.hover_height,
        solid.top + _HOVER_OVER,
        solid.top + max(solid.size) * 0.8,
    )
    for higher, tilt in itertools.product((0.0, 0.03), np.radians([0, -10, -20, 10, -35])):
        q = model.pointing(model.pan_toward(centre), pitch + tilt, roll)
        up = UP @ model.tool_pose(q)[:3, :3]
        distance = (centre[2] - lowest - higher - up @ camera[:3, 3]) / min(
            up @ camera[:3, 2], -0.2
        )
        target = ik.ToolTarget(centre, pitch + tilt, roll, apply(camera, (0, 0, distance)))
        pose = np.append(ik.nearest(model, target, limits), jaw)
        miss = length(apply(model.tool_pose(pose), target.point_in_tool) - centre)
        floor = solid.top + _HOVER_CLEARANCE
        if not motion.paths.collisions.objection(pose, floor, _SELF_CLEARANCE) and motion.is_clear(
            pose, _HOVER_CLEARANCE
        ):
            if miss < _WELL_AIMED:
                return pose[:5]
            options.append((miss, len(options), pose[:5]))
    return min(options)[2] if options else None


def _candidates(
    motion: PickMotion, solid: Solid, possible: list[Pinch], spot: Array | None
) -> list[tuple[Pinch, float]]:
    """Best first, and within the friction cone."""
    model, now = motion.paths.model, float(motion.arm.joints()[ROLL])
    limits = ik.Limits.of(model, ik.GRASP_MARGIN)
    steepest = pitches_at(model, possible[0].middle)[1] + 0.1
    least, most = (
        (0.0, math.pi) if spot is None else pitches_at(model, spot + solid.height / 2 * UP)
    )
    options = []
    for pinch, way, pitch in itertools.product(possible, (1, -1), _PITCHES):
        if pitch > max(steepest, _PITCHES[-1]):
            continue
        q = model.pointing(model.pan_toward(pinch.middle), pitch, model.level_roll)
        turn = wrap(model.roll_toward(q, way * pinch.across) - model.level_roll)
        q[ROLL] = np.clip(model.level_roll + turn, limits.lower[ROLL], limits.upper[ROLL])
        skew = math.acos(min(1.0, float(model.tool_pose(q)[:3, 0] @ (way * pinch.across))))
        # The line between the contacts cannot be steeper than the thing is tall.
        slant = min(skew, max(math.atan(solid.height / 2 / pinch.width), skew - _MOST_SLIP))
        if slant <= _FRICTION_CONE:
            cost = skew + _TILT_COST * (math.pi / 2 - pitch) + _WIDTH_COST * pinch.width
            cost += _ROLL_COST * (
                abs(turn) + abs(q[ROLL] - now) * (abs(now - model.level_roll) < _MOST_ROLL) / 2
            )
            cost += _WIDE_COST * max(0.0, pinch.width - _WIDE)
            cost += _UPSIDE_DOWN * (abs(turn) > _MOST_ROLL)
            cost += _LEAN_COST * max(0.0, least - pitch, pitch - most)
            options.append(
                (cost, Pinch(pinch.middle, way * pinch.across, pinch.width), float(pitch))
            )
    return [option[1:] for option in sorted(options, key=lambda option: option[0])]


def _fit(
    motion: PickMotion, solid: Solid, pinch: Pinch, pitch: float, clearance: float
) -> ThingGrasp:
    model, collisions = motion.paths.model, motion.paths.collisions
    limits, closed = ik.Limits.of(model, ik.GRASP_MARGIN), float(model.lower[GRIPPER])
    opening = closed + (pinch.width + 2 * clearance + _TIP_CLEARANCE) / GAP_PER_RADIAN
    between = np.array([-clearance - pinch.width / 2, 0, -_SLANT * pinch.width])
    q, rise = model.pointing(model.pan_toward(pinch.middle), pitch, model.level_roll), 0.0
    clear = tip_clearance(solid)
    for round_ in range(3):  # The offset between the jaws turns the pan, which changes the roll.
        turn = wrap(model.roll_toward(q, pinch.across) - model.level_roll)
        roll = float(np.clip(model.level_roll + turn, limits.lower[ROLL], limits.upper[ROLL]))
        target = ik.ToolTarget(pinch.middle + rise * UP, pitch, roll, between)
        q = ik.solve(model, target, limits, q if round_ else None)
        jaws = np.linspace(closed + pinch.width / GAP_PER_RADIAN, opening, 3)
        lowest, part = min(collisions.lowest(np.append(q, jaw)) for jaw in jaws)
        rise += max(0.0, solid.base[2] + clear - lowest)
    if pinch.middle[2] + rise > solid.top + _OVER_THE_TOP:
        raise OutOfReachError(f"it is too flat, and {part} would touch the table")
    if q[ELBOW] - model.straight_elbow < _LEAST_BEND:
        raise OutOfReachError("it is too far even with the arm stretched")
    for wider in _WIDER / GAP_PER_RADIAN:  # The jaws close in on a tall thing's top.
        if collisions.gap_to(np.append(q, opening + wider), solid.points, _ABOVE) >= _ABOVE:
            opening += float(wider)
            break
    if pair := collisions.touching(np.append(q, opening), _SELF_CLEARANCE):
        raise OutOfReachError(f"{pair[0]} would touch {pair[1]}")
    return ThingGrasp(pinch, q, model.tool_pose(q), opening, clearance)


def _is_clear(motion: PickMotion, solid: Solid, grasp: ThingGrasp, margin: float) -> bool:
    """At the grasp, and on the way in along the jaws."""
    collisions, tool, others = motion.paths.collisions, grasp.tool, points_of(motion.obstacles)
    # Tilted jaws sweep toward a tall thing's top edge. There they need nearly all their room.
    at_the_top = (solid.top - tool[2, 3] + _TIPS) / -tool[2, 2]
    rooms = {
        0.0: 0.0,
        0.4 * STANDOFF: 0.0,
        STANDOFF: 0.0,
        at_the_top: _AT_THE_TOP * grasp.clearance,
    }
    for back, room in rooms.items():
        q = np.append(backed_off(motion, grasp, back), grasp.opening)
        if (
            collisions.gap_to(q, others, margin) < margin
            or collisions.gap_to(q, solid.points, grasp.clearance) <= room
        ):
            return False
        if collisions.touching(q):
            return False
    return True
