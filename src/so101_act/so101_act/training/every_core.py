"""Trains in one process for each core, as under torchrun. With a GPU, this one does it alone."""

import sys
import tempfile
from collections.abc import Callable
from contextlib import nullcontext
from functools import partial
from pathlib import Path

import torch

from so101_act.training.learner import choose_device
from so101_act.training.process_group import ProcessGroup, assembled_by_file
from so101_act.training.run_folder import TrainingProgress
from so101_act.training.trainer import Trainer, TrainingRequest
from so101_core.processes import side_by_side
from so101_core.processor import usable_cores

_SIZES = 8, 4, 2  # processes that share a batch evenly; more would each have too little of it

Say = Callable[[str], None]


def train_on_every_core(request: TrainingRequest, say: Say) -> None:
    """`say` must be a module's function, since other processes call it."""
    device = choose_device()
    size = next((n for n in _SIZES if n <= usable_cores() and device.type == "cpu"), 1)
    if size == 1 or sys.platform == "win32":  # where a worker cannot be interrupted, only killed
        _train(request, ProcessGroup(device), say)
        return
    with tempfile.TemporaryDirectory() as folder:
        meeting = Path(folder, "meeting")
        side_by_side([partial(_member, request, meeting, n, size, say) for n in range(size)])


def report(say: Say, state: TrainingProgress, left: float) -> None:
    point = state.points[-1]
    held_out = "" if point.validation_l1 is None else f", held out {point.validation_l1:.3f}"
    say(f"Step {point.step}: L1 {point.l1:.3f}{held_out}. {left / 60:.0f} min to go.")


def _member(request: TrainingRequest, meeting: Path, rank: int, size: int, say: Say) -> None:
    torch.set_num_threads(1)
    with assembled_by_file(meeting, rank, size) as group:
        _train(request, group, say)


def _train(request: TrainingRequest, group: ProcessGroup, say: Say) -> None:
    Trainer(request, group, lambda *_: nullcontext(lambda: None)).run(partial(report, say))
