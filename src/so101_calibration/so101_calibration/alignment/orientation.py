"""What may be off by any amount: the roll's zero, and how the wrist camera is screwed on.

The camera sits beside the roll's axis and leans toward it. So its pose, as one tag shows it, tells
a turn of the wrist from a turn of the picture.
"""

import itertools
import math
from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from so101_calibration.alignment.touring import JAW
from so101_calibration.alignment.views import LONGEST_DELAY, WristView
from so101_core.alignment import Alignment
from so101_core.config import Config
from so101_core.frames import apply, inverse, turn_z
from so101_core.joints import GRIPPER, ROLL
from so101_core.kinematics import ArmModel
from so101_core.ports import Arm, Camera, Clock, Frame, Lens
from so101_perception.intrinsics.rectify import Rectifier
from so101_perception.tags.pnp import TagBundle, project

_ROLLS = np.radians(np.arange(-180, 180, 4.0))  # deg; fine enough for the fit to start from
# What the other joints' zeros, the base and the mount leave open of the camera's pose.
_POSITION_DOUBT = 0.03  # m; one standard deviation of that
_TURN_DOUBT = math.radians(8)  # rad; one standard deviation of that
_WORST_VIEW = 200.0  # variances; the most that one view counts, so that a wrong one cannot decide
_CORNERS = np.array([*itertools.product((-1, 1), repeat=3)])  # signs of a box's eight corners
_JAW_IN_VIEW = 0.25  # rad; here the jaw is in the picture, and shows the camera's side
_CLEARLY_MORE = 2.0  # times the change on the configured side, before the other is believed
_LEAST_CHANGE = 8.0  # grey levels that it must change besides, against noise
_BLUR = 9, 9  # pixels; evens out the noise and the edges of a picture that has shaken
_NEAREST = 0.01  # m in front of the lens; a nearer box cannot be projected


def orient(
    config: Config, views: Sequence[WristView], bundles: Sequence[TagBundle]
) -> tuple[Alignment, float]:
    """The roll's zero and the picture's turns, and by how many variances other turns fit worse.

    The views share one reading of the roll. The bundles hold the tags' poses in base_link.
    """
    model, costs = config.arm.nominal, np.zeros((4, len(_ROLLS)))
    turns = np.array([turn_z(quarters * math.pi / 2) for quarters in range(4)])
    for view in views:
        joints = np.tile(view.joints(0), (len(_ROLLS), 1))
        joints[:, ROLL] = _ROLLS
        cameras = model.camera_poses(joints) @ turns[:, None]
        bundle = next(bundle for bundle in bundles if bundle.own(view.frame))
        tag, each = bundle.own(view.frame)[0], []
        for guess in bundle.guesses(tag, view.frame.matrix):
            seen = inverse(guess)
            apart = np.linalg.norm(cameras[..., :3, 3] - seen[:3, 3], axis=-1)
            cosine = (np.sum(cameras[..., :3, :3] * seen[:3, :3], axis=(-2, -1)) - 1) / 2
            turn = np.arccos(cosine.clip(-1, 1))
            each.append((apart / _POSITION_DOUBT) ** 2 + (turn / _TURN_DOUBT) ** 2)
        costs += np.min([*each, np.full(costs.shape, _WORST_VIEW)], axis=0)
    best, runner_up = np.argsort(costs.min(axis=1))[:2].tolist()
    zero = float(_ROLLS[np.argmin(costs[best])] - views[0].joints(0)[ROLL])
    found = Alignment(zeros=(0, 0, 0, 0, zero), picture_turns=best)
    return found, float(costs[runner_up].min() - costs[best].min())


def camera_is_on_the_other_side(
    model: ArmModel, arm: Arm, camera: Camera, clock: Clock, lens: Lens | None = None
) -> bool:
    """Moves the jaw to find out. `lens` is in place of the frames' own."""
    frames, angles = [], (_JAW_IN_VIEW, JAW)
    for angle in angles:
        arm.grip(angle)
        frame = camera.next_frame(clock.now() + LONGEST_DELAY)
        frames.append(replace(frame, lens=lens or frame.lens))
    return jaw_is_on_the_other_side(model, angles, frames)


def jaw_is_on_the_other_side(
    model: ArmModel, angles: Sequence[float], frames: Sequence[Frame]
) -> bool:
    """Whether the picture changes where it would if the camera sat across the gripper.

    Nothing else tells the maker's two mounts apart. The frames show the jaw at the two angles.
    """
    rectify = Rectifier()
    before, after = (cv2.blur(rectify(frame.rgb, frame.lens), _BLUR) for frame in frames)
    change, q = cv2.absdiff(before, after).max(axis=2), np.zeros(6)
    hand = model.bodies(q)[ROLL + 1]
    (jaw,) = (
        link for link in model.description.links.values() if model.mounts[link.name][0] > GRIPPER
    )
    means = []
    for side in (np.eye(4), hand @ turn_z(math.pi) @ inverse(hand)):
        masks = np.zeros((len(angles), *change.shape), np.uint8)
        for mask, angle in zip(masks, angles, strict=True):
            q[GRIPPER] = angle
            camera_from_jaw = inverse(model.camera_pose(q)) @ side @ model.link_pose(q, jaw.name)
            for box in jaw.boxes:
                points = apply(camera_from_jaw @ box.link_from_box, _CORNERS * box.half_size)
                if points[:, 2].min() > _NEAREST:
                    pixels = np.rint(project(frames[0].lens.rectified, points)).astype(np.int32)
                    cv2.fillConvexPoly(mask, cv2.convexHull(pixels), (1,))
        swept = masks[0] != masks[1]
        means.append(float(change[swept].mean()) if swept.any() else math.nan)
    return means[1] > _CLEARLY_MORE * means[0] + _LEAST_CHANGE
