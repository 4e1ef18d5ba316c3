import errno
import json
import os
import resource
import shutil
import signal
import threading
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pyarrow.parquet as pq
import pytest

from harness.synthetic import GAINS, TASK, demonstration, picture, record, samples
from so101_core.errors import BadInputError, BusyError, So101Error, StaleCameraError
from so101_data import layout, video
from so101_data.check.run import check
from so101_data.reader import Dataset
from so101_data.spec import Picture, Spec
from so101_data.stats import QUANTILES, FeatureStats
from so101_data.units import from_ticks
from so101_data.writer import DatasetWriter, EncoderBehindError

SPEC = Spec("8adb88dd2cb9", {"wrist": (32, 24)}, fps=10)
WRIST = "observation.images.wrist"
SHOWN = [demonstration(seed, SPEC.fps, 3) for seed in range(3)]
SAMPLES = list(samples(SHOWN[0], SPEC))


def write(root, shown):
    with DatasetWriter(root, SPEC) as writer:
        return [record(writer, SPEC, each) for each in shown]


def contents(root):
    return {str(p.relative_to(root)): p.is_file() and p.read_bytes() for p in root.rglob("*")}


def test_what_is_written_is_read_back(tmp_path):
    spec = replace(SPEC, cameras={"wrist": (32, 24), "top": (16, 16)})
    captured = replace(spec, cameras={"wrist": (64, 48), "top": (16, 16)})
    with DatasetWriter(tmp_path, spec) as writer:
        record(writer, captured, SHOWN[0])
        writer.begin("Würfel <b>", GAINS)
        for sample in samples(SHOWN[1], captured):
            writer.add(sample)
        writer.commit("failure", "slipped")
    dataset = Dataset(tmp_path)
    episode = dataset.episodes[1]
    table, capture = dataset.table(episode), dataset.capture(episode)
    assert np.array_equal(table["action"], SHOWN[1].action.astype("f4"))
    assert np.array_equal(table["observation.state"], SHOWN[1].state.astype("f4"))
    assert np.array_equal(table["timestamp"], (np.arange(30) / 10).astype("f4"))
    assert table["index"].tolist() == list(range(30, 60))
    assert dataset.tasks[table["task_index"][0]] == "Würfel <b>"
    note = dataset.note(episode, table)
    assert (note.outcome, note.failure_class, note.gains) == ("failure", "slipped", GAINS)
    assert (dataset.spec, capture["temperature"][3, 5]) == (spec, 35)
    assert capture["time.top"][:2] == pytest.approx([99.99, 100.09])
    for rgb, state in zip(dataset.frames(episode, WRIST), SHOWN[1].state, strict=True):
        error = rgb - picture(state, (32, 24), 0).astype(int)
        assert np.abs(error @ [0.3, 0.59, 0.11]).mean() < 6  # colour is stored at half the size


def test_a_resumed_dataset_has_the_statistics_of_all_its_frames(tmp_path):
    assert write(tmp_path, SHOWN[:2]) + write(tmp_path, SHOWN[2:]) == [0, 1, 2]
    stats = json.loads((tmp_path / layout.STATS).read_text())
    state = np.vstack([each.state for each in SHOWN])
    pixels = np.array([picture(row, (32, 24), 0) for row in state]).reshape(-1, 3, 1, 1) / 255
    for key, values in (("observation.state", state), (WRIST, pixels)):
        assert stats[key]["count"] == [90]
        for name in ("min", "max", "mean", "std"):
            assert np.array(stats[key][name]) == pytest.approx(getattr(values, name)(0), abs=1e-4)


def test_a_dataset_of_many_cameras_resumes(tmp_path):
    spec = replace(SPEC, cameras={f"camera_{n}": (16, 16) for n in range(30)})
    for index in range(2):
        with DatasetWriter(tmp_path, spec) as writer:
            assert record(writer, spec, demonstration(index, spec.fps, 0.2)) == index


def test_quantiles_are_those_of_the_whole_and_not_a_mean_of_the_parts():
    parts = [np.random.default_rng(n).normal(30 * n, 1 + n, (997, 2)) for n in range(9)]
    stats, whole = FeatureStats(), np.vstack(parts)
    for part in parts:
        stats.add_column(part)
    for name, share in QUANTILES.items():
        true = np.quantile(whole, share, axis=0, method="inverted_cdf")
        assert stats.result()[name] == pytest.approx(true, abs=np.ptp(whole) / 2048)


def test_units_are_lerobots():
    plain, mirrored = (
        SimpleNamespace(range_min=1000, range_max=3000, drive_mode=mode) for mode in (0, 1)
    )
    calibration = SimpleNamespace(joints=(plain, plain, mirrored, plain, plain, mirrored))
    ticks = [2000, 3100, 2500, 1000, 2000, 1500]
    tick = 360 / 4095
    degrees = [0, 1100 * tick, 500 * tick, -1000 * tick, 0, 75]
    assert from_ticks(ticks, calibration) == pytest.approx(degrees)
    assert from_ticks(ticks, calibration, "percent") == pytest.approx([0, 100, -50, -100, 0, 75])
    assert from_ticks(ticks, calibration, "Degrees") == pytest.approx(degrees)
    with pytest.raises(BadInputError, match="no units 'radians'"):
        from_ticks(ticks, calibration, "radians")


def test_a_place_that_is_no_x_and_y_is_refused_while_the_episode_is_open(tmp_path):
    with DatasetWriter(tmp_path, SPEC) as writer:
        writer.begin(TASK, GAINS)
        writer.add(SAMPLES[0])
        with pytest.raises(BadInputError, match="an x and a y"):
            writer.commit("success", places={"cube": (0.1, 0.2, 0.3)})
        assert writer.commit("success").result() == 0


def test_a_commit_leaves_earlier_episodes_files_alone(tmp_path):
    write(tmp_path, SHOWN[:2])
    before = {path: path.stat().st_ino for path in tmp_path.rglob("*.*")}
    write(tmp_path, SHOWN[2:])
    replaced = {path.name for path, inode in before.items() if path.stat().st_ino != inode}
    assert replaced <= {"info.json", "stats.json", "tasks.parquet"}


def test_a_crash_at_any_step_leaves_a_sound_dataset_that_resumes(tmp_path, monkeypatch):
    root, crashes = tmp_path / "live", []

    def copy_the_disk(_descriptor):
        """Every change to the folder is followed by one of these."""
        finished = (root / layout.INFO).exists() and len(Dataset(root).episodes)
        crashes.append((shutil.copytree(root, tmp_path / str(len(crashes))), finished))

    monkeypatch.setattr(os, "fsync", copy_the_disk)
    write(root, SHOWN[:2])
    monkeypatch.setattr(os, "fsync", lambda _descriptor: None)
    states = {str(sorted(n for n in contents(c) if "draft" not in n)): (c, n) for c, n in crashes}
    assert len(states) > 20
    for copy, finished in states.values():
        for path in copy.glob("meta/episodes/*/*.parquet"):  # LeRobot trains on each such row
            (index,) = pq.read_table(path)["episode_index"].to_pylist()
            for template in (layout.DATA_PATH, layout.VIDEO_PATH, layout.TASKS):
                assert (copy / layout.own_file(template, index, WRIST)).exists()
        if finished:
            assert check(Dataset(copy)).findings == []
        assert write(copy, SHOWN[2:])[0] in (finished, finished + 1)
        assert check(Dataset(copy)).findings == []
        assert not list(copy.glob(".*"))


@pytest.mark.parametrize("limit", [1000, 20_000], ids=["in the video", "in a table"])
def test_a_disk_that_takes_no_more_loses_only_the_open_episode(tmp_path, limit):
    write(tmp_path, SHOWN[:1])
    before, writer = contents(tmp_path), DatasetWriter(tmp_path, SPEC)
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    handler = signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (limit, usual[1]))
    try:
        with pytest.raises(So101Error, match=r"too large.*finished episodes are safe"):
            record(writer, SPEC, SHOWN[1])
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)
        signal.signal(signal.SIGXFSZ, handler)
    for call in (lambda: writer.begin(TASK, GAINS), writer.close):
        with pytest.raises(So101Error, match="Cannot write"):
            call()
    assert contents(tmp_path) == before
    assert write(tmp_path, SHOWN[1:2]) == [1]


def test_an_episode_whose_files_could_not_all_move_is_finished_on_resuming(tmp_path, monkeypatch):
    write(tmp_path, SHOWN[:1])
    move = Path.replace

    def full(path, target):
        if target.name == "stats.json":
            raise OSError(errno.ENOSPC, "No space left on device")
        return move(path, target)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", full)
        with pytest.raises(So101Error, match="No space left"):
            write(tmp_path, SHOWN[1:2])
    assert write(tmp_path, SHOWN[2:]) == [2]


def test_a_slow_encoder_neither_holds_up_the_caller_nor_drops_a_frame(tmp_path, monkeypatch):
    go, add = threading.Event(), video.Encoder.add
    monkeypatch.setattr(video.Encoder, "add", lambda *given: go.wait(10) and add(*given))
    with DatasetWriter(tmp_path, SPEC, buffer_bytes=20_000) as writer:
        writer.begin(TASK, GAINS)
        reused = SAMPLES[0].pictures["wrist"].rgb.copy()
        writer.add(replace(SAMPLES[0], pictures={"wrist": Picture(100, reused)}))
        reused[:] = 0
        kept = writer.commit("success")
        writer.begin(TASK, GAINS)
        writer.add(SAMPLES[0])
        writer.add(SAMPLES[1])
        with pytest.raises(EncoderBehindError, match="discarded"):
            writer.add(SAMPLES[2])
        with pytest.raises(BadInputError, match="No episode is open"):
            writer.commit("success")
        assert not kept.done()
        go.set()
    dataset = Dataset(tmp_path)
    (episode,) = dataset.episodes
    assert next(dataset.frames(episode, WRIST)).mean() > 50
    with DatasetWriter(tmp_path, SPEC, wait=True, buffer_bytes=1) as writer:
        assert record(writer, SPEC, SHOWN[1]) == 1


@pytest.mark.parametrize(
    ("change", "kind", "words"),
    [
        ({"pictures": {}}, StaleCameraError, "wrist camera has given no picture"),
        ({"time": 101.0}, StaleCameraError, "Check its cable"),
        ({"time": 99.9}, BadInputError, "steady clock"),
        ({"state": np.full(6, np.nan)}, BadInputError, "six finite"),
        ({"action": np.zeros(5)}, BadInputError, "six finite"),
        ({"pictures": {"wrist": Picture(100, np.zeros((24, 32)))}}, BadInputError, "8-bit RGB"),
    ],
)
def test_a_bad_sample_ends_its_episode_and_no_other(tmp_path, change, kind, words):
    with DatasetWriter(tmp_path, SPEC) as writer:
        writer.begin(TASK, GAINS)
        writer.add(SAMPLES[0])
        with pytest.raises(kind, match=words):
            writer.add(replace(SAMPLES[1], **change))
        assert record(writer, SPEC, SHOWN[1]) == 0
    assert Dataset(tmp_path).info.total_frames == 30


def test_it_touches_no_folder_that_it_cannot_go_on_with(tmp_path):
    def refused(spec, words, kind=BadInputError):
        before = contents(tmp_path)
        with pytest.raises(kind, match=words):
            DatasetWriter(tmp_path, spec)
        assert contents(tmp_path) == before

    with DatasetWriter(tmp_path, SPEC) as writer:
        record(writer, SPEC, SHOWN[0])
        refused(SPEC, "Another recorder", BusyError)
    (tmp_path / ".so101-draft").mkdir()
    refused(replace(SPEC, fps=30), "rate 10, not 30")
    refused(replace(SPEC, units="percent"), "units degrees, not percent")
    refused(replace(SPEC, calibration="other"), "calibration 8adb88dd2cb9, not other")
    refused(replace(SPEC, cameras={"wrist": (64, 48)}), "cameras")
    table = pq.read_table(path := tmp_path / layout.own_file(layout.DATA_PATH, 0))
    pq.write_table(table.set_column(0, "action", table["observation.state"]), path)
    refused(SPEC, "episode 0 is not the one recorded")
    info = tmp_path / layout.INFO
    info.write_text(info.read_text().replace('"total_episodes": 1', '"total_episodes": 0'))
    refused(SPEC, "not as we left it")
    shutil.rmtree(tmp_path / "so101")
    refused(SPEC, "files that so101 did not record")


@pytest.mark.parametrize(
    "change", [{"fps": 29.97}, {"cameras": {"../a": (32, 24)}}, {"cameras": {"a": (33, 24)}}]
)
def test_a_spec_that_cannot_be_written_is_refused(change):
    with pytest.raises(BadInputError):
        replace(SPEC, **change)
