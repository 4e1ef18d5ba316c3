"""The CPU time and memory of recording, resuming, checking and fixing, from 50 to 500 episodes.

./so101 exec python benchmarks/dataset_scaling.py [--size WIDTH HEIGHT]
"""

import argparse
import os
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from subprocess import DEVNULL

from so101_core.threads import one_thread_each

os.environ.update(one_thread_each())

from harness import synthetic
from so101_data.check.run import check
from so101_data.reader import Dataset
from so101_data.spec import Spec
from so101_data.writer import DatasetWriter

COUNTS, LATEST = (50, 150, 500), 40


def fixing(root: Path) -> str:
    """The whole command, in a process of its own."""
    command = [sys.executable, "-m", "so101_bringup.cli", "dataset", "fix", root, "--out"]
    process = subprocess.Popen([*command, f"{root}-fixed"], stdout=DEVNULL, stderr=DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("dataset fix has failed.")
    return f"{usage.ru_utime + usage.ru_stime:.1f} | {usage.ru_maxrss / 1024:.0f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, nargs=2, default=(64, 48), help="of the one camera")
    spec = Spec("benchmark", {"wrist": tuple(parser.parse_args().size)})
    print(
        "episodes | record, ms each | peak MiB | resume, s | check, s | ms each | findings", end=""
    )
    print(" | fix, s | its peak MiB")
    with tempfile.TemporaryDirectory() as name:
        root, rows, costs = Path(name) / "live", [], []
        with DatasetWriter(root, spec, wait=True) as writer:
            for episode in range(COUNTS[-1]):
                began = time.process_time()
                synthetic.record(writer, spec, synthetic.demonstration(episode))
                costs.append(time.process_time() - began)
                if writer.episodes in COUNTS:
                    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
                    copy = root.with_name(f"{root.name}-{writer.episodes}")
                    rows.append((writer.episodes, sum(costs[-LATEST:]) / LATEST, peak, copy))
                    shutil.copytree(root, copy, copy_function=os.link)
        for count, cost, peak, copy in rows:
            began = time.process_time()
            DatasetWriter(copy, spec).close()
            resumed = time.process_time()
            findings = [finding.code for finding in check(Dataset(copy)).findings]
            spent = time.process_time() - resumed
            print(
                f"{count} | {cost * 1e3:.0f} | {peak:.0f} | {resumed - began:.1f} | {spent:.1f} | "
                f"{spent / count * 1e3:.0f} | {findings} | {fixing(copy)}"
            )


if __name__ == "__main__":
    main()
