"""Picks on the ROS graph with the twin tied to the wall clock: loop rates and latency.

./so101 exec python benchmarks/realtime.py [--page]

With --page, the live page is open in Chromium meanwhile, on the same computer.
"""

import argparse
import os
import shutil
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import Any

from so101_bringup.threads import one_thread_each

os.environ.update(one_thread_each())

import numpy as np
from sensor_msgs.msg import JointState

from so101_bringup.evaluation import over_ros
from so101_bringup.evaluation.episode import Setup
from so101_bringup.private_graph import private_graph
from so101_interfaces.action import ServoToGrasp
from so101_ros.convert import seconds


@contextmanager
def watched(domain: int) -> Iterator[None]:
    from playwright.sync_api import sync_playwright

    command = [sys.executable, "-m", "so101_bringup.cli", "live", "--listen", "0"]
    environment = os.environ | {"ROS_DOMAIN_ID": str(domain)}
    with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as live:
        try:
            address = next(line.split()[1] for line in live.stderr if line.startswith("Open "))
            with sync_playwright() as playwright:
                browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
                page = browser.new_page(viewport={"width": 1280, "height": 960})
                page.goto(address)
                page.wait_for_selector("#stage[data-handles]", timeout=120_000)
                yield
        finally:
            live.terminate()


def pick(seed: int, samples: dict[str, list[float]], page: bool) -> dict[str, Any]:
    setup, stamps, cycles = Setup(via="ros", realtime=True), [], []
    with (
        private_graph(over_ros.twin_options(setup, seed), None, lambda *_: None) as (_, client),
        watched(client.context.get_domain_id()) if page else nullcontext(),
    ):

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
        episode = over_ros.play(client, setup, seed)
        samples["driver period"] += np.diff(stamps.copy()).tolist()
        samples["visual servo period"] += np.diff(cycles).tolist()
    return episode


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--picks", type=int, default=5)
    parser.add_argument("--seed", type=int, default=10000)
    parser.add_argument("--page", action="store_true")
    options = parser.parse_args()
    samples: dict[str, list[float]] = defaultdict(list)
    for seed in range(options.seed, options.seed + 10 * options.picks, 10):
        e = pick(seed, samples, options.page)
        print(f"seed {seed}: {e['failure'] or 'success'}, {e['error_mm']} mm, {e['duration_s']} s")
        print(f"  {e['message']} {e['setbacks'] or ''}", flush=True)
    print("| Measure | Mean (ms) | Median (ms) | 99th percentile (ms) |\n|---|---|---|---|")
    for name, values in sorted(item for item in samples.items() if item[1]):
        figures = 1e3 * np.array([np.mean(values), *np.percentile(values, [50, 99])])
        print(f"| {name} | {' | '.join(f'{figure:.1f}' for figure in figures)} |")


if __name__ == "__main__":
    main()
