"""The expert's corrections against as many plain demonstrations, at a small budget.

./so101 exec python benchmarks/corrections.py DIR [--demonstrations N] [--trials N] [--minutes N]

One policy is trained on a few demonstrations, and tried. It is then trained on for as long again:
once with the corrections, and once with as many more demonstrations. The same command resumes.
"""

import argparse
from dataclasses import replace
from functools import partial
from pathlib import Path

from so101.learning import loop
from so101.learning.collecting import Share, collect
from so101.learning.folder import LearningFolder
from so101.learning.recipe import Recipe
from so101.target import Target
from so101.terminal import note
from so101_act import shipped
from so101_act.checkpoint import find_checkpoint
from so101_act.training.every_core import train_on_every_core
from so101_act.training.presets import PRESETS
from so101_act.training.trainer import TrainingRequest
from so101_core.processes import side_by_side
from so101_eval import batch, summary
from so101_eval.episode import Setup
from so101_eval.play import run_episode

JOBS = 2
SEED = 62000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--demonstrations", type=int, default=12)
    parser.add_argument("--trials", type=int, default=12)
    parser.add_argument("--minutes", type=float, default=1.5)
    parser.add_argument("--episodes", type=int, default=20)
    given = parser.parse_args()
    target, first = (
        Target(sim=True, rig_seed=shipped.RIG_SEED),
        LearningFolder(given.folder / "first"),
    )
    recipe = Recipe(
        episodes=given.demonstrations + given.trials,
        demonstrations=given.demonstrations,
        minutes=given.minutes,
        rounds=1,
        jobs=JOBS,
    )
    kept = loop.learn(target, recipe, first.root, rate=1, hours=1).rounds[0].corrections
    more, plain = (
        recipe.model_copy(update={"demonstrations": kept}),
        LearningFolder(given.folder / "more"),
    )
    shares = (Share(replace(target, seed=1), more, plain.root, 0, job) for job in range(JOBS))
    side_by_side([partial(collect, share) for share in shares])
    print(f"| Added to {given.demonstrations} | Lifted | Within 40 mm | Within 10 mm |")
    print("|---|---|---|---|")
    for name, datasets in (
        ("corrections", first.datasets(2, JOBS)),
        ("demonstrations", first.datasets(1, JOBS) + plain.datasets(1, JOBS)),
    ):
        request = TrainingRequest(
            datasets,
            given.folder / name,
            PRESETS["compact"],
            seconds=60 * given.minutes,
            start_from=first.policy,
        )
        train_on_every_core(request, note)
        setup = Setup(
            controller="act",
            rig_seed=shipped.RIG_SEED,
            align=True,
            checkpoint=find_checkpoint(request.out),
        )
        rigs = dict.fromkeys(range(SEED, SEED + given.episodes), shipped.RIG_SEED)
        episodes = list(batch.run(setup, rigs, JOBS, run_episode))
        rates = summary.results(setup, episodes)["summary"]
        counts = (str(rates[key]["count"]) for key in ("lifted", "success_40mm", "success_10mm"))
        print(f"| {kept} {name} | {' | '.join(counts)} |", flush=True)


if __name__ == "__main__":
    main()
