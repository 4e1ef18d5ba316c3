"""An aligned arm in the direct wiring: precision, what has moved, and each class of failure."""

import re
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pytest

from harness.driven_twin import DrivenTwin
from so101.jobs.align import align_arm
from so101.jobs.pick import pick_ports
from so101_core import ik
from so101_core.alignment import Alignment, alignment_path, save_alignment
from so101_core.errors import BlockedError, CancelledError, Code, CollisionError, StoppedError
from so101_core.frames import BASE_FRAME
from so101_core.job import JobClock
from so101_core.joints import LIFT
from so101_diagnostics.doctor.diagnosis import diagnose
from so101_eval.episode import Setup
from so101_eval.play import run_episode
from so101_hardware.bus import sts3215 as sts
from so101_hardware.calibration.identify import Expectation
from so101_hardware.driver.direct_arm import DirectArm
from so101_pick_place import sequence
from so101_pick_place.journal import Journal
from so101_pick_place.motion import PickMotion
from so101_pick_place.phases.landing import land
from so101_pick_place.phases.sight import Sight
from so101_sim.direct import TwinClock
from so101_sim.faults.disturbance_names import DISTURBANCE_KINDS
from so101_sim.faults.disturbances import Disturbance
from so101_sim.folders import twin_fits
from so101_sim.servos.wire import MemoryLink
from so101_sim.world import loads
from so101_sim.world.scene_mjcf import OBSTACLE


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


def going_on(config):
    return config.changed("pick", retry_after_collision=True)


def finish(twin, fits, config=None, **mishaps):
    wiring = DrivenTwin(twin, config or twin.config, fits)
    report = wiring.pick_place(on_phase=lambda phase: mishaps.pop(phase, lambda: None)())
    wiring.clock.sleep(0.5)
    assert report.code == Code.SUCCESS, report
    assert twin.verdict().placed
    assert twin.verdict().error_mm < twin.config.pick.precision * 1e3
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

    report = finish(twin, fits, going_on(twin.config), lift=collide)
    assert (report.failure_class, report.phases.count("close")) == ("collision", 1)


@pytest.mark.slow
def test_jaws_that_hold_something_else_let_go_and_try_again(twin, fits, monkeypatch):
    """The first look after the lift is told that the cube lies aside."""
    looks, held_cube = [], Sight.held_cube

    def look(sight, motion, expected):
        looks.append(expected)
        return held_cube(sight, motion, expected) if len(looks) > 1 else None

    monkeypatch.setattr(Sight, "held_cube", look)
    monkeypatch.setattr(Sight, "way_to_loose_cube", lambda *_: np.array([0.04, 0, -0.04]))
    report = finish(twin, fits)
    assert (report.failure_class, report.attempts) == ("perception_offset", 2)
    assert "The jaws hold something else" in report.setbacks[0].evidence


def test_an_arm_whose_zeros_cost_much_travel_can_still_park(twin, tmp_path):
    with closing(DrivenTwin(twin, twin.config)) as first:
        identity = first.driver.calibration.identity
    far_off = Alignment(calibration=identity, zeros=(0, 0.22, 0, 0, 0))
    save_alignment(far_off, alignment_path(tmp_path, identity))
    driven = DrivenTwin(twin, twin.config, tmp_path)
    driven.arm.park()
    assert not any(servo.get(sts.TORQUE_ENABLE) for servo in twin.plant.servos)


@pytest.mark.parametrize(
    "name",
    [
        "perception_offset",
        "cube_knocked",
        "gripper_timing",
        *(pytest.param(name, marks=pytest.mark.slow) for name in ("cube_moved", "slippery", "sag")),
    ],
)
def test_each_disturbance_is_named_and_recovered_from(fits, name):
    episode = run_episode(Setup(disturb=name), 22, Path(fits))
    assert episode["disturbed"]
    assert (episode["reported_success"], episode["success"]) == (True, True), episode
    # The driver's trim and the gear's friction usually carry so slight a weakness through.
    unnoticed = name == "sag" and not episode["setbacks"]
    if (expected := DISTURBANCE_KINDS[name].failure_class) and not unnoticed:
        assert episode["failure_class"] == expected, episode["setbacks"]
    if name == "perception_offset":
        assert "The wrist camera seems to have moved" in episode["message"]


def test_a_shoulder_of_half_its_strength_is_named_as_sag_and_still_places(twin, fits):
    """So weak a joint may also be taken for a collision, after which the arm would hold."""
    twin.plant.refit(LIFT, 0.45)
    twin.bus.servos[LIFT] = twin.plant.servos[LIFT]
    twin.advance(0.01)
    report = finish(twin, fits, twin.config.changed("arm", collision_force=0))
    assert report.failure_class == "sag"
    assert "shoulder_lift works at" in report.setbacks[0].evidence


def test_after_a_collision_the_arm_holds_and_the_result_says_so(twin, fits):
    Disturbance(twin, "collision")
    wiring = DrivenTwin(twin, twin.config, fits)
    report, pose = wiring.pick_place(), twin.plant.true_joints()
    assert twin.verdict().peak_force_n > 10
    assert (report.code, report.failure_class, report.attempts) == (Code.COLLISION, "collision", 1)
    assert "recover" not in report.phases
    wiring.clock.sleep(3.0)
    assert twin.plant.true_joints()[:5] == pytest.approx(pose[:5], abs=0.03)


def test_told_to_go_on_after_a_collision_it_still_names_the_hit(twin, fits):
    Disturbance(twin, "collision")
    report = DrivenTwin(twin, going_on(twin.config), fits).pick_place()
    assert (report.code, report.attempts) == (Code.SUCCESS, 2)
    assert twin.verdict().error_mm < 10
    assert re.search(r"The arm hit something in \w+: \w+ met \d\.\d\d N\*m", report.message)


def test_a_descent_that_is_held_up_is_a_collision_too(twin, fits):
    def hold_up():
        raise BlockedError("Something holds the jaws 20 mm from the grasp.")

    wiring = DrivenTwin(twin, twin.config, fits)
    report = wiring.pick_place(on_phase=lambda phase: phase == "descend" and hold_up())
    assert (report.code, report.phases[-1]) == (Code.COLLISION, "descend")


def test_a_cube_that_was_never_lifted_is_not_misplaced(twin, fits):
    """The jaws carry its double, as far as the pick can tell."""
    cube = twin.plant.data.joint("cube")
    start, wiring = (
        cube.qpos.copy(),
        DrivenTwin(twin, twin.config.changed("pick", attempts=1), fits),
    )

    def put_back(phase):
        if phase == "check":
            cube.qpos[:] = start
            wiring.clock.sleep(0.6)

    report = wiring.pick_place(on_phase=put_back)
    assert (report.code, "never lifted" in report.message) == (Code.EMPTY_GRASP, True)


def interrupted_in_the_carry(twin, fits, reason=StoppedError):
    """The same driver, for a new job."""
    wiring = DrivenTwin(twin, twin.config, fits)

    def stop_soon(phase):
        if phase == "carry":
            twin.later(0.3, lambda: wiring.job.interrupt(reason("It was ended.")))

    report = wiring.pick_place(on_phase=stop_soon)
    assert (report.code, report.phases[-1]) == (reason.code, "carry")
    assert "the next pick puts down what they hold" in report.message
    wiring.job = JobClock(wiring.clock)
    wiring.arm = DirectArm(wiring.driver, wiring.job)
    wiring.clock.sleep(0.5)
    assert is_aloft(twin)
    return wiring


def is_aloft(twin):
    return twin.judge.held and twin.plant.data.body("cube").xpos[2] > 0.04


def test_after_a_stop_in_the_carry_and_home_the_next_pick_places_the_cube(twin, fits):
    wiring = interrupted_in_the_carry(twin, fits)
    wiring.arm.follow(wiring.driver.paths.free_move(wiring.arm.joints(), wiring.driver.paths.home))
    report = wiring.pick_place()
    assert (report.code, "hover" in report.phases) == (Code.SUCCESS, False), report
    assert (twin.verdict().placed, twin.verdict().error_mm < 7) == (True, True)


def test_after_a_cancel_parking_and_a_restart_nothing_drops_it_and_a_pick_places_it(twin, fits):
    wiring = interrupted_in_the_carry(twin, fits, CancelledError)
    wiring.arm.park()
    wiring.close()
    twin.advance(2.0)
    link = partial(MemoryLink, twin.bus, twin.advance)
    (found,) = diagnose(link, TwinClock(twin), twin.config, Expectation()).findings
    assert (found.joint, "may hold something" in found.evidence) == ("gripper", True)
    aligning = DrivenTwin(twin, twin.config, aligning=True)
    with pytest.raises(BlockedError, match="The jaws hold something"):
        align_arm(aligning.session, fits)
    aligning.close()
    assert is_aloft(twin)
    assert "hover" not in finish(twin, fits).phases


def test_a_held_thing_that_is_not_known_for_the_cube_is_set_down_gently(twin, fits, monkeypatch):
    interrupted_in_the_carry(twin, fits).close()
    monkeypatch.setattr(Sight, "cube_in_jaws", lambda *_: None)
    cube, speeds = twin.plant.data.joint("cube"), []

    def watch():
        speeds.append(0.0 if twin.judge.held else -cube.qvel[2])
        twin.later(0.01, watch)

    def stop(phase):
        if phase == "hover":
            raise StoppedError("Far enough.")

    watch()
    report = DrivenTwin(twin, twin.config, fits).pick_place(on_phase=stop)
    assert report.phases == ("locate", "unload", "retreat", "locate", "hover")
    assert max(speeds) < 0.35  # a fall of 6 mm
    assert twin.verdict().placed
    assert twin.verdict().error_mm > 100


def landing_on_a_block(twin, fits):
    """Jaws that hold the cube 35 mm over a block, and a way that ends far below its top."""
    wiring = interrupted_in_the_carry(twin, fits)
    motion = PickMotion(pick_ports(wiring.session, wiring.driver, wiring.job, {}), Journal())
    model, data = motion.paths.model, twin.plant.data

    def at(height):
        return ik.ToolTarget(np.array([0.24, 0, height]), 1.3, model.level_roll, np.zeros(3))

    above = ik.nearest(model, at(0.11), ik.Limits.of(model))
    motion.follow(motion.paths.free_move(motion.arm.joints(), above))
    data.mocap_pos[0], data.mocap_quat[0] = data.body("cube").xpos - (0, 0, 0.062), (1, 0, 0, 0)
    return motion, motion.paths.line(motion.arm.joints(), at(0.035))


def test_a_landing_ends_where_the_cube_meets_a_surface_early(twin, fits):
    motion, way = landing_on_a_block(twin, fits)
    forces = []

    def feel():
        forces.append(loads.contact_force(twin.plant, OBSTACLE))
        twin.later(0.01, feel)

    feel()
    land(motion, way, stretch=0.06)
    assert 0 < max(forces) < 15
    assert loads.fingertips(twin.plant)[2] > 0.06
    assert twin.verdict().violation is None


@pytest.mark.slow
def test_a_collision_above_the_last_stretch_is_no_landing(twin, fits):
    motion, way = landing_on_a_block(twin, fits)
    twin.later(0.05, lambda: motion.clock.interrupt(CollisionError("It hit something.")))
    with pytest.raises(CollisionError):
        land(motion, way, stretch=0.008)
