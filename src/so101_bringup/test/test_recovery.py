"""An aligned arm in the direct wiring: precision, what has moved, and each class of failure."""

from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from so101_bringup.evaluation.episode import Setup
from so101_bringup.evaluation.lockstep import Lockstep, run_episode
from so101_bringup.graph_options import twin_fits
from so101_core.alignment import Alignment, alignment_path, save_alignment
from so101_core.errors import Code, CollisionError
from so101_core.frames import BASE_FRAME
from so101_hardware import sts3215 as sts
from so101_pick_place import sequence
from so101_pick_place.sight import Sight
from so101_sim.disturbance_names import DISTURBANCE_KINDS


@pytest.fixture(scope="module")
def fits(tmp_path_factory):
    """From the command, as an owner of the twin with seeds 20 to 29 would have it."""
    from so101_bringup.cli import run

    with pytest.MonkeyPatch.context() as patch:
        for variable in ("XDG_DATA_HOME", "XDG_RUNTIME_DIR"):
            patch.setenv(variable, str(tmp_path_factory.mktemp("x")))
        assert run(["align", "--sim", "--seed", "25"]) == 0
        return twin_fits("measured", 20)


@pytest.fixture
def twin(config):
    with closing(Setup().twin(config, 20)) as made:
        yield made


def finish(twin, fits, **mishaps):
    wiring = Lockstep(twin, twin.config, fits)
    report = wiring.pick_place(on_phase=lambda phase: mishaps.pop(phase, lambda: None)())
    wiring.clock.sleep(0.5)
    assert report.code == Code.SUCCESS, report
    assert twin.verdict().placed
    assert twin.verdict().error_mm < 5
    return report


def test_the_cube_is_set_down_flat_and_precisely_with_nothing_to_report(twin, fits):
    at_release, cube = [], twin.plant.data.body("cube")
    report = finish(twin, fits, open=lambda: at_release.append(cube.xpos.copy()))
    assert np.linalg.norm(cube.xpos - at_release[0]) < 0.0015
    assert (report.attempts, report.failure_class, report.setbacks) == (1, "", ())
    assert report.phases == sequence.PHASES
    assert "moved" not in report.message


@pytest.mark.slow
def test_a_nudged_overhead_camera_is_noticed_and_made_up_for(twin, fits):
    twin.plant.model.camera("overhead").pos[1] += 0.02
    report = finish(twin, fits)
    assert "The overhead camera has moved by" in report.message
    assert (report.failure_class, "so101 align" in report.message) == ("", False)


@pytest.mark.slow
def test_a_nudged_base_is_noticed_and_the_owner_is_asked_to_align(twin, fits):
    twin.plant.model.body(BASE_FRAME).pos[1] += 0.03
    report = finish(twin, fits)
    assert report.failure_class == "perception_offset"
    assert "The base or a joint seems to have moved since" in report.message
    assert report.message.endswith("Run 'so101 align'.")


@pytest.mark.slow
def test_a_cube_that_is_off_the_centre_is_picked_up_again(twin, fits):
    def push():
        twin.plant.data.joint("cube").qpos[0] += 0.015
        twin.advance(0.3)

    report = finish(twin, fits, check=push)
    assert (report.attempts, report.phases.count("close")) == (2, 2)


@pytest.mark.slow
def test_a_plate_that_is_moved_meanwhile_still_gets_the_cube(twin, fits):
    def slide():
        plate = twin.scenario.plate
        twin.plant.model.geom("plate").pos[0] -= 0.045
        twin.judge._scenario = replace(twin.scenario, plate=replace(plate, x=plate.x - 0.045))

    assert finish(twin, fits, descend=slide).attempts == 2


@pytest.mark.slow
def test_a_cube_that_is_moved_during_the_hover_is_not_taken_for_a_nudged_arm(twin, fits):
    def push():
        twin.plant.data.joint("cube").qpos[1] += 0.02

    report = finish(twin, fits, hover=push)
    assert (report.failure_class, "align" in report.message) == ("", False)


@pytest.mark.slow
def test_a_collision_in_the_lift_does_not_make_the_jaws_let_go(twin, fits):
    def collide():
        raise CollisionError("Something was in the way.")

    report = finish(twin, fits, lift=collide)
    assert (report.failure_class, report.phases.count("close")) == ("collision", 1)


@pytest.mark.slow
def test_jaws_that_hold_something_else_let_go_and_try_again(twin, fits, monkeypatch):
    """The first look after the lift is told that the cube lies aside."""
    looks, held_cube = [], Sight.held_cube

    def look(sight, expected):
        looks.append(expected)
        return held_cube(sight, expected) if len(looks) > 1 else None

    monkeypatch.setattr(Sight, "held_cube", look)
    monkeypatch.setattr(Sight, "way_to_loose_cube", lambda *_: np.array([0.04, 0, -0.04]))
    report = finish(twin, fits)
    assert (report.failure_class, report.attempts) == ("perception_offset", 2)
    assert "The jaws hold something else" in report.setbacks[0].evidence


def test_an_arm_whose_zeros_cost_much_travel_can_still_park(twin, tmp_path):
    identity = Lockstep(twin, twin.config).driver.calibration.identity
    far_off = Alignment(calibration=identity, zeros=(0, 0.22, 0, 0, 0))
    save_alignment(far_off, alignment_path(tmp_path, identity))
    Lockstep(twin, twin.config, tmp_path).arm.park()
    assert not any(servo.get(sts.TORQUE_ENABLE) for servo in twin.plant.servos)


@pytest.mark.parametrize(
    "name",
    [
        name
        if name in ("cube_knocked", "collision")
        else pytest.param(name, marks=pytest.mark.slow)
        for name in DISTURBANCE_KINDS
    ],
)
def test_each_disturbance_is_named_and_recovered_from(fits, name):
    episode = run_episode(Setup(disturb=name), 22, Path(fits))
    assert episode["disturbed"]
    assert (episode["reported_success"], episode["error_mm"] < 10) == (True, True), episode
    assert episode["placed"] or name == "collision"  # the judge does not forgive the blow
    # The driver's trim and the gear's friction usually carry a weak shoulder through unnoticed.
    unnoticed = name == "sag" and not episode["setbacks"]
    if (expected := DISTURBANCE_KINDS[name].failure_class) and not unnoticed:
        assert episode["failure_class"] == expected, episode["setbacks"]
    if name == "perception_offset":
        assert "The wrist camera seems to have moved" in episode["message"]
