"""Makes sure, from high up, that an arm which was never aligned is built as it is configured.

The visual servo does not mind wrong zeros. But if the wrist camera sits elsewhere than it is
thought to, or its picture is turned, the servo steers the jaws into the table.
"""

import math

from so101_core.errors import MisalignedError, TagsLostError
from so101_core.frames import Array, length, rotation_vector
from so101_core.joints import ROLL
from so101_core.ports import TagCamera
from so101_perception.objects.cube import CubeLocator
from so101_perception.scene.offsets import UNCHECKED, Sighting, fit_offsets
from so101_pick_place.motion import PickMotion
from so101_pick_place.phases.lookouts import look_at

_DISTANCE = 0.17  # m; about here the camera's axis meets the roll's, so any roll shows the cube
_AIMS = (0.0, 0.025, 0.06, -0.06)  # m beyond the cube: the base may be in the way, or a zero wrong
_ROLLS = (0.6, -0.6)  # rad; far enough apart to tell the camera's error from the joints'
_PICTURES = 3  # the first may be blurred by the arm's sway
_LARGEST_TURN = math.radians(35)  # of the cube, between the two cameras; five zeros add up to less
_CAMERA_SHIFT = 0.012  # m; more would put a jaw on the cube
_CAMERA_TURN = math.radians(9)  # likewise
_ALIGN = "Check arm.camera_mount against docs/mounts.md, and run 'so101 align'."


def require_as_configured(motion: PickMotion, wrist: TagCamera, cube: Array) -> None:
    """`cube` is the overhead camera's, with its axes named by its tags."""
    roll, first = float(motion.arm.joints()[ROLL]), None
    outward = motion.model.outward(motion.model.pan_toward(cube[:3, 3]))
    for beyond in _AIMS:
        if first is None and look_at(motion, cube[:3, 3] + beyond * outward, _DISTANCE, roll, True):
            first = _sighting(motion, wrist)
    if first is None:
        raise TagsLostError(
            "The wrist camera cannot find the cube's tags.",
            f"Check its focus and the light, and that nothing covers the lens. {_ALIGN}",
        )
    seen = motion.camera_pose(first.joints) @ first.camera_from_cube
    if (turn := length(rotation_vector(seen[:3, :3] @ cube[:3, :3].T))) > _LARGEST_TURN:
        raise MisalignedError(
            f"The two cameras disagree by {math.degrees(turn):.0f} deg about how the cube lies, so "
            f"the arm did not descend.",
            f"The wrist's picture or its roll's zero is turned. {_ALIGN}",
        )
    # A camera's error turns with the wrist, and the joints' errors do not.
    rolls = (motion.model.level_roll + turn for turn in _ROLLS)
    more = [_sighting(motion, wrist) for r in rolls if look_at(motion, seen[:3, 3], _DISTANCE, r)]
    offsets = fit_offsets(motion.model, [first, *filter(None, more)], cube, UNCHECKED)
    motion.clock.spent("planning")
    if (
        offsets is None
        or not (more and all(more))
        or length(offsets.camera[:3, 3]) > _CAMERA_SHIFT
        or length(rotation_vector(offsets.camera)) > _CAMERA_TURN
    ):
        raise MisalignedError(
            "The wrist camera does not sit where it is configured to, or a joint's zero is far "
            "off, so the arm did not descend.",
            _ALIGN,
        )


def _sighting(motion: PickMotion, wrist: TagCamera) -> Sighting | None:
    locator = CubeLocator(motion.config.cube)
    for _ in range(_PICTURES):
        tags, q = (
            wrist.next_tags(motion.clock.now() + motion.config.pbvs.stamp_delay),
            motion.arm.joints(),
        )
        if (seen := locator.in_camera(tags, motion.camera_pose(q)[2, :3])) is not None:
            return Sighting(q, seen)
    return None
