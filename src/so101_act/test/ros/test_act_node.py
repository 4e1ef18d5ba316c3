"""A network that is trained here drives the twin, from an act node that is started apart."""

import os
import subprocess
import sys
from contextlib import contextmanager

import numpy as np
import policies
import pytest

pytest.importorskip("so101_interfaces", reason="needs ROS 2 and the built interfaces")

from sensor_msgs.msg import JointState

from so101_act.rollout.request import RolloutRequest
from so101_bringup.graph.options import TwinOptions
from so101_bringup.graph.private import private_graph
from so101_core.errors import BadInputError

pytestmark = pytest.mark.ros


@contextmanager
def act_node(domain, checkpoint):
    settings = "use_sim_time:=true", "compressed:=true", f"checkpoint:={checkpoint}"
    command = [sys.executable, "-m", "so101_act.ros.act_node", "--ros-args"]
    command += [word for setting in settings for word in ("-p", setting)]
    with subprocess.Popen(command, env=os.environ | {"ROS_DOMAIN_ID": str(domain)}) as process:
        try:
            yield
        finally:
            process.terminate()
    assert process.returncode == 0


def test_it_trains_resumes_and_moves_the_arm_on_compressed_pictures(cli, tmp_path):
    data, run = policies.dataset(tmp_path / "data", 2, cameras=("wrist",)), tmp_path / "run"
    for steps in (2, 4):
        options = "--steps", steps, "--batch", 4, "--save-every", 2, "--json"
        assert cli("train", data, "--out", run, *options).json["step"] == steps
    figures, poses, listeners = {}, [], set()
    graph = private_graph(TwinOptions("ideal", 3), None, print)
    with graph as (_, client), act_node(client.context.get_domain_id(), run):

        def say(text):
            if "has the arm" in text:
                for topic in ("/wrist_camera/image_raw", "/wrist_camera/image_raw/compressed"):
                    heard_by = client.get_subscriptions_info_by_topic(topic)
                    listeners.update(topic for each in heard_by if each.node_name == "act")

        with pytest.raises(BadInputError, match="calibration made-up"):
            client.run_policy(RolloutRequest(), figures, print)
        client.create_subscription(
            JointState, "joint_states", lambda m: poses.append(m.position), 1
        )
        request = RolloutRequest(seconds=1.5, gentle=True, out=tmp_path / "log")
        assert "followed" in client.run_policy(request, figures, say)
        assert 2 < np.degrees(np.ptp(poses.copy(), axis=0)).max() < 8
        assert client.trigger("servo_driver", "home", 60) == "The arm is home."
    assert listeners == {"/wrist_camera/image_raw/compressed"}
    assert figures["ticks"] > 20
    assert (tmp_path / "log/run.png").exists()
