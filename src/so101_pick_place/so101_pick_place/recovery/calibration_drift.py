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
from so101_perception.scene.offsets import NUDGED, Sighting, fit_offsets
from so101_perception.scene.survey import survey
from so101_pick_place.run import Run

_OVERHEAD_SHIFT, _OVERHEAD_TURN = 0.008, math.radians(0.8)
_DISAGREEMENT = 0.014
_PAN_DRIFT = math.radians(2.5)  # A real pan wanders so much within a day.
_CUBE_MOVED = 0.006
_ROLLS, _DISTANCE = (-0.6, 0.6), 0.16
_FRESH = 0.25
_ALIGN = "Run 'so101 align'."


def check_overhead(run: Run, camera: Array) -> None:
    if (aligned := run.ports.alignment.overhead) is not None:
        shift = math.dist(camera[:3, 3], aligned[:3])
        turn = length(
            rotation_vector(from_rotation_vector(np.array(aligned[3:])).T @ camera[:3, :3])
        )
        if shift > _OVERHEAD_SHIFT or turn > _OVERHEAD_TURN:
            run.advice.append(
                f"The overhead camera has moved by {shift * 1e3:.0f} mm and "
                f"{math.degrees(turn):.1f} deg since the alignment. The corner tags make up "
                "for that."
            )


def check_wrist(run: Run, wrist: TagCamera, cube: Array) -> bool:
    """From above the cube. Whether the arm had to move to find out what is wrong."""
    tracker = CubeTracker(run.model, run.config, run.arm, cube)
    tracker.update(wrist.next_tags(run.clock.now() - _FRESH))
    if not tracker.sightings and not tracker.update(wrist.next_tags(run.clock.now())):
        return False
    run.wrist_checked, gap = True, _gap(run, tracker.sightings[0], cube)
    if _beyond_drift(run, tracker.sightings[0], cube) <= _DISAGREEMENT:
        return False
    if (moved := _has_moved(run, cube)) is True:
        return False
    _look_around(run, wrist, tracker)
    offsets = fit_offsets(run.model, tracker.sightings, cube, NUDGED)
    run.clock.spent("planning")
    turn = 0.0 if offsets is None else length(rotation_vector(offsets.camera))
    by_camera = offsets is not None and turn > 2 * np.abs(offsets.joints).max()
    if moved is None and not by_camera:  # from the wrist, a moved cube looks like a moved base
        run.go_home()
        if _has_moved(run, cube):
            return True
    evidence = f"The two cameras disagree about the cube by {gap * 1e3:.0f} mm"
    if offsets is None:
        raise MisalignedError(
            f"{evidence}, and no small shift explains it, so the arm did not descend. Check that "
            f"the base and the wrist camera are tight. {_ALIGN}"
        )
    run.nudged = True
    run.adopt(offsets)
    run.note("perception_offset", f"{evidence}.", "Fitted the joints and the wrist camera again.")
    culprit = "The wrist camera" if by_camera else "The base or a joint"
    run.advice.append(f"{culprit} seems to have moved since the alignment. {_ALIGN}")
    return True


def _has_moved(run: Run, cube: Array) -> bool | None:
    """None if the overhead camera does not see it."""
    again = survey(run.ports.overview, run.clock, need_plate=False, looks=1).cube
    return None if again is None else math.dist(again[:3, 3], cube[:3, 3]) > _CUBE_MOVED


def _look_around(run: Run, wrist: TagCamera, tracker: CubeTracker) -> None:
    """A camera's error turns with the wrist, and the other joints' errors do not."""
    model, start = run.model, run.arm.joints()
    on_axis = apply(model.tool_from_camera(), (0, 0, _DISTANCE))
    target = ik.ToolTarget(tracker.cube[:3, 3], model.pitch(start), start[ROLL], on_axis)
    for roll in start[ROLL] + np.array(_ROLLS):
        pose = ik.nearest(model, replace(target, roll=roll), ik.Limits.of(model), start)
        trajectory = run.paths.timed([run.arm.joints(), pose])
        if not run.paths.objection(trajectory, start[-1], run.config.table.height + 0.04):
            run.follow(trajectory)
            tracker.update(wrist.next_tags(run.clock.now() + 0.1))


def _beyond_drift(run: Run, sighting: Sighting, cube: Array) -> float:
    """Metres of the gap that an everyday turn of the pan does not explain."""
    seen = run.camera_pose(sighting.joints) @ sighting.camera_from_cube
    turn = run.model.pan_toward(cube[:3, 3]) - run.model.pan_toward(seen[:3, 3])
    joints = sighting.joints + np.clip(turn, -_PAN_DRIFT, _PAN_DRIFT) * np.eye(6)[PAN]
    return _gap(run, replace(sighting, joints=joints), cube)


def _gap(run: Run, sighting: Sighting, cube: Array) -> float:
    seen = run.camera_pose(sighting.joints) @ sighting.camera_from_cube
    return math.dist(seen[:3, 3], cube[:3, 3])
