"""A policy against the wall clock, from another network namespace: slow, and then cut off.

./so101 exec python benchmarks/policy_realtime.py

The twin's graph and the act node each get a namespace, and the two share a veth pair and nothing
else. It needs `unshare`, `nsenter` and `ip`. The policy is a network whose output is fixed: turn
the wrist. So the arm must move for as long as goals come, and hold when they end.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from so101_core.threads import one_thread_each

os.environ.update(one_thread_each())

import numpy as np

from so101_act.rollout.request import RolloutRequest
from so101_core.config import load_config
from so101_core.errors import CancelledError
from so101_core.joints import ROLL
from so101_hardware.bus.sts3215 import TICK

INFERENCE, SPEED = 1.0, 12.0
"""Seconds that each is made to take; degrees a second."""
RUN, WATCHED_AFTER = 8.0, 3.0


def save_policy(folder: Path) -> None:
    from so101_act.architecture import Architecture
    from so101_act.checkpoint import Checkpoint, save_checkpoint
    from so101_act.metadata import PolicyMetadata
    from so101_act.scaling import Scale
    from so101_act.training.network import Act
    from so101_data.layout import ACTION, IMAGES, STATE

    sizes = {"dim_model": 32, "dim_feedforward": 32, "n_encoder_layers": 1, "use_vae": False}
    shape = Architecture(cameras={IMAGES + "wrist": (96, 72)}, vision_backbone="compact", **sizes)
    state = Act(shape).state_dict()
    weights = {name: w.numpy() * 0 for name, w in state.items() if w.is_floating_point()}
    ramp = np.zeros((shape.chunk_size, 6), np.float32)
    ramp[:, ROLL], ramp[:, -1] = SPEED * (0.1 + np.arange(shape.chunk_size) / 30), 30
    scales = dict.fromkeys([*shape.cameras, STATE], Scale(*np.float32([[0], [1]])))
    scales[ACTION] = Scale(ramp, np.ones_like(ramp))
    save_checkpoint(
        Checkpoint(shape, weights, scales, PolicyMetadata(units="degrees", fps=30)), folder
    )


def slow_node() -> None:
    from so101_act.ros import act_node
    from so101_act.runtime.onnx_policy import OnnxPolicy

    predict = OnnxPolicy.predict
    OnnxPolicy.predict = lambda *given: time.sleep(INFERENCE) or predict(*given)
    act_node.main()


def ip(command: str, *prefix: str) -> None:
    subprocess.run([*prefix, "ip", *command.split()], check=True)


@contextmanager
def started(command: list[str]) -> Iterator[subprocess.Popen]:
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def elsewhere() -> Iterator[list[str]]:
    """What to put before a command to run it in a namespace that is linked to this one."""
    with started(["unshare", "--net", "sh", "-c", "echo; exec sleep infinity"]) as keeper:
        keeper.stdout.readline()
        enter = ["nsenter", f"--net=/proc/{keeper.pid}/ns/net"]
        ip(f"link add arm type veth peer name policy netns {keeper.pid}")
        for number, (name, prefix) in enumerate({"arm": [], "policy": enter}.items(), start=1):
            for step in (f"addr add 10.0.0.{number}/24 dev {name}", f"link set {name} up"):
                ip(step, *prefix)
            ip("link set lo up", *prefix)
        yield enter


def measure(client: Any) -> None:
    from so101_interfaces.msg import ServoCycle
    from so101_ros.convert import seconds

    cycles, figures, began, cut = [], {}, [], []
    client.create_subscription(ServoCycle, "servo_cycle", cycles.append, 500)
    client.trigger("servo_driver", "home", 60)
    cycles.clear()
    client.run_policy(RolloutRequest(task="Turn the wrist", seconds=RUN), figures, print)
    times, goals = np.array([seconds(c.header.stamp) for c in cycles]), [c.goal for c in cycles]
    count = min(len(times), len(goals))
    steps = np.abs(np.diff(goals[:count], axis=0))[:, :5].max(axis=1)
    # Goals are whole ticks, so rounding alone can add one to a step.
    fastest = np.max((steps - 1) * TICK / np.diff(times[:count]))
    print(f"Under a {INFERENCE:g} s inference: {figures}")
    print(f"The fastest goal: {fastest:.2f} rad/s, of {load_config().arm.max_speed} allowed.")

    def say(text: str) -> None:
        if "has the arm" in text:
            began.append(time.time())

    def watch() -> None:
        if began and not cut and time.time() > began[0] + 3 * INFERENCE:
            ip("link set arm down")
            cut.append(time.time())
        if cut and time.time() > cut[0] + WATCHED_AFTER:
            raise CancelledError("Enough.")

    client.trigger("servo_driver", "home", 60)
    cycles.clear()
    with suppress(CancelledError):
        client.run_policy(RolloutRequest(seconds=2 * RUN), {}, say, watch)
    rows = np.array([(seconds(c.header.stamp), c.position[ROLL]) for c in cycles.copy()])
    times, roll = rows[:, 0] - cut[0], np.degrees(rows[:, 1] * TICK)
    before, after, late = (
        np.ptp(roll[(times > a) & (times < b)]) for a, b in ((-1, 0), (0, 9), (1, 9))
    )
    print(
        f"The wrist turned {before:.1f} deg in the second before the link was cut, {after:.1f} in "
        f"the {WATCHED_AFTER:g} s after, and {late:.1f} from one second on."
    )


def main() -> None:
    if "--slow-node" in sys.argv:
        return slow_node()
    if "--inside" not in sys.argv:
        as_root = ["--map-root-user"] if os.geteuid() else []
        os.execvp("unshare", ["unshare", "--net", *as_root, sys.executable, __file__, "--inside"])
    from so101.ros.client import connected
    from so101_bringup.graph.nodes import START_TIME
    from so101_bringup.graph.options import GraphOptions, TwinOptions
    from so101_bringup.graph.supervisor import running
    from so101_ros.parts import Parts

    with tempfile.TemporaryDirectory() as name, elsewhere() as enter:
        os.environ.update(ROS_AUTOMATIC_DISCOVERY_RANGE="SUBNET", XDG_RUNTIME_DIR=name)
        os.environ["SO101_NETWORK"] = "true"
        save_policy(policy := Path(name, "policy"))
        twin, parts = TwinOptions("ideal", realtime=True), Parts(act=False, recorder=False)
        options = GraphOptions(Path(name, "bus"), twin, parts=parts, fits=Path(name))
        settings = ["--ros-args", "-p", "compressed:=true", "-p", f"checkpoint:={policy}"]
        with (
            running(options, lambda *_: None) as graph,
            started([*enter, sys.executable, __file__, "--slow-node", *settings]),
            connected(watch=graph.check) as client,
        ):
            client.wait_until_ready(START_TIME, graph.started)
            return measure(client)


if __name__ == "__main__":
    main()
