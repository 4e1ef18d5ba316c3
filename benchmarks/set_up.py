"""`so101 setup --sim` on rigs that begin with no intrinsics, no corner tags and no configuration.

Usage: ./so101 exec python benchmarks/set_up.py [--rigs N] [--first-rig N] [--sheet NAME]
       [--cameras NAMES] [--kill] [--jobs N]

With --kill, each rig's set-up is killed three times at random steps, and then run to its end.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

import numpy as np

KILLS = 3


def one_rig(options: argparse.Namespace, rig: int) -> dict[str, Any]:
    command = [sys.executable, "-m", "so101_bringup.cli", "setup", "--sim", "--json"]
    command += ["--profile", options.profile, "--rig-seed", str(rig), "--sheet", options.sheet]
    command += ["--cameras", options.cameras]
    rng, killed_in = random.Random(rig), []
    with tempfile.TemporaryDirectory() as folder:
        start = partial(
            subprocess.Popen,
            command,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            env=os.environ | {"XDG_DATA_HOME": folder, "XDG_RUNTIME_DIR": folder},
        )
        for step in sorted(rng.sample(range(2, 8), KILLS)) if options.kill else ():
            with start() as process:
                next((line for line in process.stderr if line.startswith(f"{step} of")), None)
                time.sleep(rng.uniform(0, 8) if step > 4 else 0.1)
                process.kill()
            killed_in.append(step)
        out, err = start().communicate()
    result = json.loads(out) if out else {"ready": False, "message": err[-1500:]}
    figures = {key: value for key, value in result.items() if key not in ("steps", "config")}
    if result.get("ready"):
        del figures["message"]
    print(rig, json.dumps(figures), *killed_in, flush=True)
    return result


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--profile", default="homemade")
    parser.add_argument("--rigs", type=int, default=20)
    parser.add_argument("--first-rig", type=int, default=23000)
    parser.add_argument("--sheet", default="paper")
    parser.add_argument("--cameras", default="wrist,fixed")
    parser.add_argument("--kill", action="store_true")
    parser.add_argument("--jobs", type=int, default=2)
    options = parser.parse_args()
    with ThreadPoolExecutor(options.jobs) as pool:
        rigs = range(options.first_rig, options.first_rig + options.rigs)
        results = list(pool.map(partial(one_rig, options), rigs))
    ready = [each for each in results if each.get("ready")]
    within = sum(each["error_mm"] <= 10 for each in ready)
    print(f"Ready: {len(ready)} of {len(results)}; within 10 mm by the judge: {within}")
    for key in ("error_mm", "arm_time_s", "peak_force_n", "owner_tasks"):
        if values := [each[key] for each in results if each.get(key) is not None]:
            print(f"{key}: median {np.median(values):.1f}, most {max(values):.1f}")


if __name__ == "__main__":
    main()
