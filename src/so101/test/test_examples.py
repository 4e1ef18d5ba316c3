"""The scripts in examples/, run as a user runs them."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from twin_process import serving

EXAMPLES = Path(__file__).resolve().parents[3] / "examples"
FIRST_MOVE = (EXAMPLES / "first_move.py").read_text()
WITHOUT_ROS = "import sys; sys.modules.update(rclpy=None, so101_interfaces=None)\n"


def output_of(script):
    run = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, timeout=300, check=False
    )
    assert (run.returncode, "Traceback" in run.stderr) == (0, False), run.stderr
    return run.stdout


def assert_first_move(arguments, preamble=""):
    printed = output_of(preamble + FIRST_MOVE.replace("connect(sim=True)", f"connect({arguments})"))
    assert np.fromstring(printed.strip("[]\n"), sep=" ") == pytest.approx(
        (0.22, 0.06, 0.12), abs=0.01
    )


def test_the_first_move_is_short_and_runs_on_a_twin_without_ros():
    assert len(FIRST_MOVE.splitlines()) <= 8
    assert_first_move("sim=True", WITHOUT_ROS)


@pytest.mark.wall_clock
def test_the_first_move_runs_on_a_serial_port_and_leaves_the_arm_parked(tmp_path):
    from so101.target import Target
    from so101_hardware.driver.power import is_torque_off

    with serving(port := tmp_path / "arm"):
        assert_first_move(json.dumps(str(port)), WITHOUT_ROS)
        with Target(port).open() as session, session.bus() as bus:
            assert is_torque_off(bus)


def test_a_script_that_forgets_to_close_still_parks():
    script = """
import atexit, so101
from so101_core.joints import is_folded
atexit.register(lambda: print(is_folded(twin.plant.true_joints())))
robot = so101.connect(sim=True)
twin = robot._session.twin
robot.home()
robot.image("wrist")
"""
    assert output_of(script) == "True\n"


@pytest.mark.slow
def test_the_pick_between_two_points():
    printed = output_of(WITHOUT_ROS + (EXAMPLES / "pick_between_points.py").read_text())
    assert printed.startswith("The cube lies")
    assert float(printed.split()[3]) < 10


def test_the_users_policy_runs_and_is_scored(cli, tmp_path):
    wave = f"{EXAMPLES / 'my_policy.py'}:Wave"
    run = cli("run", "--sim", "--controller", wave, "--seconds", 2, "--json")
    assert (run.status, run.json["verdict"]) == (0, "unjudged"), run
    options = "--episodes", 1, "--videos", 0, "--no-align", "--out", tmp_path, "--json"
    scored = cli("eval", "--controller", wave, *options)
    (episode,) = json.loads((tmp_path / "results.json").read_text())["episodes"]
    assert (episode["success"], episode["reported_success"]) == (False, False), scored
    assert episode["phases"] == ["policy"]


@pytest.mark.slow
def test_the_sorting_example_fills_both_bowls():
    source = (EXAMPLES / "sort_by_colour.py").read_text()
    judged = "    robot._session.twin.advance(5)\n    print(robot._session.twin.verdict().placed)\n"
    *placings, verdict = output_of(source + judged).splitlines()
    assert (len(placings), verdict) == (3, "True")
