import cv2
import numpy as np
import pytest

from so101_core.errors import BadInputError
from so101_core.ports import Lens
from so101_perception.intrinsics.rectify import Rectifier

MATRIX = np.array([[550, 0, 325.0], [0, 560, 236.0], [0, 0, 1]])
RECTIFIED = np.array([[500, 0, 319.5], [0, 500, 239.5], [0, 0, 1]])
RAYS = np.array([[x, y, 1] for x in (-0.55, -0.2, 0.1, 0.55) for y in (-0.4, 0.05, 0.4)])


def spots(lens):
    """A picture of a bright spot along each ray."""
    zero = np.zeros(3)
    pixels = cv2.projectPoints(RAYS, zero, zero, lens.matrix, lens.distortion)[0][:, 0]
    x, y = np.meshgrid(np.arange(lens.width), np.arange(lens.height))
    return sum(250 * np.exp(-((x - u) ** 2 + (y - v) ** 2) / 8) for u, v in pixels).astype(np.uint8)


def test_correction_puts_each_ray_where_a_pinhole_would_also_after_the_lens_changes():
    rectify = Rectifier()
    for distortion in ([-0.43, 0.2, 0.002, -0.001, -0.05], [-0.1, 0, 0, 0, 0], [0.0] * 5):
        lens = Lens(640, 480, MATRIX, np.array(distortion), RECTIFIED)
        picture = rectify(spots(lens), lens)
        for x, y, _ in RAYS @ RECTIFIED.T:
            left, top = round(x) - 12, round(y) - 12
            sums = cv2.moments(picture[top : top + 25, left : left + 25])
            centre = left + sums["m10"] / sums["m00"], top + sums["m01"] / sums["m00"]
            assert centre == pytest.approx((x, y), abs=0.1)


def test_a_picture_of_another_size_than_the_calibrations_is_refused():
    lens = Lens(640, 480, MATRIX, np.zeros(5), MATRIX)
    with pytest.raises(BadInputError, match="is 1280x720, but its calibration is for 640x480"):
        Rectifier()(np.zeros((720, 1280), np.uint8), lens)
