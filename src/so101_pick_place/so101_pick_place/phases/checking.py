"""Looks at where the thing lies, after the arm has let go of it."""

import math
from dataclasses import dataclass

from so101_core.errors import EmptyGraspError, MisplacedError
from so101_core.frames import UP, Array, transform
from so101_core.ports import Scene
from so101_perception.objects.cube import CubeLocator
from so101_perception.tags.detector import DECIMATION, TagDetector
from so101_pick_place.destinations import Destination, Spot
from so101_pick_place.motion import PickMotion
from so101_pick_place.objects.base import ObjectType, TableView
from so101_pick_place.phases.locating import Survey
from so101_pick_place.phases.search import miss_from_the_wrist
from so101_pick_place.phases.sight import Sight
from so101_pick_place.ports import PickPorts
from so101_pick_place.recovery.classes import WrongHeightError
from so101_pick_place.requests import Source
from so101_pick_place.state import Held

_RECENT = 0.3  # s; the arm was out of the way so long before it reached home
_SPOT_MOVED = 0.004  # m; more than two estimates of the plate differ by
_LARGEST_STEP = 0.015  # m; more than a camera errs in height, and half of a cube


@dataclass(frozen=True, eq=False)
class Placement:
    spot: Spot
    """As it is now."""
    spot_moved: bool
    miss: Array | None
    """Level, from the spot to the thing. None if no camera can tell."""


def check(motion: PickMotion, held: Held, destination: Destination, spot: Spot) -> Placement:
    """Raises if the thing should be seen and is not, or if it lies at another height."""
    motion.journal.enter("check")
    ports, kind, miss, moved = motion.ports, held.kind, None, False
    wrist = ports.wrist if kind.tagged and motion.aligned else None
    if wrist is None and not (kind.detectable and ports.scenes is not None):
        return Placement(spot, moved, None)
    if not spot.raised or wrist is None:
        question = Survey(Source(kind, transform(spot.point)), destination, Scene(0.0), spot=spot)
        found = question.again(ports, age=_RECENT)
        assert found.spot is not None
        if moved := math.dist(found.spot.point, spot.point) > _SPOT_MOVED:
            spot = found.spot
        centre = _centre_above(ports, kind, found, spot) if spot.raised else found.pose
        miss = None if centre is None else centre[:3, 3] - kind.model.height / 2 * UP - spot.point
    if miss is None and wrist is not None:
        miss = miss_from_the_wrist(motion, Sight(motion.config, wrist), wrist, spot)
    if miss is None:
        raise MisplacedError(
            f"The {kind.name} was released, but is not to be seen on the table.",
            "Look where it went.",
        )
    if spot.raised and abs(miss[2]) > _LARGEST_STEP:
        side = "above" if miss[2] > 0 else "below"
        raise WrongHeightError(
            f"The {kind.name} lies {abs(miss[2]) * 1e3:.0f} mm {side} the target.",
            "Give the height of the surface there as the target's z.",
        )
    return Placement(spot, moved, miss * (1, 1, 0))


def _centre_above(ports: PickPorts, kind: ObjectType, found: Survey, spot: Spot) -> Array | None:
    """The pose of a thing that may lie on the raised spot or on the table, by the fixed camera.

    The cube's tags tell its distance. Of any other thing only the direction is known.
    """
    config, camera = ports.workcell.config, found.scene.camera
    if camera is None or ports.fixed is None:
        return None
    eye, height = camera[:3, 3], spot.point[2] + kind.model.height / 2
    if kind.tagged:
        frame = TableView(found.scene, ports.fixed).frame
        tags = TagDetector(config.tags.family, DECIMATION["fixed"]).detect(frame)
        ports.clock.spent("overhead_tags")
        seen = CubeLocator(config.cube).in_camera(tags, camera[2, :3])
        pose = None if seen is None else camera @ seen
    else:
        pose = found.pose
    if pose is None:
        return None
    centre = pose[:3, 3]
    raised = eye + (centre - eye) * (height - eye[2]) / (centre[2] - eye[2])
    if kind.tagged:
        is_raised = abs(centre[2] - height) <= _LARGEST_STEP
    else:
        is_raised = math.dist(raised[:2], spot.point[:2]) <= math.dist(centre[:2], spot.point[:2])
    return transform(raised if is_raised else centre)


def require_lifted(held: Held, lies_at: Array, distance: float) -> None:
    """A thing that began near the target may have been lifted, and still lie where it did."""
    size, start = held.kind.model.width, held.taken_from
    if start is not None and math.dist(lies_at[:2], start[:2]) < size < distance / 2:
        raise EmptyGraspError(
            f"The {held.kind.name} lies {distance * 1e3:.0f} mm from the target, where it lay "
            "before, so it was never lifted.",
            "Clear the table around it, and see that the jaws close.",
        )
