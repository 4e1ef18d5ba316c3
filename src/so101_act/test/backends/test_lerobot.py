"""LeRobot's checkpoints, with a stand-in for its server."""

import json
import sys

import numpy as np
import pytest

from harness import synthetic
from so101_act.backends import policy_link
from so101_act.backends.registry import load_policy
from so101_act.rollout.ensembler import Prediction
from so101_act.rollout.request import RolloutRequest
from so101_act.rollout.scheduling import LatencyScheduler
from so101_act.scaling import Scale, write_processors
from so101_core.errors import BadInputError
from so101_data.check.run import check
from so101_data.layout import ACTION, IMAGES, STATE
from so101_data.reader import Dataset
from so101_data.spec import Spec
from so101_data.writer import DatasetWriter

SERVER = """\
import json, os, sys, time
from multiprocessing.connection import Connection
import numpy as np
from so101_core.messages import receive, send

link, folder = Connection(int(sys.argv[1].split("=")[1])), sys.argv[2]
send(link, {"device": "paper"})
for count in range(int(os.environ.get("ANSWERS", 999))):
    request, arrays = receive(link)
    states = {key: values.tolist() for key, values in arrays.items() if "state" in key}
    with open(folder + ".log", "a") as log:
        print(json.dumps(request | states), file=log)
    time.sleep(float(os.environ.get("SLOW", 0)))
    ramp = np.outer(np.arange(1, 17), [0.7, 0, 0, 0, 0, 0])
    send(link, {}, {"chunk": (arrays["1/observation.state"] + ramp).astype(np.float32)})
"""


@pytest.fixture
def server(tmp_path, monkeypatch):
    (script := tmp_path / "bin" / "so101-policy-server").parent.mkdir()
    script.write_text(f"#!{sys.executable}\nimport sys\nsys.path[:] = {sys.path!r}\n{SERVER}")
    script.chmod(0o755)
    monkeypatch.setenv(policy_link.ENVIRONMENT, str(tmp_path))
    monkeypatch.delenv(policy_link.ADDRESS, raising=False)
    yield
    policy_link.close_links()


def checkpoint(folder, camera="wrist", stored_as=None, **settings):
    inputs = {STATE: {"type": "STATE", "shape": [6]}}
    inputs[IMAGES + camera] = {"type": "VISUAL", "shape": [3, 48, 64]}
    outputs = {ACTION: {"type": "ACTION", "shape": [6]}}
    config = {"type": "diffusion", "n_obs_steps": 2, "n_action_steps": 16} | settings
    folder.mkdir()
    (folder / "config.json").write_text(
        json.dumps(config | {"input_features": inputs, "output_features": outputs})
    )
    scales = dict.fromkeys((STATE, ACTION), Scale(*np.float32([[10] * 6, [60] * 6])))
    scales[IMAGES + (stored_as or camera)] = Scale(*np.full((2, 3, 1, 1), 0.5, np.float32))
    write_processors(folder, inputs | outputs, scales)
    return folder


def run(cli, folder, *options):
    return cli("run", "--sim", "--checkpoint", folder, "--units", "degrees", "--json", *options)


def test_a_quick_policy_gets_its_task_and_history_and_is_recorded(server, tmp_path, cli):
    folder, out, kept = checkpoint(tmp_path / "model"), tmp_path / "out", tmp_path / "kept"
    done = run(cli, folder, "--seconds", 2, "--task", "Wave", "--out", out, "--dataset", kept)
    assert (done.json["model"], done.json["missed_ticks"]) == ("diffusion", 0)
    assert "computed while the last plays" in done.err
    assert done.json["held_ticks"] < 8
    last = json.loads((tmp_path / "model.log").read_text().splitlines()[-1])
    assert last["task"] == "Wave"
    assert 0.2 < last[f"1/{STATE}"][0] - last[f"0/{STATE}"][0] < 1.5  # one frame of its ramp
    dataset, ticks = Dataset(kept), json.loads((out / "run.json").read_text())["log"]["ticks"]
    assert dataset.table(dataset.episodes[0])[STATE][-1] == pytest.approx(
        ticks[-1]["state"], abs=1.5
    )
    assert {finding.source for finding in check(dataset).findings} <= {"data"}
    assert (out / "run-wrist.mp4").stat().st_size > 1000


def test_the_arm_waits_for_a_policy_that_is_slower_than_its_chunks(
    server, tmp_path, cli, monkeypatch
):
    monkeypatch.setenv("SLOW", "0.65")
    done = run(cli, checkpoint(tmp_path / "model"), "--seconds", 4)
    assert "the arm waits for each" in done.err
    assert (done.json["missed_ticks"], done.json["inferences"]) == (0, 2)
    assert done.json["ticks"] >= 2 * 15


def test_a_server_that_ends_leaves_the_arm_holding(server, tmp_path, cli, monkeypatch):
    monkeypatch.setenv("ANSWERS", "3")
    done = run(cli, checkpoint(tmp_path / "model"))
    assert (done.status, done.json["code"]) == (1, "node_lost")
    assert "The arm holds" in done.json["message"]


def test_statistics_under_a_migrated_key_are_found_and_missing_ones_refused(server, tmp_path):
    loaded = load_policy(RolloutRequest(checkpoint(tmp_path / "a", "wrist_left", "wrist.left")))
    assert loaded.cameras == {IMAGES + "wrist_left": (64, 48)}
    with pytest.raises(BadInputError, match=r"no statistics of observation\.images\.wrist_left"):
        load_policy(RolloutRequest(checkpoint(tmp_path / "b", "wrist_left", "other")))


def test_a_policy_that_reads_its_task_needs_one(server, tmp_path):
    folder = checkpoint(tmp_path / "model", type="smolvla", tokenizer_max_length=48)
    with pytest.raises(BadInputError, match="--task"):
        load_policy(RolloutRequest(folder))


def test_the_training_data_tell_the_units_until_they_change(server, tmp_path):
    folder, root = checkpoint(tmp_path / "model"), tmp_path / "data"
    with DatasetWriter(root, spec := Spec("abc", fps=20, units="percent")) as writer:
        synthetic.record(writer, spec, synthetic.Demonstration(*np.full((2, 5, 6), 10.0)))
        (folder / "train_config.json").write_text(json.dumps({"dataset": {"root": str(root)}}))
        known = load_policy(RolloutRequest(folder)).metadata
        assert (known.units, known.fps, known.calibration) == ("percent", 20, "abc")
        synthetic.record(writer, spec, synthetic.demonstration(0, 20, 1))
    assert load_policy(RolloutRequest(folder)).metadata.units is None


@pytest.mark.parametrize("latency", [0.05, 0.3, 0.5, 3.0, 20.0])
def test_no_chunk_is_over_when_it_comes(latency):
    scheduler, chunk, end = LatencyScheduler(30, 32, lambda _text: None), np.zeros((32, 6)), -1.0
    now, waited = 0.0, 0.0
    for _ in range(10):
        asked = max(now, scheduler.ask_at)
        scheduler.asked(asked, at_rest=asked > end)
        timed = scheduler.timed(Prediction(asked, chunk), now := asked + latency)
        waited += max(0.0, now - end) * (end > 0)
        end = timed.time + (len(timed.chunk) - 1) / 30
        assert end - now > 0.6
    assert (waited == 0) == (latency < 0.4)
