"""The `so101` command as a process: what it leaves behind when it ends, or is made to."""

import json
import os
import signal
import subprocess
import sys
import threading
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import av
import numpy as np
import pytest

from so101_core.errors import So101Error

pytestmark = pytest.mark.ros
COMMAND = [sys.executable, "-m", "so101_bringup.cli"]


class Family:
    """A command and all that it starts, known by a mark in their environment."""

    def __init__(self, arguments, folder):
        self.mark, self.log = uuid.uuid4().hex, folder / "log"
        with self.log.open("w") as log:
            self.head = subprocess.Popen(
                [*COMMAND, *map(str, arguments)],
                env=os.environ | {"SO101_TEST_MARK": self.mark},
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
            )

    def alive(self):
        found = {}
        for entry in Path("/proc").glob("[0-9]*"):
            with suppress(OSError):
                if self.mark.encode() in (entry / "environ").read_bytes():
                    found[int(entry.name)] = (entry / "cmdline").read_text()
        return found

    def await_line(self, words):
        while words not in self.log.read_text():
            assert self.head.poll() is None
            time.sleep(0.05)

    def node(self, module):
        return next(pid for pid, command in self.alive().items() if module in command)

    def end(self):
        """Its status and output, once every process is gone."""
        out, _ = self.head.communicate(timeout=400)
        deadline = time.monotonic() + 60
        while self.alive() and time.monotonic() < deadline:
            time.sleep(0.2)
        assert self.alive() == {}
        assert "Traceback" not in self.log.read_text()
        return self.head.returncode, out, self.log.read_text()


@contextmanager
def started(folder, *arguments):
    family = Family(arguments, folder)
    try:
        yield family
    finally:
        for pid in family.alive():
            os.kill(pid, signal.SIGKILL)
        family.head.wait()
        print(family.log.read_text())


def disturb_a_pick(folder, domain, disturb, when="hover"):
    """Once the pick is in that phase, and the arm is far from parked.

    Returns how `so101 up` ended, and the last joints that the driver reported.
    """
    from sensor_msgs.msg import JointState

    from so101.ros.client import connected

    with (
        started(folder, "up", "--sim", "--no-act") as up,
        connected(domain=domain, sim_time=True) as client,
    ):
        states, park = [], np.array(client.config.arm.park)
        client.create_subscription(JointState, "joint_states", states.append, 10)
        client.wait_until_ready(120)
        phases, disturbed = [], []

        def watch():
            raised = states and np.abs(states[-1].position[:5] - park).max() > 1.0
            if raised and when in phases and not disturbed:
                disturbed.append(when)
                disturb(up)

        with suppress(So101Error):
            assert client.pick_place(on_phase=phases.append, watch=watch).code != 0
        assert disturbed
        status, _, log = up.end()
        return status, log, np.array(states[-1].position)


def assert_parked(log, joints, config):
    from graph_scenarios import a_clean_shutdown

    a_clean_shutdown(log, joints, config.arm.park)


def test_ctrl_c_in_mid_carry_parks_the_arm(tmp_path, ros_domain, config):
    status, log, joints = disturb_a_pick(
        tmp_path, ros_domain, lambda up: up.head.send_signal(signal.SIGINT), "carry"
    )
    assert status == 0
    assert_parked(log, joints, config)


def test_a_killed_node_is_named_and_the_arm_parks(tmp_path, ros_domain, config):
    status, log, joints = disturb_a_pick(
        tmp_path, ros_domain, lambda up: os.kill(up.node("pick_place_node"), signal.SIGKILL)
    )
    assert status == 1
    assert "The pick_place node was killed by SIGKILL" in log
    assert_parked(log, joints, config)


def test_the_twin_outlasts_a_driver_that_is_slow_to_begin_parking(tmp_path, ros_domain, config):
    """A busy computer may take seconds to plan the way, and the bus is silent meanwhile."""

    def end_with_a_stalled_driver(up):
        driver = up.node("driver_node")
        os.kill(driver, signal.SIGSTOP)
        up.head.terminate()
        time.sleep(3)
        os.kill(driver, signal.SIGCONT)

    status, log, joints = disturb_a_pick(tmp_path, ros_domain, end_with_a_stalled_driver)
    assert status == 0
    assert_parked(log, joints, config)


def test_a_killed_driver_is_named_and_the_owner_told_that_the_arm_holds(tmp_path, ros_domain):
    status, log, _ = disturb_a_pick(
        tmp_path, ros_domain, lambda up: os.kill(up.node("driver_node"), signal.SIGKILL)
    )
    assert status == 1
    assert "servo_driver node was killed by SIGKILL. The servos hold their last pose" in log


def test_the_nodes_park_and_end_when_their_supervisor_is_killed(tmp_path, ros_domain, config):
    _, _, joints = disturb_a_pick(tmp_path, ros_domain, lambda up: up.head.kill())
    assert joints[:5] == pytest.approx(config.arm.park, abs=0.3)


@pytest.mark.slow
def test_demo_places_the_cube_and_films_it(tmp_path, ros_domain):
    with started(tmp_path, "demo", "--seed", 1, "--out", tmp_path / "a b", "--json") as demo:
        status, out, log = demo.end()
    episode = json.loads(out)
    assert status == 0
    assert episode["placed"]
    assert episode["error_mm"] < 5
    assert f"{episode['error_mm']:.1f} mm from the plate's centre" in log
    assert "  carry\n" in log
    with av.open(episode["video"]) as video:
        frames = [frame.to_ndarray(format="rgb24")[::2, ::2] for frame in video.decode(video=0)]
    assert len(frames) > 20 * episode["duration_s"]
    outlined = np.abs(frames[len(frames) // 2].astype(int) - (40, 255, 90)).sum(axis=2) < 110
    assert outlined.sum() > 30


def test_pick_without_a_graph_says_how_to_start_one(tmp_path, ros_domain):
    with started(tmp_path, "pick", "--json") as pick:
        status, out, _ = pick.end()
    assert status == 2
    assert " up --port PORT'" in json.loads(out)["error"]["message"]


@pytest.mark.parametrize(("how", "ending"), [(signal.SIGINT, 1), (signal.SIGKILL, -9)])
@pytest.mark.slow
def test_an_interrupted_evaluation_ends_its_workers_and_resumes(tmp_path, how, ending):
    """Each episode fails early, and the one that ended before the interruption is filmed too."""
    (blind := tmp_path / "blind.yaml").write_text("cameras: {overhead: {width: 160, height: 120}}")
    arguments = ("eval", "--episodes", 3, "--jobs", 2, "--out", tmp_path, "--json")
    arguments += ("--config", blind, "--no-align")
    with started(tmp_path, *arguments) as first:
        first.await_line("1 of 3")
        first.head.send_signal(how)
        assert first.end()[0] == ending
    with started(tmp_path, *arguments) as second:
        status, out, log = second.end()
    assert status == 0
    assert "Resuming after" in log
    assert [episode["seed"] for episode in json.loads(out)["episodes"]] == [0, 1, 2]
    assert json.loads((tmp_path / "results.json").read_text()) == json.loads(out)
    videos = [f"failure-{seed}.mp4" for seed in range(3)]
    left = sorted(path.name for path in tmp_path.iterdir())
    assert left == ["blind.yaml", *videos, "log", "map.png", "report.html", "results.json"]


@pytest.mark.slow
def test_two_arms_in_two_namespaces_pick_at_once(tmp_path, ros_domain):
    from graph_scenarios import verdict

    from so101.ros.client import connected

    seeds, spans = {"left": 1, "right/arm": 12}, {}

    def pick(namespace):
        with connected(namespace, ros_domain, sim_time=True) as client:
            client.wait_until_ready(240)
            both_ready.wait(240)
            began, report = time.monotonic(), client.pick_place()
            client.time.sleep(0.5)
            spans[namespace] = began, time.monotonic()
            return report, verdict(client)

    both_ready = threading.Barrier(2)
    with ExitStack() as stack, ThreadPoolExecutor() as pool:
        graphs = []
        for namespace, seed in seeds.items():
            (folder := tmp_path / str(seed)).mkdir()
            arguments = "up", "--sim", "--namespace", namespace, "--seed", seed
            graphs.append(stack.enter_context(started(folder, *arguments)))
        (left, left_truth), (right, right_truth) = pool.map(pick, seeds)
        for graph in graphs:
            graph.head.terminate()
        assert [graph.end()[0] for graph in graphs] == [0, 0]
    assert (left.code, right.code) == (0, 0), (left, right)
    assert all(truth.placed and truth.error_mm < 40 for truth in (left_truth, right_truth))
    assert left_truth.target_m != right_truth.target_m
    assert max(span[0] for span in spans.values()) < min(span[1] for span in spans.values())


@pytest.mark.slow
def test_a_graph_on_a_serial_port_with_video_files_for_cameras(
    tmp_path, ros_domain, cli, config, monkeypatch
):
    """The real arm's node list, and the verbs that are its clients."""
    from so101.ros.client import connected
    from so101_perception.intrinsics.lenses import nominal_lens

    monkeypatch.setattr("so101_bringup.commands.arm._SHORT_LOOK", 60)  # however busy the cores are
    settings = {}
    for name in ("wrist", "overhead"):
        lens = nominal_lens(config.cameras.named(name))
        intrinsics = {
            "K": lens.matrix.tolist(),
            "dist": [0] * 5,
            "image_size": [lens.width, lens.height],
        }
        (tmp_path / f"{name}.json").write_text(json.dumps(intrinsics))
        with av.open(str(tmp_path / f"{name}.mp4"), "w") as video:
            stream = video.add_stream("h264", 5, width=lens.width, height=lens.height)
            grey = av.VideoFrame.from_ndarray(np.full((lens.height, lens.width, 3), 128, np.uint8))
            for frame in (grey, grey, grey, None):
                video.mux(stream.encode(frame))
        settings[name] = {"device": f"{name}.mp4", "intrinsics": f"{name}.json"}
    (tmp_path / "mine.yaml").write_text(json.dumps({"cameras": settings}))
    arm = "--port", tmp_path / "arm", "--config", tmp_path / "mine.yaml"
    (tmp_path / "twin").mkdir()
    with started(tmp_path / "twin", "twin", "--link", tmp_path / "arm") as twin:
        twin.await_line("Serving the bus")
        assert cli("pick", *arm, "--json").json["code"] == "no_table"
        with started(tmp_path, "up", *arm) as up:
            up.await_line("Ready.")
            assert cli("pick", "--json").json["code"] == "no_table"
            assert "is using it" in cli("home", *arm).err
            assert cli("up", "--sim", "--json").json["error"]["code"] == "busy"
            from so101.ros.session import GraphSession

            with connected() as client:
                assert GraphSession(client).settings.config == tmp_path / "mine.yaml"
            assert cli("home").status == 0
            stopped = cli("stop", "--config", "mine.yaml", "--json").json
            assert stopped == {"stopped": [str(tmp_path / "arm"), "/stop"]}
            up.head.terminate()
            status, _, log = up.end()
    assert (status, "The arm is parked" in log) == (0, True)


@pytest.mark.slow
def test_a_graph_that_cannot_park_ends_as_a_failure(tmp_path, ros_domain):
    with started(tmp_path, "up", "--sim", "--fault", "dead_servo") as up:
        up.await_line("Ready.")
        up.head.terminate()
        status, _, log = up.end()
    assert (status, "its torque stays on" in log, "without parking" in log) == (1, True, True)


def test_a_twin_is_not_given_a_port_that_exists(tmp_path):
    from so101_bringup.graph.nodes import nodes
    from so101_bringup.graph.options import GraphOptions, TwinOptions

    with pytest.raises(So101Error, match="/dev/null exists"):
        nodes(GraphOptions(Path("/dev/null"), TwinOptions()))
