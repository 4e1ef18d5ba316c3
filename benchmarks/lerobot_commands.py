"""LeRobot's own commands on the twin, through the plugin; and its own bus on the twin's port.

./so101 exec python benchmarks/lerobot_commands.py PYTHON
"""

import argparse
import json
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import lerobot_python
import numpy as np
from lerobot_interop import require, train

from harness import synthetic
from so101.session.twin import twin_fits
from so101_data.check.run import check
from so101_data.reader import Dataset
from so101_data.spec import Spec
from so101_data.writer import DatasetWriter
from so101_eval.alignments import fits_for
from so101_eval.episode import Setup

TRIES = 20
ALIGNED_SEED = 130_000
TWIN = {"robot.type": "so101_guarded", "robot.sim": "true", "robot.options": "[--json]"}
QUIET = {"play_sounds": "false"}
UNDER_THE_TABLE = np.array([0.0, 50, -10, 60, 0, 20])  # deg; the fingertips 80 mm deep


@contextmanager
def twin_port(port: Path, *options: str) -> Iterator[Path]:
    command = [sys.executable, "-m", "so101_bringup.cli", "twin", "--link", str(port), *options]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as twin:
        try:
            next(line for line in twin.stderr if line.startswith("Serving"))
            yield port
        finally:
            twin.terminate()


def bridge_result(printed: str) -> dict:
    return json.loads(re.findall(r'\{"limited_s".*\}', printed)[-1])


def teleoperate_and_record(python: Path, folder: Path, root: Path) -> None:
    with twin_port(folder / "leader", "--leader", "--profile", "ideal") as port:
        lerobot_python.ask(python, "calibration", port=port, folder=folder)
        leader = {"teleop.type": "so101_leader", "teleop.port": port, "teleop.id": "twin"}
        leader["teleop.calibration_dir"] = folder
        options = TWIN | leader | {"fps": 30, "teleop_time_s": 4, "robot.views": "[]"}
        printed = lerobot_python.command(python, "teleoperate", options)
        rates = [int(rate) for rate in re.findall(r"\((\d+) Hz\)", printed)]
        require(rates, f"lerobot-teleoperate: median {np.median(rates or [0]):.0f} Hz")
        dataset = {"repo_id": "local/so101", "root": root, "single_task": "Wave", "num_episodes": 2}
        dataset |= {"episode_time_s": 8, "reset_time_s": 1, "push_to_hub": "false"}
        options = TWIN | leader | QUIET | {f"dataset.{k}": value for k, value in dataset.items()}
        lerobot_python.command(
            python, "record", options | {"robot.width": 160, "robot.height": 120}
        )
    result = check(Dataset(root))
    found = [f"{each.code}: {each.evidence}" for each in result.findings]
    cameras = [each.code for each in result.advice if each.source == "camera"]
    require(not found + cameras, f"lerobot-record: {result.facts}; {found + cameras or 'sound'}")


def replay(python: Path, root: Path, **more: object) -> dict:
    dataset = {"dataset.repo_id": "local/so101", "dataset.root": root, "dataset.episode": 0}
    options = TWIN | QUIET | dataset | {"robot.views": "[]"} | more
    return bridge_result(lerobot_python.command(python, "replay", options))


def into_the_table(root: Path) -> Path:
    above = np.array([0.0, -20, 20, 60, 0, 20])
    goals = np.vstack(
        [[above] * 150, np.linspace(above, UNDER_THE_TABLE, 60), [UNDER_THE_TABLE] * 120]
    )
    with DatasetWriter(root, spec := Spec("any"), wait=True) as writer:
        synthetic.record(writer, spec, synthetic.Demonstration(goals, goals))
    return root


def under_the_table(python: Path, root: Path) -> None:
    """An unaligned arm knows the table too roughly to keep off it, so it stops at the touch."""
    held = replay(python, root)
    touched = "contact" in held["limited_s"] and held["judge"]["peak_force_n"] < 25
    require(touched, f"a goal under the table, unaligned: {held}")
    aligned = fits_for(Setup("measured", align=True), ALIGNED_SEED)
    shutil.copytree(aligned, twin_fits("measured", ALIGNED_SEED, None), dirs_exist_ok=True)
    held = replay(python, root, **{"robot.options": f"[--json, --seed={ALIGNED_SEED}]"})
    kept_off = "table" in held["limited_s"] and held["judge"]["peak_force_n"] < 10
    require(kept_off, f"a goal under the table, aligned: {held}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("python", type=Path, help=lerobot_python.HELP)
    python = parser.parse_args().python
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        teleoperate_and_record(python, folder, root := folder / "recorded")
        print(f"lerobot-replay: {replay(python, root)}")
        under_the_table(python, into_the_table(folder / "deep"))
        train(python, root, save=True)
        policy = {"policy.path": folder / "run/checkpoints/last/pretrained_model", "duration": 4}
        options = TWIN | QUIET | policy | {"robot.width": 160, "robot.height": 120}
        printed = lerobot_python.command(python, "rollout", options | {"strategy.type": "base"})
        print(f"lerobot-rollout: {bridge_result(printed)}")
        for profile in ("ideal", "measured"):
            with twin_port(folder / profile, "--profile", profile) as port:
                good = lerobot_python.ask(python, "connections", port=port, tries=TRIES)
            claim = f"LeRobot's own bus connects to the {profile} twin {good} times of {TRIES}"
            require(good == TRIES or profile != "ideal", claim)


if __name__ == "__main__":
    main()
