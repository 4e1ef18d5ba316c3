"""What the soft modes feel like at the fingertips, sideways, on the twin's physics.

./so101 exec python benchmarks/soft.py [FIRST_SEED [RIGS]]
"""

import sys
from collections import defaultdict

from collisions import Trial  # first, since it sets the libraries' thread counts

# isort: split
import numpy as np

from so101_core.config import load_config
from so101_hardware.driver import softness
from so101_sim.world import loads

REACH, PUSH = 0.3, 2.0  # metres, newtons


def travel(trial: Trial, seconds: float, force: float = 0.0) -> float:
    """The fingertips' farthest millimetres from where they were."""
    start, farthest = loads.fingertips(trial.plant), 0.0
    loads.push(trial.plant, (0, force, 0))
    for _ in range(round(seconds / 0.02)):
        trial.clock.sleep(0.02)
        farthest = max(farthest, float(np.linalg.norm(loads.fingertips(trial.plant) - start)))
    return 1e3 * farthest


def main(first: int = 20000, rigs: int = 6) -> None:
    config = load_config()
    modes = {"stiff": None, "spring": softness.spring, "guide": softness.guiding}
    for name, mode in modes.items():
        figures = defaultdict(list)
        for seed in range(first, first + rigs):
            trial = Trial(config, "measured", seed)
            trial.go(trial.pose(REACH, 0, 0.15))
            trial.clock.sleep(0.8)
            if mode:
                trial.driver.soften(mode(config.arm))
            figures["moves on entering"].append(travel(trial, 1.0))
            start = loads.fingertips(trial.plant)
            figures[f"gives to {PUSH} N in 1 s"].append(travel(trial, 1.0, PUSH))
            figures["comes back"].append(travel(trial, 1.0))
            figures["stays off by"].append(
                1e3 * np.linalg.norm(loads.fingertips(trial.plant) - start)
            )
            trial.driver.stiffen()
            figures["moves on leaving"].append(travel(trial, 1.0))
        for what, values in figures.items():
            print(f"{name}, {what}: {np.median(values):.1f} mm (at most {max(values):.1f})")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
