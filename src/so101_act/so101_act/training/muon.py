"""Muon: momentum whose step is made nearly orthogonal, so that weak directions learn too.

torch's own takes no convolutions, and always works in bfloat16, at which most CPUs crawl. The
iteration's coefficients are Keller Jordan's.
"""

from collections.abc import Iterable

import torch
from torch import Tensor

_COEFFICIENTS = 3.4445, -4.7750, 2.0315  # of Muon's Newton-Schulz iteration, as published
_ITERATIONS = 5  # as published
_MOMENTUM = 0.95  # as published
_ADAM_RMS = 0.2
"""Steps are sized as AdamW's, so that both take one learning rate."""


def orthogonalised(matrices: Tensor) -> Tensor:
    """The same singular vectors, with singular values near 1. The last two axes are a matrix."""
    tall = matrices.shape[-2] > matrices.shape[-1]
    x = matrices.mT if tall else matrices
    x = x / (x.norm(dim=(-2, -1), keepdim=True) + 1e-7)
    a, b, c = _COEFFICIENTS
    for _ in range(_ITERATIONS):
        square = x @ x.mT
        x = a * x + (b * square + c * square @ square) @ x
    return x.mT if tall else x


class Muon(torch.optim.Optimizer):
    def __init__(
        self, weights: Iterable[Tensor], lr: float, weight_decay: float, dtype: torch.dtype
    ) -> None:
        super().__init__(weights, {"lr": lr, "weight_decay": weight_decay})
        self._dtype = dtype

    def step(self) -> None:
        with torch.no_grad():
            for group in self.param_groups:
                for weight in group["params"]:
                    self._move(weight, group["lr"], group["weight_decay"])

    def _move(self, weight: Tensor, rate: float, decay: float) -> None:
        if not (state := self.state[weight]):
            state["momentum"] = torch.zeros_like(weight)
        momentum = state["momentum"].lerp_(weight.grad, 1 - _MOMENTUM)
        ahead = weight.grad.lerp(momentum, _MOMENTUM).flatten(1).to(self._dtype)
        size = rate * _ADAM_RMS * max(ahead.shape) ** 0.5
        weight.mul_(1 - rate * decay).sub_(orthogonalised(ahead).reshape(weight.shape), alpha=size)
