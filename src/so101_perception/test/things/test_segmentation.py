"""Things on a cutting mat and on a white table."""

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


def test_a_grey_things_shaded_side_belongs_to_it_and_its_shadow_does_not():
    grey = np.full((240, 320), 200, np.uint8)
    front, side, shadow = np.s_[90:140, 80:120], np.s_[90:140, 120:170], np.s_[140:180, 80:170]
    grey[front], grey[side], grey[shadow] = 60, 85, 125
    blurred = cv2.GaussianBlur(np.dstack([grey] * 3), (0, 0), 2.2)  # No edge is sharp.
    things = segment(blurred, np.ones((240, 320), bool)).things
    past_the_blur = np.s_[6:-6, 6:-6]
    assert things[front][past_the_blur].all()
    assert things[side][past_the_blur].all()
    assert not things[shadow][past_the_blur].any()
