"""The policy that comes with so101, on its own rig and on another arm."""

import json

import numpy as np

from so101_act import shipped


def test_it_is_small_enough_to_ship():
    assert 1e6 < sum(path.stat().st_size for path in shipped.FOLDER.iterdir()) <= 8e6


def test_it_places_the_cube_on_its_own_rig(cli):
    """It placed these in its evaluation. Rounding differs between processors, and may tip any."""
    options = "--controller", "act", "--episodes", 1, "--json"
    runs = (cli("eval", *options, "--seed", seed).json for seed in (61028, 61039, 61018, 61029))
    assert any(run["summary"]["success_40mm"]["count"] for run in runs)


def test_eval_scores_it_on_its_own_rig(cli, monkeypatch):
    monkeypatch.setattr("so101_eval.play._POLICY_TIME", 0.5)
    result = cli("eval", "--controller", "act", "--episodes", 1, "--no-align", "--json").json
    assert (result["rig_seed"], result["checkpoint"]) == (5, str(shipped.FOLDER))
    assert result["episodes"][0]["phases"] == ["policy"]


def test_on_another_arm_it_moves_little_whatever_is_asked(cli, tmp_path):
    options = "--rig-seed", 0, "--other-arm", "--seconds", 2, "--out", tmp_path
    run = cli("run", "--model", "act", "--sim", *options, "--json")
    assert "small, slow motions" in run.err
    assert (run.status, "followed" in run.json["message"]) == (0, True)
    ticks = json.loads((tmp_path / "run.json").read_text())["log"]["ticks"]
    assert 2 < np.ptp([tick["state"] for tick in ticks], axis=0).max() < 11
