"""The rounds of a learning run, in their order. Each stage finds what is done already."""

import time
from dataclasses import replace
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from so101.jobs.pick import pick_cameras
from so101.jobs.readiness import Needs, naming_all_missing
from so101.learning.collecting import Share, collect
from so101.learning.folder import LearningFolder, LearningProgress, Round
from so101.learning.recipe import Recipe
from so101.target import Target
from so101.terminal import note
from so101_act.checkpoint import find_checkpoint
from so101_act.extras import torch_missing
from so101_core.errors import BadInputError
from so101_core.files import locked
from so101_core.processes import side_by_side
from so101_recorder.scripted.thing_recorder import is_untagged

_FEWEST_TRIALS = 20  # from which a round's rate may end the run


def learn(target: Target, recipe: Recipe, out: Path, rate: float, hours: float) -> LearningProgress:
    """Until a round reaches the rate, the rounds are over, or one ends after so many hours."""
    first = Share(target, recipe, out, 0, 0).plan
    is_untagged(first)  # It refuses what cannot be recorded.
    target, arm = _ready(target, recipe)
    folder, recipe = LearningFolder(out), recipe.model_copy(update={"arm": arm})
    with locked(out, "learning run"):
        progress = folder.progress(recipe)
        folder.save(progress)
        began = time.monotonic() - progress.seconds
        try:
            while not _is_over(progress, rate, hours):
                number = len(progress.rounds) + 1
                if not folder.run(1).exists():
                    note(f"Recording {recipe.demonstrations} demonstrations.")
                    _collect(target, recipe, out, 0)
                _train(recipe, folder, number)
                _collect(target, recipe, out, number)
                trials = [t for job in range(recipe.jobs) for t in folder.trials(number, job)]
                progress.seconds = time.monotonic() - began
                progress.rounds.append(last := Round.of(trials, progress.seconds / 60))
                folder.draw(progress.rounds)
                folder.save(progress)
                note(f"Round {number}: {last.unaided} of {last.trials} trials were unaided.")
        finally:
            progress.seconds = time.monotonic() - began
            folder.save(progress)
    return progress


def _is_over(progress: LearningProgress, rate: float, hours: float) -> bool:
    if not progress.rounds:
        return False
    last = progress.rounds[-1]
    reached = last.trials >= _FEWEST_TRIALS and last.rate >= rate
    return reached or len(progress.rounds) >= progress.recipe.rounds or last.minutes >= 60 * hours


def _ready(target: Target, recipe: Recipe) -> tuple[Target, str]:
    """With the twin's rig pinned, and a name for the arm. Nothing has moved if it raises."""
    if target.is_graph:
        raise BadInputError("learn drives the arm itself.", "Give --port PATH or --sim.")
    if target.sim:
        from so101.session.twin import aligned_twin

        _require_torch()
        target = replace(target, rig_seed=aligned_twin(target))
        return target, f"{target.profile} {target.rig_seed}, {target.scene} {target.seed}"
    needs = Needs(["wrist", "fixed"], None, True, source=recipe.what, destination=recipe.where)
    with target.open() as session, naming_all_missing(session, needs):
        _require_torch()
        pick_cameras(session, needs.roles)
        if not (workcell := session.workcell()).aligned:
            raise BadInputError(
                "The expert can only supervise an aligned arm.", "Run 'so101 align' first."
            )
        return target, str(workcell.alignment.calibration)


def _require_torch() -> None:
    """Before hours of recording, though only training uses it."""
    if find_spec("torch") is None:
        raise torch_missing()


def _collect(target: Target, recipe: Recipe, out: Path, round_: int) -> None:
    works = [
        partial(collect, Share(target, recipe, out, round_, job)) for job in range(recipe.jobs)
    ]
    if len(works) == 1:
        works[0]()
    else:
        side_by_side(works)


def _train(recipe: Recipe, folder: LearningFolder, round_: int) -> None:
    from so101_act.training.every_core import train_on_every_core
    from so101_act.training.presets import PRESETS
    from so101_act.training.trainer import TrainingRequest

    note(f"Round {round_}: training for {recipe.seconds_in(round_) / 60:.1f} min.")
    request = TrainingRequest(
        folder.datasets(round_, recipe.jobs),
        folder.run(round_),
        PRESETS["compact"],
        seconds=recipe.seconds_in(round_),
        start_from=find_checkpoint(folder.run(round_ - 1)) if round_ > 1 else None,
    )
    train_on_every_core(request, note)
    folder.publish(find_checkpoint(request.out))
