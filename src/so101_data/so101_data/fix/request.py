"""What `dataset fix` is asked to do."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from so101_core.errors import BadInputError
from so101_data.metadata import MOST_EPISODES
from so101_data.spec import check_task
from so101_data.units import JointRanges, Units


@dataclass(frozen=True)
class FixRequest:
    """Episodes are numbered through all the sources, in their order."""

    trim: bool = True
    drop: frozenset[int] = frozenset()
    keep: frozenset[int] | None = None
    drop_flagged: bool = False
    task: str | None = None
    units: Units | None = None
    """Of the new dataset."""
    from_units: Units | None = None
    """Of a source that does not store its own."""
    calibrations: Sequence[JointRanges] = ()
    """One for each arm, to convert its units."""
    convert_old: bool = False

    def __post_init__(self) -> None:
        if self.task is not None:
            check_task(self.task)


def parse_episodes(text: str) -> frozenset[int]:
    """Such as "0-3, 7"."""
    episodes: set[int] = set()
    for part in filter(None, re.split(r"[\s,]+", re.sub(r"\s*-\s*", "-", text))):
        found = re.fullmatch(r"([0-9]{1,7})(?:-([0-9]{1,7}))?", part)
        if not found or not int(found[1]) <= int(found[2] or found[1]) <= MOST_EPISODES:
            raise BadInputError(
                f"{part[:40]!r} names no episodes.", "Give numbers and ranges, such as 0-3,7."
            )
        episodes.update(range(int(found[1]), int(found[2] or found[1]) + 1))
    return frozenset(episodes)
