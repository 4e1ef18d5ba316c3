"""A Diffusion Policy and a SmolVLA, trained briefly by LeRobot on our recording, on the twin.

./so101 exec python benchmarks/lerobot_policies.py PYTHON [--keep DIR] [--only KIND]

Each drives the twin's graph in real time, and its actions are compared with LeRobot's own. They
are small and hardly trained, so they do not pick. The SmolVLA is built from its backbone, which is
a download of 1 GB. With `--keep`, what is there already is used again.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path

from so101_core.threads import one_thread_each

os.environ.update(one_thread_each())

import lerobot_python
import numpy as np
from lerobot_interop import require

from so101.ros.session import GraphSession
from so101_act.backends import policy_link
from so101_act.backends.registry import load_policy
from so101_act.checkpoint import find_checkpoint
from so101_act.policy import Observation
from so101_act.rollout.request import RolloutRequest
from so101_bringup.graph.options import TwinOptions
from so101_bringup.graph.private import private_graph
from so101_core.errors import EmptyGraspError, IdlePolicyError
from so101_data import layout
from so101_data.reader import Dataset
from so101_recorder.plan import TASK
from so101_ros.parts import Parts

POLICIES: dict[str, dict[str, object]] = {
    "diffusion": {
        "policy.down_dims": "[64,128]",
        "policy.num_inference_steps": 10,
        "policy.pretrained_backbone_weights": "null",
        "policy.scheduler_warmup_steps": 5,
        "steps": 40,
        "batch_size": 4,
    },
    "smolvla": {
        "policy.vlm_model_name": "HuggingFaceTB/SmolVLM2-256M-Video-Instruct",
        "policy.load_vlm_weights": "true",
        "policy.num_vlm_layers": 4,
        "steps": 2,
        "batch_size": 1,
    },
}
SECONDS = {"diffusion": 8.0, "smolvla": 30.0}
FRAME, SEED = 40, 7


def trained(python: Path, kind: str, root: Path, run: Path) -> Path:
    if not run.exists():
        options = {"policy.type": kind, "policy.device": "cpu", "policy.push_to_hub": "false"}
        options |= {"dataset.repo_id": "local/so101", "dataset.root": root, "output_dir": run}
        options |= {"dataset.video_backend": "pyav", "num_workers": 0}
        lerobot_python.command(python, "train", options | POLICIES[kind])
    return find_checkpoint(run)


def compare(python: Path, checkpoint: Path, dataset: Dataset) -> None:
    episode, source = dataset.episodes[0], checkpoint.parent / "frames.npz"
    frames = {
        key: [*islice(dataset.frames(episode, key), FRAME, FRAME + 2)] for key in dataset.cameras
    }
    states = dataset.table(episode)[layout.STATE][FRAME : FRAME + 2]
    np.savez(source, **frames, **{layout.STATE: states})
    before, now = (
        Observation(states[n], {key: each[n] for key, each in frames.items()}, TASK) for n in (0, 1)
    )
    loaded = load_policy(RolloutRequest(checkpoint))
    policy = loaded.make(now, lambda _text: None)
    chunks = []
    for task in (TASK, "Wave"):
        policy.seed = SEED
        chunks.append(policy.predict(replace(now, task=task, earlier=(before,) * loaded.history)))
    policy_link.close_links()
    given = {"checkpoint": checkpoint, "source": source, "task": TASK, "seed": SEED}
    gap = np.abs(chunks[0] - lerobot_python.ask(python, "actions", **given)).max()
    require(gap < 0.01, f"{len(chunks[0])} actions differ from LeRobot's by at most {gap:.1g} deg")
    print(f"Another task changes them by up to {np.abs(chunks[0] - chunks[1]).max():.2f} deg.")


def drive(checkpoint: Path, seconds: float) -> None:
    figures: dict = {}
    graph = private_graph(
        TwinOptions(realtime=True), None, lambda *_: None, "", Parts(), None, ["act"]
    )
    unskilled = suppress(EmptyGraspError, IdlePolicyError)
    with graph as (_, client), GraphSession(client) as session, unskilled:
        print(
            session.run_policy(RolloutRequest(checkpoint, seconds=seconds), figures, print, False)
        )
    require(figures["ticks"] and not figures["missed_ticks"], f"through the graph: {figures}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("python", type=Path, help=lerobot_python.HELP)
    parser.add_argument("--keep", type=Path, metavar="DIR")
    parser.add_argument("--only", choices=POLICIES)
    given = parser.parse_args()
    os.environ[policy_link.ENVIRONMENT] = str(given.python.absolute().parents[1])
    with tempfile.TemporaryDirectory() as name:
        root = (given.keep or Path(name)).absolute() / "recorded"
        record = ["record", "--sim", "--episodes", "3", "--size", "128x96", "--out", root]
        subprocess.run([sys.executable, "-m", "so101_bringup.cli", *record], check=True)
        for kind in [given.only] if given.only else POLICIES:
            print(f"\n{kind}", flush=True)
            checkpoint = trained(given.python, kind, root, root.with_name(kind))
            compare(given.python, checkpoint, Dataset(root))
            drive(checkpoint, SECONDS[kind])


if __name__ == "__main__":
    main()
