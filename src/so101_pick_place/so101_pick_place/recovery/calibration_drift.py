"""Notices that something has moved since `align`, and works out again what can be.

The corner tags are fixed, and give the overhead camera's pose in every picture, and so the cube's.
If the wrist camera finds the cube elsewhere, the base, a joint's zero or that camera has moved.
"""

import math
from dataclasses import replace

import numpy as np

from so101_core import ik
from so101_core.errors import MisalignedError
from so101_core.frames import Array, apply, from_rotation_vector, length, rotation_vector
from so101_core.joints import PAN, ROLL
from so101_core.ports import TagCamera
from so101_perception.objects.tracker import CubeTracker
from so101_perception.scene.offsets import DRIFTED_ARM, Sighting, fit_offsets
from so101_perception.scene.survey import survey
from so101_pick_place.motion import PickMotion
from so101_pick_place.state import Correction, WristCheck

_OVERHEAD_SHIFT = 0.008  # m; several times the scatter of the pose from the corner tags
_OVERHEAD_TURN = math.radians(0.8)  # likewise
_DISAGREEMENT = 0.014  # m between the two cameras; an aligned arm stays under half of it
_PAN_DRIFT = math.radians(2.5)  # A real pan wanders so much within a day.
_CUBE_MOVED = 0.006  # m; several times the scatter of the fixed camera's estimate
_ROLLS = (-0.6, 0.6)  # rad; far enough apart to tell the camera's error from the joints'
_DISTANCE = 0.16  # m, near where the camera's axis meets the roll's
_HEADROOM = 0.04  # m over the table meanwhile, which clears the cube
_FRESH = 0.25  # s; a picture this old was taken as the hover ended
_SWAYING = 0.1  # s after a move, until a picture is sharp
_ALIGN = "Run 'so101 align'."


def check_overhead(motion: PickMotion, camera: Array) -> None:
    aligned = motion.ports.workcell.alignment.overhead
    if aligned is not None and motion.config.table.corner_tags:
        shift = math.dist(camera[:3, 3], aligned[:3])
        turn = length(
            rotation_vector(from_rotation_vector(np.array(aligned[3:])).T @ camera[:3, :3])
        )
        if shift > _OVERHEAD_SHIFT or turn > _OVERHEAD_TURN:
            motion.journal.advice.append(
                f"The overhead camera has moved by {shift * 1e3:.0f} mm and "
                f"{math.degrees(turn):.1f} deg since the alignment. The corner tags make up "
                "for that."
            )


def check_wrist(motion: PickMotion, wrist: TagCamera, cube: Array) -> tuple[Correction, bool]:
    """From above the cube. Also returns whether the arm had to move to find out what is wrong."""
    if motion.ports.scenes is None:  # The wrist camera alone has nothing to disagree with.
        return motion.correction, False
    tracker = CubeTracker(motion.model, motion.config, motion.arm, cube)
    tracker.update(wrist.next_tags(motion.clock.now() - _FRESH))
    before = motion.correction
    if not tracker.sightings and not tracker.update(wrist.next_tags(motion.clock.now())):
        return before, False
    unchanged = before if before.drifted else replace(before, check=WristCheck.HOLDS)
    gap = _gap(motion, tracker.sightings[0], cube)
    if _beyond_drift(motion, tracker.sightings[0], cube) <= _DISAGREEMENT:
        return unchanged, False
    if (moved := _has_moved(motion, cube)) is True:
        return unchanged, False
    _look_around(motion, wrist, tracker)
    offsets = fit_offsets(motion.model, tracker.sightings, cube, DRIFTED_ARM)
    motion.clock.spent("planning")
    turn = 0.0 if offsets is None else length(rotation_vector(offsets.camera))
    by_camera = offsets is not None and turn > 2 * np.abs(offsets.joints).max()
    if moved is None and not by_camera:  # from the wrist, a moved cube looks like a moved base
        motion.go_home()
        if _has_moved(motion, cube):
            return unchanged, True
    evidence = f"The two cameras disagree about the cube by {gap * 1e3:.0f} mm"
    if offsets is None:
        raise MisalignedError(
            f"{evidence}, and no small shift explains it, so the arm did not descend.",
            f"Check that the base and the wrist camera are tight. {_ALIGN}",
        )
    motion.journal.note(
        "perception_offset", f"{evidence}.", "Fitted the joints and the wrist camera again."
    )
    culprit = "The wrist camera" if by_camera else "The base or a joint"
    motion.journal.advice.append(f"{culprit} seems to have moved since the alignment. {_ALIGN}")
    return Correction(offsets, WristCheck.DRIFTED), True


def _has_moved(motion: PickMotion, cube: Array) -> bool | None:
    """None if the overhead camera does not see it."""
    assert motion.ports.scenes is not None
    again = survey(motion.ports.scenes, motion.clock, need_plate=False, looks=1).cube
    return None if again is None else math.dist(again[:3, 3], cube[:3, 3]) > _CUBE_MOVED


def _look_around(motion: PickMotion, wrist: TagCamera, tracker: CubeTracker) -> None:
    """A camera's error turns with the wrist, and the other joints' errors do not."""
    model, start = motion.model, motion.arm.joints()
    on_axis = apply(model.tool_from_camera(), (0, 0, _DISTANCE))
    target = ik.ToolTarget(tracker.cube[:3, 3], model.pitch(start), start[ROLL], on_axis)
    for roll in start[ROLL] + np.array(_ROLLS):
        pose = ik.nearest(model, replace(target, roll=roll), ik.Limits.of(model), start)
        trajectory = motion.paths.timed([motion.arm.joints(), pose])
        if not motion.paths.objection(
            trajectory, start[-1], motion.config.table.height + _HEADROOM
        ):
            motion.follow(trajectory)
            tracker.update(wrist.next_tags(motion.clock.now() + _SWAYING))


def _beyond_drift(motion: PickMotion, sighting: Sighting, cube: Array) -> float:
    """Metres of the gap that an everyday turn of the pan does not explain."""
    seen = motion.camera_pose(sighting.joints) @ sighting.camera_from_cube
    turn = motion.model.pan_toward(cube[:3, 3]) - motion.model.pan_toward(seen[:3, 3])
    joints = sighting.joints + np.clip(turn, -_PAN_DRIFT, _PAN_DRIFT) * np.eye(6)[PAN]
    return _gap(motion, replace(sighting, joints=joints), cube)


def _gap(motion: PickMotion, sighting: Sighting, cube: Array) -> float:
    seen = motion.camera_pose(sighting.joints) @ sighting.camera_from_cube
    return math.dist(seen[:3, 3], cube[:3, 3])
