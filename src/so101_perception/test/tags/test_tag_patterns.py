import cv2
import numpy as np
import pytest

from so101_core.config import FAMILIES
from so101_core.ports import Frame, Lens
from so101_perception.tags.detector import TagDetector
from so101_perception.tags.tag_images import tag_image


def test_every_36h11_pattern_is_opencvs():
    dictionary = cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_APRILTAG_36h11)
    for tag in range(587):
        # OpenCV draws the family upside down, and without its white border.
        theirs = np.rot90(cv2.aruco.generateImageMarker(dictionary, tag, 8), 2) > 0
        assert np.array_equal(tag_image("tag36h11", tag), np.pad(theirs, 1, constant_values=True))


@pytest.mark.parametrize("family", FAMILIES)
def test_a_drawn_tag_is_detected_upright_at_its_corners(family):
    count, printed = FAMILIES[family]
    detector, lens = TagDetector(family, 1.0), Lens(240, 240, np.eye(3), np.zeros(5), np.eye(3))
    for tag in (0, 1, 15, count - 1):
        cells = tag_image(family, tag).repeat(16, axis=0).repeat(16, axis=1)
        grey = np.pad(cells, (240 - len(cells)) // 2, constant_values=True).astype(np.uint8) * 255
        (found,) = detector.detect(Frame(0.0, np.dstack([grey] * 3), lens)).tags
        corners = 119.5 + np.array([[-1, 1], [1, 1], [1, -1], [-1, -1]]) * len(cells) / printed / 2
        assert (found.id, found.hamming) == (tag, 0)
        assert found.corners == pytest.approx(corners, abs=0.25)


@pytest.mark.parametrize(("family", "tag"), [("tag36h11", 587), ("tagStandard41h12", -1)])
def test_an_id_outside_the_family_is_refused(family, tag):
    with pytest.raises(ValueError, match=f"{family} has no id {tag}"):
        tag_image(family, tag)
