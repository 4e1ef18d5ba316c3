import io
import json

import av
import pytest
from sample_files import furnish

from so101_core.errors import BadInputError
from so101_web.library.folders import Folders
from so101_web.library.routes import library_routes


@pytest.fixture
def ask(tmp_path):
    routes = library_routes(Folders(furnish(tmp_path)))

    def call(route, **query):
        found = routes[route](query)
        return json.loads(found.body) if found.kind == "application/json" else found.body

    return call


@pytest.mark.parametrize("ours", [True, False])
def test_a_video_has_the_frames_of_its_episode(ask, tmp_path, ours):
    if not ours:
        (tmp_path / "datasets/cube/so101/dataset.json").unlink()
    episode = ask("episode", dataset="datasets/cube", index="1")
    video = ask("video", dataset="datasets/cube", index="1", camera=episode["cameras"][0])
    with av.open(io.BytesIO(video)) as file:
        frames = len(list(file.decode(video=0)))
    assert frames == len(episode["curves"]["gripper"])
    assert frames * episode["period"] == pytest.approx(episode["seconds"])


def test_what_is_damaged_is_listed_with_the_reason(ask, tmp_path):
    (tmp_path / "datasets/cube/data/chunk-000/file-001.parquet").write_bytes(b"half")
    (broken := tmp_path / "datasets/other/meta").mkdir(parents=True)
    (broken / "info.json").write_text("{")
    good, bad = ask("library")["datasets"]
    assert (good["episodes"], "info.json" in bad["problem"]) == (2, True)
    rows = ask("episodes", dataset="datasets/cube")["episodes"]
    assert [row["outcome"] for row in rows] == ["success", "damaged"]


@pytest.mark.parametrize(
    ("route", "query", "words"),
    [
        ("episodes", {"dataset": "datasets/cube/.."}, "no dataset"),
        ("episodes", {"dataset": "datasets/cube", "first": "-1"}, "whole number"),
        ("episode", {"dataset": "datasets/cube", "index": "2"}, "no episode 2"),
        ("video", {"dataset": "datasets/cube", "camera": "side"}, "no camera"),
        ("run", {"name": "../datasets"}, "no run"),
    ],
)
def test_only_what_is_listed_can_be_asked_for(ask, route, query, words):
    with pytest.raises(BadInputError, match=words):
        ask(route, **query)


@pytest.mark.parametrize("name", ["", "..", "a/b", "/cube", "~", ".hidden", "a b", "x" * 61])
def test_a_new_name_is_one_plain_word(tmp_path, name):
    with pytest.raises(BadInputError, match="letters, digits"):
        Folders(tmp_path).dataset_path(name)
    assert Folders(tmp_path).run_path(" würfel-2 ") == tmp_path / "runs/würfel-2"
