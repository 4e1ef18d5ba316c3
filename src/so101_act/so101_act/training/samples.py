"""Batches. Each follows from the seed and its step alone, so a resumed run sees the same ones."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from so101_act.architecture import Architecture, on_wrist
from so101_act.keypoints.heat_maps import STRIDE, shares
from so101_act.positions import Floats
from so101_act.scaling import Scale
from so101_act.training.augment import Move, augmented, displaced, doubted
from so101_act.training.landmarks import moved_centres
from so101_act.training.lessons import Lesson
from so101_act.training.training_set import TrainingEpisode
from so101_core.ports import Image
from so101_data.layout import ACTION, STATE

_IMAGENET = Scale(
    *np.array([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]], np.float32)[..., None, None]
)
_GREY = Scale(*np.array([[0.45], [0.25]], np.float32))
_LEAST_SPAN = 1e-3  # in the data's units, so that a joint that never moves divides by no zero
_VALIDATION_SHARE = 0.05  # of the episodes; enough to see overfitting, at little cost in data
_BLOCK = 5  # episodes in a row that are held out together, since neighbours share a scene
_STARTS = 2
"""How many more times an episode's first frames are drawn."""


class Batch(NamedTuple):
    pictures: list[Tensor]
    """For each camera, bytes: sample, row, column, colour."""
    heat: list[Tensor]
    centres: list[Tensor]
    """For each camera of a compact policy: where its first keypoints should be, and its cells."""
    state: Tensor
    actions: Tensor
    valid: Tensor
    milestones: Tensor
    """The way to them, in deviations of the state. NaN where none is to come."""


def split(count: int, seed: int) -> tuple[list[int], list[int]]:
    """The episodes to train on, and those to validate on.

    With enough of them, neighbours are held out together, since they share the plate's place.
    """
    held = min(count - 1, max(1, round(count * _VALIDATION_SHARE)))
    block = _BLOCK if held >= 2 * _BLOCK else 1
    starts = np.random.default_rng([0, seed]).permutation(count // block)[: held // block] * block
    validation = sorted(int(start) + offset for start in starts for offset in range(block))
    return sorted(set(range(count)) - set(validation)), validation


def chunk_targets(shown: TrainingEpisode, frames: Sequence[int], shape: Architecture) -> Floats:
    """Past the episode's end, its last action is repeated."""
    ahead = np.minimum(np.add.outer(frames, np.arange(shape.chunk_size)), len(shown.action) - 1)
    chunks, relative = shown.action[ahead], shape.relative_joints
    chunks[..., :relative] -= shown.state[frames, None, :relative]
    return np.asarray(chunks)


def fit_scales(shown: Sequence[TrainingEpisode], shape: Architecture) -> dict[str, Scale]:
    def scale(values: Floats) -> Scale:
        mean, std = values.mean(axis=0, dtype=float), values.std(axis=0, dtype=float)
        return Scale(mean.astype(np.float32), np.maximum(std, _LEAST_SPAN).astype(np.float32))

    actions = (
        chunk_targets(one, range(0, len(one.state), 5), shape) if shape.compact else one.action
        for one in shown
    )
    return dict.fromkeys(shape.cameras, _GREY if shape.compact else _IMAGENET) | {
        STATE: scale(np.concatenate([one.state for one in shown])),
        ACTION: scale(np.concatenate(list(actions))),
    }


class Samples:
    """Indexed by step, as a DataLoader wants. Each of several processes gets its share."""

    def __init__(
        self,
        episodes: Sequence[Lesson],
        frame_step: int,
        shape: Architecture,
        scales: dict[str, Scale],
        seed: int,
        size: int,
        augment: bool,
        share: slice = slice(None),
    ) -> None:
        self._episodes, self._frame_step, self._shape = episodes, frame_step, shape
        self._scales, self._seed, self._size = scales, seed, size
        self._augment, self._share = augment, share
        counts = [len(lesson.shown.state[::frame_step]) for lesson in episodes]
        self._places = [(e, index) for e, count in enumerate(counts) for index in range(count)]
        if shape.compact:  # Setting out is the one thing that the joints give no hint of.
            first = shape.chunk_size // (3 * frame_step)
            self._places += [place for place in self._places if place[1] <= first] * _STARTS
        self._order = -1, np.empty(0, int)

    def __getitem__(self, step: int) -> Batch:
        numbers = range(step * self._size, (step + 1) * self._size)[self._share]
        samples = map(self._sample, numbers)
        views, *columns = zip(*samples, strict=True)
        cameras = [
            [
                _stacked([part for part in parts if part is not None])
                for parts in zip(*each, strict=True)
            ]
            for each in zip(*views, strict=True)
        ]
        by_kind = ([*each] for each in zip(*cameras, strict=True))
        return Batch(*by_kind, *map(_stacked, columns))

    def _sample(self, number: int) -> tuple[object, ...]:
        epoch, position = divmod(number, len(self._places))
        if self._order[0] != epoch:
            rng = np.random.default_rng([1, self._seed, epoch])
            self._order = epoch, rng.permutation(len(self._places))
        episode, index = self._places[self._order[1][position]]
        lesson, frame = self._episodes[episode], index * self._frame_step
        shown, shape, rng = (
            lesson.shown,
            self._shape,
            np.random.default_rng([2, self._seed, number]),
        )
        joints = shown.state[frame]
        views = [self._view(lesson, which, index, rng) for which in range(len(shape.cameras))]
        if self._augment and shape.relative_joints:
            joints = doubted(shown.state[frame : frame + shape.chunk_size // 3 + 1], rng)
        state, action = self._scales[STATE], self._scales[ACTION]
        # The compact policy is to learn to stay where an episode ends.
        valid = (frame + np.arange(shape.chunk_size) < len(shown.state)) | shape.compact
        return (
            views,
            (joints - state.offset) / state.span,
            (chunk_targets(shown, [frame], shape)[0] - action.offset) / action.span,
            valid,
            (lesson.milestones[frame] - shown.state[frame]) / state.span,
        )

    def _view(self, lesson: Lesson, which: int, index: int, rng: np.random.Generator) -> "_View":
        shape, camera = self._shape, list(self._shape.cameras)[which]
        picture, nudge, move = lesson.reels[which].picture(index), Move(), Move()
        if self._augment:
            picture, nudge = augmented(picture, rng)
        if not shape.compact:
            return _View(picture)
        if self._augment and not on_wrist(camera):
            picture, move = displaced(picture, rng)
        grid, ahead = shape.grid(camera, STRIDE), lesson.milestones[index * self._frame_step]
        heat = shares(move.of(nudge.of(_as_of(lesson.landmarks[which], ahead))), grid)
        return _View(picture, heat, moved_centres(grid, move))


class _View(NamedTuple):
    """One camera's part of a sample, in the order of a batch."""

    picture: Image
    heat: Floats | None = None
    centres: Floats | None = None


def _as_of(places: Floats, ahead: Floats) -> Floats:
    """Where the thing is, and where it is to go, while these milestones are to come."""
    to_shut, to_open = np.isfinite(ahead[:, 0])
    thing = places[0] if to_shut else places[1] * (np.nan if to_open else 1)
    return np.array([thing, places[1]])


def _stacked(arrays: Sequence[np.ndarray]) -> Tensor:
    return torch.from_numpy(np.stack(arrays)) if arrays else torch.empty(0, 2, 2)
