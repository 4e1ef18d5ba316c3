"""How well `align` places the tool, against the twin's truth, with the zeros' drift frozen.

Usage: ./so101 exec python benchmarks/alignment.py [--profile P] [--rigs N] [--first-rig N]
"""

import os

from so101_core.threads import one_thread_each

os.environ.update(one_thread_each())

import argparse
import math
import tempfile
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from functools import partial
from pathlib import Path

import numpy as np

from harness.tool_errors import tool_errors
from so101_core.config import load_config
from so101_eval.alignments import align_twin
from so101_eval.episode import Setup

POINTS = 12


def one_rig(profile: str, rig_seed: int) -> list[float]:
    config, setup = load_config(), Setup(profile)
    with tempfile.TemporaryDirectory() as name:
        with closing(setup.calibration_twin(config, rig_seed, frozen=True)) as twin:
            outcome = align_twin(twin, config, Path(name))
            force, truth = twin.judge.verdict().peak_force_n, twin.scenario.rig.wrist_camera
        with closing(setup.calibration_twin(config, rig_seed, frozen=True)) as twin:
            errors = (
                tool_errors(twin, config, Path(name), POINTS) if outcome.alignment else [math.nan]
            )
    delay = outcome.alignment and outcome.alignment.stamp_delay
    return [
        1e3 * math.sqrt(np.mean(np.square(errors))),
        1e3 * outcome.error_before,
        1e3 * outcome.error_after,
        math.nan if delay is None else 1e3 * abs(delay - truth.stamp_delay_s),
        outcome.arm_time,
        force,
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--profile", default="homemade")
    parser.add_argument("--rigs", type=int, default=24)
    parser.add_argument("--first-rig", type=int, default=4000)
    parser.add_argument("--jobs", type=int, default=2)
    given = parser.parse_args()
    rigs = range(given.first_rig, given.first_rig + given.rigs)
    with ProcessPoolExecutor(given.jobs) as pool:
        rows = np.array(list(pool.map(partial(one_rig, given.profile), rigs)))
    print(f"{np.isfinite(rows[:, 0]).sum()} of {len(rows)} fits accepted; {POINTS} points a rig")
    print(f"The delay was measured on {np.isfinite(rows[:, 3]).sum()}")
    print("| Measure | RMS over the rigs | Worst rig |\n|---|---|---|")
    names = (
        "The tool's true distance from its target (mm)",
        "Reported, before (mm)",
        "Reported, after (mm)",
        "Error of the fitted delay (ms)",
        "Arm time (s)",
        "Peak contact force (N)",
    )
    for name, column in zip(names, rows.T, strict=True):
        print(f"| {name} | {math.sqrt(np.nanmean(column**2)):.1f} | {np.nanmax(column):.1f} |")


if __name__ == "__main__":
    main()
