"""`so101 characterize --dataset`, and the twin against the logs of real arms."""

import csv
import json
from pathlib import Path

import numpy as np
import pytest

from so101_calibration.from_logs.fit import fit_logs
from so101_hardware.dynamics_file import Drive, Dynamics, load_dynamics
from so101_sim.playback import Log, play

GAINS = np.full(5, 16), np.full(5, 32)
OURS = Path(__file__).parents[3] / "so101_bringup/test/released/0.1.0/dataset"


@pytest.fixture
def travel(config):
    return np.array([config.arm.nominal.lower, config.arm.nominal.upper])[:, :5]


def test_the_fit_finds_the_values_that_a_twin_was_given(config, travel):
    lift = Drive(strength=0.85, friction=0.15, load_friction=0.25, dead_time=0.03)
    truth, logs = Dynamics(supply=7.4, shoulder_lift=lift), []
    times = np.arange(0, 12, 1 / 30)[:, None]
    for rng in map(np.random.default_rng, range(3)):
        waves = sum(np.sin(rng.uniform(0.5, 4, 5) * times) for _ in range(3))
        goals = (0, -0.3, -0.2, 0.3, 0) + 0.25 * waves
        angles = play(config, truth, Log(1 / 30, goals, goals, *GAINS), travel)
        logs.append(Log(1 / 30, goals, angles, *GAINS))
    found = fit_logs(config.arm.nominal, logs[:2], travel)
    assert found.supply == 7.4
    assert found.shoulder_lift.dead_time == pytest.approx(0.03, abs=0.012)
    assert found.shoulder_lift.load_friction == pytest.approx(0.25, abs=0.15)
    fitted, nominal = (
        np.degrees(np.std(play(config, arm, logs[2], travel) - logs[2].angles, axis=0))[1]
        for arm in (found, Dynamics(supply=7.4))
    )
    assert fitted < min(0.3, nominal / 2)


@pytest.mark.parametrize("motion", ["step_response", "friction_gravity"])
def test_the_twin_as_it_comes_follows_a_real_arm(config, travel, shared_data, motion):
    def column(name):
        with (shared_data / "real-arms/bench" / motion / name).open(newline="") as file:
            return np.array([json.loads(row["positions"])[:5] for row in csv.DictReader(file)])

    log = Log(0.02006, column("control.csv")[:1000], column("state_motor.csv")[:1000], *GAINS)
    misses = play(config, Dynamics(supply=12), log, travel) - log.angles
    assert np.degrees(np.sqrt(np.mean(misses**2, axis=0))).max() < 1


@pytest.mark.slow
def test_a_real_dataset_is_fitted_better_than_any_delay(cli, shared_data, tmp_path):
    folder = shared_data / "real-arms/two-arm"
    options = "--side", "right", "--calibration", folder / "right.json", "--out", tmp_path, "--json"
    gaps = cli("characterize", "--dataset", folder / "dataset", *options).json["gap_deg"]
    assert max(gap["fitted"] for gap in gaps.values()) < 1.5
    for name in ("shoulder_lift", "elbow_flex"):
        assert gaps[name]["fitted"] < 0.6 * gaps[name]["delay"]


def test_a_dataset_of_ours_gives_dynamics_gaps_and_plots(cli, tmp_path):
    run = cli("characterize", "--dataset", OURS, "--out", tmp_path, "--json")
    assert run.status == 0, run.err
    assert {tuple(gap) for gap in run.json["gap_deg"].values()} == {("delay", "nominal", "fitted")}
    assert not set(run.json["fitted_episodes"]) & set(run.json["left_out_episodes"])
    assert load_dynamics(tmp_path / "dynamics.json").shoulder_lift.friction is not None
    assert "<img" in (tmp_path / "report.html").read_text()


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--dataset", "nowhere"], "nowhere"),
        (["--dataset", OURS, "--side", "left"], "Leave out --side"),
        (["--dataset", OURS, "--sim"], "--dataset"),
    ],
)
def test_bad_input_is_refused_and_nothing_is_written(cli, tmp_path, options, words):
    run = cli("characterize", *options, "--out", tmp_path / "out")
    assert (run.status, words in run.err) == (2, True), run.err
    assert not (tmp_path / "out").exists()
