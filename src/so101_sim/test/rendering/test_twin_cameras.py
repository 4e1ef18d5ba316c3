import math
import os
import subprocess
import sys
from contextlib import closing
from dataclasses import replace

import cv2
import numpy as np
import pytest

from so101_core.frames import apply, inverse
from so101_core.layout import square_corners, table_tags
from so101_sim.rendering.optics import Optics, distort
from so101_sim.twin import Twin
from so101_sim.world.camera_mounts import nominal_overhead_pose
from so101_sim.world.profiles import PROFILES
from so101_sim.world.rig import sample_rig
from so101_sim.world.scenario import sample_scenario

COEFFICIENTS = np.array([-0.43, 0.20, 0, 0, -0.05])


def true_matrix(width, height):
    focal = height / 2 / math.tan(math.radians(47 / 2))
    return np.array([[focal, 0, (width - 1) / 2], [0, focal, (height - 1) / 2], [0, 0, 1]])


def through_the_lens(points, width, height):
    zero = np.zeros(3)
    return cv2.projectPoints(points, zero, zero, true_matrix(width, height), COEFFICIENTS)[0][:, 0]


def optics_of(config, camera="wrist", **conditions):
    scenario = sample_scenario(config, PROFILES["measured"], 0)
    conditions = {"noise_sigma": 0, "blur_sigma_px": 0, "brightness": 1} | conditions
    flaws = getattr(scenario.rig, f"{camera}_camera")
    return Optics(
        getattr(config.cameras, camera), flaws, replace(scenario.conditions, **conditions)
    )


def spot(optics, ray):
    """OpenGL's picture, upside down, of a bright spot along the ray."""
    (width, height), (u, v, _) = optics.pinhole_size, optics.pinhole @ ray
    across, down = np.arange(width) - u, np.arange(height)[::-1] - v
    return np.rint(250 * np.outer(np.exp(-(down**2) / 18), np.exp(-(across**2) / 18))).astype("u1")


def develop(optics, picture, shift=0.0, seed=0):
    motion = np.array([[1, 0, shift], [0, 1, 0], [0, 0, 1.0]])
    return optics.develop(picture, motion, np.random.default_rng(seed))


@pytest.mark.parametrize(("camera", "size"), [("wrist", (640, 480)), ("overhead", (1280, 720))])
def test_the_rendered_distortion_is_opencvs(config, camera, size):
    optics = optics_of(config, camera)
    wide = 1.15 * size[0] / 2 / true_matrix(*size)[0, 0] - 0.05
    rays = np.array([[0, 0, 1], [0.3, -0.1, 1], [-wide, 0.42, 1], [wide, -0.42, 1]])
    for ray, pixel in zip(rays, through_the_lens(rays, *size), strict=True):
        picture = develop(optics, spot(optics, ray))
        sums = cv2.moments(picture)
        assert picture.shape == size[::-1]
        assert np.array([sums["m10"], sums["m01"]]) / sums["m00"] == pytest.approx(pixel, abs=0.1)


def test_the_distortion_never_folds_back():
    assert np.diff(distort(np.linspace(0, 3, 3001), (-0.43, 0.2, -0.05))).min() > 3e-4


def test_the_controller_is_told_the_rigs_wrong_intrinsics(config):
    flaws, told = sample_rig(config, PROFILES["measured"], 0).wrist_camera, optics_of(config).lens
    true = true_matrix(640, 480)
    assert np.diag(told.matrix)[:2] / true[0, 0] == pytest.approx(flaws.focal_scale, abs=2e-5)
    assert told.matrix[:2, 2] - true[:2, 2] == pytest.approx(flaws.centre_error_px)
    assert told.distortion == pytest.approx(COEFFICIENTS)


def test_noise_and_brightness_have_their_size_and_noise_changes_with_each_frame(config):
    optics = optics_of(config, noise_sigma=3, brightness=0.8)
    grey = np.full((*optics.pinhole_size[::-1], 3), 150, np.uint8)
    first, second = (develop(optics, grey, seed=seed).astype(float) for seed in (0, 1))
    assert (first.mean(), first.std()) == pytest.approx((120, 3), abs=0.05)
    assert (first - second).std() == pytest.approx(3 * math.sqrt(2), abs=0.05)


@pytest.mark.parametrize(
    ("blur", "shift", "variances"), [(1.1, 0, (1.1**2, 1.1**2)), (0, 12, (12**2 / 12, 0))]
)
def test_blur_and_motion_spread_a_spot_by_their_variance(config, blur, shift, variances):
    def spread(optics, shift):
        sums = cv2.moments(develop(optics, spot(optics, (0, 0, 1)), shift))
        return np.array([sums["mu20"], sums["mu02"]]) / sums["m00"]

    added = spread(optics_of(config, blur_sigma_px=blur), shift) - spread(optics_of(config), 0)
    assert added == pytest.approx(variances, abs=0.3)


@pytest.mark.parametrize(("profile", "fewest"), [("ideal", 4), ("measured", 4), ("harsh", 2)])
def test_the_overhead_camera_is_high_enough_and_sees_the_corner_tags(config, profile, fewest):
    nominal = nominal_overhead_pose(config)
    assert nominal[:3, 2] == pytest.approx([-math.sin(0.43633), 0, -math.cos(0.43633)], abs=1e-5)
    corners = np.vstack([square_corners(tag, 0.05) for tag in table_tags(config.table).values()])
    for seed in range(200):
        camera = (
            nominal @ sample_rig(config, PROFILES[profile], seed).overhead_camera.mount.matrix()
        )
        pixels = apply(inverse(camera), corners) @ true_matrix(1280, 720).T
        assert camera[2, 3] - config.table.height >= 0.55
        inside = np.abs(pixels[:, :2] / pixels[:, 2:] - (639.5, 359.5)) < (640, 360)
        assert inside.reshape(4, 8).all(axis=1).sum() >= fewest


def test_a_frame_arrives_late_is_stamped_late_and_shows_the_past(config):
    with closing(Twin(config, sample_scenario(config, PROFILES["harsh"], 0))) as twin:
        flaws, cube = twin.scenario.rig.wrist_camera, twin.plant.data.joint("cube")
        height = twin.plant.model.joint("cube").qposadr[0] + 2
        cube.qpos[2], dropped = 10.0, twin.time
        twin.advance(0.3)
        stamps = [twin.exposure("wrist", 0.0).stamp]
        while len(stamps) < 8:
            twin.advance(0.002)
            if exposure := twin.exposure("wrist", stamps[-1]):
                stamps.append(exposure.stamp)
                # How far the cube has fallen tells when the picture was taken.
                start, middle, end = (
                    dropped + math.sqrt(2 * (10 - qpos[height]) / 9.81) for qpos in exposure.poses
                )
                assert twin.time - middle == pytest.approx(flaws.frame_delay_s, abs=0.004)
                assert exposure.stamp - middle == pytest.approx(flaws.stamp_delay_s, abs=0.003)
                assert end - start == pytest.approx(0.016, abs=0.002)
        assert np.diff(stamps) == pytest.approx([1 / 30] * 7)


def test_the_twin_renders_without_a_display_when_mujoco_was_imported_first():
    script = """
import mujoco
from so101_core.config import load_config
from so101_sim.world.profiles import PROFILES
from so101_sim.world.scenario import sample_scenario
from so101_sim.twin import Twin
twin = Twin(load_config(), sample_scenario(load_config(), PROFILES["ideal"], 0))
print(twin.renderer.render(twin.exposure("overhead", 0.0)).rgb.mean())
twin.close()
"""
    environment = {k: v for k, v in os.environ.items() if k not in ("MUJOCO_GL", "DISPLAY")}
    command = [sys.executable, "-c", script]
    assert float(subprocess.check_output(command, env=environment, timeout=120)) > 100
