"""Checkpoints go both ways between so101 and real LeRobot, with equal actions; and whose is faster.

./so101 exec python benchmarks/lerobot_policy.py PYTHON [--backbone SOURCE]

Ours is `standard` at 640x480, after two steps on made-up data. The pictures are the twin's.
"""

import argparse
import json
import math
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import lerobot_python
import numpy as np
from lerobot_interop import require, train

from harness import synthetic
from so101.session.twin import twin_session
from so101.target import Target
from so101_act.checkpoint import find_checkpoint, load_checkpoint
from so101_act.policy import Observation, Policy
from so101_act.runtime.tuning import tuned
from so101_core.config import load_config
from so101_core.ports import Image
from so101_data import layout
from so101_data.framing import fit
from so101_data.spec import Spec
from so101_data.writer import DatasetWriter

SCENES = 8

CAMERAS = load_config().cameras.names


def scene(seed: int) -> dict[str, Image]:
    with twin_session(Target(sim=True, profile="measured", seed=seed), load_config()) as session:
        cameras = {name: session.camera(name) for name in CAMERAS}
        return {layout.IMAGES + n: c.next_frame(-math.inf).rgb for n, c in cameras.items()}


def made_up(root: Path, size: tuple[int, int]) -> Path:
    spec = Spec("benchmark", dict.fromkeys(CAMERAS, size))
    with DatasetWriter(root, spec, wait=True) as writer:
        synthetic.record(writer, spec, synthetic.demonstration(0, seconds=1.0))
    return root


def timed(policy: Policy, observations: list[Observation]) -> tuple[np.ndarray, float]:
    chunks, seconds = [], []
    for observation in observations:
        began = time.perf_counter()
        chunks.append(policy.predict(observation))
        seconds.append(time.perf_counter() - began)
    return np.array(chunks), float(np.median(seconds))


def compare(python: Path, run: Path, scenes: list[dict[str, Image]]) -> None:
    checkpoint = load_checkpoint(folder := find_checkpoint(run))
    sizes, states = checkpoint.architecture.cameras, synthetic.demonstration(1).state[::20]
    seen = [
        Observation(state, {key: fit(pictures[key], size) for key, size in sizes.items()})
        for state, pictures in zip(states, scenes, strict=False)
    ]
    arrays = {key: [each.pictures[key] for each in seen] for key in sizes}
    np.savez(run / "seen.npz", **arrays, **{layout.STATE: [each.state for each in seen]})
    side = Path(__file__).with_name("lerobot_policy_side.py")
    done = lerobot_python.run(python, *map(str, (side, folder, run / "seen.npz", run / "out.npy")))
    theirs, wanted = json.loads(done.stdout.splitlines()[-1]), np.load(run / "out.npy")
    require(not theirs["strays"], f"weights that only one side has: {theirs['strays']}")
    slow, span = np.median(theirs["seconds"][1:]), checkpoint.scales[layout.ACTION].span
    print(f"LeRobot: {1e3 * slow:.0f} ms; scenes differ by {np.mean(wanted.std(0) / span):.3f}")
    for precision in ("fp32", "int8", "auto"):
        choice = tuned(checkpoint, seen[0], precision)
        chunks, seconds = timed(choice.policy, seen[1:])
        errors = np.abs(chunks - wanted[1:]) / span
        claim = (
            f"{precision} ({choice.precision}): {1e3 * seconds:.0f} ms, {slow / seconds:.2f} "
            f"times as fast; normalised actions differ by {errors.mean():.1e} on average, "
            f"and {errors.max():.1e} at most"
        )
        require(errors.max() < (1e-4 if precision == "fp32" else 1), claim)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("python", type=Path, help=lerobot_python.HELP)
    parser.add_argument("--backbone", default="timm/resnet18.tv_in1k")
    given, scenes = parser.parse_args(), [scene(seed) for seed in range(SCENES)]
    with tempfile.TemporaryDirectory() as name:
        print("Trained by LeRobot: a tiny one")
        train(given.python, made_up(Path(name, "small"), (128, 96)), save=True)
        compare(given.python, Path(name, "run"), scenes)
        print("Trained by us")
        data, run = made_up(Path(name, "large"), (640, 480)), Path(name, "ours")
        options = ["--preset=standard", "--steps=2", "--batch=1", "--save-every=2", f"--out={run}"]
        command = [sys.executable, "-m", "so101_bringup.cli", "train", str(data), *options]
        subprocess.run([*command, f"--backbone={given.backbone}"], check=True)
        compare(given.python, run, scenes)


if __name__ == "__main__":
    main()
