"""What each computation of a pick takes on one core, beside what lockstep charges for it.

./so101 exec python benchmarks/compute_costs.py
"""

import os
import tempfile
import time
from collections import defaultdict
from contextlib import closing
from pathlib import Path

from so101_core.threads import one_thread_each

os.environ.update(one_thread_each())

import numpy as np

from harness.driven_twin import DrivenTwin
from so101.jobs.align import align_arm
from so101_core.alignment import alignment_path, save_alignment
from so101_core.config import load_config
from so101_core.ports import Work
from so101_eval.episode import Setup
from so101_sim.direct import COMPUTE_COSTS
from so101_sim.twin import Twin


def measure(twin: Twin, fits: Path, aligning: bool, taken: dict[Work, list[float]]) -> None:
    """CPU time from the controller's last wait, or last picture, to its word that it has worked."""
    wiring, mark = DrivenTwin(twin, twin.config, fits, aligning), [time.thread_time()]

    def restarting(function):  # noqa: ANN001, ANN202
        def call(*arguments):  # noqa: ANN002, ANN202
            result = function(*arguments)
            mark[0] = time.thread_time()
            return result

        return call

    def spent(work: Work) -> None:
        taken[work].append(time.thread_time() - mark[0])
        wiring.clock.sleep(COMPUTE_COSTS[work])

    twin.renderer.render = restarting(twin.renderer.render)
    wiring.clock.sleep, wiring.clock.spent = restarting(wiring.clock.sleep), spent
    if aligning:
        found = align_arm(wiring.session).alignment
        save_alignment(found, alignment_path(fits, found.calibration))
    else:
        wiring.pick_place()


def main() -> None:
    taken: dict[Work, list[float]] = defaultdict(list)
    config, setup = load_config(), Setup("homemade")
    for rig in range(4):
        with tempfile.TemporaryDirectory() as fits:
            with closing(setup.calibration_twin(config, rig)) as twin:
                measure(twin, Path(fits), True, taken)
            for seed in range(10 * rig, 10 * rig + 5):
                with closing(setup.twin(config, seed)) as twin:
                    measure(twin, Path(fits), False, taken)
    print("| Work | Median (ms) | 90th percentile (ms) | Charged (ms) |\n|---|---|---|---|")
    for work, cost in COMPUTE_COSTS.items():
        median, high = 1e3 * np.percentile(taken[work], [50, 90])
        print(f"| {work} | {median:.1f} | {high:.1f} | {1e3 * cost:.0f} |")


if __name__ == "__main__":
    main()
