"""`align` and the pick on rigs as owners build them, judged by the twin's truth."""

import json
import math
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest

from harness.driven_twin import DrivenTwin
from so101_core.alignment import load_alignment
from so101_core.errors import Code, MisalignedError
from so101_core.joints import ROLL
from so101_core.mounts import MOUNTS
from so101_eval.alignments import align_twin, fits_for, outcome_in
from so101_eval.episode import Setup
from so101_eval.play import run_episode
from so101_perception.scene.direct import DirectSceneSource
from so101_sim.faults.injection import Faults
from so101_sim.twin import Twin
from so101_sim.world.flaws import Displacement
from so101_sim.world.profiles import PROFILES
from so101_sim.world.scenario import calibration_scenario, sample_scenario

# Integrated mount, picture upside down, roll's zero 81 deg off, 12 V, side camera, dark table.
RIG = 3
SETUP = Setup("homemade", rig_seed=RIG, align=True)


def changed(scenario, **flaws):
    return replace(scenario, rig=replace(scenario.rig, **flaws))


def mistaken(twin, mount):
    """The controller is told of this mount, whichever the twin has."""
    twin.scenario = changed(twin.scenario, camera_mount=mount)
    return twin


@pytest.fixture(scope="module")
def fits():
    return fits_for(SETUP, 0)


def test_align_finds_out_what_it_was_not_told(config, fits):
    rig = calibration_scenario(config, PROFILES["homemade"], RIG).rig
    assert (rig.camera_mount, rig.supply_v, rig.stand is None) == ("integrated", 12, False)
    found = load_alignment(next(fits.glob("alignment-*.json")))
    assert found.picture_turns == rig.wrist_camera.quarter_turns == 2
    assert math.degrees(found.zeros[ROLL]) == pytest.approx(-rig.zero_error_deg[ROLL], abs=4)
    assert 1e3 * found.base_shift[2] == pytest.approx(rig.base.xyz_mm[2], abs=2)
    # Where the table as a whole lies cannot be told, so the tags' distances are compared.
    square = 230 * np.array([(1, 1), (-1, 1), (-1, -1), (1, -1)])
    places = (
        square + 1e3 * np.array(found.corner_tags)[:, :2],
        square + rig.handiwork.corner_tags[:, :2],
    )
    ours, true, configured = (np.linalg.norm(p[:, None] - p, axis=2) for p in (*places, square))
    ours *= true.sum() / ours.sum()  # Its scale is only as sure as the links' lengths.
    assert np.abs(ours - true).max() < 2 < np.abs(configured - true).max()
    assert json.loads((fits / "outcome.json").read_text())["peak_force_n"] < 10


@pytest.mark.slow
def test_one_glimpse_of_a_tag_is_enough_to_go_on_from():
    """This rig's zeros err the same way, so all other first looks miss the tags."""
    outcome = outcome_in(fits_for(replace(SETUP, rig_seed=25004), 0))
    assert outcome["accepted"], outcome["refusal"]


@pytest.mark.parametrize("seed", [30, 32])
def test_it_then_picks(fits, seed):
    episode = run_episode(SETUP, seed, fits)
    assert (episode["success"], episode["reported_success"]) == (True, True), episode["message"]


def test_the_wrist_camera_finds_a_cube_that_the_overhead_one_misses(fits, monkeypatch):
    plain = DirectSceneSource.next_scene
    monkeypatch.setattr(DirectSceneSource, "next_scene", lambda *a: replace(plain(*a), cube=None))
    episode = run_episode(SETUP, 30, fits)
    assert (episode["success"], episode["reported_success"]) == (True, True), episode["message"]


def lowest_pick(twin, config, fits=None):
    """The report, and how near the fingertips came to the table."""
    driven, heights = DrivenTwin(twin, config, fits), []
    driven.driver.on_cycle = lambda: heights.append(twin.judge.tool_point()[2])
    return driven.pick_place(), min(heights) - config.table.height


def test_a_camera_that_was_screwed_on_another_way_since_stops_the_descent(config, fits):
    scenario = SETUP.scenario(config, 30)
    camera = replace(scenario.rig.wrist_camera, quarter_turns=0)
    with closing(Twin(config, changed(scenario, wrist_camera=camera))) as twin:
        report, lowest = lowest_pick(twin, config, fits)
        assert (report.code, twin.verdict().violation) == (Code.MISALIGNED, None), report.message
    assert "did not descend" in report.message
    assert lowest > 0.04


@pytest.mark.parametrize(
    ("mount", "turns", "roll"),
    [("menagerie", 2, 0), ("menagerie", 1, 90), ("hex_nut", 0, 0), ("integrated", 0, 0)],
)
def test_an_unaligned_arm_that_is_not_as_configured_stays_up(config, mount, turns, roll):
    scenario = sample_scenario(config, PROFILES["measured"], 4)
    camera = replace(scenario.rig.wrist_camera, quarter_turns=turns)
    zeros = scenario.rig.zero_error_deg + roll * np.eye(6)[ROLL]
    scenario = changed(scenario, camera_mount=mount, wrist_camera=camera, zero_error_deg=zeros)
    with closing(mistaken(Twin(config, scenario), "menagerie")) as twin:
        report, lowest = lowest_pick(twin, config)
        assert twin.verdict().violation is None
    assert report.code in (Code.MISALIGNED, Code.TAGS_LOST, Code.COLLISION)  # with the roll's stop
    assert "so101 align" in report.message
    assert lowest > 0.035


@pytest.mark.parametrize(
    ("fitted", "told", "words"),
    [
        ("integrated", "hex_nut", "Set arm.camera_mount to integrated"),
        pytest.param("hex_nut", "menagerie", "as on the hex_nut mount", marks=pytest.mark.slow),
        pytest.param("menagerie", "hex_nut", "as on the menagerie mount", marks=pytest.mark.slow),
        pytest.param("integrated", "menagerie", "to integrated", marks=pytest.mark.slow),
        pytest.param("hex_nut", "integrated", "hex_nut or menagerie", marks=pytest.mark.slow),
    ],
)
def test_align_names_the_mount_that_is_really_fitted(config, tmp_path, fitted, told, words):
    scenario = changed(calibration_scenario(config, PROFILES["measured"], 2), camera_mount=fitted)
    with closing(mistaken(Twin(config, scenario), told)) as twin:
        with pytest.raises(MisalignedError, match=words):
            align_twin(twin, config, tmp_path)
        assert twin.verdict().violation is None


@pytest.mark.slow
def test_mirrored_pictures_are_found_and_undone(config, tmp_path):
    faults, setup = ["wrist_camera_mirrored", "overhead_camera_mirrored"], Setup("homemade")
    with closing(setup.calibration_twin(config, 2)) as twin:
        Faults(twin).set(faults)
        assert align_twin(twin, config, tmp_path).alignment.mirrored == ("wrist", "overhead")
    with closing(setup.twin(config, 20)) as twin:
        Faults(twin).set(faults)
        assert DrivenTwin(twin, config, tmp_path).pick_place().code == Code.SUCCESS
        assert twin.verdict().error_mm < 10


@pytest.mark.slow
def test_a_base_that_is_far_off_is_named_as_the_cause(config, tmp_path):
    scenario = calibration_scenario(config, PROFILES["measured"], 2)
    raised = Displacement(np.array([0, 0, 30.0]), np.zeros(3))
    with closing(Twin(config, changed(scenario, base=raised))) as twin:
        outcome = align_twin(twin, config, tmp_path)
    assert "height of the base" in outcome.refusal
    assert "table.height" in outcome.refusal


@pytest.mark.parametrize("mount", MOUNTS)
def test_calibrate_works_with_each_mount(cli, tmp_path, mount):
    (path := tmp_path / "mine.yaml").write_text(f"arm: {{camera_mount: {mount}}}")
    run = cli("calibrate", "--sim", "--config", path, "--json")
    assert run.status == 0, run.err


def test_a_rig_whose_set_up_is_refused_fails_all_its_episodes(cli, tmp_path, monkeypatch):
    def refuse(*_):
        raise MisalignedError("The tags fit nothing.")

    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setattr("so101_eval.alignments.align_twin", refuse)
    options = "--profile homemade --seed 71 --episodes 5 --per-rig 2 --json"
    result = cli("eval", *options.split(), "--out", tmp_path / "out").json
    assert [e["rig_seed"] for e in result["episodes"]] == [7, 7, 8, 8, 9]
    assert {(e["success"], e["failure"]) for e in result["episodes"]} == {(False, "set_up_refused")}
    assert (result["summary"]["rigs"], result["summary"]["success_5mm"]["count"]) == (3, 0)
