"""A policy on unseen scenes: without ensembling, with late chunks, shown another scene, unaligned.

./so101 exec python benchmarks/policy_ablation.py [CHECKPOINT --rig-seed N] [--episodes N]

For another scene, the cameras show the arm as it is, with the cube and the plate of the next seed.
"""

import argparse
import multiprocessing
import os
from collections.abc import Iterator, Mapping
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

from so101_core.threads import one_thread_each

os.environ.update(one_thread_each())

from typing import Any

import numpy as np

from so101.session.twin import TwinSession
from so101_act import shipped
from so101_act.loaded_policy import Size
from so101_act.rollout.request import RolloutRequest
from so101_act.rollout.runner import RolloutPorts
from so101_core.ports import FrameBuffer
from so101_eval import summary
from so101_eval.alignments import fits_for
from so101_eval.episode import Episode, Setup
from so101_eval.play import run_episode
from so101_sim.direct import twin_frame_buffers
from so101_sim.rendering.cameras import Exposure
from so101_sim.twin import Twin

CHANGES = {
    "nothing": "Nothing",
    "ensembling": "No ensembling",
    "delay": "150 ms of delay",
    "pictures": "Another scene's pictures",
    "unaligned": "An arm without its alignment",
}


class Mirage:
    """For the frame buffers: one twin's arm, in another's scene."""

    def __init__(self, real: Twin, shown: Twin) -> None:
        self._real = real
        self.plant, self.config, self.scenario = shown.plant, shown.config, shown.scenario

    def exposure(self, camera: str, after: float) -> Exposure | None:
        if (true := self._real.exposure(camera, after)) is None:
            return None
        cube = self.plant.data.joint("cube").qpos
        poses = tuple(np.append(pose[: -len(cube)], cube) for pose in true.poses)
        return replace(true, poses=poses, stage=None)


def episode(setup: Setup, change: str, seed: int) -> Episode:
    @contextmanager
    def deceiving(twin: Twin, sizes: Mapping[str, Size]) -> Iterator[dict[str, FrameBuffer]]:
        with (
            closing(setup.twin(twin.config, seed + 1)) as other,
            twin_frame_buffers(Mirage(twin, other), max(sizes.values()), sizes) as frame_buffers,
        ):
            yield frame_buffers

    class Hampered(TwinSession):
        @contextmanager
        def rolling_out(self) -> Iterator[RolloutPorts]:
            changes = {
                "delay": {"link_delay": 0.15},
                "pictures": {"watching": partial(deceiving, self.twin)},
            }
            with super().rolling_out() as ports:
                yield replace(ports, **changes.get(change, {}))

        def run_policy(self, request: RolloutRequest, *arguments: Any, **options: Any) -> str:
            return super().run_policy(
                replace(request, ensemble=change != "ensembling"), *arguments, **options
            )

    fits = None if change == "unaligned" else fits_for(setup, seed)
    return run_episode(setup, seed, fits, Hampered)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkpoint", type=Path, nargs="?", default=shipped.FOLDER)
    parser.add_argument("--rig-seed", type=int, default=shipped.RIG_SEED)
    parser.add_argument("--episodes", type=int, default=30)
    parser.add_argument("--seed", type=int, default=61000)
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--only", nargs="+", choices=CHANGES, default=CHANGES)
    given = parser.parse_args()
    setup = Setup(
        controller="act", rig_seed=given.rig_seed, align=True, checkpoint=given.checkpoint
    )
    print("| Change | Lifted | Within 40 mm | Within 10 mm |\n|---|---|---|---|")
    seeds = range(given.seed, given.seed + given.episodes)
    with ProcessPoolExecutor(given.jobs, multiprocessing.get_context("spawn")) as pool:
        for change in given.only:
            episodes = list(pool.map(partial(episode, setup, change), seeds))
            rates = summary.results(setup, episodes)["summary"]
            counts = (
                str(rates[key]["count"]) for key in ("lifted", "success_40mm", "success_10mm")
            )
            print(f"| {CHANGES[change]} | {' | '.join(counts)} |", flush=True)


if __name__ == "__main__":
    main()
