"""Whole episodes in the direct wiring: the real driver and controllers on the twin."""

from dataclasses import replace

import numpy as np
import pytest

from harness.driven_twin import DrivenTwin
from so101_core.errors import CancelledError, Code, So101Error
from so101_core.joints import GRIPPER
from so101_eval.episode import Setup
from so101_eval.play import run_episode
from so101_sim.faults.injection import Faults
from so101_sim.twin import Twin
from so101_sim.world.footprint import Footprint
from so101_sim.world.profiles import PROFILES
from so101_sim.world.scenario import sample_scenario

PHASES = "locate hover descend close lift carry lower open retreat check"
CUBE, PLATE = Footprint(0.24, 0.07, 0.4, 0.03, 0.03), Footprint(0.24, -0.08, 0.2, 0.1, 0.1)


def episode(tmp_path, text, seed):
    (tmp_path / "so101.yaml").write_text(text)
    return run_episode(Setup("measured", config_path=tmp_path / "so101.yaml"), seed)


def assert_succeeded(result):
    assert (result["failure"], result["reported_success"]) == (None, True), result["message"]
    assert result["error_mm"] < 20


@pytest.fixture(scope="module")
def measured():
    return run_episode(Setup("measured"), 3)


def test_a_pick_passes_through_its_phases_and_reports_what_the_judge_finds(measured):
    assert_succeeded(measured)
    assert measured["phases"] == PHASES.split()
    reported = float(measured["message"].removeprefix("The cube lies ").split(" mm from")[0])
    assert reported == pytest.approx(measured["error_mm"], abs=2.5)
    assert measured["duration_s"] < 17  # It is not aligned, and so it crawls.


@pytest.mark.slow
def test_the_same_seed_gives_the_same_result(measured):
    assert run_episode(Setup("measured"), 3) | {"wall_s": 0} == measured | {"wall_s": 0}


@pytest.mark.slow
def test_without_the_wrist_camera_the_same_flaws_make_the_pick_fail():
    assert run_episode(Setup("measured"), 13)["placed"]
    assert run_episode(Setup("measured", "open-loop"), 13)["failure"] == "empty_grasp"


@pytest.mark.slow
def test_a_pick_works_with_the_other_tag_family(tmp_path):
    text = "tags: {family: tagStandard41h12}\ncube: {tag_size: 0.0166}"
    assert_succeeded(episode(tmp_path, text, 3))


@pytest.mark.slow
@pytest.mark.parametrize("seed", [0, 13])
def test_the_so100_picks_with_only_its_name_configured(tmp_path, seed):
    assert_succeeded(episode(tmp_path, "arm: {model: so100}", seed))


class Trial:
    """An easy scene, in which something goes wrong as a phase begins."""

    def __init__(self, config, cube):
        scenario = replace(sample_scenario(config, PROFILES["ideal"], 0), cube=cube, plate=PLATE)
        self.twin, self._home = Twin(config, scenario), config.arm.home
        self.wiring, self._faults = DrivenTwin(self.twin, config), Faults(self.twin)

    def fault(self, name):
        return lambda: self._faults.set([name])

    def run(self, target=None, **mishaps):
        self._start = self.joints()
        self.report = self.wiring.pick_place(
            target=target, on_phase=lambda phase: mishaps.get(phase, lambda: None)()
        )

    def joints(self):
        return self.twin.plant.true_joints()

    def assert_ended(self, code, phase, message, arm):
        """`arm` is unmoved, home or holding; in each case it stays there and has hit nothing."""
        assert (self.report.code, self.report.phases[-1]) == (code, phase), self.report.message
        assert message in self.report.message
        expected = {"unmoved": self._start, "home": self._home, "holding": self.joints()}[arm]
        for _ in range(2):
            self.wiring.clock.sleep(0.5)
            assert self.joints()[:5] == pytest.approx(expected[:5], abs=0.08)
        assert self.twin.judge.verdict().violation is None

    def assert_cube_in_jaws(self):
        assert self.twin.plant.data.body("cube").xpos[2] > 0.04


@pytest.fixture
def trial(config):
    trials = []

    def build(cube=CUBE, **pick):
        changed = config.model_copy(update={"pick": config.pick.model_copy(update=pick)})
        trials.append(Trial(changed, cube))
        return trials[-1]

    yield build
    for built in trials:
        built.twin.close()


@pytest.mark.parametrize(
    ("fault", "code", "message", "arm"),
    [
        ("cube_removed", Code.NO_CUBE, "sees no cube lying on the table. Put it inside", "home"),
        ("plate_removed", Code.NO_PLATE, "no black plate, or too little contrast", "home"),
        ("overhead_camera_covered", Code.NO_TABLE, "two of the table's corner tags", "home"),
        ("overhead_camera_unplugged", Code.STALE_CAMERA, "from the overhead camera", "unmoved"),
    ],
)
def test_what_the_overhead_camera_cannot_show_is_named(trial, fault, code, message, arm):
    pick = trial()
    pick.fault(fault)()
    pick.wiring.clock.sleep(0.2)
    pick.run()
    pick.assert_ended(code, "locate", message, arm)


def test_a_cube_out_of_reach_is_refused_before_the_arm_moves(trial):
    pick = trial(replace(CUBE, x=0.53, y=0.12))
    pick.run()
    pick.assert_ended(Code.OUT_OF_REACH, "locate", "No grasp reaches the cube, 0.51 m", "unmoved")


@pytest.mark.parametrize(
    ("target", "code", "message"),
    [
        ((0.7, 0.0), Code.OUT_OF_REACH, "cannot set it down 0.66 m"),
        ((np.nan, 0.0), Code.BAD_INPUT, "x is nan"),
    ],
)
def test_a_bad_target_is_refused_before_the_arm_moves(trial, target, code, message):
    pick = trial()
    before = pick.joints()
    with pytest.raises(So101Error, match=message) as refusal:
        pick.run(target)
    assert refusal.value.code == code
    assert pick.joints() == pytest.approx(before)


@pytest.mark.parametrize(
    ("phase", "fault", "code", "message"),
    [
        ("descend", "wrist_camera_unplugged", Code.STALE_CAMERA, "from the wrist camera for 2 s"),
        ("descend", "wrist_camera_covered", Code.TAGS_LOST, "cannot find the cube's tags"),
        ("close", "cube_removed", Code.EMPTY_GRASP, "The jaws closed on nothing"),
        ("carry", "cube_removed", Code.DROPPED, "The cube slipped from the jaws"),
    ],
)
@pytest.mark.slow
def test_with_empty_jaws_a_failed_pick_opens_them_and_goes_home(trial, phase, fault, code, message):
    pick = trial(attempts=1)
    pick.run(**{phase: pick.fault(fault)})
    pick.assert_ended(code, phase, message, "home")
    assert pick.joints()[GRIPPER] > 0.5


@pytest.mark.slow
def test_a_cube_that_is_gone_for_good_keeps_the_first_cause(trial):
    pick = trial()
    pick.run(carry=pick.fault("cube_removed"))
    pick.assert_ended(Code.DROPPED, "locate", "on the pads. The overhead camera sees no", "home")
    assert (pick.report.failure_class, pick.report.attempts) == ("slip", 2)


@pytest.mark.slow
def test_a_cube_that_ends_far_from_the_target_is_misplaced(trial):
    pick = trial(patience=5)

    def knock_it_away():
        pick.twin.plant.data.joint("cube").qpos[0] += 0.1
        pick.wiring.clock.sleep(0.3)

    pick.run(check=knock_it_away)
    pick.assert_ended(Code.MISPLACED, "check", "from the target, and pick.tolerance allows", "home")
    assert float(pick.report.message.split()[3]) == pytest.approx(100, abs=8)


def test_when_the_bus_is_lost_in_mid_carry_the_servos_hold_the_arm_and_the_cube(trial):
    pick = trial()
    pick.run(carry=pick.fault("no_port"))
    pick.assert_ended(Code.BUS_LOST, "carry", "Plug the arm's USB cable in again", "holding")
    pick.assert_cube_in_jaws()


def test_a_cancelled_carry_holds_the_arm_and_the_cube(trial):
    pick = trial()

    def cancel_soon():
        job, sleep, due = pick.wiring.job, pick.wiring.clock.sleep, pick.twin.time + 0.4

        def sleep_then_cancel(seconds):
            sleep(seconds)
            if pick.twin.time > due:
                job.interrupt(CancelledError("The goal was cancelled."))

        pick.wiring.clock.sleep = sleep_then_cancel

    pick.run(carry=cancel_soon)
    pick.assert_ended(Code.CANCELLED, "carry", "The goal was cancelled.", "holding")
    pick.assert_cube_in_jaws()
