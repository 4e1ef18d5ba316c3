"""The launch files, through upstream's launch_test."""

import importlib.util
import os
import subprocess
import sys
import xml.etree.ElementTree as ET
from dataclasses import replace
from pathlib import Path

import pytest

from so101_act.checkpoint import save_checkpoint
from so101_act.metadata import PolicyMetadata
from so101_bringup.graph.installed import prefix_of

pytestmark = pytest.mark.ros
RUNNER = "import sys; from launch_testing.launch_test import main; sys.exit(main())"


needs_launch = pytest.mark.skipif(
    not importlib.util.find_spec("launch_testing"), reason="needs launch_testing"
)


def passes(name, argument, folder):
    """How many of the suite's tests there are."""
    suite, report = Path(__file__).with_name(name), folder / "report.xml"
    command = [sys.executable, "-c", RUNNER, suite, argument, "--junit-xml", report]
    environment = os.environ | {"ROS_LOG_DIR": str(folder)}
    assert subprocess.run(command, cwd=folder, env=environment, check=False).returncode == 0
    totals = ET.parse(report).getroot().attrib
    assert (totals["failures"], totals["errors"]) == ("0", "0")
    return int(totals["tests"])


@needs_launch
def test_the_act_launch_suite_passes(tmp_path):
    import policies

    shape = policies.small(vision_backbone="compact", cameras={policies.WRIST: (32, 24)})
    checkpoint = replace(policies.untrained(shape)[1], card=PolicyMetadata(units="degrees", fps=10))
    save_checkpoint(checkpoint, tmp_path / "policy")
    assert passes("act_launch_suite.py", f"checkpoint:={tmp_path / 'policy'}", tmp_path) == 2


@needs_launch
@pytest.mark.parametrize("control", ["so101", "ros2_control"])
def test_the_launch_suite_passes(tmp_path, control):
    if control != "so101" and not prefix_of("joint_state_topic_hardware_interface"):
        pytest.skip("needs ros2_control and joint_state_topic_hardware_interface")
    assert passes("launch_suite.py", f"control:={control}", tmp_path) == 4


@pytest.mark.parametrize(
    ("option", "package"),
    [
        ("--control=ros2_control", "ros-jazzy-joint-state-topic-hardware-interface"),
        ("--control=mine", "Choose from: so101, ros2_control"),
    ],
)
def test_a_part_that_is_not_there_is_named_before_anything_starts(
    cli, monkeypatch, option, package
):
    pytest.importorskip("so101_interfaces", reason="needs ROS 2 and the built interfaces")
    monkeypatch.setattr("so101_bringup.graph.installed.prefix_of", lambda _package: None)
    monkeypatch.setenv("ROS_DISTRO", "jazzy")
    run = cli("up", "--sim", option)
    assert (run.status, package in run.err) == (2, True)


def test_ros2_launch_can_find_the_launch_files():
    """It walks the package's share folder, and follows no link to a folder."""
    if (prefix := prefix_of("so101_bringup")) is None:
        pytest.skip("needs the built workspace")
    found = [name for _, _, names in os.walk(prefix / "share" / "so101_bringup") for name in names]
    assert [found.count(f"{name}.launch.py") for name in ("sim", "arm", "record", "act")] == [1] * 4
