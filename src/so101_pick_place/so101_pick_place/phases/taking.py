"""The phases from the hover to the lift."""

from dataclasses import replace

import numpy as np

from so101_core.errors import DroppedError, EmptyGraspError, So101Error
from so101_core.frames import UP, Array, inverse, length, shorten, transform
from so101_core.layout import half_extent
from so101_core.ports import FreeMove
from so101_pick_place.grasps.grasp import LIFT_HEIGHT, Grasp
from so101_pick_place.grasps.jaws import FIRMER, Jaws
from so101_pick_place.phases.sight import Sight
from so101_pick_place.phases.unaligned import require_as_configured
from so101_pick_place.recovery.calibration_drift import check_wrist
from so101_pick_place.recovery.sag import HEAVIEST_CUBE
from so101_pick_place.run import Run

_LARGEST_SHIFT = 0.01


def pushed_to_jaw(tool_from_cube: Array, size: float) -> Array:
    """The same once closing has pushed the cube onto the fixed jaw."""
    width = half_extent(tool_from_cube, size, np.array([1.0, 0, 0]))
    return transform((-width, *tool_from_cube[1:3, 3]), tool_from_cube[:3, :3])


def take(run: Run, jaws: Jaws, sight: Sight | None, grasp: Grasp, cube: Array) -> None:
    """`cube` is the pose that the grasp was planned for, with its axes named by its tags."""
    arm, opening = run.arm, run.config.pick.jaw_opening
    run.enter("hover")
    arm.start_grip(opening)
    wrist = run.ports.wrist
    if wrist is not None and not (run.ports.alignment.fitted or run.as_configured):
        require_as_configured(run, wrist, cube)
        run.as_configured = True
    hover = run.stray.over_cube(run.paths, grasp.hover, opening) if run.stray else grasp.hover
    run.follow(run.plan(FreeMove(arm.joints(), hover, jaw=opening)))
    jaws.open(opening)
    run.watch_for_sag()
    true_hover = grasp.hover + run.offsets.joints
    if wrist is not None and run.ports.alignment.fitted and check_wrist(run, wrist, grasp.cube):
        hover = np.clip(true_hover - run.offsets.joints, run.model.lower[:5], run.model.upper[:5])
        run.follow(run.plan(FreeMove(arm.joints(), hover)))

    run.enter("descend")
    tool_from_cube = _descend(run, grasp)
    run.loose_cube = run.paths.model.tool_pose(arm.joints()) @ tool_from_cube
    shift = (run.loose_cube[:3, 3] - cube[:3, 3]) * (1, 1, 0)
    if run.ports.alignment.fitted or length(shift) > 2 * _LARGEST_SHIFT:  # or the cube was moved
        shift = np.zeros(3)
    held = pushed_to_jaw(tool_from_cube @ inverse(grasp.cube) @ cube, run.config.cube.size)
    run.held_cube, run.shift = held, shorten(shift, _LARGEST_SHIFT)

    run.enter("close")
    jaws.close()
    run.loose_cube = None
    run.watch_for_sag()

    run.enter("lift")
    run.move_by(LIFT_HEIGHT * UP)
    jaws.require_cube()
    run.watch_for_sag(HEAVIEST_CUBE)
    seen = None if sight is None else sight.held_cube(held)
    if sight is not None and seen is None:
        # The jaw takes a moment to close on a cube that has just gone.
        run.clock.sleep(0.15)
        jaws.require_cube()
        way = sight.way_to_loose_cube(held)
        if length(way) > run.config.cube.size:
            jaws.carrying = False
            raise _left_behind(way, run.config.cube.size)
    run.held_cube = held if seen is None else seen


def _left_behind(way: Array, size: float) -> So101Error:
    """A cube straight below the jaws has slid to their tips, which then stay apart."""
    if length(way[:2]) < size / 2:
        return DroppedError(f"The cube slid {-way[2] * 1e3:.0f} mm down the jaws. {FIRMER}")
    return EmptyGraspError(
        f"The jaws hold something else, and the wrist camera sees the cube "
        f"{length(way) * 1e3:.0f} mm from them. Clear the table around the cube."
    )


def _descend(run: Run, grasp: Grasp) -> Array:
    """Returns tool_from_cube. The servoer has the wrist camera where the alignment has it."""
    true_from_believed = run.tool_from_camera() @ inverse(run.model.tool_from_camera())
    tool = transform(run.nudged * run.height_doubt() / 2) @ grasp.tool @ true_from_believed
    arrival = run.ports.servoer.servo_to_grasp(grasp.cube, tool)
    if not run.nudged:
        run.adopt(replace(run.offsets, joints=arrival.joint_offsets))
    believed = inverse(run.model.tool_pose(run.arm.joints())) @ arrival.cube
    return np.asarray(true_from_believed @ believed)
