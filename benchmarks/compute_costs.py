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
from so101_core.config import load_config
from so101_core.ports import Frame, TagFrame, Work
from so101_eval.episode import Setup
from so101_perception.tags.detector import TagDetector
from so101_sim.direct import COMPUTE_COSTS
from so101_sim.twin import Twin


def measure(twin: Twin, fits: Path, aligning: bool, taken: dict[Work, list[float]]) -> None:
    """CPU time from the controller's last wait, or last picture, to its word that it has worked."""
    wiring, mark = DrivenTwin(twin, twin.config, fits, aligning), [time.thread_time()]
    last = None

    def restarting(function):  # noqa: ANN001, ANN202
        def call(*arguments):  # noqa: ANN002, ANN202
            result = function(*arguments)
            mark[0] = time.thread_time()
            return result

        return call

    def spent(work: Work) -> None:
        nonlocal last
        counted_already = work.endswith("_tags") or (last, work) == ("second_look", "scene")
        if not counted_already:
            taken[work].append(time.thread_time() - mark[0])
        last = work
        wiring.clock.sleep(COMPUTE_COSTS[work])

    twin.renderer.render = restarting(twin.renderer.render)
    wiring.clock.sleep, wiring.clock.spent = restarting(wiring.clock.sleep), spent
    if aligning:
        align_arm(wiring.session, fits)
    else:
        wiring.pick_place()


def time_tag_detection(taken: dict[Work, list[float]]) -> None:
    """It runs ahead of the controller, in a thread of its own."""
    detect, wrist = TagDetector.detect, load_config().cameras.named("wrist")

    def timed(detector: TagDetector, frame: Frame) -> TagFrame:
        began, tags = time.thread_time(), detect(detector, frame)
        work = "wrist_tags" if frame.rgb.shape[1] == wrist.width else "overhead_tags"
        taken[work].append(time.thread_time() - began)
        return tags

    TagDetector.detect = timed


def main() -> None:
    taken: dict[Work, list[float]] = defaultdict(list)
    time_tag_detection(taken)
    config, setup = load_config(), Setup("homemade")
    for rig in range(4):
        with tempfile.TemporaryDirectory() as fits:
            with closing(setup.calibration_twin(config, rig)) as twin:
                measure(twin, Path(fits), True, taken)
            for seed in range(10 * rig, 10 * rig + 5):
                with closing(setup.twin(config, seed)) as twin:
                    measure(twin, Path(fits), False, taken)
    print("| Work | Median (ms) | 90th percentile (ms) | Charged (ms) |\n|---|---|---|---|")
    for work, times in taken.items():
        cost, (median, high) = COMPUTE_COSTS[work], 1e3 * np.percentile(times, [50, 90])
        print(f"| {work} | {median:.1f} | {high:.1f} | {1e3 * cost:.0f} |")


if __name__ == "__main__":
    main()
