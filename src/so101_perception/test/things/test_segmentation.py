"""A thing on a cutting mat, as the wrist camera sees it."""

import cv2
import numpy as np
import pytest

from so101_perception.things.segmentation import segment


def test_a_mats_lines_count_toward_its_brightness():
    rgb = np.full((240, 320, 3), (30, 120, 85), np.uint8)
    for offset in range(2):
        rgb[7 + offset :: 15], rgb[:, 7 + offset :: 15] = (170, 215, 195), (170, 215, 195)
    level = rgb.mean()
    rgb[95:146, 140:206] = 190
    found = segment(cv2.GaussianBlur(rgb, (0, 0), 0.7), np.ones((240, 320), bool), line=7)
    assert found.level == pytest.approx(level, rel=0.06)
