"""Finds AprilTags in a camera's picture."""

import cv2
import numpy as np
from pyapriltags import Detector

from so101_core.ports import Frame, Tag, TagFrame
from so101_perception.rectify import Rectifier

PIXEL_CENTRE = 0.5
"""The AprilTag library puts a pixel's centre at 0.5, where OpenCV and camera_info put it at 0."""

DECIMATION = {"wrist": 3.0, "overhead": 1.0}
"""The cube's tag is over 70 pixels wide at the wrist, and as few as 20 overhead."""


class TagDetector:
    def __init__(self, family: str, decimation: float) -> None:
        self._detector = Detector(families=family, quad_decimate=decimation)
        self._rectify = Rectifier()

    def detect(self, frame: Frame) -> TagFrame:
        grey = np.asarray(cv2.cvtColor(frame.rgb, cv2.COLOR_RGB2GRAY), np.uint8)
        tags = tuple(
            Tag(found.tag_id, found.corners - PIXEL_CENTRE, found.hamming, found.decision_margin)
            for found in self._detector.detect(self._rectify(grey, frame.lens))
        )
        return TagFrame(frame.stamp, tags, frame.lens.rectified)
