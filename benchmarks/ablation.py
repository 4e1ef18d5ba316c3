"""What each part of the controller adds, on one set of scenes.

Usage: ./so101 exec python benchmarks/ablation.py [--episodes N] [--seed N]

Each row is a run of `so101 eval`, and resumes as that does.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

PLAIN = "pick: {by_sight: false, attempts: 1}"
STAGES = {
    "Open loop": (PLAIN, "--controller", "open-loop"),
    "Open loop, aligned": (PLAIN, "--controller", "open-loop", "--align"),
    "PBVS, not aligned": (PLAIN, "--no-align"),
    "PBVS, aligned": (PLAIN,),
    "+ placing by sight": ("pick: {attempts: 1}",),
    "+ recovery": ("",),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--episodes", default="30")
    parser.add_argument("--seed", default="70000")
    parser.add_argument("--jobs", default="2")
    given = parser.parse_args()
    print("| Controller | Within 40 mm | Within 10 mm | Median error | Median arm time |")
    print("|---|---|---|---|---|")
    for name, (settings, *options) in STAGES.items():
        with tempfile.TemporaryDirectory() as folder:
            (config := Path(folder, "stage.yaml")).write_text(settings)
            command = [
                sys.executable,
                "-m",
                "so101_bringup.cli",
                "eval",
                "--json",
                "--jobs",
                given.jobs,
            ]
            command += [
                "--episodes",
                given.episodes,
                "--seed",
                given.seed,
                "--config",
                str(config),
                "--per-rig",
                "3",
            ]
            done = subprocess.run([*command, *options], stdout=subprocess.PIPE, check=True)
        summary = json.loads(done.stdout)["summary"]
        rates = (
            "{count} ({:.0f}–{:.0f} %)".format(*(100 * end for end in rate["interval"]), **rate)
            for rate in (summary["success_40mm"], summary["success_10mm"])
        )
        medians = f"{summary['median_error_mm']:.1f} mm | {summary['median_duration_s']:.1f} s"
        print(f"| {name} | {' | '.join(rates)} | {medians} |", flush=True)


if __name__ == "__main__":
    main()
