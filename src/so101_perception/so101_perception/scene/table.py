"""The overhead camera's pose, from the table's corner tags."""

from collections.abc import Callable

import numpy as np

from so101_core.config import Config, MeasuredTable
from so101_core.frames import Array, apply, inverse, length
from so101_core.layout import square_corners, table_tags
from so101_core.ports import Image, Tag, TagFrame
from so101_perception.tags.pnp import TagBundle, project
from so101_perception.tags.small_tags import match_tag

_FEWEST_TAGS = 2  # one alone leaves the camera's tilt unsure
_MOVED_PX = 1.5  # pixels; several times the corners' noise
_MAX_ERROR_PX = 4.0  # pixels; room for tags that were taped a few millimetres off
_TAPING_ERROR = 0.016
"""Metres, RMS, by which tags that `align` has not measured may be off their configured places."""
_NEAR_PX = 5  # pixels around a tag's place, by the aligned camera's pose
_FAR_PX = 40  # pixels around it, by a pose from too few tags


class CameraLocator:
    """Remembers tags that the arm now hides, while the visible ones stay where they were."""

    def __init__(self, config: Config, aligned: Array | None = None) -> None:
        """`aligned` is the pose that `align` found. It stands while the tags agree with it."""
        table, self._family = config.table, config.tags.family
        self._bundle = TagBundle(table_tags(table), table.tag_size)
        self._measured = isinstance(table, MeasuredTable)
        self._aligned = aligned if self._measured else None
        self.known: dict[int, Tag] = {}

    def update(self, frame: TagFrame, grey: Callable[[], Image] | None = None) -> Array | None:
        """base_from_camera, or None while too few tags are known or they do not fit the table.

        `grey` gives the rectified picture, in which tags that did not decode are looked for.
        """
        seen, matrix = self._bundle.own(frame), frame.matrix
        if (aligned := self._aligned) is not None:
            found = seen or self._matched(aligned, matrix, grey, set(), _NEAR_PX)
            if found and not any(_apart(t, self._expected(t.id, aligned, matrix)) for t in found):
                return aligned
        if any(_apart(tag, self.known[tag.id]) for tag in seen if tag.id in self.known):
            self.known.clear()
        self.known |= {tag.id: tag for tag in seen}
        # With none in sight, nothing says that the camera has not been knocked away.
        if not seen:
            return None
        while (poses := self._poses(matrix)) and len(self.known) < len(self._bundle.thing_from_tag):
            more = (self._matched(p, matrix, grey, set(self.known), _FAR_PX) for _, p in poses)
            if not (found := next(filter(None, more), list[Tag]())):
                break
            self.known |= {tag.id: tag for tag in found}
        return poses[0][1] if poses and len(self.known) >= _FEWEST_TAGS else None

    def _poses(self, matrix: Array) -> list[tuple[float, Array]]:
        """Those that fit the known tags, each with its error; the best first."""
        bundle, tags = self._bundle, list(self.known.values())
        fits: list[tuple[float, Array]] = []
        for guess in (guess for tag in tags[:2] for guess in bundle.guesses(tag, matrix)):
            camera_from_base = bundle.refine(guess, tags, matrix)
            pose, allowed = inverse(camera_from_base), _MAX_ERROR_PX
            if not self._measured:
                away = length(pose[:3, 3] - bundle.points(tags).mean(axis=0))
                allowed = max(allowed, _TAPING_ERROR * matrix[0, 0] / away)
            error = bundle.rms_error(camera_from_base, tags, matrix)
            new = all(length(pose[:3, 3] - other[:3, 3]) > 0.01 for _, other in fits)
            if error <= allowed and pose[2, 3] > 0 and new:
                fits.append((error, pose))
        return sorted(fits, key=lambda fit: fit[0])

    def _expected(self, tag: int, pose: Array, matrix: Array) -> Tag:
        corners = square_corners(self._bundle.thing_from_tag[tag], self._bundle.tag_size)
        return Tag(tag, project(matrix, apply(inverse(pose), corners)))

    def _matched(
        self,
        pose: Array,
        matrix: Array,
        grey: Callable[[], Image] | None,
        but: set[int],
        reach: int,
    ) -> list[Tag]:
        if grey is None:
            return []
        wanted = (
            self._expected(t, pose, matrix) for t in self._bundle.thing_from_tag if t not in but
        )
        return list(filter(None, (match_tag(grey(), self._family, tag, reach) for tag in wanted)))


def _apart(one: Tag, other: Tag) -> bool:
    return bool(np.abs((one.corners - other.corners).mean(axis=0)).max() > _MOVED_PX)
