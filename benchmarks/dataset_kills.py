"""Kills a recorder with SIGKILL at random moments, and looks at what it leaves.

./so101 exec python benchmarks/dataset_kills.py [--lerobot PYTHON]
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from so101_core.threads import one_thread_each

os.environ.update(one_thread_each())

import lerobot_python
import numpy as np

from harness import synthetic
from so101_data import layout
from so101_data.check.run import check
from so101_data.journal import DRAFT, FileJournal
from so101_data.reader import Dataset
from so101_data.spec import Spec
from so101_data.writer import DatasetWriter

SPEC = Spec("benchmark", {"wrist": (64, 48), "overhead": (64, 48)}, fps=10)
KILLS_TO_A_FOLDER = 5


def shown(episode: int) -> synthetic.Demonstration:
    """Short, so that much of the time goes to committing."""
    return synthetic.demonstration(episode, SPEC.fps, seconds=2.0)


def record(root: Path) -> None:
    with DatasetWriter(root, SPEC, wait=True) as writer:
        while True:
            began = time.monotonic()
            synthetic.record(writer, SPEC, shown(writer.episodes))
            print(writer.episodes, time.monotonic() - began, flush=True)


def kill(root: Path, share: float) -> int:
    """After one episode and this share of another. Gives how many were reported finished."""
    command = [sys.executable, __file__, "--record", str(root)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as child:
        if not (first := child.stdout.readline()):
            raise SystemExit("The recorder did not resume.")
        time.sleep(share * float(first.split()[1]))
        child.kill()
        return int([first, *child.stdout][-1].split()[0])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=50)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--lerobot", type=Path, metavar="PYTHON", help=lerobot_python.HELP)
    parser.add_argument("--record", type=Path, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.record:
        record(options.record)
    moments, lost, unsound, left = Counter(), 0, 0, {}
    with tempfile.TemporaryDirectory() as name:
        for number, share in enumerate(np.random.default_rng(options.seed).random(options.kills)):
            root = Path(name) / f"live-{number // KILLS_TO_A_FOLDER}"
            finished = kill(root, share)
            drafts = [path.name for path in root.glob(f"{DRAFT}/*")]
            if FileJournal(root).pending():
                moments["moving files into place"] += 1
            else:
                tables = any(not each.endswith(".mp4") for each in drafts)
                moments["writing the tables" if tables else "capturing"] += 1
            dataset = Dataset(root)
            kept = sum(
                np.array_equal(dataset.table(e)[layout.STATE], shown(e.index).state.astype("f4"))
                for e in dataset.episodes[:finished]
            )
            lost += finished - kept
            unsound += bool(check(dataset).findings)
            left[shutil.copytree(root, Path(name) / f"left-{number}")] = finished
            print(f"kill {number + 1}: {kept} of {finished} episodes", file=sys.stderr)
        print(f"{options.kills} kills, while: {dict(moments)}")
        print(f"finished episodes lost: {lost}; datasets with findings: {unsound}")
        if options.lerobot:
            counts = lerobot_python.ask(options.lerobot, "survey", roots=list(left))
            whole = sum(count >= due for count, due in zip(counts, left.values(), strict=True))
            print(f"LeRobot opens {whole} of {len(left)} as left, with every finished episode")
            lost += len(left) - whole
    sys.exit(bool(lost or unsound))


if __name__ == "__main__":
    main()
