"""The wrist camera's mounts, against the maker's measures and against each other."""

import math

import numpy as np
import pytest

from so101_core.collision import CollisionModel
from so101_core.config import load_config
from so101_core.errors import BadInputError
from so101_core.frames import from_rpy, inverse
from so101_core.kinematics import load_model
from so101_core.mounts import MOUNTS
from so101_core.paths import PathPlanner


def in_gripper(model):
    q = np.zeros(6)
    return inverse(model.link_pose(q, "gripper_link")) @ model.camera_pose(q)


@pytest.mark.parametrize("mount", MOUNTS)
def test_each_camera_has_the_fingertips_low_in_its_picture(mount):
    x, y, z = inverse(load_model("so101", mount).tool_from_camera())[:3, 3]
    assert 0 < math.degrees(math.atan2(y, z)) < 23
    assert abs(x) < 0.3 * z


def test_the_makers_two_lie_across_the_gripper_and_lean_by_25_deg():
    one, other = (in_gripper(load_model("so101", name)) for name in ("hex_nut", "integrated"))
    assert one[:3, 3] == pytest.approx(other[:3, 3] * (1, -1, 1))
    assert np.degrees(np.arccos([-one[2, 2], -other[2, 2]])) == pytest.approx([25, 25])


@pytest.mark.parametrize("model", ["so101", "so100"])
@pytest.mark.parametrize("mount", MOUNTS)
def test_at_home_the_camera_is_on_top_and_the_way_to_park_is_free(config, model, mount):
    config = config.changed("arm", model=model, camera_mount=mount)
    arm = config.arm.nominal
    paths = PathPlanner(arm, config)
    assert arm.camera_pose(paths.home)[2, 3] > arm.tool_pose(paths.home)[2, 3] + 0.03
    assert paths.free_move(np.append(paths.home, 0), paths.park).duration > 0


def test_a_mounts_own_shape_is_what_collides():
    rng, counts = np.random.default_rng(0), dict.fromkeys(MOUNTS, 0)
    models = {name: CollisionModel(load_model("so101", name)) for name in MOUNTS}
    for _ in range(300):  # folded, with the roll at which only the integrated camera is beneath
        q = np.array([0, *rng.uniform((-1.7, 1.0, 0.5), (-0.5, 1.6, 1.6)), -1.52, 0])
        for name, collisions in models.items():
            counts[name] += "camera" in "".join(collisions.touching(q) or ())
    assert counts["integrated"] > 20 + max(counts["hex_nut"], counts["menagerie"])


def test_a_pose_of_the_owners_own_places_the_camera(tmp_path):
    pose = [0.0, 0.08, -0.01, 2.6, 0.0, 0.0]
    (path := tmp_path / "mine.yaml").write_text(f"arm: {{camera_pose: {pose}}}")
    assert in_gripper(load_config(path).arm.nominal) == pytest.approx(from_rpy(pose[:3], pose[3:]))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("camera_mount: hexnut", "hex_nut"),
        ("camera_pose: [0, 0.08]", "camera_pose"),
        ("camera_pose: [0, 80, -10, 2.6, 0, 0]", "camera_pose"),
    ],
)
def test_a_wrong_mount_is_refused(tmp_path, text, words):
    (path := tmp_path / "mine.yaml").write_text(f"arm: {{{text}}}")
    with pytest.raises(BadInputError, match=words):
        load_config(path)
