"""Picks on the ROS graph with the twin tied to the wall clock: loop rates and latency.

./so101 exec python benchmarks/realtime.py
"""

import argparse
import os
from collections import defaultdict
from typing import Any

from so101_core.threads import one_thread_each

os.environ.update(one_thread_each())

import numpy as np
from sensor_msgs.msg import JointState

from so101.ros.session import GraphSession
from so101_bringup.graph.episode import twin_options
from so101_bringup.graph.private import private_graph
from so101_eval.episode import Setup
from so101_eval.play import play
from so101_interfaces.action import ServoToGrasp
from so101_ros.convert import seconds


def pick(seed: int, samples: dict[str, list[float]]) -> dict[str, Any]:
    setup, stamps, cycles = Setup(via="ros", realtime=True), [], []
    with private_graph(twin_options(setup, seed), None, lambda *_: None) as (_, client):

        def on_joints(message: JointState) -> None:
            stamps.append(seconds(message.header.stamp))
            samples["joint_states, from reading to subscriber"].append(
                client.time.now() - stamps[-1]
            )

        def on_cycle(message: Any) -> None:
            cycles.append(client.time.now())
            samples["visual servo, from the picture's stamp to its command"].append(
                message.feedback.picture_age
            )

        client.create_subscription(JointState, "joint_states", on_joints, 100)
        feedback = ServoToGrasp.Impl.FeedbackMessage
        client.create_subscription(feedback, "servo_to_grasp/_action/feedback", on_cycle, 100)
        episode = play(GraphSession(client), setup, seed)
        samples["driver period"] += np.diff(stamps.copy()).tolist()
        samples["visual servo period"] += np.diff(cycles).tolist()
    return episode


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--picks", type=int, default=5)
    parser.add_argument("--seed", type=int, default=10000)
    options = parser.parse_args()
    samples: dict[str, list[float]] = defaultdict(list)
    for seed in range(options.seed, options.seed + 10 * options.picks, 10):
        e = pick(seed, samples)
        print(f"seed {seed}: {e['failure'] or 'success'}, {e['error_mm']} mm, {e['duration_s']} s")
        print(f"  {e['message']} {e['setbacks'] or ''}", flush=True)
    print("| Measure | Mean (ms) | Median (ms) | 99th percentile (ms) |\n|---|---|---|---|")
    for name, values in sorted(item for item in samples.items() if item[1]):
        figures = 1e3 * np.array([np.mean(values), *np.percentile(values, [50, 99])])
        print(f"| {name} | {' | '.join(f'{figure:.1f}' for figure in figures)} |")


if __name__ == "__main__":
    main()
