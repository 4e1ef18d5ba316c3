import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from so101_core.errors import BadInputError
from so101_core.joints import JOINTS
from so101_core.kinematics import load_model
from so101_data.units import from_ticks, to_ticks
from so101_hardware.calibration.joint_map import JointMap
from so101_hardware.calibration_file import load_record

TABLE = {
    name: {
        "id": i + 1,
        "drive_mode": 0,
        "homing_offset": 300 * i - 700,
        "range_min": 900,
        "range_max": 3200,
    }
    for i, name in enumerate(JOINTS)
}
TABLE["wrist_roll"] |= {"range_min": 0, "range_max": 4095}
TABLE["gripper"] |= {"range_min": 2000, "range_max": 3400}


def saved(folder, text, encoding="utf-8"):
    path = folder / "arm [bold].json"
    path.write_bytes(text.encode(encoding))
    return path


def changed(joint, **values):
    return json.dumps(TABLE | {joint: TABLE[joint] | values})


def test_every_published_file_is_read_or_explained(shared_data, cli):
    kinds = {"current": "lerobot", "old": "lerobot_old", "other": "phosphobot"}
    paths = sorted((shared_data / "calibration").rglob("*.json"))
    assert len(paths) >= 11
    for path in paths:
        run = cli("calibration", "check", path, "--json")
        assert run.json["kind"] == kinds[path.parent.name]
        if path.parent.name == "current":
            assert (run.status, run.json["joints"]) == (0, json.loads(path.read_text()))
        else:
            assert (run.status, run.json["usable"]) == (1, False)
            assert "cannot be converted. Run 'so101 calibrate --port PORT'" in run.err


def test_a_published_file_is_exported_as_it_came(shared_data, cli, tmp_path):
    source, out = shared_data / "calibration/current/b_follower.json", tmp_path / "new" / "b.json"
    assert cli("calibration", "export", source, "--out", out).status == 0
    assert out.read_text().strip() == source.read_text().strip()
    again = cli("calibration", "export", source, "--out", out)
    assert (again.status, "exists" in again.err) == (2, True)


def test_angles_are_lerobots_degrees(tmp_path):
    joints = JointMap(load_record(saved(tmp_path, json.dumps(TABLE))).calibration, load_model())
    angles = np.degrees(joints.angles(np.array([900, 1500, 2050, 2600, 3200, 2000])))
    lerobot = [(tick - 2050) * 360 / 4095 for tick in (900, 1500, 2050, 2600, 3202.5)]
    assert angles == pytest.approx([*lerobot, -10], abs=0.03)


def test_a_mirrored_gripper_is_shut_at_its_highest_tick(tmp_path):
    calibration = load_record(saved(tmp_path, changed("gripper", drive_mode=1))).calibration
    joints = JointMap(calibration, load_model())
    assert joints.ticks(np.radians([0, 0, 0, 0, 0, -10]))[5] == 3400
    assert joints.ticks(np.radians([0, 0, 0, 0, 0, 80]))[5] == 3400 - 1024


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (json.dumps(TABLE, indent=2).replace("\n", "\r\n"), "utf-8-sig"),
        (json.dumps(TABLE), "utf-16"),
        (json.dumps(TABLE).upper(), "utf-8"),
        (json.dumps(TABLE).replace("3200", "3.2e3").replace("900", '"900"'), "utf-8"),
        (json.dumps(dict(reversed(TABLE.items()))), "utf-8"),
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(tmp_path, text, encoding):
    clean = load_record(saved(tmp_path, json.dumps(TABLE)))
    assert load_record(saved(tmp_path, text, encoding)) == clean


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "is not JSON"),
        ("[1]", "is not a calibration of this arm"),
        ("[" * 30000, "may nest at most 8 deep"),
        (" " * 70000, "at most 64 KiB"),
        (json.dumps({k: v for k, v in TABLE.items() if k != "gripper"}), "no entry for gripper"),
        (changed("wrist_roll", homing_offset=2048), "wrist_roll.homing_offset is 2048. Allowed"),
        (changed("gripper", range_min=True), "gripper.range_min is True"),
        (changed("gripper", range_max=float("nan")), "gripper.range_max is nan"),
        (changed("gripper", range_max=1000), "range_min must be below its range_max"),
        (changed("elbow_flex", id=9), "elbow_flex.id is 9, and must be 3"),
        ('{"gripper": {}, "Gripper": {}}', "'gripper' is given twice"),
        ('{"format": "so101-calibration", "version": 2}', "version 2, and this so101 reads"),
    ],
    ids=range(12),
)
def test_a_wrong_file_is_refused_with_the_cause(tmp_path, text, words):
    path = saved(tmp_path, text)
    with pytest.raises(BadInputError) as refusal:
        load_record(path)
    assert words in str(refusal.value)
    assert str(path) in str(refusal.value)


def test_check_finds_a_range_that_no_arm_has(tmp_path, cli):
    run = cli("calibration", "check", saved(tmp_path, changed("gripper", range_min=5)), "--json")
    assert (run.status, run.json["usable"]) == (1, False)
    assert "gripper's range is 298 deg, and the joint turns about 110" in run.json["problems"][0]


values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(JOINTS), inner),
    max_leaves=5,
)


@settings(max_examples=200, deadline=None, derandomize=True)
@given(st.sampled_from(JOINTS), st.sampled_from(list(TABLE["gripper"])), values)
def test_any_value_is_refused_or_fits_the_servo(tmp_path_factory, joint, key, value):
    path = saved(tmp_path_factory.getbasetemp(), changed(joint, **{key: value}))
    try:
        calibration = load_record(path).calibration
    except BadInputError as error:
        message = str(error)
    else:
        message = joint
        assert all(abs(j.homing_offset) < 2048 and 0 < j.span < 4096 for j in calibration.joints)
    assert joint in message


def test_a_loaded_calibration_converts_a_datasets_units(tmp_path):
    calibration = load_record(saved(tmp_path, json.dumps(TABLE))).calibration
    ticks, percent = [900, 2050, 3200, 1475, 4095, 2700], [-100, 0, 100, -50, 100, 50]
    assert from_ticks(ticks, calibration, "percent") == pytest.approx(percent)
    assert to_ticks(percent, calibration, "percent").tolist() == ticks
