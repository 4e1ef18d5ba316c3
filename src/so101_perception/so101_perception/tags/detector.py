"""Finds AprilTags in a camera's picture."""

import math

import cv2
import numpy as np
from pyapriltags import Detector

from so101_core.config import Role
from so101_core.ports import PIXEL_CENTRE, Frame, Image, Tag, TagFrame
from so101_perception.intrinsics.rectify import Rectifier

DECIMATION: dict[Role, float] = {"wrist": 3.0, "fixed": 1.0}
"""By role. The cube's tag is over 70 pixels wide at the wrist, and as few as 20 overhead."""

_SEARCHED_PIXELS = 4_000_000  # a larger photograph is decimated to this, to bound time and memory
_SHARPENING = 0.25
"""The AprilTag library's default, which pyapriltags rounds down to none. Small tags need it."""

_idle_detectors: dict[str, list[Detector]] = {}


def grey_of(rgb: Image) -> Image:
    return np.asarray(cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY), np.uint8)


class TagFinder:
    """The AprilTag library with these settings, for grey pictures as they are.

    Each of the library's detectors builds a large decoding table, so finders borrow them in turn.
    """

    def __init__(self, family: str, decimation: float, refine_edges: bool = True) -> None:
        self._family, self._decimation, self._refine_edges = family, decimation, refine_edges
        self._idle = _idle_detectors.setdefault(family, [])
        self._idle.append(self._borrow())  # so that the first picture does not wait for the table

    def find(self, grey: Image) -> tuple[Tag, ...]:
        detector = self._borrow()
        settings = detector.tag_detector_ptr.contents
        settings.quad_decimate, settings.refine_edges = self._decimation, self._refine_edges
        settings.decode_sharpening = _SHARPENING
        detections = detector.detect(grey)
        self._idle.append(detector)
        return tuple(
            Tag(found.tag_id, found.corners - PIXEL_CENTRE, found.hamming, found.decision_margin)
            for found in detections
        )

    def _borrow(self) -> Detector:
        try:
            return self._idle.pop()
        except IndexError:
            return Detector(families=self._family)


class TagDetector:
    def __init__(self, family: str, decimation: float) -> None:
        self._finder = TagFinder(family, decimation)
        self._rectify = Rectifier()

    def detect(self, frame: Frame) -> TagFrame:
        tags = self._finder.find(self._rectify(grey_of(frame.rgb), frame.lens))
        return TagFrame(frame.stamp, tags, frame.lens.rectified)


def tags_in_photograph(rgb: Image, family: str) -> tuple[Tag, ...]:
    """In the picture as it is, by id and then from left to right. An id may occur many times."""
    grey = grey_of(rgb)
    decimation = math.ceil(math.sqrt(grey.size / _SEARCHED_PIXELS))
    # Refining edges wins back what decimation loses; without that, it only loses small tags.
    tags = TagFinder(family, decimation, refine_edges=decimation > 1).find(grey)
    return tuple(sorted(tags, key=lambda tag: (tag.id, tag.corners[:, 0].mean())))
