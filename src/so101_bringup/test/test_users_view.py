"""One graph in a namespace, as RViz and a user's own node meet it."""

import signal
import subprocess
import sys
from collections import defaultdict
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
import yaml

pytest.importorskip("so101_interfaces", reason="needs ROS 2 and the built interfaces")

from graph_scenarios import verdict
from nav_msgs.msg import Path as ToolPath
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from sensor_msgs.msg import Image
from std_msgs.msg import String
from tf2_msgs.msg import TFMessage
from visualization_msgs.msg import Marker, MarkerArray

from so101_bringup.graph.installed import prefix_of
from so101_bringup.graph.options import TwinOptions
from so101_bringup.graph.private import private_graph
from so101_core.job import wait_for
from so101_core.kinematics import load_model
from so101_core.resources import resource
from so101_ros.convert import pose_from

pytestmark = pytest.mark.ros

EXAMPLE = Path(__file__).resolve().parents[3] / "examples/call_pick_place.py"
VIEW = yaml.safe_load(resource("config/so101.rviz").read_text())["Visualization Manager"]
DISPLAYS = {display["Name"]: display for display in VIEW["Displays"]}
FIXED_FRAME = VIEW["Global Options"]["Fixed Frame"]
TYPES = {
    "rviz_default_plugins/Image": Image,
    "rviz_default_plugins/Marker": Marker,
    "rviz_default_plugins/MarkerArray": MarkerArray,
    "rviz_default_plugins/Path": ToolPath,
    "rviz_default_plugins/RobotModel": String,
}


@pytest.fixture(scope="module")
def client():
    with private_graph(TwinOptions(seed=0), None, print, namespace="left") as (_, client):
        yield client


@contextmanager
def subscribed(client, kind, topic, qos):
    heard = []
    subscription = client.run(lambda: client.create_subscription(kind, topic, heard.append, qos))
    try:
        yield heard
    finally:
        client.run(lambda: client.destroy_subscription(subscription))


def shown(client, name):
    """Subscribes as RViz does for this display."""
    display = DISPLAYS[name]
    topic = display.get("Topic") or display["Description Topic"]
    qos = QoSProfile(
        depth=topic["Depth"],
        reliability=ReliabilityPolicy[topic["Reliability Policy"].upper().replace(" ", "_")],
        durability=DurabilityPolicy[topic["Durability Policy"].upper().replace(" ", "_")],
    )
    return subscribed(client, TYPES[display["Class"]], topic["Value"], qos)


def first(client, name):
    with shown(client, name) as heard:
        assert wait_for(client.wall, lambda: heard or None, 30), f"nothing for {name}"
        return heard[0]


@contextmanager
def example(client, monkeypatch, *arguments):
    monkeypatch.setenv("ROS_DOMAIN_ID", str(client.context.get_domain_id()))
    ros = ["--ros-args", "--disable-external-lib-logs", "-r", "__ns:=/left"]
    with subprocess.Popen(
        [sys.executable, EXAMPLE, *arguments, *ros],
        stdout=subprocess.PIPE,
        text=True,
        # A test run in the background would pass on its deafness to Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # noqa: PLW1509
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def test_rviz_gets_the_cube_the_plate_and_the_reach(client):
    markers = [*first(client, "Cube and plate").markers, first(client, "Reach")]
    assert [(m.ns, m.action, m.header.frame_id) for m in markers] == [
        (name, Marker.ADD, FIXED_FRAME) for name in ("cube", "plate", "reach")
    ]
    assert all(marker.color.a > 0 and marker.scale.x > 0 for marker in markers)
    assert 0.4 < max(point.x for point in markers[-1].points) < 0.5


@pytest.mark.parametrize("camera", ["wrist", "overhead"])
def test_rviz_gets_the_pictures(client, config, camera):
    image, mode = first(client, f"{camera.title()} camera"), config.cameras.named(camera)
    assert (image.width, image.height, image.encoding) == (mode.width, mode.height, "rgb8")


def test_rviz_gets_frames_with_one_parent_each(client):
    wanted, parents = {"cube", "plate", "overhead_camera_optical_frame"}, defaultdict(set)
    if prefix_of("robot_state_publisher"):
        wanted.add("shoulder_link")
    with subscribed(client, TFMessage, "/tf", 100) as heard:

        def complete():
            for moved in (t for message in list(heard) for t in message.transforms):
                parents[moved.child_frame_id].add(moved.header.frame_id)
            return wanted <= set(parents) or None

        assert wait_for(client.wall, complete, 30)
    assert all(parents[frame] == {FIXED_FRAME} for frame in wanted)


@pytest.mark.skipif(
    not prefix_of("robot_state_publisher"), reason="robot_state_publisher is not installed"
)
def test_rviz_gets_the_arm(client):
    assert f'<link name="{FIXED_FRAME}">' in first(client, "Arm").data


@pytest.mark.slow
def test_the_example_reports_a_refusal(client, monkeypatch):
    with example(client, monkeypatch, "0.7", "-0.05") as process:
        output = process.communicate(timeout=120)[0]
    assert output.splitlines()[-1].startswith("out_of_reach: ")
    assert process.returncode == 1


@pytest.mark.slow
def test_the_example_cancels_its_goal_on_ctrl_c(client, monkeypatch):
    with example(client, monkeypatch) as process:
        assert "hover\n" in process.stdout
        process.send_signal(signal.SIGINT)
        assert process.stdout.readlines()[-1].startswith("cancelled: ")
        assert process.wait(30) == 1
    client.trigger("servo_driver", "home", 60)


@pytest.mark.slow
def test_the_example_places_the_cube_and_rviz_gets_the_planned_paths(client, config, monkeypatch):
    client.trigger("twin", "twin/begin")
    with shown(client, "Planned path") as paths, example(client, monkeypatch) as process:
        lines = process.communicate(timeout=300)[0].splitlines()
    client.time.sleep(0.5)
    assert process.returncode == 0, lines
    assert {"descend", "carry"} < set(lines)
    assert lines[-1].startswith("success: ")
    assert verdict(client).placed

    assert {path.header.frame_id for path in paths} == {FIXED_FRAME}
    home = load_model().tool_pose(np.array(config.arm.home))[:3, 3]
    lines = [np.array([pose_from(p.pose)[:3, 3] for p in path.poses]) for path in paths]
    assert lines[0][0] == pytest.approx(home, abs=0.02)
    assert min(line[:, 2].min() for line in lines) < config.pick.hover_height / 2
