"""The fit on made-up views, whose pixels come from OpenCV's own projection."""

import math

import cv2
import numpy as np
import pytest

from so101_calibration.alignment.poses import PoseChooser
from so101_calibration.self_calibration.sheet_fit import SheetFitter, first_guesses
from so101_calibration.self_calibration.sheet_views import SheetView
from so101_core.alignment import Alignment
from so101_core.frames import apply, from_rpy, inverse, transform
from so101_core.ports import Lens
from so101_core.workcell import Workcell
from so101_perception.intrinsics.board import BoardView
from so101_perception.intrinsics.rectify import raw_pixels

MATRIX = np.array([[430.0, 0, 325], [0, 430, 233], [0, 0, 1]])
LENS = Lens(640, 480, MATRIX, np.array([-0.3, 0.1, 0.001, -0.0005, -0.02]), MATRIX)
ARM = Alignment(zeros=(0, 0.06, -0.05, 0.07, 1.1), picture_turns=3, base_shift=(0, 0, 0.004))
RGB = np.zeros((480, 640, 3), np.uint8)


def project(points):
    return cv2.projectPoints(points, np.zeros(3), np.zeros(3), MATRIX, LENS.distortion)[0][:, 0]


def views_of(config, scale=1.0, knock=(0, 0, 0)):
    """The sheet is knocked before the twelfth of 24."""
    rng, workcell, views = np.random.default_rng(1), Workcell(config, ARM), []
    chooser = PoseChooser(workcell, 0.03, 1.0)
    flat = SheetView(BoardView(np.arange(48), np.zeros((48, 2))), np.zeros((3, 6)), RGB).points
    sheet = from_rpy((0.3, 0.04, workcell.config.table.height), (0, 0, 0.7))
    while len(views) < 24:
        lying = transform(np.multiply(knock, len(views) >= 12)) @ sheet
        aim = apply(sheet, np.append(rng.uniform(-0.04, 0.04, 2), 0))
        if (pose := chooser.looking_at(aim, rng.uniform(-1, 1), 0.2, rng)) is None:
            continue
        camera = workcell.model.camera_pose(pose + ARM.zeros + rng.normal(0, 0.002, 5))
        seen = apply(inverse(camera) @ lying, flat * scale)
        pixels = project(seen) + rng.normal(0, 0.15, (48, 2))
        shown = np.all((pixels > 0) & (pixels < (640, 480)) & (abs(seen[:, :2]) < seen[:, 2:]), 1)
        motion = np.vstack([np.zeros((2, 6)), np.append(pose, 1.0)])
        views.append(SheetView(BoardView(np.flatnonzero(shown), pixels[shown]), motion, RGB))
    return views


def fitted(config, views):
    start, sheet = first_guesses(config, views)[0]
    fitter = SheetFitter(config, start, sheet, views)
    return fitter, fitter.fit()


def test_the_lens_model_is_opencvs():
    points = np.random.default_rng(0).uniform((-0.6, -0.6, 0.9), (0.6, 0.6, 2), (50, 3))
    assert raw_pixels(LENS, points) == pytest.approx(project(points))


def test_a_sheet_printed_small_gives_the_right_lens_zeros_and_table(config):
    fitter, fit = fitted(config, views_of(config, scale=0.95))
    assert fit.scale == pytest.approx(0.95, abs=0.004)
    assert fit.lens.matrix == pytest.approx(MATRIX, abs=2.5)
    assert fit.alignment.picture_turns == 3
    assert fit.alignment.zeros[:4] == pytest.approx(ARM.zeros[:4], abs=math.radians(0.8))
    assert fit.alignment.base_shift == pytest.approx(ARM.base_shift, abs=0.002)
    assert fitter.knock(fit) is None


def test_a_knock_of_5_mm_is_found_at_its_moment_and_allowed_for(config):
    fitter, fit = fitted(config, views_of(config, knock=(0.005, 0, 0)))
    assert fitter.knock(fit) == 12
    fitter.knocks = [12]
    before, after = (fit := fitter.fit(fit)).sheets
    assert (after - before)[:3, 3] == pytest.approx((0.005, 0, 0), abs=0.001)
    assert fitter.knock(fit) is None
