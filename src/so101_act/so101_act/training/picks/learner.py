"""The keypoint ACT's batches and its loss. Backbones and transformer learn side by side."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from so101_act.architecture import KEYPOINT_GAIN, Architecture
from so101_act.keypoints import heat_maps
from so101_act.scaling import Scale
from so101_act.training.learner import Learner, Objective, masked_l1
from so101_act.training.picks.demonstrations import Demonstration
from so101_act.training.picks.motions import MotionSampler
from so101_act.training.picks.paths import Paths
from so101_act.training.picks.views import ViewSampler
from so101_act.training.pictures import JpegCache
from so101_core.frames import Array
from so101_core.joints import GRIPPER
from so101_data.layout import ACTION, STATE

_PICTURES = 1 / 3, 1 / 8  # for each sample of motion: from the wrist, and from the fixed camera
_FINE = 1.5  # degrees; a greater change of a joint counts by its logarithm
_SCORE_WEIGHT = 0.3  # in the loss; its cross-entropy starts several times higher than the L1s


class PickBatch(NamedTuple):
    pictures: list[Tensor]
    pixels: list[Tensor]
    shares: list[Tensor]
    turns: list[Tensor]
    """For each camera: its pictures, and their labels."""
    features: list[Tensor]
    state: Tensor
    actions: Tensor
    """Of other samples, which have no pictures."""


def action_scale(jaw: Scale) -> Scale:
    """`jaw` is the states' scale."""
    offset, span = jaw.offset.copy(), jaw.span.copy()
    offset[:GRIPPER], span[:GRIPPER] = 0, _FINE
    return Scale(offset, span)


class PickSamples:
    """Indexed by step, as a DataLoader wants. A batch follows from `seed` and its step alone."""

    def __init__(
        self,
        picks: Sequence[tuple[Demonstration, list[JpegCache]]],
        shape: Architecture,
        scales: dict[str, Scale],
        start: Array,
        fps: float,
        frame_step: int,
        seed: tuple[int, int],
        size: int,
        augment: bool,
    ) -> None:
        assert shape.rig is not None
        self._shape, self._scales, self._seed = shape, scales, seed
        self._size, self._augment = size, augment
        paths = Paths([one for one, _ in picks], shape.rig, fps)
        self._motions = MotionSampler(paths, shape, start, fps)
        self._views = {
            key: ViewSampler(
                [(one, reels[n]) for one, reels in picks], shape, key, start, frame_step
            )
            for n, key in enumerate(shape.cameras)
        }

    def __getitem__(self, step: int) -> PickBatch:
        rng, shape, cameras = np.random.default_rng([2, *self._seed, step]), self._shape, []
        for key, sampler in self._views.items():
            count = math.ceil(self._size * _PICTURES[key != shape.wrist_and_fixed[0]])
            views = sampler.sample(count, rng, self._augment)
            pictures, pixels, turns = map(np.stack, zip(*views, strict=True))
            known = np.where(np.isinf(pixels), np.nan, pixels).reshape(-1, 2)
            shares = heat_maps.shares(known, shape.grid(key, heat_maps.STRIDE)).reshape(
                count, 2, -1
            )
            cameras.append([torch.from_numpy(each) for each in (pictures, pixels, shares, turns)])
        features, states, chunks = self._motions.sample(self._size, rng, self._augment)
        state, action = self._scales[STATE], self._scales[ACTION]
        shown, places, cells, directions = ([*each] for each in zip(*cameras, strict=True))
        return PickBatch(
            shown,
            places,
            cells,
            directions,
            [torch.from_numpy(each) for each in features],
            torch.tensor((states - state.offset) / state.span, dtype=torch.float32),
            torch.tensor(
                KEYPOINT_GAIN * np.arcsinh((chunks - action.offset) / action.span),
                dtype=torch.float32,
            ),
        )


class KeypointLearner(Learner[PickBatch]):
    def _objective(self, batch: PickBatch, learning: bool) -> Objective:
        state, actions = batch.state.to(self._device), batch.actions.to(self._device)
        output = self._run(
            self._scaled(batch.pictures),
            state,
            actions if learning else None,
            features=[each.to(self._device) for each in batch.features],
        )
        l1 = (output.actions - actions).abs().mean()
        loss, shape = l1, self.network.shape
        for key, maps, *labels in zip(
            shape.cameras, output.heat, batch.pixels, batch.shares, batch.turns, strict=True
        ):
            cells = torch.from_numpy(heat_maps.cell_pixels(shape.grid(key, heat_maps.STRIDE)))
            loss = loss + _keypoint_loss(
                maps, *(each.to(self._device) for each in (cells, *labels))
            )
        return Objective(loss, l1, output.divergence)


def _keypoint_loss(
    maps: Tensor, cells: Tensor, pixels: Tensor, shares: Tensor, turns: Tensor
) -> Tensor:
    """`shares` are by picture, keypoint and cell."""
    own = maps[..., : 2 * heat_maps.CHANNELS].unflatten(-1, (2, -1)).transpose(1, 2)
    wanted = torch.cat([shares, pixels[..., :1].isinf()], -1)
    surprise = -(functional.pad(own[..., 0], (0, 1)).log_softmax(-1) * wanted).sum() / len(maps)
    shifts = (pixels.nan_to_num(0, 0)[:, :, None] - cells) / heat_maps.STRIDE
    turned = shares[:, heat_maps.THING, :, None] * turns.isfinite()[:, None]
    directions = own[:, heat_maps.THING, :, 3:]
    return (
        _SCORE_WEIGHT * surprise
        + 2 * masked_l1(own[..., 1:3], shifts, shares[..., None])
        + masked_l1(directions, turns.nan_to_num()[:, None].expand_as(directions), turned)
    )
