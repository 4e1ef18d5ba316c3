"""Steps a second of so101/PickPlace-v0, beside so101-nexus's MuJoCoPickAndPlace-v1.

./so101 exec python benchmarks/gym_speed.py [NEXUS_PYTHON]

Each runs in its own environment, in turn, on one thread, and renders in software. The arm waves.
"""

import json
import os
import subprocess
import sys
import time
from typing import Any

import gymnasium
import numpy as np

WIDTH, HEIGHT = 320, 240
SECONDS = 5.0
CASES = ("joints", "wrist", "wrist and overhead")


def ours(cameras: int) -> tuple[Any, float]:
    import so101.gym  # noqa: F401

    names = ("wrist", "overhead")[:cameras]
    return gymnasium.make("so101/PickPlace-v0", cameras=names, size=(WIDTH, HEIGHT)), 1 / 30


def nexus(cameras: int) -> tuple[Any, float]:
    import so101_nexus.mujoco

    views = so101_nexus.WristCamera(WIDTH, HEIGHT), so101_nexus.OverheadCamera(WIDTH, HEIGHT)
    config = so101_nexus.PickAndPlaceConfig(
        observations=[so101_nexus.JointPositions(), *views[:cameras]]
    )
    env = gymnasium.make("MuJoCoPickAndPlace-v1", config=config)
    return env, env.unwrapped.control_dt


def measure(make: Any, cameras: int) -> tuple[float, float]:
    """Steps a second, and the simulated seconds of one."""
    env, period = make(cameras)
    seen, _ = env.reset(seed=0)
    space = env.action_space
    middle = seen["agent_pos"] if make is ours else (space.low + space.high) / 2
    steps, began = 0, time.perf_counter()
    while time.perf_counter() < began + SECONDS:
        wave = 0.03 * (space.high - space.low) * np.sin(2 * period * (steps := steps + 1))
        if any(env.step(np.clip(middle + wave, space.low, space.high).astype(np.float32))[2:4]):
            env.reset()
    rate = steps / (time.perf_counter() - began)
    env.close()
    return rate, period


def main() -> None:
    pythons = {"ours": sys.executable} | ({"nexus": sys.argv[1]} if sys.argv[1:] else {})
    threads = dict.fromkeys(("OPENBLAS_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"), "1")
    variables = os.environ | threads | {"MUJOCO_GL": "osmesa", "LP_NUM_THREADS": "0"}
    print(f"| Steps a second (ms of each) | {' | '.join(pythons)} |")
    for cameras, case in enumerate(CASES):
        cells = []
        for name, python in pythons.items():
            own = variables if name == "ours" else variables | {"PYTHONPATH": ""}
            command = [python, __file__, "--measure", name, str(cameras)]
            printed = subprocess.check_output(command, env=own, text=True)
            rate, period = json.loads(printed.splitlines()[-1])
            cells.append(f"{rate:.3g} ({1e3 * period:.0f})")
        print(f"| {case} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--measure"]:
        print(json.dumps(measure({"ours": ours, "nexus": nexus}[sys.argv[2]], int(sys.argv[3]))))
    else:
        main()
