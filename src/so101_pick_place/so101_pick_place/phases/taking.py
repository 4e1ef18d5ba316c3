"""The phases from the hover to the lift."""

import math
from dataclasses import replace

import numpy as np

from so101_core.errors import DroppedError, EmptyGraspError, So101Error
from so101_core.frames import UP, Array, inverse, length, shorten, transform
from so101_core.joints import ROLL
from so101_core.objects import ObjectModel
from so101_core.ports import FreeMove, Servoer, TagCamera
from so101_pick_place.grasps.grasp import LIFT_HEIGHT, Grasp
from so101_pick_place.grasps.jaws import FIRMER, Jaws
from so101_pick_place.motion import PickMotion
from so101_pick_place.noise_injection import NoiseInjection
from so101_pick_place.objects.base import ObjectType
from so101_pick_place.phases.sight import Sight
from so101_pick_place.phases.unaligned import require_as_configured
from so101_pick_place.recovery.calibration_drift import check_wrist
from so101_pick_place.recovery.sag import HEAVIEST_PAYLOAD
from so101_pick_place.state import Held, WristCheck

_LARGEST_SHIFT = 0.01  # m that the fitted zeros leave unexplained; more, and the cube was moved
_LINED_UP_ROLL = 0.6  # rad; less than the 45 degrees at which another pair of sides is nearer
_LINED_UP_ALONG = 0.1  # m back along the jaws, about as far as a hover
_LINED_UP_ACROSS = 0.035  # m off their axis, at which the wrist camera still sees it
_UNSEEN_HEIGHT = 0.004  # m more under the jaws, since only a wrist camera measures the table
_CLOSING_TIME = 0.15  # s in which the jaw closes on a cube that has just gone


def pushed_to_jaw(tool_from_object: Array, shape: ObjectModel) -> Array:
    """The same once closing has pushed the thing onto the fixed jaw."""
    width = shape.half_extent(tool_from_object, np.array([1.0, 0, 0]))
    return transform((-width, *tool_from_object[1:3, 3]), tool_from_object[:3, :3])


def set_out(motion: PickMotion, wrist: TagCamera | None, pose: Array) -> PickMotion:
    """Opens the jaws. An arm without an alignment first shows that it is built as configured."""
    motion.journal.enter("hover")
    motion.arm.start_grip(motion.config.pick.jaw_opening)
    if wrist is None or motion.aligned or motion.correction.check is WristCheck.AS_CONFIGURED:
        return motion
    require_as_configured(motion, wrist, pose)
    return motion.corrected(replace(motion.correction, check=WristCheck.AS_CONFIGURED))


def is_lined_up(motion: PickMotion, grasp: Grasp) -> bool:
    """Whether the visual servo can do the rest from here."""
    q = motion.arm.joints()
    *across, along = (inverse(grasp.tool) @ motion.model.tool_pose(q))[:3, 3].tolist()
    turned = abs(q[ROLL] - grasp.joints[ROLL]) > _LINED_UP_ROLL
    return not turned and -along < _LINED_UP_ALONG and math.hypot(*across) < _LINED_UP_ACROSS


def hover(
    motion: PickMotion, wrist: TagCamera | None, grasp: Grasp, noise: NoiseInjection | None
) -> PickMotion:
    arm, opening = motion.arm, motion.config.pick.jaw_opening
    goal = noise.over_cube(motion.paths, grasp.hover, opening) if noise else grasp.hover
    motion.follow(motion.plan(FreeMove(arm.joints(), goal, jaw=opening)))
    Jaws(motion).open(opening)
    motion.watch_for_sag()
    if wrist is None or not motion.aligned:
        return motion
    true_hover = grasp.hover + motion.correction.offsets.joints
    correction, moved = check_wrist(motion, wrist, grasp.side)
    motion = motion.corrected(correction)
    if moved:
        goal = np.clip(
            true_hover - correction.offsets.joints, motion.model.lower[:5], motion.model.upper[:5]
        )
        motion.follow(motion.plan(FreeMove(arm.joints(), goal)))
    return motion


def descend(
    motion: PickMotion, servoer: Servoer, kind: ObjectType, grasp: Grasp, pose: Array
) -> tuple[PickMotion, Held]:
    """`pose` is the one that the grasp was planned for. Also returns what closing will hold."""
    motion.journal.enter("descend")
    drifted = motion.correction.drifted
    # The servoer has the wrist camera where the alignment has it.
    true_from_believed = motion.tool_from_camera() @ inverse(motion.model.tool_from_camera())
    rise = drifted * motion.height_doubt() / 2
    if _by_a_fixed_camera_alone(motion, kind):
        # A slip suggests that the hand is higher than it seems, and not lower.
        rise = _UNSEEN_HEIGHT * (0.5 if motion.journal.count("slip") else 1.0) * UP
    tool = transform(rise) @ grasp.tool @ true_from_believed
    arrival = servoer.servo_to_grasp(grasp.side, tool)
    if not drifted:
        offsets = replace(motion.correction.offsets, joints=arrival.joint_offsets)
        motion = motion.corrected(replace(motion.correction, offsets=offsets))
    q = motion.arm.joints()
    tool_from_side = true_from_believed @ (inverse(motion.model.tool_pose(q)) @ arrival.cube)
    found = motion.paths.model.tool_pose(q) @ tool_from_side
    shift = (found[:3, 3] - pose[:3, 3]) * (1, 1, 0)
    if motion.aligned or length(shift) > 2 * _LARGEST_SHIFT:
        shift = np.zeros(3)
    held = pushed_to_jaw(tool_from_side @ inverse(grasp.side) @ pose, kind.model)
    motion = motion.avoiding(kind.model, found @ inverse(grasp.side) @ pose)
    return motion, Held(kind, held, shorten(shift, _LARGEST_SHIFT), pose[:3, 3], motion.correction)


def close(motion: PickMotion, held: Held) -> Held:
    motion.journal.enter("close")
    jaws, model = Jaws(motion), motion.paths.model
    if _by_a_fixed_camera_alone(motion, held.kind):  # The jaw may meet the table first.
        lying = model.tool_pose(motion.arm.joints()) @ held.tool_from_object
        jaws.close(held.kind, by_the_table=math.hypot(*held.kind.model.size[:2]))
        after_any_rise = inverse(model.tool_pose(motion.arm.joints())) @ lying
        return replace(held, tool_from_object=pushed_to_jaw(after_any_rise, held.kind.model))
    jaws.close(held.kind)
    if held.kind.detectable:
        return held
    pose = held.tool_from_object  # Its width was a guess until now.
    return replace(held, tool_from_object=transform((-jaws.gap() / 2, *pose[1:3, 3]), pose[:3, :3]))


def lift(motion: PickMotion, sight: Sight | None, held: Held) -> Held:
    motion.watch_for_sag()
    motion.journal.enter("lift")
    motion.move_by(LIFT_HEIGHT * UP)
    jaws = Jaws(motion)
    jaws.require_held(held.kind)
    motion.watch_for_sag(HEAVIEST_PAYLOAD)
    if sight is None:
        return held
    if (seen := sight.held_cube(motion, held.tool_from_object)) is not None:
        return replace(held, tool_from_object=seen)
    motion.clock.sleep(_CLOSING_TIME)
    jaws.require_held(held.kind)
    way = sight.way_to_loose_cube(motion, held.tool_from_object)
    if length(way) > held.kind.model.width:
        raise _left_behind(way, held.kind.model.width)
    return held


def _by_a_fixed_camera_alone(motion: PickMotion, kind: ObjectType) -> bool:
    return kind.detectable and not motion.has_wrist_camera


def _left_behind(way: Array, size: float) -> So101Error:
    """A cube straight below the jaws has slid to their tips, which then stay apart."""
    if length(way[:2]) < size / 2:
        return DroppedError(f"The cube slid {-way[2] * 1e3:.0f} mm down the jaws.", FIRMER)
    return EmptyGraspError(
        f"The jaws hold something else, and the wrist camera sees the cube "
        f"{length(way) * 1e3:.0f} mm from them.",
        "Clear the table around the cube.",
    )
