"""The phases from the carry to the retreat."""

import math
from dataclasses import replace

import numpy as np

from so101_core import ik
from so101_core.frames import UP, Array, transform
from so101_core.joints import GRIPPER, PAN
from so101_core.ports import FreeMove
from so101_pick_place.grasps.jaws import Jaws
from so101_pick_place.grasps.release import OPENING, Release, plan_release
from so101_pick_place.phases.landing import land
from so101_pick_place.phases.sight import Sight
from so101_pick_place.recovery.sag import HEAVIEST_CUBE
from so101_pick_place.run import Run

# From where to look at the plate: metres above the release, and radians less of pitch.
_LOOKS = ((0.03, 0.0), (0.035, 0.25), (0.045, 0.45), (0.07, 0.45))
_ENOUGH_EDGE = 0.03
_HEIGHT_BY_SIGHT = 0.002
_RUN_UP = 0.015
"""Radians short of its end at which the pan waits, so that its backlash is taken up one way."""
_LAST_STRETCH = 0.008  # m that the cube comes down straight, and slowly
_DOUBTFUL_STRETCH = 0.025  # m; a cube can slide 15 mm down the jaws before it falls
_SIDESTEP = 0.006  # m that take the fixed jaw off the cube
_SIDESTEP_RISE = 0.006  # m meanwhile
_RISE = 0.014  # m after that, since the hand may dip by 15 mm as the way home begins


def place(run: Run, jaws: Jaws, sight: Sight | None, spot: Array, plate: Array | None) -> bool:
    """Set the cube down on `spot`, and open. Returns whether the wrist camera saw the plate."""
    arm, config, held = run.arm, run.config, run.held_cube
    run.enter("carry")
    jaws.tighten()
    q = arm.joints()
    release = plan_release(run.paths, config, q, held, spot, run.twist)
    plate = None if plate is None else transform(spot, plate[:3, :3])
    above = _look_pose(run, sight, release, held, plate)
    above = run.stray.over_target(run.paths, above, q[GRIPPER]) if run.stray else above
    above[PAN] -= math.copysign(_RUN_UP, above[PAN] - q[PAN])
    trajectory = run.plan(FreeMove(q, above, held_cube=held))
    run.clock.spent("planning")
    run.follow(trajectory)
    jaws.require_cube()
    run.watch_for_sag(HEAVIEST_CUBE)

    run.enter("lower")
    jaws.tighten()
    centre, doubtful = None, run.has_met("slip") or bool(run.height_doubt().any())
    if sight is not None:
        found, centre = sight.look(held, plate)
        jaws.require_cube()
        doubtful |= found is None
        held = run.held_cube = held if found is None else found
        if centre is not None:  # Its height is only as right as the plate's configured size.
            most = _HEIGHT_BY_SIGHT + run.height_doubt()[2]
            spot = np.append(centre[:2], np.clip(centre[2], spot[2] - most, spot[2] + most))
    if sight is not None or run.height_doubt().any():
        spot = spot + run.height_doubt()
        release = plan_release(run.paths, config, release.joints, held, spot, run.twist)
        run.clock.spent("planning")
    q, end = arm.joints(), release.target
    # Whatever is still to be corrected is done before the cube comes near the plate.
    way = run.paths.line(q, replace(end, position=end.position + _LAST_STRETCH * UP))
    land(run, [*way, release.joints], _DOUBTFUL_STRETCH if doubtful else _LAST_STRETCH)
    jaws.require_cube()

    run.enter("open")
    jaws.let_go(max(OPENING, arm.joints()[GRIPPER] + 0.15))
    run.loose_cube = run.paths.model.tool_pose(release.joints) @ held
    return centre is not None


def retreat(run: Run, jaws: Jaws) -> None:
    run.enter("retreat")
    aside = _SIDESTEP * run.paths.model.tool_pose(run.arm.joints())[:3, 0]
    run.move_by(aside + _SIDESTEP_RISE * UP, _RISE * UP)
    jaws.finish_opening()
    run.go_home()


def _look_pose(
    run: Run, sight: Sight | None, release: Release, held: Array, plate: Array | None
) -> Array:
    """The pose above the release that shows enough of the plate's edges for the least detour."""
    model, end = run.paths.model, release.target
    options: list[tuple[float, Array]] = []
    for height, tilt in _LOOKS:
        target = replace(end, position=end.position + height * UP, pitch=end.pitch - tilt)
        q = ik.nearest(model, target, ik.Limits.of(model, 0.03), release.joints)
        if sight is None or plate is None:
            return q
        if not options or not run.paths.collisions.touching(np.append(q, OPENING), 0.005):
            options.append((min(sight.plate_in_view(q, held, plate), _ENOUGH_EDGE), q))
            if options[-1][0] == _ENOUGH_EDGE:
                break
    return max(options, key=lambda option: option[0])[1]
