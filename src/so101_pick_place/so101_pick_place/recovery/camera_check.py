"""Notices a fixed camera that has moved, on a table without corner tags.

Before a pick the arm shows it the jaw. That also shows how far the pan's zero has wandered.
"""

import math
from dataclasses import replace

import numpy as np

from so101_core.errors import NoTableError
from so101_core.frames import Array, transform, turn_z
from so101_core.joints import PAN
from so101_core.ports import FreeMove, Scene, SceneSource
from so101_perception.scene.jaw import Finger, sight_jaw
from so101_pick_place.motion import PickMotion
from so101_pick_place.ports import PickPorts

_PAN_DRIFT = math.radians(1.5)  # rad; one standard deviation, from one day to another
_OTHER_DRIFT = 0.003  # m across the line of sight; likewise, for the other joints and their play
_LIMIT = 4.0  # standard deviations
_REACH = 0.035  # m around its expected place, within which the jaw is looked for
_ASIDE = (0.0, 0.2, -0.2)  # rad of pan for each try; a thing of the arm's colour may lie behind
_STEP = 0.01  # rad, for a derivative


class CheckedScenes:
    """The SceneSource port. Once it has been checked, its poses are as the arm will find them."""

    def __init__(self, scenes: SceneSource) -> None:
        self._scenes, self.arm_from_camera = scenes, np.eye(4)

    def next_scene(self, after: float) -> Scene:
        scene = self._scenes.next_scene(after)
        poses = (scene.camera, scene.cube, scene.plate)
        return Scene(scene.stamp, *(None if p is None else self.arm_from_camera @ p for p in poses))


def to_be_checked(ports: PickPorts) -> PickPorts:
    """With these, a pick begins by checking the camera, if it needs that."""
    if ports.scenes is None or ports.workcell.alignment.showing is None:
        return ports
    return replace(ports, scenes=CheckedScenes(ports.scenes))


def needs_check(ports: PickPorts) -> bool:
    return isinstance(ports.scenes, CheckedScenes)


def check_camera(motion: PickMotion) -> None:
    """The jaws must be empty. The arm ends at home. Raises NoTableError if the camera has moved."""
    scenes, showing = motion.ports.scenes, motion.ports.workcell.alignment.showing
    assert isinstance(scenes, CheckedScenes)
    for aside in _ASIDE:
        motion.follow(motion.plan(FreeMove(motion.arm.joints(), showing + aside * np.eye(5)[PAN])))
        motion.stand_still()
        if (found := _miss(motion)) is not None:
            break
    motion.arm.start_grip(motion.config.pick.jaw_opening)
    motion.go_home()
    remedy = "If it or the arm's base has been moved, run 'so101 setup', which measures it again."
    if found is None:
        raise NoTableError(
            "The fixed camera does not see the jaw where it should be.", f"Clear its view. {remedy}"
        )
    miss, by_pan = found
    covariance = _PAN_DRIFT**2 * np.outer(by_pan, by_pan) + _OTHER_DRIFT**2 * np.eye(2)
    weighted = np.linalg.solve(covariance, miss)
    if math.sqrt(miss @ weighted) > _LIMIT:
        raise NoTableError(
            f"The fixed camera sees the jaw {math.hypot(*miss) * 1e3:.0f} mm from where it should "
            "be.",
            remedy,
        )
    x, y, _ = motion.model.outward(-(_PAN_DRIFT**2) * float(by_pan @ weighted))
    axis = motion.model.pan_axis
    scenes.arm_from_camera = transform(axis) @ turn_z(math.atan2(y, x)) @ transform(-axis)


def _miss(motion: PickMotion) -> tuple[Array, Array] | None:
    """Metres across the line of sight: to where the jaw shows, and for a radian of the pan."""
    model, alignment = motion.model, motion.ports.workcell.alignment
    fixed, camera, finger = motion.ports.fixed, alignment.overhead_pose, Finger(model)
    assert fixed is not None
    assert camera is not None
    sighting, frame = sight_jaw(motion.arm, fixed, motion.clock)
    lens, q = frame.lens, sighting.joints[0]
    pixel = math.dist(model.tool_pose(q)[:3, 3], camera[:3, 3]) / lens.matrix[0, 0]
    places = [model.bodies(joints) for joints in sighting.joints]
    if (found := finger.find(sighting.change, places, camera, lens, round(_REACH / pixel))) is None:
        return None
    here, turned = (
        finger.pixel(model.bodies(q + step * np.eye(6)[PAN]), camera, lens) for step in (0, _STEP)
    )
    return (found.shift - alignment.jaw_bias) * pixel, (turned - here) * pixel / _STEP
