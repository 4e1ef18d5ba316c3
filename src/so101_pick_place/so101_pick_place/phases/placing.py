"""The phases from the carry to the retreat."""

import math
from dataclasses import dataclass, replace

import numpy as np

from so101_core import ik
from so101_core.frames import UP, Array, transform
from so101_core.joints import GRIPPER, PAN, ROLL
from so101_core.ports import FreeMove
from so101_pick_place.destinations import Spot
from so101_pick_place.grasps.jaws import Jaws
from so101_pick_place.grasps.release import OPENING, Release, plan_release
from so101_pick_place.motion import PickMotion
from so101_pick_place.noise_injection import NoiseInjection
from so101_pick_place.phases.landing import land
from so101_pick_place.phases.sight import Sight
from so101_pick_place.recovery.sag import HEAVIEST_PAYLOAD
from so101_pick_place.state import Held

# From where to look at the plate: metres above the release, and radians less of pitch.
_LOOKS = ((0.03, 0.0), (0.035, 0.25), (0.045, 0.45), (0.07, 0.45))
_ENOUGH_EDGE = 0.03  # m of the plate's edges in each direction, which fix its centre
_LOOK_MARGIN = 0.03  # rad from the joints' stops; a little less than the release keeps
_LOOK_CLEARANCE = 0.005  # m between the arm's own parts, as at the release
_HEIGHT_BY_SIGHT = 0.002  # m by which the plate's size in the picture may correct its height
_OVER_IT = 0.012  # m aside, which the way down takes up
_RUN_UP = 0.015  # rad short of its end at which the pan waits, to take its backlash up one way
_WIDER = 0.15  # rad by which the jaw opens at least, which leaves 6 mm on each side
_LAST_STRETCH = 0.008  # m that the cube comes down straight, and slowly
_DOUBTFUL_STRETCH = 0.025  # m; a cube can slide 15 mm down the jaws before it falls
_SIDESTEP = 0.006  # m that take the fixed jaw off the cube
_SIDESTEP_RISE = 0.006  # m meanwhile
_CLEAR_OF_IT = 0.04  # m more, after which the hand passes over what it has set down
_RISE = 0.014  # m after that, before the way home turns the hand


@dataclass(frozen=True)
class Landing:
    pose: Array
    """Of the thing, on the surface."""
    by_sight: bool
    """Whether the wrist camera saw the plate."""


def carry(
    motion: PickMotion,
    sight: Sight | None,
    held: Held,
    spot: Spot,
    twist: float | None,
    noise: NoiseInjection | None,
) -> Release:
    """To above the spot. Returns the release, as far as it can be planned from here."""
    motion.journal.enter("carry")
    jaws, pose = Jaws(motion), held.tool_from_object
    jaws.tighten()
    q = motion.arm.joints()
    release = plan_release(motion.paths, motion.config, held.kind.model, q, pose, spot.point, twist)
    above = _look_pose(motion, sight, release, held, _plate_at(spot))
    above = noise.over_target(motion.paths, above, q[GRIPPER]) if noise else above
    if spot.raised or _taken_from_above(motion, held):
        above = _level_with(motion, above)
        q = motion.arm.joints()
    above[PAN] -= math.copysign(_RUN_UP, above[PAN] - q[PAN])
    trajectory = motion.plan(FreeMove(q, above, held=pose))
    motion.clock.spent("planning")
    motion.follow(trajectory)
    jaws.require_held(held.kind)
    motion.watch_for_sag(HEAVIEST_PAYLOAD)
    return release


def from_here(motion: PickMotion, held: Held, spot: Spot) -> Release | None:
    """The release, if the thing hangs so near to it that a carry would only be a detour."""
    q, model, pose = motion.arm.joints(), motion.paths.model, held.tool_from_object
    *aside, above = ((model.tool_pose(q) @ pose)[:3, 3] - spot.point).tolist()
    if math.hypot(*aside) > _OVER_IT or above > held.kind.model.height + _LOOKS[0][0]:
        return None
    return plan_release(motion.paths, motion.config, held.kind.model, q, pose, spot.point, None)


def lower(
    motion: PickMotion,
    sight: Sight | None,
    held: Held,
    spot: Spot,
    twist: float | None,
    release: Release,
) -> Landing:
    motion.journal.enter("lower")
    jaws, shape, doubt = Jaws(motion), held.kind.model, motion.height_doubt()
    jaws.tighten()
    pose, point, centre = held.tool_from_object, spot.point, None
    doubtful = bool(
        motion.journal.count("slip") or doubt.any() or spot.raised or not held.kind.tagged
    )
    if sight is not None:
        found, centre = sight.look(motion, pose, _plate_at(spot))
        jaws.require_held(held.kind)
        doubtful |= found is None
        pose = pose if found is None else found
        if centre is not None:  # Its height is only as right as the plate's configured size.
            most = _HEIGHT_BY_SIGHT + doubt[2]
            point = np.append(centre[:2], np.clip(centre[2], point[2] - most, point[2] + most))
    if sight is not None or doubt.any():
        release = plan_release(
            motion.paths, motion.config, shape, release.joints, pose, point + doubt, twist
        )
        motion.clock.spent("planning")
    q, end = motion.arm.joints(), release.target
    # Whatever is still to be corrected is done before the thing comes near the surface.
    straight = _LAST_STRETCH + shape.overhang
    way = motion.paths.line(q, replace(end, position=end.position + straight * UP))
    land(
        motion,
        [*way, release.joints],
        shape.overhang + (_DOUBTFUL_STRETCH if doubtful else _LAST_STRETCH),
    )
    jaws.require_held(held.kind)
    return Landing(motion.paths.model.tool_pose(release.joints) @ pose, centre is not None)


def let_go(motion: PickMotion) -> float:
    """Returns the angle to which the jaw is still opening."""
    angle = float(max(OPENING, motion.arm.joints()[GRIPPER] + _WIDER))
    Jaws(motion).let_go(angle)
    return angle


def retreat(motion: PickMotion, opening: float, raised: bool = False) -> None:
    """From the table, the way home itself begins upward. From a `raised` surface it may not."""
    motion.journal.enter("retreat")
    aside = _SIDESTEP * motion.paths.model.tool_pose(motion.arm.joints())[:3, 0]
    motion.move_by(aside + _SIDESTEP_RISE * UP, (_RISE + raised * _CLEAR_OF_IT) * UP)
    Jaws(motion).finish_opening(opening)
    motion.go_home()


def _taken_from_above(motion: PickMotion, held: Held) -> bool:
    lying = motion.config.table.height + motion.config.plate.thickness + held.kind.model.height / 2
    return held.taken_from is not None and held.taken_from[2] > lying + _LAST_STRETCH


def _level_with(motion: PickMotion, goal: Array) -> Array:
    """Raises the lower end of a carry to the higher, since the surface's edge is not known."""
    model = motion.paths.model
    end = model.tool_pose(goal)[:3, 3]
    rise = end[2] - model.tool_pose(motion.arm.joints())[2, 3]
    if rise > 0:
        motion.move_by(rise * UP)
        return goal
    target = ik.ToolTarget(end - rise * UP, model.pitch(goal), goal[ROLL], np.zeros(3))
    return ik.nearest(model, target, ik.Limits.of(model, _LOOK_MARGIN), goal)


def _plate_at(spot: Spot) -> Array | None:
    return None if spot.plate is None else transform(spot.point, spot.plate[:3, :3])


def _look_pose(
    motion: PickMotion, sight: Sight | None, release: Release, held: Held, plate: Array | None
) -> Array:
    """The pose above the release that shows enough of the plate's edges for the least detour."""
    model, end = motion.paths.model, release.target
    options: list[tuple[float, Array]] = []
    for height, tilt in _LOOKS:
        target = replace(
            end,
            position=end.position + (height + held.kind.model.overhang) * UP,
            pitch=end.pitch - tilt,
        )
        q = ik.nearest(model, target, ik.Limits.of(model, _LOOK_MARGIN), release.joints)
        if sight is None or plate is None:
            return q
        if not options or not motion.paths.collisions.touching(
            np.append(q, OPENING), _LOOK_CLEARANCE
        ):
            options.append(
                (min(sight.plate_in_view(motion, q, held.tool_from_object, plate), _ENOUGH_EDGE), q)
            )
            if options[-1][0] == _ENOUGH_EDGE:
                break
    return max(options, key=lambda option: option[0])[1]
