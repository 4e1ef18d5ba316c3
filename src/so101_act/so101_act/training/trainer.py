"""A training run, from its datasets to its last checkpoint."""

import signal
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch.utils.data import DataLoader

from so101_act.checkpoint import Checkpoint, load_checkpoint, saved_steps
from so101_act.training.courses import course_for
from so101_act.training.imagenet import load_imagenet
from so101_act.training.learner import Learner, Losses
from so101_act.training.presets import Preset
from so101_act.training.process_group import ProcessGroup
from so101_act.training.run_folder import Point, RunFolder, TrainingProgress
from so101_act.training.samples import split
from so101_act.training.training_set import TrainingSet
from so101_core.errors import BadInputError, CancelledError
from so101_core.files import locked
from so101_core.processor import keep_freed_memory, usable_cores
from so101_core.signals import ENDINGS, HANG_UP
from so101_data.units import Units

Meter = Callable[[str, int], AbstractContextManager[Callable[[], None]]]
"""Takes what is counted and its total, and yields the function that counts one more."""

_VALIDATION_SAMPLES = 512  # enough for a steady L1, and few enough to take little of the run
_POINTS = 40  # on the loss curve, over the whole run
_CHECKPOINTS = 10  # over the whole run, so that a kill loses a tenth at most
_LONGEST_SILENCE = 60.0  # s without a line of progress
_MOST_WORKERS = 8  # processes that decode pictures for a GPU; each costs memory
_AVERAGED = 0.6
"""The share of a run's steps, from its end."""


@dataclass(frozen=True)
class TrainingRequest:
    datasets: list[Path]
    out: Path
    preset: Preset
    steps: int | None = None
    seconds: float | None = None
    """The run ends at whichever it reaches first; with neither, at the preset's steps."""
    batch: int | None = None
    seed: int = 0
    augment: bool = True
    units: Units | None = None
    excluded: tuple[int, ...] = ()
    backbone: str = ""
    save_every: int | None = None
    """Steps. By default, a tenth of the run."""
    start_from: Path | None = None
    """A checkpoint of the same shape, whose weights and scales a new run begins with."""


class Trainer:
    def __init__(self, request: TrainingRequest, group: ProcessGroup, meter: Meter) -> None:
        self._request, self._group, self.folder = request, group, RunFolder(request.out)
        self.training_set = training_set = TrainingSet(
            request.datasets, request.preset, request.units, request.excluded
        )
        shown = training_set.demonstrations
        self._start = load_checkpoint(request.start_from) if request.start_from else None
        earlier = self._start.architecture if self._start else None
        self._course = course = course_for(training_set, request.preset, earlier)
        self._shape = shape = course.shape
        self._steps = request.steps or (None if request.seconds else course.preset.steps)
        self._batch = request.batch or course.preset.batch
        if self._batch % group.size:
            raise BadInputError(f"Give a --batch that {group.size} processes can share evenly.")
        recipe = {
            "network": shape.vision_backbone,
            "data": training_set.digest(),
            "batch": self._batch,
        }
        recipe |= {"seed": request.seed, "augmentation": request.augment}
        self.progress = self.folder.progress(recipe)
        if len(set(np.abs(group.largest(self.progress.step, -self.progress.step)))) > 1:
            raise BadInputError("The machines have different checkpoints.", "Copy the first one's.")
        self.parts = split(len(shown), request.seed)
        self._scales = self._start.scales if self._start else course.fit_scales(self.parts[0])
        with self._alone():  # A rival is refused before the long reading.
            request.out.mkdir(parents=True, exist_ok=True)
        self.learner = self._learner()
        with meter("reading episodes", len(shown)) as advance:
            reels = training_set.reels(
                shape.cameras, len(shown) * group.rank // group.size, advance
            )
        course.read(reels, self._scales)
        alone = ProcessGroup(group.device)
        self._held_out = self.parts[1] and course.batches(
            self.parts[1], request.seed, self._batch, False, alone
        )

    def run(self, report: Callable[[TrainingProgress, float], None]) -> None:
        """`report` is told of each new point, with the seconds left. Ctrl-C saves, and raises."""
        request, progress, group = self._request, self.progress, self._group
        keep_freed_memory()
        if group.size > 1:
            self.learner.join_the_others()
        losses: list[Losses] = []
        began, batches = time.monotonic() - progress.seconds, self._batches()
        with self._alone(), _deferred_interrupt() as interrupted:
            while (before := self._share_done()) < 1:
                batch = next(batches)
                seed = np.random.default_rng([3, request.seed, progress.step, group.rank])
                torch.manual_seed(seed.integers(2**62))
                losses.append(self.learner.learn(batch, progress.step, before))
                progress.seconds, stop = group.largest(time.monotonic() - began, interrupted())
                progress.step += 1
                done = min(self._share_done(), 1.0)
                due = int(done * _CHECKPOINTS) > int(before * _CHECKPOINTS)
                if request.save_every is not None:
                    due = not progress.step % request.save_every
                if stop and not due and done < 1:
                    progress.interrupted.append(progress.step)
                due = due or bool(stop) or done == 1
                quiet = progress.seconds - (progress.points[-1].seconds if progress.points else 0)
                if due or quiet > _LONGEST_SILENCE or int(done * _POINTS) > int(before * _POINTS):
                    if group.rank == 0:
                        self._record(losses, save=due)
                        report(progress, progress.seconds * (1 - done) / done)
                    losses.clear()
                if stop:
                    raise CancelledError(
                        f"Interrupted, and saved at step {progress.step}.",
                        "The same command resumes.",
                    )
            if group.rank == 0 and self._shape.compact and self.parts[1]:
                self._average()

    def _average(self) -> None:
        """Saves the mean of the later checkpoints, if it errs less than the last one."""
        progress = self.progress
        folders = [
            folder
            for step, folder in saved_steps(self._request.out).items()
            if step >= (1 - _AVERAGED) * progress.step and step not in progress.interrupted
        ]
        if len(folders) < 2:
            return
        last = load_checkpoint(folders[-1])
        mean = {name: np.zeros_like(weight) for name, weight in last.weights.items()}
        for folder in folders:
            for name, weight in load_checkpoint(folder).weights.items():
                mean[name] += weight / len(folders)
        self.learner.load(mean)
        error = self._held_out_error(progress.step)
        self.learner.load(last.weights)
        if error < self._held_out_error(progress.step):
            self.folder.save_average(replace(last, weights=mean))

    def _alone(self) -> AbstractContextManager[None]:
        return nullcontext() if self._group.rank else locked(self._request.out, "training run")

    def _share_done(self) -> float:
        budget, progress = self._request.seconds, self.progress
        return max(progress.step / (self._steps or np.inf), progress.seconds / (budget or np.inf))

    def _learner(self) -> Learner[Any]:
        torch.manual_seed(self._request.seed)
        learner = self._course.learner(
            self._shape, self._scales, self._course.preset, self._group.device
        )
        if (last := self.folder.last()) is not None:
            try:
                learner.restore(load_checkpoint(last).weights, self.folder.moments(last))
            except (RuntimeError, ValueError, IndexError):
                raise BadInputError(
                    f"{last} is another network's.", "Give --out another folder."
                ) from None
        elif self._start is not None:
            learner.load(self._start.weights)
        elif not self._shape.compact and self._request.backbone:
            load_imagenet(learner.network.backbone, self._request.backbone)
        return learner

    def _batches(self) -> Iterator:
        group, request = self._group, self._request
        samples = self._course.batches(
            self.parts[0], request.seed, self._batch, request.augment, group
        )
        # On a CPU the cores are better spent on the network.
        workers = min(_MOST_WORKERS, usable_cores()) if group.device.type == "cuda" else 0
        steps = count(self.progress.step)
        options = {"num_workers": workers, "worker_init_fn": _leave_interrupts_to_the_parent}
        return iter(DataLoader(samples, batch_size=None, sampler=steps, **options))

    def _held_out_error(self, steps_taken: int) -> float:
        # A standard network on a CPU must not spend longer on this than on learning.
        batches = range(max(1, min(_VALIDATION_SAMPLES // self._batch, steps_taken // 4)))
        return round(float(np.mean([self.learner.error(self._held_out[i]) for i in batches])), 5)

    def _record(self, losses: list[Losses], save: bool) -> None:
        progress = self.progress
        error = self._held_out_error(len(losses)) if self.parts[1] else None
        l1, kl = np.mean(losses, axis=0).round(6).tolist()
        seconds = round(progress.seconds, 1)
        progress.points.append(
            Point(step=progress.step, seconds=seconds, l1=l1, kl=kl, validation_l1=error)
        )
        if save:
            metadata = self.training_set.metadata.model_copy(update={"step": progress.step})
            checkpoint = Checkpoint(self._shape, self.learner.weights(), self._scales, metadata)
            self.folder.save(checkpoint, self.learner.moments(), progress)


def _leave_interrupts_to_the_parent(_worker: int) -> None:
    for number in (signal.SIGINT, HANG_UP):
        signal.signal(number, signal.SIG_IGN)


@contextmanager
def _deferred_interrupt() -> Iterator[Callable[[], bool]]:
    """Yields whether the process has been told to end, so that it can finish its step first."""
    heard: list[int] = []
    before = {n: signal.getsignal(n) for n in ENDINGS if signal.getsignal(n) != signal.SIG_IGN}
    for number in before:
        signal.signal(number, lambda number, _frame: heard.append(number))
    try:
        yield lambda: bool(heard)
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
