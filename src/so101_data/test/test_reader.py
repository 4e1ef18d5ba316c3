import json
import os
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq
import pytest
from foreign_datasets import FPS, SIZE, edit, foreign
from hypothesis import given, settings
from hypothesis import strategies as st

from harness.synthetic import Demonstration, demonstration, picture, record
from so101_core.errors import BadInputError
from so101_data import folder
from so101_data.check.run import check
from so101_data.reader import Dataset
from so101_data.spec import Spec
from so101_data.writer import DatasetWriter

CAMERA = "observation.images.Front"
repeatable = settings(max_examples=120, derandomize=True, deadline=None, database=None)
json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=2)
    ),
    max_leaves=4,
)


@pytest.fixture(scope="module")
def originals(tmp_path_factory):
    root = tmp_path_factory.mktemp("originals")
    shown = [demonstration(seed, FPS, 1.2) for seed in range(2)]
    films = {"Front": [[picture(row, SIZE, 0) for row in each.state] for each in shown]}
    spec = Spec("abc", {"wrist": SIZE}, FPS)
    with DatasetWriter(root / "ours", spec) as writer:
        record(writer, spec, shown[0])
    return [
        *(foreign(root / version, shown, films, version) for version in ("v3.0", "v2.1")),
        foreign(root / "embedded", shown, films, embedded=True),
        root / "ours",
    ]


@pytest.fixture
def root(originals, tmp_path):
    return shutil.copytree(originals[0], tmp_path / "dataset")


@settings(repeatable, max_examples=20)
@given(
    st.lists(st.integers(1, 30), min_size=1, max_size=4),
    st.sampled_from(["v3.0", "v2.1"]),
    st.booleans(),
)
def test_each_episode_gets_its_own_rows_and_frames(lengths, version, embedded):
    numbers = np.split(np.arange(sum(lengths)), np.cumsum(lengths)[:-1])
    shown = [Demonstration(np.outer(n, np.ones(6)), np.outer(n, -np.ones(6))) for n in numbers]
    film = [[np.full((*SIZE[::-1], 3), n * 16 % 256, np.uint8) for n in each] for each in numbers]
    with tempfile.TemporaryDirectory() as name:
        dataset = Dataset(foreign(Path(name), shown, {"Front": film}, version, embedded))
        for episode, expected in reversed(list(zip(dataset.episodes, numbers, strict=True))):
            assert np.array_equal(dataset.table(episode)["action"][:, 5], -expected)
            levels = [round(rgb.mean() / 16) for rgb in dataset.frames(episode, CAMERA)]
            assert levels == (expected % 16).tolist()


def gives_a_verdict_or_a_clear_error(root):
    with suppress(BadInputError):
        json.dumps(check(Dataset(root)).as_json(), allow_nan=False)


@repeatable
@given(st.integers(0, 3), st.integers(0, 2**32))
def test_damaged_bytes_raise_nothing_but_our_error(originals, which, seed):
    random = np.random.default_rng(seed)
    with tempfile.TemporaryDirectory() as name:
        root = shutil.copytree(originals[which], Path(name) / "d")
        path = random.choice(sorted(path for path in root.rglob("*") if path.is_file()))
        data = np.frombuffer(path.read_bytes(), np.uint8).copy()
        data[random.integers(len(data), size=3)] = random.integers(256, size=3)
        path.write_bytes(data[: random.integers(len(data)) if random.random() < 0.2 else None])
        gives_a_verdict_or_a_clear_error(root)


@repeatable
@given(st.integers(0, 3), st.integers(0, 2**32), json_values)
def test_any_value_anywhere_raises_nothing_but_our_error(originals, which, seed, value):
    random = np.random.default_rng(seed)

    def plant(content):
        key = list(content if isinstance(content, dict) else range(len(content)))[
            random.integers(len(content))
        ]
        if isinstance(content[key], dict | list) and content[key] and random.random() < 0.8:
            plant(content[key])
        else:
            content[key] = value

    with tempfile.TemporaryDirectory() as name:
        root = shutil.copytree(originals[which], Path(name) / "d")
        edit(random.choice(sorted(root.rglob("*.json"))), plant)
        gives_a_verdict_or_a_clear_error(root)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"data_path": "../file.parquet"}, "leads outside"),
        ({"video_path": "/{video_key}.mp4"}, "leads outside"),
        ({"features": {"../../x": {"dtype": "video", "shape": [1, 1, 3]}}}, "leads outside"),
        ({"data_path": "{chunk_index.real}"}, "cannot be filled in"),
        ({"data_path": "{chunk_index:099999999d}"}, "cannot be filled in"),
        ({"codebase_version": "v1.6"}, "reads v3.0 and v2.1"),
        ({"fps": 0}, "no valid 'fps'"),
        ({"total_episodes": 10**12}, "no valid 'total_episodes'"),
    ],
)
def test_a_bad_info_file_is_refused_with_the_cause(root, change, words):
    edit(root / "meta/info.json", lambda info: info.update(change))
    with pytest.raises(BadInputError, match=words):
        Dataset(root)


def test_links_may_lead_only_to_the_hubs_cache(root, tmp_path):
    (blobs := tmp_path / "blobs").mkdir()
    (info := root / "meta/info.json").rename(blobs / "1f")
    info.symlink_to(blobs / "1f")
    with pytest.raises(BadInputError, match="leads outside"):
        Dataset(root)
    (tmp_path / "snapshots").mkdir()
    assert len(Dataset(root.rename(tmp_path / "snapshots/main")).episodes) == 2


def test_a_file_that_is_not_what_it_seems_is_named(root, monkeypatch):
    dataset, path = Dataset(root), root / "data/chunk-000/file-000.parquet"
    pq.write_table(pq.read_table(path).drop_columns("action"), path)
    with pytest.raises(BadInputError, match="no column 'action'"):
        dataset.table(dataset.episodes[0])
    (film := root / dataset.episodes[0].clips[CAMERA].file).write_text("version https://git-lfs.")
    with pytest.raises(BadInputError, match="Git LFS pointer"):
        next(dataset.frames(dataset.episodes[0], CAMERA))
    film.unlink()
    os.mkfifo(film)
    with pytest.raises(BadInputError, match="not a plain file"):
        next(dataset.frames(dataset.episodes[0], CAMERA))
    monkeypatch.setattr(folder, "MOST_VALUES", 5)
    with pytest.raises(BadInputError, match="unpacks to over"):
        Dataset(root)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_json_reads_the_same_however_it_was_saved(originals, tmp_path, encoding):
    root = shutil.copytree(originals[1], tmp_path / "d")
    for path in root.glob("meta/*.json*"):
        path.write_text(path.read_text() + "\n", encoding=encoding, newline="\r\n")
    saved, clean = Dataset(root), Dataset(originals[1])
    assert (saved.info, saved.episodes, saved.tasks) == (clean.info, clean.episodes, clean.tasks)


def test_other_peoples_files(shared_data):
    dataset = Dataset(shared_data / "datasets/v3.0_so101")
    assert dataset.tasks == {0: "Pick the tiger and place near elephant"}
    assert sum(episode.length for episode in dataset.episodes) == 22449
    assert dataset.episodes[1].clips[dataset.cameras[0]].start == pytest.approx(448 / 30)
    assert {finding.code for finding in check(dataset).findings} == {"missing_file"}
    (finding,) = check(Dataset(shared_data / "datasets/v3.0_so100_empty")).findings
    assert finding.code == "empty"
    with pytest.raises(BadInputError, match=r"episodes\.jsonl is missing"):
        Dataset(shared_data / "datasets/v2.1_so101")
