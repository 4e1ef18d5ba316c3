import hashlib
import json
import shlex
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from foreign_datasets import FPS, SIZE, edit, foreign
from hypothesis import given, settings
from hypothesis import strategies as st

from harness.synthetic import Demonstration, demonstration, picture, record
from so101_core.errors import BadInputError
from so101_core.joints import ELBOW, JOINTS, LIFT
from so101_data.check.findings import ranges
from so101_data.check.run import check
from so101_data.fix import episode as episode_module
from so101_data.fix.request import FixRequest, parse_episodes
from so101_data.fix.run import fix
from so101_data.layout import ACTION, STATE
from so101_data.reader import Dataset
from so101_data.spec import Spec
from so101_data.units import from_ticks, to_ticks
from so101_data.writer import DatasetWriter

CAMERA = "observation.images.top"
WAITS = (33, 0, 45)  # frames; none is a whole number of the foreign videos' keyframe intervals


def waiting(seed, frames):
    each = demonstration(seed, FPS, 5)
    padding = (frames, frames), (0, 0)
    return Demonstration(*(np.pad(v, padding, "edge") for v in (each.state, each.action)))


def source(root, waits=WAITS, first=0, **options):
    shown = [waiting(first + n, frames) for n, frames in enumerate(waits)]
    films = {"top": [[picture(row, SIZE, 0) for row in each.state] for each in shown]}
    return foreign(root, shown, films, **options)


def contents(root):
    files = (path for path in root.rglob("*") if path.is_file())
    return {str(p.relative_to(root)): hashlib.sha256(p.read_bytes()).hexdigest() for p in files}


def codes(root):
    return [finding.code for finding in check(Dataset(root)).findings]


@pytest.mark.parametrize("options", [{}, {"version": "v2.1"}, {"embedded": True}])
def test_waits_are_trimmed_and_each_row_keeps_its_very_picture(tmp_path, cli, options):
    old, new = source(tmp_path / "old", **options), tmp_path / "new"
    before = contents(old)
    assert codes(old) == ["idle_start"]
    run = cli("dataset", "fix", old, "--out", new, "--json")
    assert (run.status, contents(old), codes(new)) == (0, before, [])
    was, now = Dataset(old), Dataset(new)
    for change, wait, one, other in zip(
        run.json["changes"], WAITS, was.episodes, now.episodes, strict=True
    ):
        first, end = change["frames"]
        assert max(0, wait - 3) <= first <= wait
        assert one.length - wait <= end <= one.length - wait + 7
        assert bool(change["did"]) == bool(wait)
        assert np.array_equal(was.table(one)[ACTION][first:end], now.table(other)[ACTION])
        assert np.array_equal([*was.frames(one, CAMERA)][first:end], [*now.frames(other, CAMERA)])
    stats = json.loads((new / "meta/stats.json").read_text())
    states = np.vstack([now.table(each)[STATE] for each in now.episodes])
    assert stats[STATE]["std"] == pytest.approx(states.std(axis=0), rel=1e-4)
    pixels = np.concatenate([[*now.frames(each, CAMERA)] for each in now.episodes]) / 255
    assert np.ravel(stats[CAMERA]["mean"]) == pytest.approx(pixels.mean((0, 1, 2)), abs=0.01)
    again = fix([now], tmp_path / "again", FixRequest())
    assert [change["did"] for change in again["changes"]] == [[]] * 3


def test_a_dropped_episode_leaves_no_picture_behind(tmp_path):
    old, new = source(tmp_path / "old", (0, 0, 0)), tmp_path / "new"
    fix([Dataset(old)], new, FixRequest(keep=frozenset({2}), trim=False))
    dataset = Dataset(new)
    whole = replace(dataset.episodes[0].clips[CAMERA], start=0.0, end=None)
    frames = [*dataset.frames(replace(dataset.episodes[0], clips={CAMERA: whole}), CAMERA)]
    assert 0 <= len(frames) - dataset.episodes[0].length < 7  # back to a keyframe, at most


def test_merging_drops_by_number_and_relabels(tmp_path, cli):
    first, second = (
        source(tmp_path / "a", (0, 0)),
        source(tmp_path / "b", (0, 0), 5, version="v2.1"),
    )
    new = tmp_path / "new"
    run = cli(
        "dataset", "fix", first, second, "--out", new, "--drop", "1-2", "--task", "Würfel <b>"
    )
    assert "Episode 1 of 'b' is now 1: relabelled." in run.out
    merged, last = Dataset(new), Dataset(second)
    assert (merged.tasks, codes(new)) == ({0: "Würfel <b>"}, [])
    assert np.array_equal(*(each.table(each.episodes[1])[STATE] for each in (merged, last)))


def test_the_commands_that_the_check_suggests_mend_the_dataset(tmp_path, cli, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shown = [demonstration(seed, FPS) for seed in range(4)]
    shown[1].state[7, 0] = np.nan
    shown[2].state[:5, LIFT] += np.linspace(40, 0, 5)
    root = foreign(Path("my {data}"), shown)
    assert codes(root) == ["not_finite", "start_gap"]
    step = check(Dataset(root)).findings[0].next_step
    assert cli(*shlex.split(step[step.index("'so101 ") + 7 : step.rindex("'")])).status == 0
    fixed = Path("my {data}-fixed")
    assert (codes(fixed), len(Dataset(fixed).episodes)) == ([], 3)


def test_a_damaged_episode_is_refused_until_it_is_dropped(tmp_path, cli):
    old, new = source(tmp_path / "old", (0, 0), version="v2.1"), tmp_path / "new"
    (old / f"videos/chunk-000/{CAMERA}/episode_000001.mp4").write_bytes(b"no video")
    refused = cli("dataset", "fix", old, "--out", new)
    assert (refused.status, "--drop-flagged" in refused.err) == (2, True)
    run = cli("dataset", "fix", old, "--out", new, "--drop-flagged")
    assert "Episode 1: dropped (damaged_file)." in run.out
    assert codes(new) == []


def test_a_killed_run_is_no_dataset_and_resumes_to_the_same_files(tmp_path, monkeypatch):
    old, request = source(tmp_path / "old"), FixRequest()
    fix([Dataset(old)], whole := tmp_path / "whole", request)
    cut, calls = episode_module.clips.cut, []

    def killed_in_the_third(*arguments):
        calls.append(start := cut(*arguments))
        if len(calls) == 3:
            arguments[-1].with_name(".left.1.mp4").write_bytes(b"half")
            raise SystemExit
        return start

    monkeypatch.setattr(episode_module.clips, "cut", killed_in_the_third)
    with pytest.raises(SystemExit):
        fix([Dataset(old)], new := tmp_path / "new", request)
    with pytest.raises(BadInputError, match="not a LeRobot dataset"):
        Dataset(new)
    with pytest.raises(BadInputError, match="unfinished work of another fix"):
        fix([Dataset(old)], new, FixRequest(trim=False))
    log = fix([Dataset(old)], new, request)
    assert (len(calls), contents(new)) == (4, contents(whole))
    assert fix([Dataset(old)], new, request) == log


def test_our_notes_are_kept_and_recording_goes_on_in_the_copy(tmp_path):
    spec, old, new = Spec("abc", {"top": SIZE}, FPS), tmp_path / "old", tmp_path / "new"
    with DatasetWriter(old, spec) as writer:
        for seed, frames in enumerate(WAITS):
            record(writer, spec, waiting(seed, frames))
    fix([Dataset(old)], new, FixRequest(drop=frozenset({1})))
    with DatasetWriter(new, spec) as writer:
        assert [each.outcome for each in writer.earlier] == ["success"] * 2
        record(writer, spec, waiting(9, 0))
    result = check(Dataset(new))
    assert result.findings == []
    assert not any("did not record" in text for text in result.unchecked)


def test_percent_becomes_the_degrees_of_the_same_encoder_ticks(tmp_path):
    ends = [(700, 3400), (900, 3300), (850, 3050), (950, 3250), (0, 4095), (2000, 3500)]
    joints = [
        SimpleNamespace(range_min=low, range_max=high, drive_mode=int(n == ELBOW))
        for n, (low, high) in enumerate(ends)
    ]
    calibration, shown = SimpleNamespace(joints=joints), demonstration(0, FPS)
    old = Dataset(foreign(tmp_path / "old", [Demonstration(shown.state / 2, shown.action / 2)]))
    request = FixRequest(trim=False, units="degrees", calibrations=[calibration])
    with pytest.raises(BadInputError, match="--from-units"):
        fix([old], tmp_path / "new", request)
    fix([old], tmp_path / "new", replace(request, from_units="percent"))
    new = Dataset(tmp_path / "new")
    expected = from_ticks(to_ticks(shown.action / 2, calibration, "percent"), calibration)
    assert new.table(new.episodes[0])[ACTION] == pytest.approx(expected, abs=0.05)


def test_the_old_convention_is_converted_only_on_request(tmp_path, cli):
    today = demonstration(0, FPS)
    then = today.action.copy()
    then[:, LIFT], then[:, ELBOW] = 90 - then[:, LIFT], then[:, ELBOW] + 90
    old = foreign(tmp_path / "old", [Demonstration(then + 0.1, then)], version="v2.1")
    for key in (STATE, ACTION):
        names = {"motors": [f"main_{joint}" for joint in JOINTS]}
        edit(old / "meta/info.json", lambda i, k=key, n=names: i["features"][k].update(names=n))
    cli("dataset", "fix", old, "--out", tmp_path / "same")
    cli("dataset", "fix", old, "--out", tmp_path / "new", "--convert-old", "--no-trim")
    assert (codes(tmp_path / "same"), codes(tmp_path / "new")) == (["old_convention"], [])
    new = Dataset(tmp_path / "new")
    assert new.table(new.episodes[0])[ACTION] == pytest.approx(today.action, abs=1e-4)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("old --out old", "never changed"),
        ("old --out old/meta/new", "never changed"),
        ("old --out .", "other files"),
        ("old old --out new", "twice"),
        ("old blind --out new", "observation.images.top"),
        ("old --out new --drop 0,1", "No episode would be left"),
        ("old --out new --drop 7", "no episode 7"),
        ("old --out new --keep 1-x", "'1-x'"),
        ("old --out new --units percent --from-units degrees", "--calibration"),
    ],
)
def test_bad_input_writes_nothing(tmp_path, cli, monkeypatch, arguments, words):
    monkeypatch.chdir(tmp_path)
    source(tmp_path / "old", (0, 0))
    foreign(tmp_path / "blind", [demonstration(0, FPS)])
    before = sorted(tmp_path.rglob("*"))
    run = cli("dataset", "fix", *arguments.split())
    assert (run.status, sorted(tmp_path.rglob("*"))) == (2, before)
    assert words in run.err


@settings(derandomize=True, max_examples=50)
@given(st.frozensets(st.integers(0, 60)))
def test_episodes_are_read_as_the_check_prints_them(episodes):
    assert parse_episodes(ranges(episodes)) == episodes
