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

_SEARCHED_PIXELS = 4_000_000
_SHARPENING = 0.25
"""The AprilTag library's default, which pyapriltags rounds down to none. Small tags need it."""


def grey_of(rgb: Image) -> Image:
    return np.asarray(cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY), np.uint8)


class TagDetector:
    def __init__(self, family: str, decimation: float) -> None:
        self._detector = new_detector(family, decimation)
        self._rectify = Rectifier()

    def detect(self, frame: Frame) -> TagFrame:
        tags = find_tags(self._detector, self._rectify(grey_of(frame.rgb), frame.lens))
        return TagFrame(frame.stamp, tags, frame.lens.rectified)


def tags_in_photograph(rgb: Image, family: str) -> tuple[Tag, ...]:
    """In the picture as it is, by id and then from left to right. An id may occur many times."""
    grey = grey_of(rgb)
    decimation = math.ceil(math.sqrt(grey.size / _SEARCHED_PIXELS))
    # Refining edges wins back what decimation loses; without that, it only loses small tags.
    tags = find_tags(new_detector(family, decimation, refine_edges=decimation > 1), grey)
    return tuple(sorted(tags, key=lambda tag: (tag.id, tag.corners[:, 0].mean())))


def new_detector(family: str, decimation: float, refine_edges: bool = True) -> Detector:
    detector = Detector(families=family, quad_decimate=decimation, refine_edges=refine_edges)
    detector.tag_detector_ptr.contents.decode_sharpening = _SHARPENING
    return detector


def find_tags(detector: Detector, grey: Image) -> tuple[Tag, ...]:
    return tuple(
        Tag(found.tag_id, found.corners - PIXEL_CENTRE, found.hamming, found.decision_margin)
        for found in detector.detect(grey)
    )
