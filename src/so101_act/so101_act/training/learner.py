"""A network with its optimisers, and one step of learning."""

import os
from collections.abc import Mapping
from typing import NamedTuple

import torch
from torch import Tensor, distributed, nn

from so101_act.architecture import HEAT_STRIDE, Architecture
from so101_act.scaling import Scale
from so101_act.tensors import Tensors
from so101_act.training.landmarks import LANDMARKS, cell_pixels
from so101_act.training.muon import Muon
from so101_act.training.network import Act
from so101_act.training.presets import Preset
from so101_act.training.samples import Batch
from so101_act.training.table_plane import TablePlane
from so101_core.errors import So101Error
from so101_core.processor import cpu_has

_LARGEST_GRADIENT = 10.0  # of the norm; LeRobot's default
_MILESTONE_WEIGHT = 1.0  # in the loss; an L1 in the same units as the actions'
_LANDMARK_WEIGHT = 0.1  # in the loss; its cross-entropy starts several times higher
_ASIDE = 3.0  # of that for a keypoint's L1
_FINE = (
    0.05  # deviations of a joint, about 1.5 degrees; beyond, the way to go counts by its logarithm
)
_SPREAD = 0.4  # which brings that to about one deviation
_SLOW = 0.4  # deviations of the action, at which a chunk counts half as much as one at rest
_WARM_UP = 100  # steps, in which the optimisers' averages fill
_DECAY = 0.6  # the share of the run over which the rate falls to nothing


class Losses(NamedTuple):
    l1: float
    kl: float


def choose_device() -> torch.device:
    if torch.cuda.is_available():
        return torch.device("cuda", int(os.environ.get("LOCAL_RANK", "0")))
    return torch.device("cpu")


class Learner:
    def __init__(
        self, shape: Architecture, scales: dict[str, Scale], preset: Preset, device: torch.device
    ) -> None:
        self.network = Act(shape).to(device, memory_format=torch.channels_last)
        self._preset, self._device, self._shared = preset, device, self.network
        self._centres: Tensors = {}
        self._without_planes = False
        on_gpu = device.type == "cuda"
        fast = torch.cuda.is_bf16_supported(False) if on_gpu else cpu_has("avx512_bf16")
        self.half = bool(fast and shape.compact)
        """Whether most of the arithmetic is in bfloat16."""
        self._picture_scales = [
            [
                torch.tensor(255 * values, device=device)
                if values.size > 1
                else 255 * values.item()
                for values in scales[key]
            ]
            for key in shape.cameras
        ]
        named = dict(self.network.named_parameters())
        inner = {n for n, w in named.items() if w.dim() > 1 and _is_inner(n) and preset.muon}
        rest = [weight for name, weight in named.items() if name not in inner]
        decay = 0.0 if inner else preset.weight_decay
        self._optimisers = [torch.optim.AdamW(rest, preset.rate, weight_decay=decay, fused=True)]
        if inner:
            matrices = [weight for name, weight in named.items() if name in inner]
            dtype = torch.bfloat16 if self.half else torch.float32
            self._optimisers.append(Muon(matrices, preset.rate, preset.weight_decay, dtype))

    def use_planes(self, planes: Mapping[str, TablePlane]) -> Mapping[str, TablePlane]:
        """Returns those that it uses: none, if its weights were trained without."""
        planes = {} if self._without_planes else planes
        shape = self.network.shape
        for camera, plane in planes.items():
            index, pixels = (
                list(shape.cameras).index(camera),
                cell_pixels(shape.grid(camera, HEAT_STRIDE)),
            )
            self._centres[f"eyes.{index}.centres"] = centres = plane.polar(plane.on_table(pixels))
            self.network.eyes[index].look_at_the_table(centres)
        return planes

    def join_the_others(self) -> None:
        """From now on, gradients are averaged over the processes."""
        self._shared = nn.parallel.DistributedDataParallel(self.network)

    def learn(self, batch: Batch, step: int, progress: float) -> Losses:
        """`progress` runs from 0 to 1 over the run."""
        pictures, (state, actions, valid, milestones) = self._prepare(batch)
        centres, told = ([t.to(self._device) for t in each] for each in (batch.centres, batch.told))
        self.network.train()
        with torch.autocast(self._device.type, torch.bfloat16, enabled=self.half):
            output = self._shared(pictures, state, actions, valid, centres, told)
        l1 = _l1(output.actions, actions, valid[..., None])
        loss = self._fine_first(output.actions, actions, valid) if self._preset.muon else l1
        loss = loss + self.network.shape.kl_weight * output.divergence
        if output.milestones is not None:
            to_go = torch.asinh(milestones / _FINE) * _SPREAD
            loss = loss + _MILESTONE_WEIGHT * _l1(
                output.milestones, to_go.nan_to_num(), to_go.isfinite()
            )
        for heat, wanted, cells in zip(output.heat, batch.heat, centres, strict=False):
            loss = loss + _landmark_loss(heat[:, :LANDMARKS], wanted.to(self._device), cells)
        self.network.zero_grad()
        loss.backward()
        if not nn.utils.clip_grad_norm_(self.network.parameters(), _LARGEST_GRADIENT).isfinite():
            raise So101Error(
                f"The loss is no longer finite at step {step}.",
                "Run 'so101 dataset check', or try another --seed in another folder.",
            )
        share = min((step + 1) / _WARM_UP, (1 - progress) / _DECAY, 1) if self._preset.muon else 1
        for optimiser in self._optimisers:
            optimiser.param_groups[0]["lr"] = self._preset.rate * share
            optimiser.step()
        losses = torch.stack([l1, output.divergence]).detach()
        if distributed.is_initialized():
            distributed.all_reduce(losses)
            losses /= distributed.get_world_size()
        return Losses(*losses.tolist())

    def error(self, batch: Batch) -> float:
        """L1 as when the policy runs: with a latent of zero."""
        pictures, (state, actions, valid, _) = self._prepare(batch)
        self.network.eval()
        with torch.no_grad(), torch.autocast(self._device.type, torch.bfloat16, enabled=self.half):
            return float(_l1(self.network(pictures, state).actions, actions, valid[..., None]))

    def weights(self) -> Tensors:
        state = self.network.state_dict().items()
        own = {name: value.cpu().numpy() for name, value in state if value.is_floating_point()}
        return own | self._centres

    def moments(self) -> Tensors:
        """The optimisers' state."""
        return {
            f"{which}.{index}.{name}": value.cpu().contiguous().numpy()
            for which, optimiser in enumerate(self._optimisers)
            for index, state in optimiser.state_dict()["state"].items()
            for name, value in state.items()
        }

    def load(self, weights: Tensors) -> None:
        learned = {n: torch.tensor(w) for n, w in weights.items() if not n.endswith(".centres")}
        self.network.load_state_dict(learned)
        self._without_planes = len(learned) == len(weights)

    def restore(self, weights: Tensors, moments: Tensors) -> None:
        self.load(weights)
        for key, value in moments.items():
            which, index, name = key.split(".")
            optimiser = self._optimisers[int(which)]
            weight = optimiser.param_groups[0]["params"][int(index)]
            # The fused optimiser takes a moment's layout in memory for its weight's.
            blank = torch.empty_like(weight) if value.ndim else weight.new_empty(())
            optimiser.state[weight][name] = blank.copy_(torch.tensor(value))

    @staticmethod
    def _fine_first(predicted: Tensor, wanted: Tensor, valid: Tensor) -> Tensor:
        """L1, in which slow motions count more: those decide a grasp, and they are small."""
        weights = 1 / (wanted[..., :-1].abs().mean((1, 2), keepdim=True) + _SLOW)
        return _l1(predicted, wanted, valid[..., None] * weights)

    def _prepare(self, batch: Batch) -> tuple[list[Tensor], list[Tensor]]:
        dtype = torch.bfloat16 if self.half else torch.float32
        pictures = [
            picture.to(self._device).permute(0, 3, 1, 2).to(dtype).sub_(offset).div_(span)
            for picture, (offset, span) in zip(batch.pictures, self._picture_scales, strict=True)
        ]
        return pictures, [tensor.to(self._device) for tensor in batch[4:]]


def _landmark_loss(heat: Tensor, wanted: Tensor, cells: Tensor) -> Tensor:
    """A little heat far away hardly surprises, but it pulls the keypoint off by a hand's width."""
    surprise, known = -(heat * wanted).sum() / len(heat), wanted.sum(-1, keepdim=True)
    return _LANDMARK_WEIGHT * (surprise + _l1(heat.exp() @ cells, wanted @ cells, known) * _ASIDE)


def _is_inner(name: str) -> bool:
    return "layer" in name or "cells" in name


def _l1(predicted: Tensor, wanted: Tensor, counted: Tensor) -> Tensor:
    counted = counted.expand_as(wanted)
    return ((predicted - wanted).abs() * counted).sum() / counted.sum().clamp(min=1)
