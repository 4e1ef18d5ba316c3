"""How fast the twin records and `compact` trains, beside another checkout of so101.

./so101 exec python benchmarks/learning_speed.py [OTHER_CHECKOUT] [--episodes N] [--seconds N]

Each runs in turn, with the whole computer. Recording is timed from its second episode on, as
`record` does it, and then as `learn` does: a twin for each core, at 15 Hz. Each checkout trains on
its own recording. This one also trains on the other's, which may lack a keypoint ACT's geometry.
"""

import argparse
import json
import os
import subprocess
import tempfile
import time
from pathlib import Path

from harness.checkouts import HERE, command_in, parse_checkouts
from so101_act.training.presets import FOR_PICKS, PRESETS

TWIN = "--sim", "--seed", "50"


def run(checkout: Path, home: Path, *arguments: object) -> subprocess.Popen[str]:
    """Each checkout keeps its alignments and its cache apart."""
    command = command_in(checkout, *map(str, arguments))
    command["env"] |= {"XDG_DATA_HOME": str(home), "XDG_CACHE_HOME": str(home)}
    return subprocess.Popen(**command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def finish(process: subprocess.Popen[str]) -> str:
    out, err = process.communicate()
    if process.returncode:
        raise SystemExit(err)
    return out


def episodes_an_hour(process: subprocess.Popen[str], twins: int, each: int) -> float:
    assert process.stderr is not None
    times = []
    for line in process.stderr:
        if "Recorded" in line:
            times.append(time.monotonic())
        if len(times) == twins * each:
            break
    process.terminate()
    process.communicate()
    first, last = sum(times[:twins]) / twins, sum(times[-twins:]) / twins
    return 3600 * twins * (each - 1) / (last - first)


def steps_a_second(checkout: Path, home: Path, data: Path, seconds: float) -> float:
    with tempfile.TemporaryDirectory() as out:
        options = "--out", out, "--minutes", seconds / 60, "--json"
        result = json.loads(finish(run(checkout, home, "train", data, *options)))
    return float(result["step"] / result["seconds"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--episodes", type=int, default=9)
    parser.add_argument("--seconds", type=float, default=40)
    given, checkouts = parse_checkouts(parser)
    print("| Checkout | Job | Figure |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as name:
        homes = {label: Path(name, str(n)) for n, label in enumerate(checkouts)}
        for label, checkout in checkouts.items():
            home, options = homes[label], ("--episodes", given.episodes + 1, "--rest-every", 2)
            finish(run(checkout, home, "align", *TWIN))
            recording = run(
                checkout,
                home,
                "record",
                *TWIN,
                *options,
                "--size",
                "160x120",
                "--out",
                home / "data",
            )
            pace = episodes_an_hour(recording, 1, given.episodes)
            print(f"| {label} | `record` | {pace:.0f} episodes an hour |", flush=True)
        home, cores = homes["This checkout"], len(os.sched_getaffinity(0))
        learning = run(HERE, home, "learn", *TWIN, "--out", home / "run", "--jobs", cores)
        pace = episodes_an_hour(learning, cores, given.episodes)
        print(f"| This checkout | `learn` | {pace:.0f} episodes an hour |", flush=True)
        pairs = [(label, label) for label in checkouts] + [("This checkout", "The other")]
        for label, source in pairs[: 2 * len(checkouts) - 1]:
            steps = steps_a_second(
                checkouts[label], homes[label], homes[source] / "data", given.seconds
            )
            batch = FOR_PICKS.batch if source == "This checkout" else PRESETS["compact"].batch
            job = f"`train`, on the recording of {source.lower()}"
            print(f"| {label} | {job} | {steps * batch:.0f} samples a second |", flush=True)


if __name__ == "__main__":
    main()
