"""The overhead camera's pose, from the table's corner tags."""

import numpy as np

from so101_core.config import TableConfig
from so101_core.frames import Array, inverse
from so101_core.layout import table_tags
from so101_core.ports import Tag, TagFrame
from so101_perception.pnp import TagBundle

_FEWEST_TAGS = 2
_MOVED_PX = 1.5
_MAX_ERROR_PX = 4.0


class CameraLocator:
    """Remembers tags that the arm now hides, while the visible ones stay where they were."""

    def __init__(self, table: TableConfig) -> None:
        self._bundle = TagBundle(table_tags(table), table.tag_size)
        self._known: dict[int, Tag] = {}

    def update(self, frame: TagFrame) -> Array | None:
        """base_from_camera, or None while too few tags are known or they do not fit the table."""
        bundle, seen = self._bundle, self._bundle.own(frame)
        shifts = [t.corners - self._known[t.id].corners for t in seen if t.id in self._known]
        if any(np.abs(shift.mean(axis=0)).max() > _MOVED_PX for shift in shifts):
            self._known.clear()
        self._known |= {tag.id: tag for tag in seen}
        tags = list(self._known.values())
        # With none in sight, nothing says that the camera has not been knocked away.
        if not seen or len(tags) < _FEWEST_TAGS:
            return None
        guesses = [guess for tag in tags[:2] for guess in bundle.guesses(tag, frame.matrix)]
        poses = [bundle.refine(guess, tags, frame.matrix) for guess in guesses]
        fits = [(bundle.rms_error(pose, tags, frame.matrix), inverse(pose)) for pose in poses]
        fits = [(error, pose) for error, pose in fits if error <= _MAX_ERROR_PX and pose[2, 3] > 0]
        return min(fits, key=lambda fit: fit[0])[1] if fits else None
