"""Looks at where the thing lies, after the arm has let go of it."""

import math
from dataclasses import dataclass

from so101_core.errors import EmptyGraspError, MisplacedError
from so101_core.frames import Array, transform
from so101_core.ports import Scene
from so101_pick_place.destinations import Destination, Spot
from so101_pick_place.motion import PickMotion
from so101_pick_place.phases.locating import Survey
from so101_pick_place.phases.search import miss_from_the_wrist
from so101_pick_place.phases.sight import Sight
from so101_pick_place.recovery.classes import WrongHeightError
from so101_pick_place.requests import Source
from so101_pick_place.state import Held

_RECENT = 0.3  # s; the arm was out of the way so long before it reached home
_SPOT_MOVED = 0.004  # m; more than two estimates of the plate differ by
_LARGEST_STEP = 0.015  # m; more than the wrist camera errs in height, and half of a cube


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
    ports, kind, miss = motion.ports, held.kind, None
    by_fixed = kind.detectable and ports.scenes is not None and not spot.raised
    wrist = ports.wrist if kind.tagged and motion.aligned else None
    moved = False
    if by_fixed:
        question = Survey(Source(kind, transform(spot.point)), destination, Scene(0.0), spot=spot)
        found = question.again(ports, age=_RECENT)
        assert found.spot is not None
        if moved := math.dist(found.spot.point, spot.point) > _SPOT_MOVED:
            spot = found.spot
        miss = None if found.pose is None else found.pose[:3, 3] - spot.point
    elif wrist is None:
        return Placement(spot, moved, None)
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


def require_lifted(held: Held, lies_at: Array, distance: float) -> None:
    """A thing that began near the target may have been lifted, and still lie where it did."""
    size, start = held.kind.model.width, held.taken_from
    if start is not None and math.dist(lies_at[:2], start[:2]) < size < distance / 2:
        raise EmptyGraspError(
            f"The {held.kind.name} lies {distance * 1e3:.0f} mm from the target, where it lay "
            "before, so it was never lifted.",
            "Clear the table around it, and see that the jaws close.",
        )
