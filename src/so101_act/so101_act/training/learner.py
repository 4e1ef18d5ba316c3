"""A network with its optimisers, and one step of learning."""

import os
from abc import ABC, abstractmethod
from typing import Generic, NamedTuple, TypeVar

import torch
from torch import Tensor, distributed, nn

from so101_act.architecture import Architecture
from so101_act.scaling import Scale
from so101_act.tensors import Tensors
from so101_act.training.muon import Muon
from so101_act.training.network import Act, NetworkOutput
from so101_act.training.presets import Preset
from so101_core.errors import So101Error
from so101_core.processor import cpu_has

_LARGEST_GRADIENT = 10.0  # of the norm; LeRobot's default
_WARM_UP = 100  # steps, in which the optimisers' averages fill
_DECAY = 0.6  # the share of the run over which the rate falls to nothing


_Batch = TypeVar("_Batch")


class Objective(NamedTuple):
    loss: Tensor
    """Without the KL."""
    l1: Tensor
    divergence: Tensor


class Losses(NamedTuple):
    l1: float
    kl: float


def choose_device() -> torch.device:
    if torch.cuda.is_available():
        return torch.device("cuda", int(os.environ.get("LOCAL_RANK", "0")))
    return torch.device("cpu")


class Learner(ABC, Generic[_Batch]):
    def __init__(
        self, shape: Architecture, scales: dict[str, Scale], preset: Preset, device: torch.device
    ) -> None:
        self.network = Act(shape).to(device, memory_format=torch.channels_last)
        self._preset, self._device, self._shared = preset, device, self.network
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

    def join_the_others(self) -> None:
        """From now on, gradients are averaged over the processes."""
        self._shared = nn.parallel.DistributedDataParallel(self.network)

    def learn(self, batch: _Batch, step: int, progress: float) -> Losses:
        """`progress` runs from 0 to 1 over the run."""
        self.network.train()
        loss, l1, divergence = self._objective(batch, learning=True)
        loss = loss + self.network.shape.kl_weight * divergence
        self.network.zero_grad()
        loss.backward()
        if not nn.utils.clip_grad_norm_(self.network.parameters(), _LARGEST_GRADIENT).isfinite():
            raise So101Error(
                f"The loss is no longer finite at step {step}.",
                "Run 'so101 dataset check DATASET', or try another --seed in another folder.",
            )
        share = min((step + 1) / _WARM_UP, (1 - progress) / _DECAY, 1) if self._preset.muon else 1
        for optimiser in self._optimisers:
            optimiser.param_groups[0]["lr"] = self._preset.rate * share
            optimiser.step()
        losses = torch.stack([l1, divergence]).detach()
        if distributed.is_initialized():
            distributed.all_reduce(losses)
            losses /= distributed.get_world_size()
        return Losses(*losses.tolist())

    def error(self, batch: _Batch) -> float:
        """L1 as when the policy runs: with a latent of zero."""
        self.network.eval()
        with torch.no_grad():
            return float(self._objective(batch, learning=False).l1)

    def weights(self) -> Tensors:
        state = self.network.state_dict().items()
        return {name: value.cpu().numpy() for name, value in state if value.is_floating_point()}

    def moments(self) -> Tensors:
        """The optimisers' state."""
        return {
            f"{which}.{index}.{name}": value.cpu().contiguous().numpy()
            for which, optimiser in enumerate(self._optimisers)
            for index, state in optimiser.state_dict()["state"].items()
            for name, value in state.items()
        }

    def load(self, weights: Tensors) -> None:
        self.network.load_state_dict({name: torch.tensor(w) for name, w in weights.items()})

    def restore(self, weights: Tensors, moments: Tensors) -> None:
        self.load(weights)
        for key, value in moments.items():
            which, index, name = key.split(".")
            optimiser = self._optimisers[int(which)]
            weight = optimiser.param_groups[0]["params"][int(index)]
            # The fused optimiser takes a moment's layout in memory for its weight's.
            blank = torch.empty_like(weight) if value.ndim else weight.new_empty(())
            optimiser.state[weight][name] = blank.copy_(torch.tensor(value))

    @abstractmethod
    def _objective(self, batch: _Batch, learning: bool) -> Objective: ...

    def _run(self, *inputs: object, **named: object) -> NetworkOutput:
        network = self._shared if self.network.training else self.network
        with torch.autocast(self._device.type, torch.bfloat16, enabled=self.half):
            return NetworkOutput(*network(*inputs, **named))

    def _scaled(self, pictures: list[Tensor]) -> list[Tensor]:
        dtype = torch.bfloat16 if self.half else torch.float32
        return [
            picture.to(self._device).permute(0, 3, 1, 2).to(dtype).sub_(offset).div_(span)
            for picture, (offset, span) in zip(pictures, self._picture_scales, strict=True)
        ]


def _is_inner(name: str) -> bool:
    return "layer" in name or "cells" in name


def masked_l1(predicted: Tensor, wanted: Tensor, counted: Tensor) -> Tensor:
    counted = counted.expand_as(wanted)
    return ((predicted - wanted).abs() * counted).sum() / counted.sum().clamp(min=1)
