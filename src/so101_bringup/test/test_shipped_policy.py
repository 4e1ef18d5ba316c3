"""The policy that comes with so101, on its own rig and on another arm."""

import json

import numpy as np

from so101_act import shipped


def test_it_is_small_enough_to_ship():
    assert 1e6 < sum(path.stat().st_size for path in shipped.FOLDER.iterdir()) <= 8e6


def test_with_no_other_option_it_places_the_cube(cli):
    """Rounding differs between processors, and may tip any one scene."""
    runs = (cli("run", "--model", "act", "--sim", "--seed", seed, "--json") for seed in (0, 1))
    judged = ((run.status, run.json["judge"]) for run in runs)
    assert any(not status and j["placed"] and j["error_mm"] < 40 for status, j in judged)


def test_eval_scores_it_on_its_own_rig(cli, monkeypatch):
    monkeypatch.setattr("so101_bringup.evaluation.policy_episode._SECONDS", 0.5)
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
