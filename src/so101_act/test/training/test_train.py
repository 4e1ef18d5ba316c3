"""`so101 train`, on a few made-up episodes."""

import json
import os
import signal
import subprocess
import sys

import numpy as np
import policies
import pytest
import torch
from safetensors.numpy import save_file

from harness import synthetic
from so101_act.checkpoint import find_checkpoint, load_checkpoint, saved_steps
from so101_act.policy import Observation
from so101_act.runtime.onnx_policy import OnnxPolicy
from so101_act.training import learner
from so101_act.training.backbones import ResNet
from so101_act.training.imagenet import load_imagenet
from so101_act.training.lessons import milestones
from so101_act.training.presets import PRESETS
from so101_act.training.samples import split
from so101_act.training.training_set import TrainingSet
from so101_core.errors import BadInputError
from so101_data.spec import Spec
from so101_data.writer import DatasetWriter

QUICK = ("--batch", 4, "--json")


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    return policies.dataset(tmp_path_factory.mktemp("data"))


@pytest.fixture(autouse=True)
def _one_thread():
    torch.set_num_threads(1)


@pytest.mark.slow
def test_it_learns_and_what_it_saves_predicts_an_episode_held_out(cli, data, tmp_path, monkeypatch):
    monkeypatch.setattr(learner, "_WARM_UP", 5)
    options = "--steps", 120, "--save-every", 60, "--batch", 8, "--json"
    assert cli("train", data, "--out", tmp_path, *options).json["held_out"] == 1
    assert list(saved_steps(tmp_path)) == [60, 120]
    assert (tmp_path / "losses.png").stat().st_size > 5000
    checkpoint = load_checkpoint(tmp_path)
    card = checkpoint.card
    assert (card.units, card.fps, card.calibration, card.step) == ("degrees", 30, "made-up", 120)
    assert card.gains == synthetic.GAINS
    assert card.start == pytest.approx([0, -77, 54, 26, -87, 2], abs=0.3)

    shown, policy = synthetic.demonstration(split(4, 0)[1][0], seconds=2.0), OnnxPolicy(checkpoint)
    errors, of_holding = [], []
    for frame in range(4, 48, 4):
        state, wanted = shown.state[frame], shown.action[frame + 6]
        pictures = {
            key: synthetic.picture(state, (48, 32), camera)
            for camera, key in enumerate((policies.WRIST, policies.OVERHEAD))
        }
        errors.append(np.abs(policy.predict(Observation(state, pictures))[6] - wanted))
        of_holding.append(np.abs(state - wanted))
    assert np.mean(errors) < 0.8 * np.mean(of_holding)


def test_an_interrupted_run_resumes_to_the_very_same_weights(cli, data, tmp_path, monkeypatch):
    def interrupted(self, batch, step, progress):
        if step == 2:
            os.kill(os.getpid(), signal.SIGINT)
        return learn(self, batch, step, progress)

    def train(name):
        return cli("train", data, "--out", tmp_path / name, "--steps", 6, "--save-every", 9, *QUICK)

    assert train("whole").status == 0
    learn = learner.Learner.learn
    monkeypatch.setattr(learner.Learner, "learn", interrupted)
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)  # ignored in a background job
    cut = train("cut")
    signal.signal(signal.SIGINT, usual)
    assert (cut.status, "saved at step 3" in cut.err) == (1, True)
    assert train("cut").json["step"] == 6
    whole, resumed = (load_checkpoint(tmp_path / name).weights for name in ("whole", "cut"))
    np.testing.assert_equal(resumed, whole)
    assert train("cut").json["step"] == 6
    other = cli("train", data, "--out", tmp_path / "cut", "--exclude", "1", *QUICK)
    assert (other.status, "whose data is" in other.err) == (2, True)


def test_a_run_stands_for_its_average_while_that_errs_less(cli, data, tmp_path, monkeypatch):
    def train(steps, errors):
        """The held-out errors are given: at each checkpoint, of the average, and of the last."""
        monkeypatch.setattr(learner.Learner, "error", lambda *_: errors.pop(0))
        return cli("train", data, "--out", tmp_path, "--steps", steps, "--save-every", 1, *QUICK)

    assert train(4, [9, 9, 9, 9, 1, 2]).json["average"] == str(find_checkpoint(tmp_path))
    later = [load_checkpoint(find_checkpoint(tmp_path, step)).weights for step in (2, 3, 4)]
    for name, weight in load_checkpoint(tmp_path).weights.items():
        assert weight == pytest.approx(np.mean([each[name] for each in later], 0), 1e-5, 1e-6)
    assert train(5, [9, 2, 1]).json["average"] is None
    assert find_checkpoint(tmp_path) == find_checkpoint(tmp_path, 5)


def test_a_time_budget_ends_it(cli, data, tmp_path):
    run = cli("train", data, "--out", tmp_path, "--minutes", 1e-9, *QUICK)
    assert (run.status, run.json["step"], list(saved_steps(tmp_path))) == (0, 1, [1])


@pytest.mark.slow
def test_two_processes_train_under_torchrun(data, tmp_path):
    torchrun = ["-m", "torch.distributed.run", "--standalone", "--local-addr=127.0.0.1"]
    train = ["train", data, "--out", tmp_path, "--steps", 3, "--save-every", 3, *QUICK]
    command = [sys.executable, *torchrun, "--nproc-per-node=2", "-m", "so101_bringup.cli", *train]
    variables = os.environ | {"GLOO_SOCKET_IFNAME": "lo"}
    done = subprocess.run(list(map(str, command)), capture_output=True, env=variables, check=False)
    assert done.returncode == 0, done.stderr.decode()
    result = json.loads(done.stdout)
    assert (result["processes"], result["step"]) == (2, 3)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (("--preset", "huge"), "compact or standard"),
        (("--minutes", "nan"), "--minutes"),
        (("--exclude", "3-1"), "such as"),
        (("--exclude", "9"), "no episode 9"),
        (("--exclude", "0-3"), "no successful episode"),
        (("--units", "percent"), "disagrees in its units"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(cli, data, tmp_path, options, words):
    run = cli("train", data, "--out", tmp_path / "run", *options)
    assert (run.status, words in run.err, (tmp_path / "run").exists()) == (2, True, False)


def test_datasets_mix_if_they_agree_and_failures_stay_out(data, tmp_path):
    more = policies.dataset(tmp_path / "more", episodes=1)
    spec = Spec("made-up", dict.fromkeys(("wrist", "overhead"), (48, 32)))
    with DatasetWriter(more, spec, wait=True) as writer:
        writer.begin("Fail", synthetic.GAINS)
        for sample in synthetic.samples(synthetic.demonstration(9, seconds=1.0), spec):
            writer.add(sample)
        writer.commit("failure", "slip")
    assert len(TrainingSet([data, more], PRESETS["compact"], None, ()).demonstrations) == 5
    for index, (what, changes) in enumerate(
        {"rate": {"fps": 15}, "calibration": {"calibration": "x"}}.items()
    ):
        other = policies.dataset(tmp_path / str(index), episodes=1, **changes)
        with pytest.raises(BadInputError, match=f"disagrees in its {what}"):
            TrainingSet([data, other], PRESETS["compact"], None, ())


@pytest.mark.parametrize("count", [1, 2, 19, 203, 500])
def test_no_episode_is_both_trained_and_validated_on(count):
    training, held_out = split(count, 3)
    assert sorted(training + held_out) == list(range(count))
    assert min(1, count - 1) <= len(held_out) <= max(1, 0.06 * count)


def test_milestones_are_the_next_grasp_and_release(data):
    shown = TrainingSet([data], PRESETS["compact"], None, ()).demonstrations[0]
    shown.state[:, 0], shown.state[:, 5] = np.arange(60), np.repeat([40, 15, 40], 20)
    found = milestones(shown, 30.0)[[0, 30, 50], :, 0]
    np.testing.assert_equal(found, [[19, 39], [np.nan, 39], [np.nan, np.nan]])


def test_the_backbone_starts_from_a_folder_of_weights(tmp_path):
    source, backbone = ResNet((2, 2, 2, 2)), ResNet((2, 2, 2, 2))
    weights = {name: tensor.numpy() for name, tensor in source.state_dict().items()}
    save_file(weights | {"fc.bias": np.zeros(3)}, tmp_path / "model.safetensors")
    load_imagenet(backbone, str(tmp_path))
    assert torch.equal(backbone.layer4[1].conv2.weight, source.layer4[1].conv2.weight)
    with pytest.raises(BadInputError, match=r"lacks layer1\.2"):
        load_imagenet(ResNet((3, 4, 6, 3)), str(tmp_path))
