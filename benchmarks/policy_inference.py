"""What a policy's inference takes on one core, from the cameras' full pictures to a chunk.

./so101 exec python benchmarks/policy_inference.py [CHECKPOINT]

Both pictures are new each time, and the arm is at its start, so both are worked through.
"""

import argparse
import os
import time
from contextlib import closing
from pathlib import Path

from so101_core.threads import one_thread_each

os.environ.update(one_thread_each())

import numpy as np

from so101_act.checkpoint import load_checkpoint
from so101_act.rollout.observations import ObservationDecoder, RawObservation
from so101_act.runtime.tuning import tuned
from so101_core.config import load_config
from so101_core.ports import LazyFrame
from so101_eval.episode import Setup
from so101_sim.direct import TwinCamera, TwinClock

TURNS = 500


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkpoint", type=Path, nargs="?")
    checkpoint = load_checkpoint(parser.parse_args().checkpoint)
    os.sched_setaffinity(0, [max(os.sched_getaffinity(0))])
    sizes, state = checkpoint.architecture.cameras, np.array(checkpoint.card.start)
    with closing(Setup().twin(load_config(), 0)) as twin:
        cameras = {key: TwinCamera(twin, key.rpartition(".")[2], TwinClock(twin)) for key in sizes}
        pictures = {key: camera.next_frame(0.2).rgb for key, camera in cameras.items()}

    def raw(turn: int) -> RawObservation:
        return RawObservation(
            turn, state, {k: LazyFrame(turn, lambda k=k: pictures[k]) for k in pictures}
        )

    print("| Median, 99th percentile (ms) | Scaling the pictures | The network | Both |")
    print("|---|---|---|---|")
    for precision in ("fp32",) if checkpoint.architecture.rig else ("fp32", "int8"):
        decoder, marks = ObservationDecoder(sizes, ""), []
        choice = tuned(checkpoint, decoder.decode(raw(-1)), precision, threads=1)
        for turn in range(TURNS):
            began, observation = time.perf_counter(), decoder.decode(raw(turn))
            scaled = time.perf_counter()
            choice.policy.predict(observation)
            marks.append((began, scaled, time.perf_counter()))
        spans = 1e3 * np.column_stack([np.diff(marks), np.ptp(marks, axis=1)])
        cells = (
            f"{usual:.1f}, {worst:.1f}" for usual, worst in np.percentile(spans, [50, 99], 0).T
        )
        print(f"| {precision} | {' | '.join(cells)} |")
    print(choice)


if __name__ == "__main__":
    main()
