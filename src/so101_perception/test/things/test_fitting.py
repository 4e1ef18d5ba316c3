"""Solids are measured from the outlines of corners that OpenCV projects."""

import itertools
import math

import cv2
import numpy as np
import pytest

from so101_perception.things.outlines import Outline
from so101_perception.things.thing import measure
from so101_perception.things.views import Tangents, View

MATRIX = np.array([[600.0, 0, 320], [0, 600, 240], [0, 0, 1]])
SPOT = np.array([0.22, 0.05, 0.0])


def ring(radius, z):
    turns = np.linspace(0, math.tau, 90)
    return np.column_stack([radius * np.cos(turns), radius * np.sin(turns), z + 0 * turns])


SHAPES = {
    "brick": (list(itertools.product((-0.03, 0.03), (-0.01, 0.01), (0, 0.015))), (60, 20, 15)),
    "wedge": (
        [(x, y, z) for x, z in ((-0.03, 0), (0.03, 0), (-0.03, 0.03)) for y in (-0.015, 0.015)],
        (60, 30, 30),
    ),
    "cylinder": (np.vstack([ring(0.012, 0), ring(0.012, 0.06)]), (24, 24, 60)),
    "bowl": (np.vstack([ring(0.04, 0), ring(0.065, 0.045)]), (130, 130, 45)),
}


def tangents_from(eye, points):
    ahead = (SPOT - eye) / np.linalg.norm(SPOT - eye)
    right = np.cross(ahead, (0, 0, 1)) / np.linalg.norm(ahead[:2])
    pose = np.eye(4)
    pose[:3] = np.column_stack([right, np.cross(ahead, right), ahead, eye])
    back = np.linalg.inv(pose)
    pixels, _ = cv2.projectPoints(points, cv2.Rodrigues(back[:3, :3])[0], back[:3, 3], MATRIX, None)
    hull = cv2.convexHull(pixels.astype(np.float32))[:, 0].astype(float)
    seen = np.zeros(len(hull), bool)
    return View(None, MATRIX, pose).tangents(Outline(hull, seen, seen, None, 0), SPOT)


@pytest.mark.parametrize("noun", SHAPES)
def test_two_views_give_its_shape_size_and_place(noun):
    rng, (corners, millimetres) = np.random.default_rng(1), SHAPES[noun]
    for yaw in rng.uniform(-math.pi, math.pi, 6):
        points = np.array(corners) @ cv2.Rodrigues(np.array([0, 0, yaw]))[0].T + SPOT
        eyes = np.array([(0.6, 0.2, 0.5), (0.17, 0.0, 0.25)])
        tangents = Tangents.joined([tangents_from(eye, points) for eye in eyes])
        guess = SPOT + np.append(rng.uniform(-0.015, 0.015, 2), 0)
        solid = measure(tangents, guess, math.sqrt(np.prod(millimetres[:2])) / 1e3)[0].solid
        assert solid.noun == noun
        assert math.dist(solid.base, SPOT) < 0.002
        size = [*sorted(solid.size[:2], reverse=True), solid.height]
        assert 1e3 * np.array(size) == pytest.approx(millimetres, abs=3)
