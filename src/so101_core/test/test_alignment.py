import json

import numpy as np
import pytest

from so101_core.alignment import Alignment, load_alignment, save_alignment, stored_alignment
from so101_core.errors import BadInputError
from so101_core.fitted_with import FittedWith
from so101_core.frames import from_rpy
from so101_core.kinematics import load_model
from so101_core.mounts import MOUNTS
from so101_core.paths import PathPlanner

FITTED = Alignment(
    calibration="0123456789ab",
    zeros=(0.1, -0.05, 0.02, 0, -0.08),
    sag=(0, 0.01, 0.005, 0, 0),
    play=(0, 0.004, 0, 0, 0),
    base_shift=(0.008, -0.004, 0.001),
    base_tilt=(0.01, -0.02),
    camera_shift=(0.001, 0.002, -0.003),
    camera_turn=(0.03, 0, -0.01),
    stamp_delay=0.04,
    tag_scale=1.01,
)


@pytest.fixture
def path(tmp_path):
    save_alignment(FITTED, tmp_path / "alignment-0123456789ab.json")
    return tmp_path / "alignment-0123456789ab.json"


def test_an_alignment_is_found_by_its_calibration_and_by_no_other(path):
    assert stored_alignment(path.parent, "0123456789ab") == FITTED
    assert not stored_alignment(path.parent, "ba9876543210").fitted


def test_a_file_as_an_editor_saves_it_reads_the_same(path):
    text = path.read_text().replace('"zeros"', '"Zeros"').replace("0.001", "1e-3")
    path.write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    assert load_alignment(path) == FITTED


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"version": 4}, "has format version 4, and this so101 reads .* Upgrade"),
        ({"format": "so101-calibration"}, "is not an alignment"),
        ({"zeros": [0, 4.5, 0, 0, 0]}, r"zeros\.1: .* 0\.35\. Delete it, or run 'so101 align'"),
        ({"zeros": [0, 0]}, "zeros"),
        ({"tag_scale": float("nan")}, "tag_scale"),
        ({"zero": 0}, "zero: Extra inputs"),
    ],
)
def test_a_wrong_file_is_refused_with_the_key_and_the_remedy(path, change, words):
    path.write_text(json.dumps(json.loads(path.read_text()) | change))
    with pytest.raises(BadInputError, match=words):
        load_alignment(path)


def test_a_stretched_arm_hangs_lower_than_its_encoders_say():
    model, stretched = load_model(), np.array([0, 1.2, -1.2, 0, 0, 0])
    saggy = Alignment(sag=FITTED.sag, play=FITTED.play)
    true = stretched + saggy.joint_correction(model, stretched)
    assert -0.008 < model.tool_pose(true)[2, 3] - model.tool_pose(stretched)[2, 3] < -0.004


def test_the_model_has_the_tilt_and_the_mount_and_the_table_moves_the_other_way(config):
    q, plain, aligned = np.array([0.4, 0.3, -0.2, 0.9, -1.0]), load_model(), FITTED.config(config)
    tilt, mount = (
        from_rpy((0, 0, 0), (0.01, -0.02, 0)),
        from_rpy(FITTED.camera_shift, (0.03, 0, -0.01)),
    )
    assert FITTED.model(config).camera_pose(q) == pytest.approx(tilt @ plain.camera_pose(q) @ mount)
    assert (*aligned.table.centre, aligned.table.height) == pytest.approx((0.272, 0.004, -0.0034))
    assert aligned.pbvs.stamp_delay == 0.04
    assert Alignment().config(config) == config


def test_correcting_the_configuration_afterwards_does_not_count_the_error_twice(config):
    raised = FITTED.model_copy(
        update={"base_shift": (0.008, -0.004, 0.012), "fitted_with": FittedWith.of(config)}
    )
    corrected = config.changed("table", height=config.table.height - 0.012, centre=(0.272, 0.004))
    raised.require_same_rig(corrected)
    assert raised.config(corrected).table == raised.config(config).table
    assert raised.config(corrected).table.height == pytest.approx(-0.0144)


@pytest.mark.parametrize(
    ("section", "key", "value"),
    [("table", "height", 0.02), ("arm", "camera_mount", "hex_nut"), ("table", "tag_offset", 0.2)],
)
def test_another_rig_than_the_aligned_one_is_refused_by_its_key(config, section, key, value):
    aligned = FITTED.model_copy(update={"fitted_with": FittedWith.of(config)})
    with pytest.raises(BadInputError, match=f"{section}.{key} was .* run 'so101 align' again"):
        aligned.require_same_rig(config.changed(section, **{key: value}))


def test_version_1_is_bound_to_the_configuration_with_which_it_is_first_read(config, path):
    old = json.loads(path.read_text()) | {"version": 1}
    for key in ("fitted_with", "picture_turns", "mirrored", "corner_tags"):
        del old[key]
    path.write_text(json.dumps(old))
    first, later = (config.changed("table", height=height) for height in (-0.01, -0.011))
    bound = stored_alignment(path.parent, FITTED.calibration, first)
    assert bound.model_copy(update={"fitted_with": None}) == FITTED
    again = stored_alignment(path.parent, FITTED.calibration, later)
    assert again.config(later).table.height == pytest.approx(-0.011)


def test_an_alignment_under_another_arms_name_is_refused(path):
    path.rename(path.with_name("alignment-ba9876543210.json"))
    with pytest.raises(BadInputError, match="was fitted to calibration '0123456789ab'"):
        stored_alignment(path.parent, "ba9876543210")


@pytest.mark.parametrize("zero_deg", [-100, -45, 0, 45, 100])
@pytest.mark.parametrize("mount", MOUNTS)
def test_home_keeps_to_the_travel_that_the_encoders_seam_leaves(config, mount, zero_deg):
    config = config.changed("arm", camera_mount=mount)
    model = Alignment(zeros=(0, 0, 0, 0, np.radians(zero_deg))).model(config)
    paths, stops = PathPlanner(model, config), config.arm.nominal
    for roll in (paths.home[4], paths.park[4], model.lower[4], model.upper[4]):
        assert abs(np.degrees(roll) - zero_deg) < 179
        assert stops.lower[4] <= roll <= stops.upper[4]
