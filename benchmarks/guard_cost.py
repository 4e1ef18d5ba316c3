"""CPU time that the guard takes in each of the driver's cycles, and in checking a trajectory.

Usage: ./so101 exec python benchmarks/guard_cost.py
"""

import os
import time
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from so101_core.threads import one_thread_each

os.environ.update(one_thread_each())

import numpy as np
from wrong_commands import SETUP, attempt

from so101_eval.alignments import fits_for
from so101_eval.play import run_episode
from so101_hardware.driver.guard.guard import Guard

SEEDS = range(95000, 95005)
cycles: list[float] = []
checks: list[float] = []


def timed(name: str) -> None:
    method: Callable[..., Any] = getattr(Guard, name)

    def call(*arguments: Any) -> Any:
        began = time.process_time()
        try:
            return method(*arguments)
        finally:
            spent = 1e3 * (time.process_time() - began)
            if name == "observe":  # the first of each cycle
                cycles.append(spent)
            elif name == "check" and arguments[-1]:
                checks.append(spent)
            else:
                cycles[-1] += spent

    setattr(Guard, name, call)


def main() -> None:
    fits = fits_for(replace(SETUP, align=True), SEEDS[0])
    for name in ("observe", "check", "step", "feel", "opening_speed"):
        timed(name)
    works: dict[str, Callable[[int], object]] = {
        "Picks, aligned": lambda seed: run_episode(SETUP, seed, fits),
        "Wrong commands, aligned": lambda seed: attempt(seed, fits),
        "Wrong commands, not aligned": lambda seed: attempt(seed, None),
    }
    print("| Work | Mean (ms) | 99th percentile (ms) | Checking a trajectory: median, most (ms) |")
    for title, work in works.items():
        del cycles[:], checks[:]
        for seed in SEEDS:
            work(seed)
        print(
            f"| {title} | {np.mean(cycles):.2f} | {np.percentile(cycles, 99):.2f} "
            f"| {np.median(checks):.0f}, {max(checks):.0f} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
