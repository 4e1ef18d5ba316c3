"""The policy that comes with so101, on its own rig and on another arm."""

import json
import re

import numpy as np

from so101_act import shipped


def test_it_is_small_enough_to_ship():
    assert 1e6 < sum(path.stat().st_size for path in shipped.FOLDER.iterdir()) <= 8e6


def test_it_follows_a_cube_that_moves_and_places_it_on_its_own_rig(cli):
    options = "--controller", "act", "--episodes", 1, "--disturb", "cube_moved", "--json"
    (episode,) = cli("eval", *options, "--seed", 60000).json["episodes"]
    assert (episode["failure"], episode["disturbed"]) == (None, True)


def test_eval_scores_it_on_its_own_rig(cli, monkeypatch):
    monkeypatch.setattr("so101_eval.play._POLICY_TIME", 0.5)
    result = cli("eval", "--controller", "act", "--episodes", 1, "--no-align", "--json").json
    assert (result["rig_seed"], result["checkpoint"]) == (5, str(shipped.FOLDER))
    assert result["episodes"][0]["phases"] == ["policy"]


def test_it_runs_in_int8_when_that_is_asked(cli):
    run = cli("run", "--model", "act", "--sim", "--precision", "int8", "--seconds", 0.5)
    (change,) = re.findall(r"ms in int8. int8 changes the actions by ([\d.]+)%", run.err)
    assert 0 < float(change) < 50


def test_on_another_arm_it_moves_little_whatever_is_asked(cli, tmp_path):
    options = "--rig-seed", 0, "--other-arm", "--seconds", 2, "--out", tmp_path
    run = cli("run", "--model", "act", "--sim", *options, "--json")
    assert "small, slow motions" in run.err
    assert (run.status, "followed" in run.json["message"]) == (0, True)
    ticks = json.loads((tmp_path / "run.json").read_text())["log"]["ticks"]
    assert 2 < np.ptp([tick["state"] for tick in ticks], axis=0).max() < 11
