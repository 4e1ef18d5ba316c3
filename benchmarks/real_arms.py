"""Fits the twin's servos to the logs of three real arms, and replays what each fit left out.

Usage: ./so101 exec python benchmarks/real_arms.py [FOLDER]

FOLDER holds `bench` and `two-arm`; docs/reference/twin.md says where they were published. The
medians at the end are the constants in so101_hardware/sts3215.py.
"""

import csv
import json
import os
import sys
from pathlib import Path

from so101_core.threads import one_thread_each

os.environ.update(one_thread_each())

import numpy as np

from so101_calibration.from_logs import gaps
from so101_calibration.from_logs.fit import fit_logs
from so101_calibration.from_logs.logs import read_logs
from so101_core.config import load_config
from so101_core.joints import ARM_JOINTS
from so101_data.reader import Dataset
from so101_hardware.calibration_file import load_record
from so101_hardware.dynamics_file import Dynamics
from so101_sim.playback import Log

CONFIG = load_config()
MODEL = CONFIG.arm.nominal
BENCH_PERIOD = 0.02006


def bench_log(motion: Path) -> Log:
    def column(name: str) -> np.ndarray:
        with (motion / name).open(newline="") as file:
            return np.array([json.loads(row["positions"])[:5] for row in csv.DictReader(file)])

    gains = np.full(5, 16), np.full(5, 32)
    return Log(BENCH_PERIOD, column("control.csv"), column("state_motor.csv"), *gains)


def row(title: str, comparison: gaps.Comparison, free_only: bool = False) -> None:
    cells = (
        "{fitted:.2f} ({nominal:.2f}, {delay:.2f})".format(**gap)
        for gap in comparison.table(free_only).values()
    )
    print(f"| {title} | {' | '.join(cells)} |", flush=True)


def bench(folder: Path) -> Dynamics:
    logs = {motion.name: bench_log(motion) for motion in sorted(folder.iterdir())}
    travel, each = np.array([MODEL.lower, MODEL.upper])[:, :5], []
    for name, log in logs.items():
        others = [other for other in logs.values() if other is not log]
        each.append(gaps.compare(CONFIG, others, [log], travel))
        row(f"bench, {name}", each[-1])
    paths = {kind: [comparison.paths[kind][0] for comparison in each] for kind in gaps.KINDS}
    whole = gaps.Comparison(fit_logs(MODEL, [*logs.values()], travel), [*logs.values()], paths)
    row("bench, all eight", whole)
    return whole.dynamics


def two_arm(folder: Path, side: str) -> Dynamics:
    calibration = load_record(folder / f"{side}.json").calibration
    arm = read_logs(Dataset(folder / "dataset"), MODEL, calibration, "degrees", side)
    fitted, left_out = gaps.split(arm.logs)
    comparison = gaps.compare(CONFIG, [*fitted.values()], [*left_out.values()], arm.travel)
    row(f"{side}, {len(left_out)} episodes", comparison)
    if held := [index for index, log in left_out.items() if gaps.is_held_up(log)]:
        row(f"{side}, without episodes {held}, in which it is held up", comparison, free_only=True)
    return comparison.dynamics


def main() -> None:
    beside = Path(__file__).resolve().parents[2] / "shared/data/real-arms"
    folder = Path(sys.argv[1]) if len(sys.argv) > 1 else beside
    if not (folder / "bench").is_dir():
        sys.exit(f"{folder} has no folder 'bench'. Name the folder with the real arms' logs.")
    print("Degrees, RMS: the fitted twin (the nominal twin, the best delay)")
    print(f"| Left out | {' | '.join(ARM_JOINTS)} |\n{'|---' * 6}|")
    fits = [two_arm(folder / "two-arm", side) for side in ("left", "right")]
    fits.append(bench(folder / "bench"))
    print(f"\nSupplies: {[fit.supply for fit in fits]}. By joint: left, right, bench; the median")
    for quantity in ("strength", "damping", "inertia", "friction", "load_friction", "dead_time"):
        values = np.array([fit.of_drives(quantity, np.nan) for fit in fits])
        overall = f"all: median {np.median(values):.4f}, mean {values.mean():.4f}"
        print(
            quantity,
            *values,
            np.median(values, axis=0),
            overall,
            sep="\n  ",
        )


if __name__ == "__main__":
    main()
