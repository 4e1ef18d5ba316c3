"""One unattended `so101 record` on a `measured` twin: what it keeps, its pace and its memory.

./so101 exec python benchmarks/recording.py DIR [--episodes N] [--size WxH] [--seed N]
    [--rest-every N]

The rig is aligned first. DIR must be new, and keeps the dataset.
"""

import argparse
import json
import re
import subprocess
import sys
import time
from pathlib import Path

COMMAND = [sys.executable, "-m", "so101_bringup.cli"]


def usage(pid: int) -> tuple[float, float]:
    """MiB resident, and seconds of CPU."""
    resident = re.findall(r"VmRSS:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[0]
    ticks = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return int(resident) / 1024, sum(map(int, ticks)) / 100


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--episodes", type=int, default=500)
    parser.add_argument("--size", default="160x120")
    parser.add_argument("--seed", default="50")
    parser.add_argument("--rest-every", default="4")
    given = parser.parse_args()
    if given.folder.exists():
        raise SystemExit(f"{given.folder} exists, and a resumed run is not one run. Name another.")
    twin = ["--sim", "--seed", given.seed, "--json"]
    subprocess.run([*COMMAND, "align", *twin], capture_output=True, check=True)
    options = ["--out", str(given.folder), "--episodes", str(given.episodes), "--size", given.size]
    options += ["--rest-every", given.rest_every]
    began, every = time.monotonic(), max(1, given.episodes // 10)
    print("| Episodes | Minutes | CPU minutes | Memory (MiB) |\n|---|---|---|---|")
    with subprocess.Popen(
        [*COMMAND, "record", *twin, *options],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        assert process.stderr is not None
        for line in process.stderr:
            print(line, end="", file=sys.stderr, flush=True)
            if (found := re.match(r"Recorded (\d+)", line)) and not int(found[1]) % every:
                (memory, cpu), wall = usage(process.pid), time.monotonic() - began
                row = f"| {found[1]} | {wall / 60:.1f} | {cpu / 60:.1f} | {memory:.0f} |"
                print(row, flush=True)
        result = json.loads(process.communicate()[0])
    print(json.dumps(result, indent=1))
    print(f"{3600 * result['kept'] / result['wall_s']:.0f} episodes an hour")


if __name__ == "__main__":
    main()
