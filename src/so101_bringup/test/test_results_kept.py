"""No --out replaces the results of another job."""

import json

import cv2
import numpy as np
import pytest

from harness.synthetic import demonstration, record
from so101_core.errors import BadInputError, BusyError
from so101_core.results import Results
from so101_data.spec import Spec
from so101_data.writer import DatasetWriter

SPEC = Spec("abc", fps=10)
EVAL = "eval --episodes 1 --controller open-loop --videos 0"


def dataset(root):
    with DatasetWriter(root, SPEC) as writer:
        record(writer, SPEC, demonstration(writer.episodes, SPEC.fps))
    return root


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_an_evaluation_outlasts_every_other_job_and_may_repeat_itself(cli, tmp_path):
    out, data = tmp_path / "out", dataset(tmp_path / "data")
    (blind := tmp_path / "blind.yaml").write_text("cameras: {overhead: {width: 160, height: 120}}")
    evaluation = *EVAL.split(), "--config", blind
    assert cli(*evaluation, "--out", out).status == 0
    before = contents(out)
    for other in (
        ("dataset", "check", data),
        (*evaluation, "--seed", 1),
        ("characterize", "--sim"),
        ("record", "--sim", "--episodes", 1, "--cameras", "none"),
    ):
        run = cli(*other, "--out", out)
        assert (run.status, contents(out)) == (2, before), other
    assert f"Name a new folder, such as {out}-2" in cli("dataset", "check", data, "--out", out).err
    assert cli(*evaluation, "--out", out).status == 0


def test_a_check_replaces_only_the_check_of_the_same_dataset(cli, tmp_path):
    out, one, other = tmp_path / "out", dataset(tmp_path / "a"), dataset(tmp_path / "b")
    cli("dataset", "check", one, "--out", out)
    assert cli("dataset", "check", other, "--out", out).status == 2
    cli("dataset", "check", dataset(one), "--out", out)
    assert json.loads((out / "results.json").read_text())["episodes"] == 2


@pytest.mark.parametrize(
    ("command", "name"),
    [
        (EVAL, "failure-3.mp4"),
        ("characterize --sim", "dynamics.json"),
        ("run --model act --sim --seconds 1", "run.json"),
        ("tags print cube", "cube.pdf"),
        pytest.param("demo", "demo.mp4", marks=pytest.mark.ros),
    ],
)
def test_a_file_of_unknown_origin_is_not_replaced(cli, tmp_path, command, name):
    if command == "demo":
        pytest.importorskip("so101_interfaces", reason="needs ROS 2 and the built interfaces")
    (tmp_path / name).write_text("[]")
    run = cli(*command.split(), "--out", tmp_path)
    assert (run.status, name in run.err) == (2, True), run.err
    assert contents(tmp_path) == {tmp_path / name: b"[]"}


def test_our_sheets_may_be_printed_again(cli, tmp_path):
    for paper in ("a4", "letter"):
        assert cli("tags", "print", "plate", "--paper", paper, "--out", tmp_path).status == 0


def test_a_drawn_picture_replaces_no_file(cli, tmp_path):
    cv2.imwrite(str(tmp_path / "in.png"), np.zeros((40, 40, 3), np.uint8))
    (plot := tmp_path / "map.png").write_text("mine")
    run = cli("tags", "detect", tmp_path / "in.png", "--out", plot)
    assert (run.status, "map-2.png" in run.err, plot.read_text()) == (2, True, "mine")


def test_training_does_not_remove_the_average_of_a_run_whose_steps_are_gone(tmp_path):
    from so101_act.training.run_folder import RunFolder

    (tmp_path / "checkpoints/average").mkdir(parents=True)
    with pytest.raises(BadInputError, match="average belongs to another job"):
        RunFolder(tmp_path).progress({})


def test_a_default_folder_moves_on_and_two_jobs_do_not_share_one(tmp_path):
    first, second = (Results(("results.json",), job) for job in "ab")
    with first.writing(out := tmp_path / "run"):
        with pytest.raises(BusyError, match="Another job"), second.writing(out):
            pass
        (out / "results.json").write_text('{"job": "a"}')
    assert (first.first_free(out), second.first_free(out)) == (out, tmp_path / "run-2")
