import re
import shutil
from dataclasses import replace
from urllib.parse import unquote

import numpy as np
import pytest
from foreign_datasets import FPS, SIZE, edit, foreign

from harness.synthetic import GAINS, TASK, Demonstration, demonstration, picture, samples
from so101_core.joints import ELBOW, FLEX, GRIPPER, LIFT, PAN, ROLL
from so101_data.check.run import check
from so101_data.reader import Dataset
from so101_data.spec import Picture, Spec
from so101_data.writer import DatasetWriter

DATA, ROWS = "data/chunk-000/file-000.parquet", "meta/episodes/chunk-000/file-000.parquet"
LATER = list(range(6, 12))


def shown(count=12, human=False, seed=0):
    return [demonstration(seed + n, FPS, human=human) for n in range(count)]


def films(episodes):
    return {
        name: [[picture(row, SIZE, camera) for row in each.state] for each in episodes]
        for camera, name in enumerate(("wrist", "top"))
    }


def found(root):
    codes = {}
    for finding in check(Dataset(root)).findings:
        codes.setdefault(finding.code, set()).update(finding.episodes)
    return {code: sorted(episodes) for code, episodes in codes.items()}


def both(change):
    return lambda each: Demonstration(change(each.state), change(each.action))


def joint(index, change):
    return lambda values: np.where(np.arange(6) == index, change(values), values)


def state(change):
    return lambda each: replace(each, state=change(each.state))


@pytest.mark.parametrize("human", [False, True])
@pytest.mark.parametrize(("count", "version"), [(1, "v3.0"), (8, "v2.1"), (100, "v3.0")])
def test_a_sound_dataset_has_no_findings(tmp_path, human, count, version):
    episodes = shown(count, human)
    assert found(foreign(tmp_path, episodes, films(episodes) if count < 9 else {}, version)) == {}


@pytest.mark.parametrize(
    ("code", "spoiled", "change"),
    [
        ("gripper_flat", [2, 3], both(joint(GRIPPER, lambda v: 20 + v / 20))),
        ("calibration_boundary", LATER, both(joint(ELBOW, lambda v: v + 25))),
        ("mixed_units", [9, 10], both(np.radians)),
        ("mixed_units", [4], state(lambda v: 2048 + v * 4096 / 360)),
        ("idle_start", [1, 5], both(lambda v: np.vstack([v[[0] * 30], v]))),
        ("joint_stuck", [7], state(joint(LIFT, lambda v: v[0]))),
        ("poor_tracking", [7], state(joint(ROLL, lambda v: v + 40))),
        (
            "joint_jump",
            [3],
            both(joint(ROLL, lambda v: v + 360 * (np.arange(len(v)) > 40)[:, None])),
        ),
        ("short_episode", [11], both(lambda v: v[:15])),
        ("start_gap", [2], state(joint(LIFT, lambda v: v + 40 / (1 + np.arange(len(v))[:, None])))),
        ("action_is_state", [1], lambda each: replace(each, action=each.state)),
        ("action_is_state", [1], lambda each: Demonstration(each.state[:-1], each.state[1:])),
        ("joint_at_limit", [5], both(joint(FLEX, lambda v: np.minimum(v * 2, 100)))),
        ("not_finite", [0], state(joint(PAN, lambda v: v * np.nan))),
    ],
)
@pytest.mark.parametrize("human", [False, True])
def test_a_fault_in_the_motion_is_named_with_its_episodes(tmp_path, human, code, spoiled, change):
    episodes = [change(each) if n in spoiled else each for n, each in enumerate(shown(12, human))]
    assert found(foreign(tmp_path, episodes)) == {code: spoiled}


def test_a_gripper_that_does_not_obey_is_laid_to_the_arm(tmp_path):
    episodes = list(map(state(joint(GRIPPER, lambda v: 2.0)), shown(2)))
    findings = check(Dataset(foreign(tmp_path, episodes))).findings
    assert [(f.code, f.source) for f in findings] == [
        ("gripper_flat", "arm"),
        ("joint_stuck", "arm"),
    ]


def test_a_small_shift_and_its_return_are_both_boundaries(tmp_path):
    shift = both(joint(LIFT, lambda v: v + 4))
    episodes = [shift(each) if n in LATER else each for n, each in enumerate(shown(18))]
    findings = check(Dataset(foreign(tmp_path, episodes))).findings
    assert [finding.episodes[0] for finding in findings] == [6, 12]
    assert "Between episodes 5 and 6, shoulder_lift shifts by +" in findings[0].evidence


def test_a_new_resting_pose_is_no_boundary(tmp_path):
    raised = both(joint(ROLL, lambda v: v + 15 * np.exp(-np.arange(len(v)) / 3)[:, None]))
    steady = map(both(joint(ROLL, lambda v: v / 20)), shown())
    assert found(foreign(tmp_path, [raised(e) if n > 5 else e for n, e in enumerate(steady)])) == {}


def test_a_roll_that_is_left_turned_is_no_new_calibration(tmp_path):
    turned = both(joint(ROLL, lambda v: v + 70))
    episodes = [turned(each) if n in LATER else each for n, each in enumerate(shown())]
    verdict = check(Dataset(foreign(tmp_path, episodes)))
    assert verdict.findings == []
    assert "joint_left_turned" in {each.code for each in verdict.advice}


def test_two_real_arms_are_judged_each_by_itself(shared_data, tmp_path):
    """Its videos are not published, and in episode 9 both arms wait for 4 s."""
    root = shutil.copytree(shared_data / "real-arms/two-arm/dataset", tmp_path / "copy")
    assert found(root) == {"missing_file": list(range(50)), "idle_start": [9]}

    def jam_and_recalibrate(rows):
        for row in rows:
            if row["episode_index"] == 3:
                row["observation.state"][6 + ELBOW] = 50.0
            for key in ("observation.state", "action") if row["episode_index"] >= 38 else ():
                row[key][6 + LIFT] += 12

    (root / DATA).chmod(0o644)
    edit(root / DATA, jam_and_recalibrate)
    findings = {f.code: f for f in check(Dataset(root)).findings}
    for code, episode in (("joint_stuck", 3), ("calibration_boundary", 38)):
        assert (findings[code].episodes[0], findings[code].evidence[:14]) == (
            episode,
            "The right arm.",
        )


def test_percent_among_degrees_is_told_from_a_new_calibration(tmp_path):
    degrees = list(map(both(lambda v: v * [1, 1.35, 1, 1, 0.5, 1]), shown()))
    percent = map(both(lambda v: v * [0.9, 0.955, 1, 1, 0.55, 1]), degrees[6:])
    assert found(foreign(tmp_path, [*degrees[:6], *percent])) == {"mixed_units": LATER}


def test_closing_by_habit_takes_the_same_pose_and_the_same_time(tmp_path):
    random, one = np.random.default_rng(0), demonstration(0, FPS)
    same = [both(lambda v: v + random.normal(0, 0.3, 6))(one) for _ in range(8)]
    assert found(foreign(tmp_path / "a", same)) == {"gripper_stereotyped": list(range(8))}
    slower = [demonstration(0, FPS, seconds) for seconds in range(6, 14)]
    verdict = check(Dataset(foreign(tmp_path / "b", slower)))
    assert verdict.findings == []
    assert "narrow_coverage" in {each.code for each in verdict.advice}
    assert found(foreign(tmp_path / "c", [one, *shown(2)])) == {"duplicate_episode": [1]}


def test_a_band_of_the_table_without_grasps(tmp_path):
    episodes = [each for each in shown(70) if abs(each.action[30, PAN]) > 27]
    assert list(found(foreign(tmp_path, episodes))) == ["coverage_gap"]


@pytest.mark.parametrize(
    ("code", "change"),
    [
        ("video_mismatch", lambda film: film[:-3]),
        ("video_frozen", lambda film: film[:40] + [film[40]] * 40),
        ("video_frozen", lambda film: film[:8] + [film[8]] * 4 + film[12:]),
        ("video_blank", lambda film: [rgb // 128 for rgb in film]),
        ("video_out_of_step", lambda film: [film[0]] * 6 + film[:-6]),
    ],
)
def test_video_that_disagrees_with_the_table(tmp_path, code, change):
    pictures = {"wrist": films(episodes := shown(3))["wrist"]}
    pictures["wrist"][1] = change(pictures["wrist"][1])
    assert found(foreign(tmp_path, episodes, pictures)) == {code: [1]}


@pytest.mark.parametrize(
    "seen",
    [lambda row: row / 25, lambda row: np.where(row[LIFT] < -45, row, 0) * (row[LIFT] + 45) / 30],
    ids=["from afar", "only near home"],
)
def test_a_picture_with_little_to_show_is_not_frozen(tmp_path, seen):
    episodes = shown(3)
    pictures = {"top": [[picture(seen(row), SIZE, 0) for row in each.state] for each in episodes]}
    assert found(foreign(tmp_path, episodes, pictures)) == {}


def test_a_short_teleoperation_of_ours_is_in_step(shared_data):
    assert found(shared_data.parent / "cases/short-teleop") == {}


def test_the_report_shows_the_worst_episode_first_with_its_video(tmp_path, cli):
    episodes = shown(3)
    episodes[2] = state(joint(LIFT, lambda v: v[0]))(episodes[2])
    root = foreign(tmp_path / "a #1", episodes, {"top": films(episodes)["top"]})
    cli("dataset", "check", root, "--out", tmp_path / "out")
    page = (tmp_path / "out/report.html").read_text()
    sections = re.findall(r'<section id="episode-(\d)">.*?src="(.*?)#t=(.*?),.*?<svg', page)
    assert [(number, start) for number, _, start in sections] == [
        ("2", "16.000"),
        ("0", "0.000"),
        ("1", "8.000"),
    ]
    assert (tmp_path / "out" / unquote(sections[0][1])).is_file()


def test_a_lamp_that_moves_swaps_no_cameras(tmp_path):
    pictures = films(episodes := shown(3))
    ramp = np.linspace(0, 170, SIZE[0])[:, None]
    for camera, ramps in (("wrist", (ramp, ramp[::-1])), ("top", (ramp[::-1], ramp))):
        for index, film in enumerate(pictures[camera]):
            pictures[camera][index] = (np.array(film) / 3 + ramps[index == 2]).astype(np.uint8)
    assert "cameras_swapped" not in found(foreign(tmp_path, episodes, pictures))


def test_cameras_that_trade_places(tmp_path):
    pictures = films(episodes := shown(3))
    pictures["wrist"][2], pictures["top"][2] = pictures["top"][2], pictures["wrist"][2]
    assert found(foreign(tmp_path, episodes, pictures)) == {"cameras_swapped": [2]}


@pytest.mark.parametrize(
    ("name", "change", "expected"),
    [
        (DATA, lambda rows: rows[90].update(timestamp=1.002), {"bad_timestamps": [1]}),
        (DATA, lambda rows: rows[90].update(task_index=4), {"metadata_mismatch": [1]}),
        (DATA, lambda rows: rows[90].update(index=0), {"metadata_mismatch": [1]}),
        (DATA, lambda rows: rows.pop(), {"metadata_mismatch": [1]}),
        (DATA, lambda rows: rows[3]["action"].pop(), {"damaged_file": [0, 1]}),
        (ROWS, lambda rows: rows.reverse(), {"metadata_mismatch": [0, 1]}),
        ("meta/info.json", lambda info: info.update(total_frames=5), {"metadata_mismatch": []}),
        ("meta/stats.json", lambda stats: stats["action"]["std"].reverse(), {"stats_wrong": []}),
    ],
)
def test_tables_that_disagree_with_the_meta_folder(tmp_path, name, change, expected):
    edit(foreign(tmp_path, shown(2)) / name, change)
    assert found(tmp_path) == expected


def test_what_only_our_notes_can_tell(tmp_path):
    spec, alarm = Spec("abc", fps=FPS), np.array([0, 0, 0, 0, 0, 32])
    with DatasetWriter(tmp_path, spec) as writer:
        for index, each in enumerate(shown(6)):
            writer.begin(TASK, GAINS.model_copy(update={"p": (32,) * 6}) if index == 1 else GAINS)
            for sample in samples(each, spec):
                telemetry = sample.telemetry._replace(status=alarm * (index == 2))
                writer.add(
                    replace(sample, time=sample.time * (1 + (index == 3)), telemetry=telemetry)
                )
            writer.commit("failure" if index == 4 else "success")
    edit(tmp_path / "so101/episodes/chunk-000/file-005.json", lambda n: n.update(calibration="d"))
    codes = (
        "gains_changed",
        "servo_alarm",
        "capture_gaps",
        "failed_episode",
        "calibration_boundary",
    )
    assert found(tmp_path) == {code: [index] for index, code in enumerate(codes, 1)}


def test_pictures_that_arrive_as_frames_fall_due_are_no_slow_camera(tmp_path):
    spec = Spec("abc", {"top": SIZE}, 2 * FPS)
    with DatasetWriter(tmp_path, spec) as writer:
        for seed, beating in enumerate((False, True)):
            writer.begin(TASK, GAINS)
            for frame, sample in enumerate(samples(demonstration(seed, spec.fps, 4), spec)):
                stamp = 100 + (frame - (beating and frame % 3 == 1)) / spec.fps
                picture = Picture(stamp, sample.pictures["top"].rgb)
                writer.add(replace(sample, pictures={"top": picture}))
            writer.commit("success")
    assert "capture_gaps" not in found(tmp_path)


def test_a_slow_camera_is_advice_until_it_slows_further(tmp_path):
    spec = Spec("abc", {"top": SIZE}, 2 * FPS)

    def record_with_a_picture_every(frames):
        with DatasetWriter(tmp_path, spec) as writer:
            writer.begin(TASK, GAINS)
            for frame, sample in enumerate(samples(demonstration(frames, spec.fps, 4), spec)):
                stale = Picture(
                    100 + (frame - frame % frames) / spec.fps, sample.pictures["top"].rgb
                )
                writer.add(replace(sample, pictures={"top": stale}))
            writer.commit("success")

    record_with_a_picture_every(3)
    verdict = check(Dataset(tmp_path))
    assert (verdict.findings, verdict.advice[-1].code) == ([], "slow_camera")
    record_with_a_picture_every(6)
    assert found(tmp_path) == {"capture_gaps": [1]}
    record_with_a_picture_every(2)  # as the fixed camera does by default
    assert "slow_camera" not in {each.code for each in check(Dataset(tmp_path)).advice}
