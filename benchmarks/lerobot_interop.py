"""Real LeRobot loads a dataset of ours and trains on it, and we read and mend one that it wrote.

./so101 exec python benchmarks/lerobot_interop.py PYTHON
"""

import argparse
import math
import re
import tempfile
from pathlib import Path

import lerobot_python
import numpy as np

from harness import synthetic
from so101_data import layout
from so101_data.check.run import check
from so101_data.fix.request import FixRequest
from so101_data.fix.run import fix
from so101_data.reader import Dataset
from so101_data.spec import Spec
from so101_data.writer import DatasetWriter

SPEC = Spec("benchmark", {"wrist": (128, 96), "overhead": (128, 96)})
SHOWN = [synthetic.demonstration(seed, seconds=2.0 + seed / 3) for seed in range(3)]
TASKS = (synthetic.TASK, "Lege den Würfel ab", synthetic.TASK)
CAMERAS = [layout.IMAGES + name for name in SPEC.cameras]
STEPS = 5
TINY_ACT = {
    "type": "act",
    "device": "cpu",
    "push_to_hub": "false",
    "pretrained_backbone_weights": "null",
    "dim_model": 32,
    "n_heads": 2,
    "dim_feedforward": 64,
    "n_encoder_layers": 1,
    "n_vae_encoder_layers": 1,
    "chunk_size": 10,
    "n_action_steps": 10,
}


def require(holds: object, claim: str) -> None:
    print(f"{'ok' if holds else 'FAILED'}: {claim}", flush=True)
    if not holds:
        raise SystemExit(1)


def captured() -> dict[str, np.ndarray]:
    lengths = [len(each.state) for each in SHOWN]
    state = np.vstack([each.state for each in SHOWN])
    return {
        layout.STATE: state.astype(np.float32),
        layout.ACTION: np.vstack([each.action for each in SHOWN]).astype(np.float32),
        "episode_index": np.repeat(range(len(SHOWN)), lengths),
        "task": np.repeat(TASKS, lengths),
    } | {
        key: np.array([synthetic.picture(row, size, camera) for row in state])
        for camera, (key, size) in enumerate(zip(CAMERAS, SPEC.cameras.values(), strict=True))
    }


def compare(python: Path, root: Path, given: dict[str, np.ndarray]) -> None:
    """What was captured, what LeRobot reads and what we read."""
    about = lerobot_python.ask(python, "dump", root=root, out=root.with_suffix(".npz"))
    theirs, dataset = np.load(root.with_suffix(".npz")), Dataset(root)
    require(about["episodes"] == len(SHOWN), f"LeRobot {about['version']} opens it")
    tables = [dataset.table(episode) for episode in dataset.episodes]
    ours = {key: np.concatenate([table[key] for table in tables]) for key in tables[0]}
    ours["task"] = np.array([dataset.tasks[index] for index in ours["task_index"]])
    require(
        all(np.array_equal(ours[key], theirs[key]) for key in ours)
        and all(np.array_equal(ours[key], given[key]) for key in given if key not in CAMERAS),
        f"all values of {len(ours['index'])} frames are equal, in both readers and as captured",
    )
    for key in CAMERAS:
        read = np.array([rgb for each in dataset.episodes for rgb in dataset.frames(each, key)])
        loaded = theirs[key].transpose(0, 2, 3, 1).astype(np.int16)
        apart = np.abs(loaded - read).mean(axis=(1, 2, 3)).max()
        errors = [
            np.abs(loaded - np.roll(given[key], n, 0)).mean(axis=(1, 2, 3)) for n in (0, 1, -1)
        ]
        require(
            apart < 1 and errors[0].max() < 8 and errors[0].mean() < np.median(errors[1:]),
            f"{key}: the readers differ by at most {apart:.2f} of 255 a frame; "
            f"{errors[0].mean():.1f} from the capture, {np.median(errors[1:]):.1f} from the next",
        )
    codes = [finding.code for finding in check(dataset).findings]
    require(not codes, f"dataset check finds {codes or 'nothing'}")


def train(python: Path, root: Path, save: bool = False) -> None:
    options = {f"policy.{name}": value for name, value in TINY_ACT.items()}
    options |= {"dataset.repo_id": "local/so101", "dataset.root": root}
    options |= {"dataset.video_backend": "pyav", "output_dir": root.with_name("run")}
    options |= {"steps": STEPS, "batch_size": 2, "num_workers": 0, "log_freq": 1}
    options |= {"save_checkpoint": str(save).lower()}
    printed = lerobot_python.command(python, "train", options)
    losses = [float(loss) for loss in re.findall(r" loss:(\S+)", printed)]
    require(len(losses) == STEPS and all(map(math.isfinite, losses)), f"ACT trains: loss {losses}")


def mended(python: Path, sources: list[Path], root: Path) -> None:
    """Each frame that LeRobot reads of it must be the very one that it reads of its source."""
    waiting = sources[0].with_name("waiting")
    shown = [
        synthetic.Demonstration(
            *(np.pad(v, ((n, 50), (0, 0)), "edge") for v in vars(each).values())
        )
        for n, each in zip((31, 46, 77), SHOWN, strict=True)
    ]
    with DatasetWriter(waiting, SPEC, wait=True) as writer:
        for each in shown:
            synthetic.record(writer, SPEC, each)
    lerobot_python.ask(python, "dump", root=waiting, out=waiting.with_suffix(".npz"))
    sources = [sources[1], waiting]
    request = FixRequest(drop=frozenset({1}), from_units="degrees")
    log = fix([*map(Dataset, sources)], root, request)
    lerobot_python.ask(python, "dump", root=root, out=root.with_suffix(".npz"))
    new, olds = np.load(root.with_suffix(".npz")), {}
    for source in sources:
        olds[source.name] = dict(np.load(source.with_suffix(".npz")))
    kept = [change for change in log["changes"] if change["new_episode"] is not None]
    for key in (layout.STATE, layout.ACTION, "task", *CAMERAS):
        parts = (
            old[key][old["episode_index"] == change["episode"]][slice(*change["frames"])]
            for change in kept
            for old in [olds[change["dataset"]]]
        )
        require(np.array_equal(np.concatenate([*parts]), new[key]), f"{key} is equal throughout")
    print(f"{log['frames']} frames; the kept ones of each episode: {[c['frames'] for c in kept]}")
    train(python, root)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("python", type=Path, help=lerobot_python.HELP)
    python, given = parser.parse_args().python, captured()
    with tempfile.TemporaryDirectory() as name:
        ours, theirs, source = (Path(name) / each for each in ("ours", "theirs", "given.npz"))
        print("Written by us, resuming for each episode")
        for shown, task in zip(SHOWN, TASKS, strict=True):
            with DatasetWriter(ours, SPEC, wait=True) as writer:
                synthetic.record(writer, SPEC, shown, task)
        compare(python, ours, given)
        train(python, ours)
        print("Written by LeRobot")
        np.savez(source, **given)
        lerobot_python.ask(python, "write", root=theirs, source=source, fps=SPEC.fps)
        compare(python, theirs, given)
        print("Both merged and mended by dataset fix")
        mended(python, [ours, theirs], Path(name) / "mended" / "dataset")


if __name__ == "__main__":
    main()
