"""`align` on the twin, against its truth."""

import math
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest

from harness.tool_errors import tool_errors
from so101_calibration.alignment import validation
from so101_core.errors import So101Error
from so101_core.frames import BASE_FRAME
from so101_eval.alignments import align_twin, fits_for
from so101_eval.episode import Setup
from so101_sim.twin import Twin
from so101_sim.world.profiles import PROFILES
from so101_sim.world.scenario import calibration_scenario

# Each hinge is truly 8 deg farther toward the table than it says.
ZERO_ERRORS = np.array([8.0, -8, -8, -8, 8, 0])


@pytest.fixture(scope="module")
def worst(config, tmp_path_factory):
    scenario = calibration_scenario(config, PROFILES["measured"], 1, frozen=True)
    scenario = replace(scenario, rig=replace(scenario.rig, zero_error_deg=ZERO_ERRORS))
    fits, calls, heights = tmp_path_factory.mktemp("fits"), [], []
    plain = validation.conclude

    def conclude(*arguments):
        calls.append(arguments)
        return plain(*arguments)

    with closing(Twin(config, scenario)) as twin, pytest.MonkeyPatch.context() as patch:
        patch.setattr(validation, "conclude", conclude)
        watch, tips = twin.judge.watch, twin.plant.data.geom("fixed_jaw_tip")
        patch.setattr(twin.judge, "watch", lambda: (watch(), heights.append(tips.xpos[2])))
        cube = twin.plant.data.body("cube").xpos.copy()
        outcome = align_twin(twin, config, fits)
        return {
            "scenario": scenario,
            "fits": fits,
            "outcome": outcome,
            "arguments": calls[0],
            "lowest": min(heights),
            "verdict": twin.verdict(),
            "cube_moved": math.dist(cube, twin.plant.data.body("cube").xpos),
            "base": twin.plant.data.body(BASE_FRAME).xpos.copy(),
        }


@pytest.mark.slow
def test_an_arm_that_is_8_deg_off_tours_the_table_without_touching_it(worst):
    assert worst["lowest"] > 0.035
    assert worst["verdict"].violation is None
    assert worst["cube_moved"] < 1e-4
    assert worst["outcome"].arm_time < 120


@pytest.mark.slow
def test_the_fit_finds_the_twins_flaws(worst):
    found, rig = worst["outcome"].alignment, worst["scenario"].rig
    turned_base = np.array([rig.base.rpy_deg[2], 0, 0, 0])
    assert np.degrees(found.zeros[:4]) == pytest.approx(-ZERO_ERRORS[:4] - turned_base, abs=0.7)
    assert found.base_shift == pytest.approx(worst["base"], abs=0.002)
    assert np.degrees(found.base_tilt) == pytest.approx(rig.base.rpy_deg[:2], abs=0.25)
    assert found.stamp_delay == pytest.approx(rig.wrist_camera.stamp_delay_s, abs=0.006)
    assert worst["outcome"].error_before > 0.03 > 0.003 > worst["outcome"].error_after


@pytest.mark.slow
def test_afterwards_the_tool_goes_where_it_is_sent(config, worst):
    with closing(Twin(config, worst["scenario"])) as twin:
        assert np.sqrt(np.mean(np.square(tool_errors(twin, config, worst["fits"], 5)))) < 0.003


def again(worst, change):
    fitter, views, *rest = worst["arguments"]
    return validation.conclude(fitter, change([v for v in views if not v.sweeping]), *rest)


@pytest.mark.slow
def test_a_camera_that_slips_half_way_is_refused(worst):
    def slipped(view):
        tags = tuple(replace(tag, corners=tag.corners + 60) for tag in view.frame.tags)
        return replace(view, frame=replace(view.frame, tags=tags))

    outcome = again(worst, lambda views: views[:9] + [slipped(view) for view in views[9:18]])
    assert outcome.alignment is None
    assert "on poses left out of it, and 6 are allowed. Check that the wrist" in outcome.refusal


@pytest.mark.slow
def test_a_fit_from_too_few_poses_is_refused_however_well_it_fits(worst):
    outcome = again(worst, lambda views: views[-12:])
    assert outcome.alignment is None
    assert "from 12 poses" in outcome.refusal


def test_with_a_covered_camera_the_command_fails_and_stores_nothing(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    run = cli("align", "--sim", "--fault", "overhead_camera_covered", "--json")
    assert (run.status, run.json["error"]["code"]) == (1, "no_table")
    assert not list(tmp_path.rglob("*.json"))


def test_a_missing_library_is_not_kept_as_the_rigs_refusal(tmp_path, monkeypatch):
    def fail(*_):
        raise So101Error("The twin's cameras need headless OpenGL.")

    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setattr("so101_eval.alignments.align_twin", fail)
    with pytest.raises(So101Error, match="OpenGL"):
        fits_for(Setup(align=True), 0)
    assert not list(tmp_path.rglob("outcome.json"))
