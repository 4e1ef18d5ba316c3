"""Which failures another attempt may get past, and by which evidence."""

from contextlib import suppress

from so101_core.errors import (
    BlockedError,
    CollisionError,
    DroppedError,
    EmptyGraspError,
    MisalignedError,
    MisplacedError,
    OutOfReachError,
    So101Error,
    TagsLostError,
)
from so101_pick_place.motion import PickMotion
from so101_pick_place.recovery.sag import HEAVIEST_PAYLOAD, sag_evidence
from so101_pick_place.recovery.setbacks import FailureClass

_AT_REST = 0.4  # s until an arm that was held up has stopped swaying


class WrongHeightError(MisplacedError):
    """There is no surface at the target's height, which no further attempt would change."""


class LostThingError(MisplacedError):
    """It is nowhere to be seen. Another attempt might take something else for it."""


def classify(
    motion: PickMotion, error: So101Error, carrying: bool
) -> tuple[FailureClass, str] | None:
    """The class and the evidence. None for a failure that is there to stay."""
    evidence, journal = error.cause, motion.journal
    if isinstance(error, BlockedError):
        with suppress(CollisionError):  # the same one, reported twice
            motion.clock.sleep(_AT_REST)
        if isinstance(error, CollisionError):  # Even a sagging arm may have hit something.
            return "collision", evidence
        payload = HEAVIEST_PAYLOAD if carrying else 0.0
        if sag := sag_evidence(motion.paths.model, motion.arm, motion.clock, payload):
            return "sag", f"{evidence} {sag}"
        if journal.phase == "descend":
            return "collision", evidence
        if journal.count("sag"):
            return "sag", evidence
    if isinstance(error, DroppedError):
        return "slip", evidence
    moved = isinstance(error, OutOfReachError) and journal.phase == "descend"
    missed = isinstance(error, EmptyGraspError | TagsLostError | MisplacedError | MisalignedError)
    if (moved or missed) and not isinstance(error, WrongHeightError | LostThingError):
        return "perception_offset", evidence
    return None
