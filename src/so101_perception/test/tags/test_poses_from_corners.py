"""The cube's and the overhead camera's pose, from corners that OpenCV projects."""

import math
from dataclasses import replace

import cv2
import numpy as np
import pytest

from so101_core.frames import UP, from_rpy, inverse, rotation_vector, transform, turn_z
from so101_core.layout import CUBE_TURNS, cube_tags, square_corners, table_tags
from so101_core.ports import Tag, TagFrame
from so101_perception.objects.cube import CubeLocator
from so101_perception.scene.table import CameraLocator

MATRIX = np.array([[800, 0, 639.5], [0, 800, 359.5], [0, 0, 1]])
OVERHEAD = from_rpy((0.6, 0.01, 0.64), (math.radians(205), 0.02, math.pi / 2))


def seen(camera_from_thing, layout, size, noise=0.0, rng=None):
    tags = []
    for tag, thing_from_tag in layout.items():
        pose, zero = camera_from_thing @ thing_from_tag, np.zeros(3)
        if pose[:3, 2] @ pose[:3, 3] < -0.3 * np.linalg.norm(pose[:3, 3]):
            corners = cv2.projectPoints(square_corners(pose, size), zero, zero, MATRIX, None)[0]
            tags.append(Tag(tag, corners[:, 0] + (rng.normal(0, noise, (4, 2)) if noise else 0)))
    return TagFrame(0.0, tuple(tags), MATRIX)


def miss(found, true):
    """Millimetres and degrees."""
    difference = inverse(true) @ found
    turn = np.linalg.norm(rotation_vector(difference))
    return 1e3 * np.linalg.norm(difference[:3, 3]), math.degrees(turn)


def looking_down(tilt, distance):
    """base_from_camera, for a camera aimed at the origin."""
    return from_rpy((0, 0, 0), (math.pi + tilt, 0, 0)) @ transform((0, 0, -distance))


class TestCube:
    @pytest.fixture
    def see(self, config):
        rng, layout = np.random.default_rng(0), cube_tags(config.cube)
        return lambda pose, noise=0.0: seen(pose, layout, config.cube.tag_size, noise, rng)

    @pytest.mark.parametrize("tilt_deg", [0, 8, 30, 60])
    def test_no_face_flips_under_noise(self, config, see, tilt_deg):
        locator, camera = CubeLocator(config.cube), looking_down(math.radians(tilt_deg), 0.25)
        for index, turn in enumerate(CUBE_TURNS):
            true = inverse(camera) @ turn_z(0.4 * index) @ transform(rotation=turn)
            mm, deg = miss(locator.in_camera(see(true, 0.15), UP @ camera[:3, :3]), true)
            assert mm < 2.5
            assert deg < (1.5 if tilt_deg >= 30 else 7)

    def test_a_face_seen_exactly_square_on_has_a_pose(self, config, see):
        for turn in CUBE_TURNS:
            true = transform((0, 0, 0.15), turn)
            found = CubeLocator(config.cube).in_camera(see(true), -UP)
            assert miss(found, true) == pytest.approx((0, 0), abs=0.01)

    def test_a_face_that_disagrees_with_the_largest_is_left_out(self, config, see):
        camera = looking_down(0.6, 0.2)
        frame = see(inverse(camera))
        side, top = frame.tags
        cut = replace(side, corners=side.corners + np.array([[0, 0], [-14, 0], [-14, 0], [0, 0]]))
        found = CubeLocator(config.cube).in_camera(replace(frame, tags=(cut, top)), camera[2, :3])
        assert miss(found, inverse(camera)) == pytest.approx((0, 0), abs=0.01)

    def test_other_tags_and_misshapen_ones_are_no_cube(self, config):
        square = np.array([[600, 400], [700, 400], [700, 300], [600, 300.0]])
        locator = CubeLocator(config.cube)
        for tag in (Tag(12, square), Tag(0, square + np.array([[0, 0], [0, 0], [60, 0], [0, 0]]))):
            assert locator.in_camera(TagFrame(0.0, (tag,), MATRIX), -UP) is None
            assert locator.lying_flat(TagFrame(0.0, (tag,), MATRIX), OVERHEAD, 0.015) is None

    def test_from_overhead_every_way_of_lying_is_told_apart(self, config, see):
        rng, locator = np.random.default_rng(1), CubeLocator(config.cube)
        for turn in CUBE_TURNS:
            x, y, yaw = rng.uniform((0.1, -0.2, -3), (0.45, 0.2, 3))
            true = from_rpy((x, y, 0.015), (0, 0, yaw)) @ transform(rotation=turn)
            found = locator.lying_flat(see(inverse(OVERHEAD) @ true, 0.2), OVERHEAD, 0.015)
            mm, deg = miss(found, true)
            assert mm < 0.5
            assert deg < 1.5

    def test_a_cube_in_the_air_is_not_lying_on_the_table(self, config, see):
        frame = see(inverse(OVERHEAD) @ transform((0.3, 0, 0.15)))
        assert CubeLocator(config.cube).lying_flat(frame, OVERHEAD, 0.015) is None


class TestOverheadCamera:
    @pytest.fixture
    def see(self, config):
        def tags(camera, *ids):
            layout = {tag: pose for tag, pose in table_tags(config.table).items() if tag in ids}
            return seen(inverse(camera), layout, config.table.tag_size)

        return tags

    @pytest.mark.parametrize("ids", [(12, 13, 14, 15), (12, 13), (12, 14), (12, 15)])
    def test_two_corner_tags_are_enough(self, config, see, ids):
        found = CameraLocator(config).update(see(OVERHEAD, *ids))
        assert miss(found, OVERHEAD) == pytest.approx((0, 0), abs=0.01)

    def test_one_corner_tag_is_not(self, config, see):
        assert CameraLocator(config).update(see(OVERHEAD, 12)) is None

    def test_hidden_tags_are_remembered_until_the_camera_moves(self, config, see):
        locator, moved = CameraLocator(config), transform((0, 0.01, 0)) @ OVERHEAD
        locator.update(see(OVERHEAD, 12, 13, 14, 15))
        assert miss(locator.update(see(OVERHEAD, 12)), OVERHEAD) == pytest.approx((0, 0), abs=0.01)
        assert locator.update(see(moved, 12)) is None
        assert miss(locator.update(see(moved, 12, 15)), moved) == pytest.approx((0, 0), abs=0.01)

    def test_a_picture_without_corner_tags_vouches_for_no_pose(self, config, see):
        locator = CameraLocator(config)
        locator.update(see(OVERHEAD, 12, 13, 14, 15))
        assert locator.update(see(OVERHEAD)) is None

    def test_tags_in_the_wrong_corners_give_no_pose(self, config, see):
        swapped = config.changed("table", tag_ids=(13, 12, 14, 15))
        assert CameraLocator(swapped).update(see(OVERHEAD, 12, 13, 14, 15)) is None
