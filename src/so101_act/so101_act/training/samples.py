"""Batches. Each follows from the seed and its step alone, so a resumed run sees the same ones."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from so101_act.architecture import HEAT_STRIDE, Architecture, on_wrist
from so101_act.positions import Floats
from so101_act.scaling import Scale
from so101_act.training.augment import Move, augmented, displaced, doubted
from so101_act.training.landmarks import heat_target, landmarks, moved_centres
from so101_act.training.network import MILESTONES
from so101_act.training.pictures import JpegCache
from so101_act.training.training_set import TrainingEpisode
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
    """NaN where none is to come."""


def split(count: int, seed: int) -> tuple[list[int], list[int]]:
    """The episodes to train on, and those to validate on.

    With enough of them, neighbours are held out together, since they share the plate's place.
    """
    held = min(count - 1, max(1, round(count * _VALIDATION_SHARE)))
    block = _BLOCK if held >= 2 * _BLOCK else 1
    starts = np.random.default_rng([0, seed]).permutation(count // block)[: held // block] * block
    validation = sorted(int(start) + offset for start in starts for offset in range(block))
    return sorted(set(range(count)) - set(validation)), validation


def milestones(shown: TrainingEpisode, middle: float) -> Floats:
    """For each frame, the states as the last joint, the jaw, next shuts and next opens."""
    found = np.full((len(shown.state), MILESTONES, shown.state.shape[1]), np.nan, np.float32)
    turns = np.diff((shown.state[:, -1] > middle).astype(int))
    for frame in np.flatnonzero(turns)[::-1]:
        found[: frame + 1, int(turns[frame] > 0)] = shown.state[frame]
    return found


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


class Lesson(NamedTuple):
    shown: TrainingEpisode
    reels: list[JpegCache]
    landmarks: list[Floats]
    """By camera, as the reels are; empty for a policy without keypoints."""


def lessons(
    shown: Sequence[TrainingEpisode], reels: Sequence[list[JpegCache]], shape: Architecture
) -> list[Lesson]:
    found = [landmarks(each) for each in zip(*reels, strict=True) if shape.compact]
    return [Lesson(one, reels[n], [each[n] for each in found]) for n, one in enumerate(shown)]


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
        jaw = np.concatenate([lesson.shown.state[:, -1] for lesson in episodes])
        middle = float(np.mean(np.quantile(jaw, [0.1, 0.9])))
        self._milestones = [milestones(lesson.shown, middle) for lesson in episodes]
        self._order = -1, np.empty(0, int)

    def __getitem__(self, step: int) -> Batch:
        numbers = range(step * self._size, (step + 1) * self._size)[self._share]
        columns = list(zip(*map(self._sample, numbers), strict=True))
        pictures, heat, centres = ([*map(_stacked, zip(*c, strict=True))] for c in columns[:3])
        return Batch(pictures, heat, centres, *map(_stacked, columns[3:]))

    def _sample(self, number: int) -> tuple[object, ...]:
        epoch, position = divmod(number, len(self._places))
        if self._order[0] != epoch:
            rng = np.random.default_rng([1, self._seed, epoch])
            self._order = epoch, rng.permutation(len(self._places))
        episode, index = self._places[self._order[1][position]]
        (shown, reels, places), frame = self._episodes[episode], index * self._frame_step
        joints, ahead = shown.state[frame], self._milestones[episode][frame]
        shape, rng = self._shape, np.random.default_rng([2, self._seed, number])
        pictures, heat, centres = [], [], []
        for which, camera in enumerate(shape.cameras):
            picture, nudge, move = reels[which].picture(index), Move(), Move()
            if self._augment:
                picture, nudge = augmented(picture, rng)
            if self._augment and shape.compact and not on_wrist(camera):
                picture, move = displaced(picture, rng)
            pictures.append(picture)
            if shape.compact:
                grid = shape.grid(camera, HEAT_STRIDE)
                heat.append(heat_target(move.of(nudge.of(_as_of(places[which], ahead))), grid))
                centres.append(moved_centres(grid, move))
        if self._augment and shape.relative_joints:
            joints = doubted(shown.state[frame : frame + shape.chunk_size // 3 + 1], rng)
        state, action = self._scales[STATE], self._scales[ACTION]
        # The compact policy is to learn to stay where an episode ends.
        valid = (frame + np.arange(self._shape.chunk_size) < len(shown.state)) | self._shape.compact
        return (
            pictures,
            heat,
            centres,
            (joints - state.offset) / state.span,
            (chunk_targets(shown, [frame], self._shape)[0] - action.offset) / action.span,
            valid,
            (ahead - state.offset) / state.span,
        )


def _as_of(places: Floats, ahead: Floats) -> Floats:
    """Where the thing is, and where it is to go, while these milestones are to come."""
    to_shut, to_open = np.isfinite(ahead[:, 0])
    thing = places[0] if to_shut else places[1] * (np.nan if to_open else 1)
    return np.array([thing, places[1]])


def _stacked(arrays: Sequence[np.ndarray]) -> Tensor:
    return torch.from_numpy(np.stack(arrays))
