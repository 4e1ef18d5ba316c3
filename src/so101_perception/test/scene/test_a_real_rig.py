"""Photographs of someone else's rig. The reference points are model-labelled."""

import math

import cv2
import numpy as np
import pytest

from so101_core.frames import inverse, transform
from so101_core.layout import square_corners
from so101_core.ports import Frame
from so101_perception.intrinsics.lenses import nominal_lens
from so101_perception.objects.plate_edges import find_plate
from so101_perception.scene.estimator import SceneEstimator
from so101_perception.tags.detector import TagDetector
from so101_perception.tags.pnp import project

FAMILY = "tagStandard41h12"
PLATE_CORNERS = np.array([(255.1, 106.6), (272.4, 154.6), (218.4, 168.9)])
"""In the overhead picture. The gripper hides the fourth."""


@pytest.fixture
def photograph(shared_data, config):
    def load(name):
        rgb = cv2.imread(str(shared_data / f"photos/tagged-rig/{name}.jpg"), cv2.IMREAD_COLOR_RGB)
        camera = config.cameras.overhead.model_copy(update={"width": 400, "height": 300})
        frame = Frame(0.0, rgb, nominal_lens(camera))
        return frame, TagDetector(FAMILY, 1.0).detect(frame)

    return load


def test_the_corner_tags_and_the_plate_are_found_from_above(photograph, config):
    frame, tags = photograph("overhead")
    assert sorted(tag.id for tag in tags.tags) == [12, 13, 14, 15]
    theirs = config.changed("tags", family=FAMILY).changed("table", tag_size=0.04 * 5 / 9)
    scene = SceneEstimator(theirs).estimate(frame, tags)
    square = square_corners(inverse(scene.camera) @ scene.plate, config.plate.size)
    corners = project(tags.matrix, square)
    # Against its corner tags, their plate is about 7 % smaller than the configuration has it.
    assert np.linalg.norm(corners[:, None] - PLATE_CORNERS, axis=2).min(axis=0).max() < 4
    eye, opposite = scene.camera[:3, 3], np.column_stack([PLATE_CORNERS[[0, 2]], (1, 1)])
    rays = opposite @ np.linalg.inv(tags.matrix).T @ scene.camera[:3, :3].T
    centre = np.mean(eye + rays * (scene.plate[2, 3] - eye[2]) / rays[:, 2:], axis=0)
    assert math.dist(centre, scene.plate[:3, 3]) < 0.003


def test_both_faces_of_the_held_cube_are_found(photograph):
    assert sorted(tag.id for tag in photograph("wrist")[1].tags) == [0, 5]


@pytest.mark.parametrize("wrong_by", [(0.012, -0.008), (-0.01, 0.015)])
def test_the_wrist_finds_the_plate_from_the_edges_that_show(photograph, wrong_by):
    frame, _ = photograph("wrist")
    # Its top corner, two points on the edges that meet there, and its bottom corner.
    top, left, right, bottom = (120.4, 82.7), (0.0, 147.4), (180.0, 168.0), (67.3, 275.0)
    towards = np.cross(np.cross((*top, 1), (*left, 1)), np.cross((0, 193, 1), (*bottom, 1)))
    beneath = np.cross(np.cross((*top, 1), (*right, 1)), np.cross((*bottom, 1), (150, 232, 1)))
    pixels = np.array([bottom, beneath[:2] / beneath[2], top, towards[:2] / towards[2]])
    square, matrix = square_corners(np.eye(4), 0.1), frame.lens.matrix
    _, turn, place = cv2.solvePnP(square, pixels, matrix, None, flags=cv2.SOLVEPNP_IPPE)
    truth = transform(place.ravel(), cv2.Rodrigues(turn)[0])
    free = np.ones((300, 400), np.uint8)
    jaws_and_cube = np.array([(55, 300), (135, 200), (165, 165), (260, 165), (330, 300)])
    cv2.fillConvexPoly(free, jaws_and_cube.astype(np.int32), (0,))
    centre = find_plate(frame, truth @ transform((*wrong_by, 0)), 0.1, free)
    assert math.dist(project(matrix, centre), project(matrix, truth[:3, 3])) < 6  # of 0.55 mm
