"""`so101 setup` on twins that begin with no intrinsics, no corner tags and no configuration."""

import json
import os
from contextlib import closing
from dataclasses import replace
from unittest.mock import Mock

import numpy as np
import pytest

from so101.jobs.objects import objects
from so101.jobs.pick_request import PickRequest
from so101.session.twin import TwinSession
from so101.setup import measuring
from so101.setup.choices import Choices
from so101.setup.folder import SetupFolder
from so101.setup.progress import Listener
from so101.setup.rehearsal import bare_config, set_up_twin
from so101_core.config import load_config
from so101_core.errors import BadInputError, Code
from so101_hardware.calibration.identify import Expectation
from so101_perception.intrinsics.lenses import configured_lens
from so101_sim.twin import Twin
from so101_sim.world.flaws import Displacement
from so101_sim.world.profiles import profile_named
from so101_sim.world.scenario import calibration_scenario, sample_scenario
from so101_sim.world.tabletop_sampling import with_tabletop

HOMEMADE = profile_named("homemade")
RIG = 101  # not the mount that is tried first; its roll is 61 deg off, and its picture upside down
SIM = "--sim", "--profile", "homemade"


def set_up(folder, rig=RIG, moved=lambda scenario: scenario, **choices):
    files, choices = SetupFolder(folder, None, "twin"), Choices(**choices)
    config = bare_config(load_config(files.start), choices.cameras)
    scenario = moved(calibration_scenario(config, HOMEMADE, rig))
    return set_up_twin(config, scenario, folder, files, choices, Listener())


def bumped(scenario):
    """The fixed camera, by 2 deg."""
    camera = scenario.rig.overhead_camera
    mount = Displacement(camera.mount.xyz_mm, camera.mount.rpy_deg + np.array([2, 0, 0]))
    return replace(
        scenario, rig=replace(scenario.rig, overhead_camera=replace(camera, mount=mount))
    )


def pick(folder, rig=RIG, moved=lambda scenario: scenario, config=None):
    config = config or load_config(folder / "so101.yaml")
    twin = Twin(config, moved(sample_scenario(config, HOMEMADE, 1, rig)))
    with closing(twin), TwinSession(twin, config, Expectation(fits=folder)) as session:
        report = session.pick_place(PickRequest())
        twin.advance(0.6)
        return report, twin.verdict()


@pytest.fixture(scope="module")
def done(tmp_path_factory):
    folder = tmp_path_factory.mktemp("setup")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_RUNTIME_DIR", os.fspath(tmp_path_factory.mktemp("x")))
        return folder, set_up(folder)


def test_a_rig_is_ready_within_the_targets(done):
    folder, result = done
    assert result.ready, result.message
    figures, config = result.figures, load_config(folder / "so101.yaml")
    assert figures["error_mm"] <= 10
    assert figures["peak_force_n"] <= 10
    assert figures["arm_time_s"] <= 300
    assert figures["owner_tasks"] == 3
    assert config.arm.camera_mount == "menagerie"
    focal = 240 / np.tan(config.cameras.named("wrist").vertical_view / 2)
    assert configured_lens(config, "wrist").matrix[0, 0] == pytest.approx(focal, rel=0.005)


def test_run_again_it_only_checks_that_the_camera_has_stayed(done):
    folder, first = done
    before = {path: path.read_bytes() for path in folder.glob("*.yaml")}
    result = set_up(folder)
    assert result.ready
    assert result.message == first.message
    assert result.figures["arm_time_s"] < 20
    assert {path: path.read_bytes() for path in folder.glob("*.yaml")} == before


def test_the_cube_is_picked_on_another_day_unless_the_camera_has_moved(done):
    report, verdict = pick(done[0])
    assert (report.code, verdict.placed) == (Code.SUCCESS, True)
    assert verdict.error_mm < 10
    report, verdict = pick(done[0], moved=bumped)
    assert (report.code, verdict.lifted) == (Code.NO_TABLE, False)
    assert "so101 setup" in report.message


def test_an_alignment_is_refused_with_another_lens_than_its_own(done):
    """As after a kill between the saving of the two."""
    folder, config = done[0], load_config(done[0] / "so101.yaml")
    camera = config.cameras.named("wrist")
    (other := folder / "other.lens").write_text(
        next(folder.glob("wrist-*")).read_text().replace("-0.4", "-0.3")
    )
    camera = camera.model_copy(update={"intrinsics": str(other)})
    with pytest.raises(BadInputError, match=r"cameras\.wrist\.intrinsics was"):
        pick(folder, config=config.changed("cameras", wrist=camera))


def test_without_a_camera_it_ends_after_the_doctor(cli, tmp_path):
    run = cli("setup", *SIM, "--rig-seed", 100, "--cameras", "none", "--out", tmp_path, "--json")
    assert (run.status, run.json["ready"], run.json["error_mm"]) == (0, True, None)
    assert run.json["peak_force_n"] <= 10  # This arm's folded forearm wedges if it is pushed down.
    assert [step["state"] for step in run.json["steps"]] == ["done"] * 4 + ["skipped"] * 3
    assert load_config(run.json["config"]).cameras.names == ()


def test_a_fault_ends_it_before_any_camera_is_tried(cli, tmp_path):
    run = cli("setup", "--sim", "--fault", "jam", "--out", tmp_path, "--json")
    assert (run.status, run.json["ready"]) == (1, False)
    assert [step["state"] for step in run.json["steps"]][2:4] == ["failed", "waiting"]
    assert "The jaw will not close" in run.json["message"]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (("--cameras", "left"), "Give wrist, fixed"),
        (("--mount", "tape"), "Choose from: menagerie"),
        (("--sheet", "napkin"), "Choose from: paper"),
        (("--device", "/dev/video0"), "Leave --device out"),
    ],
)
def test_bad_options_are_refused(cli, options, words):
    run = cli("setup", "--sim", *options)
    assert run.status == 2
    assert words in run.err


def test_a_step_that_was_to_be_done_again_is_still_due_after_a_failure(cli, tmp_path):
    command = "setup", "--sim", "--cameras", "none", "--out", tmp_path
    assert cli(*command).status == 0
    assert cli(*command, "--fault", "jam", "--again").status == 1
    assert cli(*command, "--fault", "jam").status == 1


def test_the_corner_tags_can_be_printed_for_a_bare_table(cli, tmp_path):
    (bare := tmp_path / "bare.yaml").write_text("table: {corner_tags: false}")
    assert cli("tags", "print", "corners", "--config", bare, "--out", tmp_path / "tags").status == 0


def test_an_owners_own_file_is_never_replaced(cli, tmp_path):
    (mine := tmp_path / "so101.yaml").write_text("arm: {speed: 1}  # careful\n")
    run = cli("setup", "--sim", "--out", tmp_path)
    assert run.status == 2
    assert "would be replaced" in run.err
    assert "careful" in mine.read_text()


def test_a_configuration_that_was_edited_is_kept_when_it_is_written_again(config, tmp_path):
    folder = SetupFolder(tmp_path, None, "")
    folder.save_config(config)
    folder.save_config(config.changed("arm", speed=1.0))
    assert not list(tmp_path.glob("*edited*"))
    folder.config_path.write_text("# mine\n")
    folder.save_config(config)
    assert (tmp_path / "so101-edited.yaml").read_text() == "# mine\n"


@pytest.mark.slow
def test_a_moved_camera_is_measured_again_without_the_sheet(tmp_path):
    assert set_up(tmp_path, trial=False).ready
    result = set_up(tmp_path, moved=bumped, trial=False)
    assert (result.ready, result.figures["owner_tasks"]) == (True, 1)
    assert pick(tmp_path, moved=bumped)[1].placed


@pytest.mark.slow
def test_it_resumes_when_killed_before_the_alignment_is_saved(tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(measuring, "save_alignment", Mock(side_effect=SystemExit))
        with pytest.raises(SystemExit):
            set_up(tmp_path, cameras=("wrist",))
    assert json.loads((tmp_path / "setup.json").read_text())["checked"]
    assert not list(tmp_path.glob("alignment-*"))
    assert set_up(tmp_path, cameras=("wrist",)).figures["error_mm"] <= 10


@pytest.mark.slow
@pytest.mark.parametrize(("role", "tolerance"), [("wrist", 10), ("fixed", 40)])
def test_one_camera_alone_picks_the_cube(tmp_path, role, tolerance):
    assert set_up(tmp_path, 4, cameras=(role,), trial=False).ready
    report, verdict = pick(tmp_path, 4)
    assert (report.code, verdict.placed) == (Code.SUCCESS, True)
    assert verdict.error_mm < tolerance


@pytest.mark.slow
def test_a_fixed_camera_alone_does_not_close_the_jaw_hard_on_the_table(cli, tmp_path):
    """This rig's fingertips hang about 11 mm lower than its set-up believes, when far out."""
    rig = "--profile", "homemade", "--rig-seed", 22000, "--cameras", "fixed"
    scenes = "--seed", 220000, "--episodes", 4, "--jobs", 1, "--videos", 0
    episodes = cli("eval", *rig, *scenes, "--out", tmp_path, "--json").json["episodes"]
    assert max(episode["peak_force_n"] for episode in episodes) < 10
    assert sum(episode["phases"].count("close") for episode in episodes) >= 3
    assert any(episode["placed"] for episode in episodes)  # It places about every other cube.


@pytest.mark.slow
def test_the_wrist_camera_alone_boxes_each_thing_in_a_view_that_shows_it(tmp_path):
    assert set_up(tmp_path, 3, cameras=("wrist",), trial=False).ready
    config = load_config(tmp_path / "so101.yaml")
    twin = Twin(config, with_tabletop(config, sample_scenario(config, HOMEMADE, 7, 3), "objects"))
    with closing(twin), TwinSession(twin, config, Expectation(fits=tmp_path)) as session:
        listing = objects(session)
    tabletop = twin.scenario.tabletop
    assert len(listing.objects) == len(tabletop.toys) + len(tabletop.containers) >= 3
    for found in listing.objects:
        left, top, right, bottom = found.box
        spread = np.ptp(listing.picture[top:bottom, left:right], axis=2)
        assert (spread > 40).mean() > 0.5, found  # The things are colourful, and the table is grey.
