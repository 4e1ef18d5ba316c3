"""The pose of a rigid thing from the tags on it."""

from dataclasses import dataclass

import cv2
import numpy as np

from so101_core.frames import Array, apply, inverse, transform
from so101_core.layout import square_corners
from so101_core.ports import Tag, TagFrame

_NO_DISTORTION = np.zeros(5)


def project(matrix: Array, points_in_camera: Array) -> Array:
    pixels = points_in_camera @ matrix.T
    return np.asarray(pixels[..., :2] / pixels[..., 2:])


@dataclass(frozen=True)
class TagBundle:
    thing_from_tag: dict[int, Array]
    tag_size: float

    def own(self, frame: TagFrame) -> list[Tag]:
        """The frame's tags on this thing, largest first; of two with one id, the larger."""
        tags = sorted((tag for tag in frame.tags if tag.id in self.thing_from_tag), key=_area)
        return sorted({tag.id: tag for tag in tags}.values(), key=_area, reverse=True)

    def points(self, tags: list[Tag]) -> Array:
        return np.vstack([square_corners(self.thing_from_tag[t.id], self.tag_size) for t in tags])

    def errors(self, camera_from_thing: Array, tags: list[Tag], matrix: Array) -> Array:
        """For each corner, where the pose puts it less where it was seen, in pixels."""
        seen = np.vstack([tag.corners for tag in tags])
        return project(matrix, apply(camera_from_thing, self.points(tags))) - seen

    def rms_error(self, camera_from_thing: Array, tags: list[Tag], matrix: Array) -> float:
        return float(np.sqrt(2 * np.mean(self.errors(camera_from_thing, tags, matrix) ** 2)))

    def guesses(self, tag: Tag, matrix: Array) -> list[Array]:
        """camera_from_thing by one tag. A flat square always fits two ways, one of them flipped."""
        square = square_corners(np.eye(4), self.tag_size)
        poses = []
        # IPPE can return NaN for a tag seen exactly square on, where SQPnP does not.
        for method in (cv2.SOLVEPNP_IPPE, cv2.SOLVEPNP_SQPNP):
            _, turns, shifts, _ = cv2.solvePnPGeneric(
                square, tag.corners, matrix, _NO_DISTORTION, flags=method
            )
            poses += [_pose(turn, shift) for turn, shift in zip(turns, shifts, strict=True)]
        tag_from_thing = inverse(self.thing_from_tag[tag.id])
        return [pose @ tag_from_thing for pose in poses if np.isfinite(pose).all()]

    def refine(self, guess: Array, tags: list[Tag], matrix: Array) -> Array:
        """The nearest pose that best fits all the tags' corners."""
        # Solving for a correction keeps the rotation vector away from its seam at half a turn.
        points = self.points(tags) @ guess[:3, :3].T
        seen = np.vstack([tag.corners for tag in tags])
        start = np.zeros((3, 1)), guess[:3, 3:].copy()
        turn, shift = cv2.solvePnPRefineLM(points, seen, matrix, _NO_DISTORTION, *start)
        return _pose(turn, shift) @ transform(rotation=guess[:3, :3])


def _pose(turn: cv2.typing.MatLike, shift: cv2.typing.MatLike) -> Array:
    return transform(np.ravel(shift), cv2.Rodrigues(turn)[0])


def _area(tag: Tag) -> float:
    return float(cv2.contourArea(tag.corners.astype(np.float32)))
