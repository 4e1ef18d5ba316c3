"""The wall time of a `measured` episode in lockstep, beside another checkout of so101.

./so101 exec python benchmarks/episode_speed.py [OTHER_CHECKOUT] [--episodes N] [--rounds N]

Both run in this checkout's environment, in turn, on the same seeds. Aligning the rigs is not timed.
"""

import argparse
import json
import statistics
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from harness.checkouts import command_in, parse_checkouts

SEED = 7000
SAME = ("success", "failure", "phases", "attempts", "error_mm", "duration_s")


def episodes_of(checkout: Path, count: int) -> list[dict[str, Any]]:
    with tempfile.TemporaryDirectory() as out:
        options = f"--episodes {count} --seed {SEED} --videos 0 --jobs 1 --json".split()
        subprocess.run(
            **command_in(checkout, "eval", *options, "--out", out),
            stdout=subprocess.DEVNULL,
            check=True,
        )
        return list(json.loads(Path(out, "results.json").read_text())["episodes"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--episodes", type=int, default=30)
    given, checkouts = parse_checkouts(parser)
    runs: dict[str, list[dict[str, Any]]] = {name: [] for name in checkouts}
    for name, checkout in [*checkouts.items()] * given.rounds:
        runs[name] += episodes_of(checkout, given.episodes)
    print("| | Median wall time (s) | Mean (s) | Successes |\n|---|---|---|---|")
    figures = []
    for name, episodes in runs.items():
        times, successes = [e["wall_s"] for e in episodes], sum(e["success"] for e in episodes)
        figures.append((statistics.median(times), statistics.mean(times)))
        median, mean = figures[-1]
        print(f"| {name} | {median:.2f} | {mean:.2f} | {successes} of {len(times)} |")
    if given.other is not None:
        print(f"| Ratio | {' | '.join(f'{a / b:.2f}' for a, b in zip(*figures, strict=True))} | |")
        pairs = list(zip(*runs.values(), strict=True))
        same = sum(all(ours[key] == theirs[key] for key in SAME) for ours, theirs in pairs)
        print(f"\n{same} of {len(pairs)} episodes agree in {', '.join(SAME)}.")


if __name__ == "__main__":
    main()
