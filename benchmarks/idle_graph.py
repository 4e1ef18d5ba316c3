"""What `so101 up --sim` costs while it does nothing, beside another checkout of so101.

./so101 exec python benchmarks/idle_graph.py [OTHER_CHECKOUT] [--seconds N] [--rounds N]

Both run in this checkout's environment and with its messages, in turn. A twin that is short of
processor time lets its clock fall behind, so the time is also given for each simulated second.
"""

import argparse
import os
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from rclpy.qos import qos_profile_sensor_data
from rosgraph_msgs.msg import Clock

from harness.checkouts import command_in, parse_checkouts
from so101_bringup.graph.private import private_domain
from so101_core.job import WallClock, wait_for
from so101_ros.convert import seconds
from so101_ros.runtime import So101Node, ros, spinning

SETTLING = 5.0  # s after "Ready", in which the last nodes finish starting
PATIENCE = 60.0  # s for the twin's clock to be heard


@dataclass(frozen=True)
class Usage:
    cpu: float
    """Seconds."""
    rss: float
    """Megabytes, with a shared page counted in full for each process."""
    pss: float
    """Megabytes, with a shared page divided among its users."""


@contextmanager
def graph_of(checkout: Path) -> Iterator[int]:
    """Yields the id of its `up` process."""
    with subprocess.Popen(
        **command_in(checkout, "up", "--sim"),
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        try:
            said = []
            for line in process.stderr:
                if line.startswith("Ready"):
                    break
                said.append(line)
            else:
                sys.exit(f"The graph of {checkout} did not start:\n{''.join(said)}")
            yield process.pid
        finally:
            process.send_signal(signal.SIGINT)
            process.communicate()


def family(pid: int) -> list[int]:
    lists = Path(f"/proc/{pid}/task").glob("*/children")
    children = [int(word) for path in lists for word in path.read_text().split()]
    return [pid, *(descendant for child in children for descendant in family(child))]


def usage(pid: int) -> Usage:
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    lines = Path(f"/proc/{pid}/smaps_rollup").read_text().splitlines()[1:]
    sizes = {line.split(":")[0]: int(line.split()[1]) / 1024 for line in lines}
    ticks = int(fields[11]) + int(fields[12])
    return Usage(ticks / os.sysconf("SC_CLK_TCK"), sizes["Rss"], sizes["Pss"])


def name_of(pid: int) -> str:
    words = Path(f"/proc/{pid}/cmdline").read_text().split("\0")
    files = [Path(word).stem for word in words if word.endswith(".yaml")]
    return files[-1] if files else "up"


def clock_lead() -> float:
    """Simulated less wall time. The listener leaves again, so as to add nothing to the cost."""
    leads: list[float] = []
    with ros(["--ros-args", "--disable-external-lib-logs"]) as context:
        node = So101Node("idle_graph", context=context)
        node.create_subscription(
            Clock,
            "/clock",
            lambda message: leads.append(seconds(message.clock) - time.monotonic()),
            qos_profile_sensor_data,
        )
        with spinning(node):
            if not wait_for(WallClock(), lambda: leads or None, PATIENCE):
                sys.exit("Nothing publishes /clock.")
    return leads[-1]


def measure(checkout: Path, duration: float) -> list[float]:
    """Prints each process's figures, and returns the whole graph's."""
    with graph_of(checkout) as root:
        time.sleep(SETTLING)
        pids, lead, began = family(root), clock_lead(), time.monotonic()
        before = [usage(pid) for pid in pids]
        time.sleep(duration)
        after, wall = [usage(pid) for pid in pids], time.monotonic() - began
        names = [name_of(pid) for pid in pids]
        pace = 1 + (clock_lead() - lead) / (time.monotonic() - began)
    rows = np.array(
        [
            [100 * (b.cpu - a.cpu) / wall, 100 * (b.cpu - a.cpu) / wall / pace, b.rss, b.pss]
            for a, b in zip(before, after, strict=True)
        ]
    )
    print(f"\n{checkout}, at {pace:.2f} simulated seconds a second", file=sys.stderr)
    for name, row in zip(names, rows, strict=True):
        print(f"{name:>24}", *(f"{value:7.1f}" for value in row), file=sys.stderr)
    return rows.sum(axis=0).tolist()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=30)
    given, checkouts = parse_checkouts(parser)
    with private_domain() as domain:
        os.environ["ROS_DOMAIN_ID"] = str(domain)
        rounds = [
            [measure(checkout, given.seconds) for checkout in checkouts.values()]
            for _ in range(given.rounds)
        ]
    means = dict(zip(checkouts, np.mean(rounds, axis=0), strict=True))
    print("| | CPU (% of a core) | For each simulated second (%) | RSS (MB) | PSS (MB) |")
    print("|---|---|---|---|---|")
    for name, row in means.items():
        print(f"| {name} | {' | '.join(f'{value:.1f}' for value in row)} |")
    if given.other is not None:
        ratios = means["This checkout"] / means["The other"]
        print(f"| Ratio | {' | '.join(f'{value:.2f}' for value in ratios)} |")


if __name__ == "__main__":
    main()
