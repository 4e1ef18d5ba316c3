"""The time from a request in words to the arm's first motion, with the models loaded.

./so101 exec python benchmarks/things_latency.py [--episodes N] [--model]

The twin's clock is charged the wall time of every computation, in place of lockstep's fixed costs.
Waits for pictures count, and rendering them does not. `--model` adds a word that needs the model.
"""

import argparse
import time
from collections import defaultdict
from contextlib import closing, nullcontext

import numpy as np

from harness.driven_twin import DrivenTwin
from so101.jobs.pick_request import PickRequest
from so101_core.config import load_config
from so101_core.errors import CancelledError
from so101_core.ports import Work
from so101_eval.alignments import fits_for
from so101_eval.episode import Setup
from so101_perception.things.namer import namer_for
from so101_perception.things.words import parse_task
from so101_sim.direct import TwinCamera

SEED = 140000


def latency(driven: DrivenTwin, request: PickRequest, taken: dict[Work, list[float]]) -> float:
    clock, renderer, mark = driven.clock, driven.twin.renderer, time.perf_counter()
    sleep, render, began, moved = clock.sleep, renderer.render, clock.now(), []

    def charged_sleep(seconds: float) -> None:
        nonlocal mark
        sleep(seconds + time.perf_counter() - mark)
        mark = time.perf_counter()

    def free_render(*arguments: object) -> object:
        nonlocal mark
        before, picture = time.perf_counter(), render(*arguments)
        mark += time.perf_counter() - before
        return picture

    def spent(work: Work) -> None:
        taken[work].append(time.perf_counter() - mark)
        charged_sleep(0)

    def follow(*_arguments: object, **_options: object) -> None:
        moved.append(clock.now() + time.perf_counter() - mark)
        raise CancelledError("That is the first motion.")

    clock.sleep, clock.spent, renderer.render = charged_sleep, spent, free_render
    driven.driver.follow = follow
    # The session's own cameras render in other threads, whose time could not be taken off.
    driven.session._open_camera = lambda name, waiting, _calibrated: nullcontext(
        TwinCamera(driven.twin, name, waiting)
    )
    driven.session.pick_place(request, lambda _phase: None)
    return moved[0] - began


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--episodes", type=int, default=20)
    parser.add_argument("--model", action="store_true")
    given, config = parser.parse_args(), load_config()
    setup, times = Setup("homemade", align=True, scene="objects"), []
    taken: dict[Work, list[float]] = defaultdict(list)
    if given.model:
        namer_for(config).load("toy")
    for seed in range(SEED, SEED + 10 * (given.episodes + 1), 10):
        with (
            closing(setup.twin(config, seed)) as twin,
            closing(DrivenTwin(twin, config, fits_for(setup, seed))) as driven,
        ):
            what, where = parse_task(twin.scenario.tabletop.request)
            what = f"plastic toy {what.split()[-1]}" if given.model else what
            times.append(latency(driven, PickRequest(what, where), taken))
    first, *later = times
    print(f"The first request of a process, with its imports: {first:.2f} s.")
    print(f"{len(later)} more: median {np.median(later):.2f} s, longest {max(later):.2f} s.")
    for work, each in taken.items():
        print(f"  {work}: median {1e3 * np.median(each):.0f} ms")


if __name__ == "__main__":
    main()
