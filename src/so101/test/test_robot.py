"""The Python API on a twin, against the twin's own truth."""

import math

import numpy as np
import pytest

import so101
from so101_core.errors import (
    BadInputError,
    BusyError,
    EmptyGraspError,
    MissingCameraError,
    OutOfReachError,
    So101Error,
    StoppedError,
)
from so101_core.joints import JOINTS, is_folded
from so101_hardware.bus import sts3215 as sts
from so101_hardware.driver.stop_line import stop_arms

POINT = (0.22, 0.06, 0.12)


@pytest.fixture
def robot():
    with so101.connect(sim=True, profile="ideal", seed=4) as connected:
        yield connected


def twin_of(robot):
    return robot._session.twin


def has_torque(twin):
    return any(servo.get(sts.TORQUE_ENABLE) for servo in twin.plant.servos)


def test_the_fingertips_go_to_the_point_with_the_pitch_that_is_asked_for(robot):
    twin = twin_of(robot)
    for pitch in (0.5, 1.2):
        robot.move_to(POINT, pitch=pitch, roll=-1.0)
        tool = twin.plant.data.body("gripper_frame_link")
        assert math.dist(tool.xpos, POINT) < 0.006
        assert robot.tool_position() == pytest.approx(tool.xpos, abs=0.003)
        assert math.asin(-tool.xmat[8]) == pytest.approx(pitch, abs=0.04)
        assert robot.joints()["wrist_roll"] == pytest.approx(-1.0, abs=0.02)


def test_a_straight_move_keeps_to_its_line_and_a_free_one_does_not(robot):
    twin, path = twin_of(robot), []

    def watch():
        path.append(twin.plant.data.body("gripper_frame_link").xpos.copy())
        twin.later(0.02, watch)

    watch()
    robot.move_to((0.2, 0.15, 0.1))
    off_line = {}
    for straight, y in ((True, -0.15), (False, 0.15)):
        path.clear()
        robot.move_to((0.2, y, 0.1), straight=straight)
        off_line[straight] = np.linalg.norm(np.array(path)[:, [0, 2]] - (0.2, 0.1), axis=1).max()
    assert off_line[True] < 0.012 < 0.03 < off_line[False]


def test_joints_that_are_not_named_stay(robot):
    robot.home()
    before = robot.joints()
    robot.move_joints({"shoulder_pan": 0.4})
    assert list(robot.joints()) == list(JOINTS)
    wanted = [*(before | {"shoulder_pan": 0.4}).values()]
    assert twin_of(robot).plant.true_joints() == pytest.approx(wanted, abs=0.03)


def test_bad_input_is_named_and_moves_nothing(robot):
    twin = twin_of(robot)
    before, began = twin.plant.true_joints(), twin.plant.data.time
    for call, kind, words in [
        (lambda: robot.move_to((220, 60, 120)), BadInputError, "Give it in metres"),
        (lambda: robot.move_to((0.2, 0.1)), BadInputError, "three numbers"),
        (lambda: robot.move_to("home"), BadInputError, "three numbers"),
        (lambda: robot.move_to((0.2, math.nan, 0.1)), BadInputError, "y is nan"),
        (lambda: robot.move_to((0.2, 0, -0.05)), OutOfReachError, "under the table"),
        (lambda: robot.move_to((0.7, 0, 0.1)), OutOfReachError, "Choose another point"),
        (lambda: robot.move_to(POINT, pitch=90), BadInputError, "in radians"),
        (lambda: robot.move_to(POINT, pitch=-1.5), OutOfReachError, "leave the pitch open"),
        (lambda: robot.move_joints({"elbow": 0.1}), BadInputError, "elbow_flex"),
        (lambda: robot.move_joints({"elbow_flex": 45}), OutOfReachError, "in radians"),
        (lambda: robot.move_joints([0, 0, 0, 0, 0]), BadInputError, "by name"),
        (lambda: robot.move_gripper(50), OutOfReachError, "which is closed"),
        (lambda: robot.image("front"), MissingCameraError, "Allowed: wrist, overhead"),
        (lambda: robot.pick("red brick"), BadInputError, "must be aligned"),
        (lambda: robot.pick((0.2, 0, -0.05)), BadInputError, "under the table"),
        (lambda: robot.pick((0.7, 0, 0.02)), OutOfReachError, "No grasp reaches"),
        (lambda: robot.place("bowl"), BadInputError, "so101 align"),
        (lambda: robot.pick("not the red one"), BadInputError, "does not understand 'not'"),
        (lambda: robot.place((0.7, 0, 0)), OutOfReachError, "cannot set it down"),
        (lambda: robot.sleep(-1), BadInputError, "0 or more"),
    ]:
        with pytest.raises(kind, match=words) as refusal:
            call()
        assert refusal.value.remedy
    assert twin.plant.data.time == began
    assert twin.plant.true_joints() == pytest.approx(before)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"sim": True, "port": "/dev/null"}, "either --port PATH or --sim"),
        ({"port": ""}, "Give a path"),
        ({"sim": "yes"}, "Give a bool"),
        ({"sim": True, "seed": -1}, "whole number"),
        ({"sim": True, "profile": "perfect"}, "ideal"),
        ({"seed": 3}, "A running graph has its own"),
        ({"port": "/nonexistent/ttyACM0"}, "/nonexistent/ttyACM0"),
    ],
)
def test_a_wrong_target_is_refused(options, words):
    with pytest.raises(So101Error, match=words):
        so101.connect(**options)


def test_pictures_are_fresh_and_the_cube_is_listed_where_it_lies(robot):
    robot.home()
    first = robot.image("wrist")
    (cube,) = robot.objects()
    assert (cube.label, cube.size) == ("cube", (0.03, 0.03, 0.03))
    assert cube.position == pytest.approx(twin_of(robot).plant.data.body("cube").xpos, abs=0.004)
    robot.move_to(POINT)
    second = robot.image("wrist")
    assert (second.shape, second.dtype) == ((480, 640, 3), np.uint8)
    assert np.abs(second.astype(int) - first).mean() > 5


def test_the_cube_is_picked_and_placed_in_two_calls_with_a_move_between(robot):
    twin = twin_of(robot)
    with pytest.raises(EmptyGraspError, match="hold nothing"):
        robot.place("plate")
    robot.pick("Cube")
    assert twin.judge.held
    robot.move_to(POINT)
    assert robot.close_gripper()
    assert "mm from the target" in robot.place("plate")
    robot.sleep(0.5)
    assert (twin.verdict().placed, twin.verdict().error_mm < 10) == (True, True)
    assert not robot.close_gripper()


def test_a_stop_ends_the_call_and_the_next_one_works(robot):
    twin, refusals = twin_of(robot), []

    def intrude():
        with pytest.raises(BusyError) as refusal:
            robot.home()
        refusals.append(refusal)
        robot.stop()

    robot.home()
    twin.later(0.3, intrude)
    with pytest.raises(StoppedError):
        robot.move_joints({"shoulder_pan": 1.5})
    robot.sleep(1.0)
    assert refusals
    assert 0.1 < twin.plant.true_joints()[0] < 1.0
    robot.home()
    assert twin.plant.true_joints()[0] == pytest.approx(0, abs=0.03)


def test_the_stop_command_between_two_calls_ends_the_next(robot):
    assert stop_arms(None) == ["the twin"]
    with pytest.raises(StoppedError):
        robot.home()
    assert is_folded(twin_of(robot).plant.true_joints())


@pytest.mark.parametrize(
    ("error", "parks"),
    [(None, True), (ValueError, True), (StoppedError, False), (KeyboardInterrupt, False)],
)
def test_leaving_the_block_parks_unless_the_arm_was_stopped(error, parks):
    robot = so101.connect(sim=True, profile="ideal")
    twin = twin_of(robot)
    robot.home()
    robot.__exit__(error, error and error(), None)
    assert (is_folded(twin.plant.true_joints()), has_torque(twin)) == (parks, not parks)
    with pytest.raises(BadInputError, match="has been closed"):
        robot.home()


def test_a_job_names_the_camera_that_it_lacks_before_it_takes_the_arm(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("so101.session.base.Driver", None)
    for missing, role in (("wrist", "wrist"), ("overhead", "fixed")):
        (config := tmp_path / "mine.yaml").write_text(f"cameras: {{{missing}: none}}")
        for command in (
            ["pick"],
            ["align"],
            ["record", "--episodes", 1, "--out", tmp_path / "data"],
        ):
            run = cli(*command, "--sim", "--config", config)
            assert (run.status, f"needs a {role} camera" in run.err) == (2, True), run


def test_move_and_gripper_on_the_command_line(cli):
    moved = cli("move", 0.22, -0.06, 0.12, "--sim", "--pitch", 1, "--json")
    assert (moved.status, moved.json["position"]) == (
        0,
        pytest.approx([0.22, -0.06, 0.12], abs=0.01),
    )
    assert cli("gripper", "Open", "--sim", "--json").json["position"] == pytest.approx(
        0.9, abs=0.05
    )
    assert cli("gripper", "close", "--sim", "--json").json["holding"] is False
    assert cli("gripper", "wiggle", "--sim").status == 2
    assert cli("move", 220, 60, 120, "--sim").status == 2
    assert cli("move", 0.2, 0, 0.1, "--sim", "--pich", 1).status == 2
    assert cli("move", 0.7, 0, 0.1, "--sim", "--json").json["error"]["code"] == "out_of_reach"
