import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from so101_core import frames
from so101_core.layout import CUBE_TURNS, cube_tags, lean, relabel

vectors = st.tuples(*[st.floats(-3, 3)] * 3).map(np.array)
poses = st.builds(frames.from_rpy, vectors, vectors)
repeatable = settings(max_examples=40, derandomize=True, deadline=None, database=None)


def close(value):
    return pytest.approx(value, abs=1e-9)


@repeatable
@given(poses, poses, vectors)
def test_poses_compose_and_invert(a_from_b, b_from_c, point):
    assert frames.inverse(a_from_b) == close(np.linalg.inv(a_from_b))
    in_steps = frames.apply(a_from_b, frames.apply(b_from_c, point))
    assert frames.apply(a_from_b @ b_from_c, point) == close(in_steps)


@repeatable
@given(poses)
def test_a_pose_survives_being_a_quaternion(pose):
    assert frames.from_quaternion(pose[:3, 3], frames.quaternion(pose)) == close(pose)


def test_a_quaternion_ends_with_w():
    half = math.sqrt(0.5)
    assert frames.quaternion(frames.turn_z(math.pi / 2)) == close([0, 0, half, half])


def test_roll_comes_before_yaw_about_fixed_axes():
    pose = frames.from_rpy((1, 2, 3), (math.pi / 2, 0, math.pi / 2))
    assert frames.apply(pose, np.eye(3)) == close(np.array([[1, 3, 3], [1, 2, 4], [2, 2, 3]]))


@repeatable
@given(poses, st.floats(-3, 3), st.floats(0, 1))
def test_a_blend_moves_and_turns_evenly(start, angle, share):
    def moved(part):
        return start @ frames.transform((part, 0, 0)) @ frames.turn_z(part * angle)

    assert frames.blend(start, moved(1), share) == close(moved(share))


@repeatable
@given(vectors, vectors)
def test_cross_is_numpys(a, b):
    assert frames.cross(np.array([a, b]), b) == close(np.cross([a, b], b))


def test_shorten_keeps_the_direction_and_leaves_short_vectors():
    assert frames.shorten(np.array([3.0, 4, 0]), 1) == close([0.6, 0.8, 0])
    assert frames.shorten(np.array([3.0, 4, 0]), 6) == close([3, 4, 0])


@repeatable
@given(st.floats(-3.1, 3.1), st.integers(-5, 5))
def test_wrap_removes_whole_turns(angle, turns):
    assert frames.wrap(angle + turns * math.tau) == close(angle)


def test_a_cube_has_24_ways_to_lie():
    assert len({turn.astype(int).tobytes() for turn in CUBE_TURNS}) == 24
    assert np.linalg.det(CUBE_TURNS) == close(np.ones(24))


def test_relabelling_undoes_every_symmetry_of_the_cube():
    pose = frames.from_rpy((0.2, 0.1, 0), (0.1, -0.2, 0.6))
    for turn in CUBE_TURNS:
        assert relabel(pose @ frames.transform(rotation=turn), np.eye(4)) == close(pose)


def test_lean_ignores_which_face_is_up():
    tipped = frames.from_rpy((0, 0, 0), (0.3, 0, 1.0))[:3, :3]
    assert [lean(tipped @ turn) for turn in CUBE_TURNS] == close([0.3] * 24)


def test_the_cubes_tags_face_outward_in_the_documented_order(config):
    normals = [(1, 0, 0), (0, 1, 0), (-1, 0, 0), (0, -1, 0), (0, 0, 1), (0, 0, -1)]
    for pose, normal in zip(cube_tags(config.cube).values(), np.array(normals), strict=True):
        assert pose[:3, 2] == close(normal)
        assert pose[:3, 3] == close(0.015 * normal)
        assert np.linalg.det(pose) == close(1)
