"""Muon: momentum whose step is made nearly orthogonal, so that weak directions learn too.

torch's own takes no convolutions, and always works in bfloat16, at which most CPUs crawl. The
iteration's coefficients are Keller Jordan's.
"""

from collections.abc import Iterable

import torch
from torch import Tensor, distributed

_COEFFICIENTS = 3.4445, -4.7750, 2.0315  # of Muon's Newton-Schulz iteration, as published
_ITERATIONS = 4  # one fewer than published; on a CPU they are a third of a step's time
_MOMENTUM = 0.95  # as published
_ADAM_RMS = 0.2
"""Steps are sized as AdamW's, so that both take one learning rate."""


def orthogonalised(matrix: Tensor) -> Tensor:
    """The same singular vectors, with singular values near 1."""
    tall = matrix.shape[0] > matrix.shape[1]
    x = matrix.mT if tall else matrix
    x = x / (x.norm() + 1e-7)
    a, b, c = _COEFFICIENTS
    for _ in range(_ITERATIONS):
        square = x @ x.mT
        x = torch.addmm(x, torch.addmm(square, square, square, beta=b, alpha=c), x, beta=a)
    return x.mT if tall else x


class Muon(torch.optim.Optimizer):
    def __init__(
        self, weights: Iterable[Tensor], lr: float, weight_decay: float, dtype: torch.dtype
    ) -> None:
        super().__init__(weights, {"lr": lr, "weight_decay": weight_decay})
        self._dtype = dtype

    def step(self) -> None:
        """Processes that train together have the same gradients, and so share this work."""
        (group,), shared = self.param_groups, distributed.is_initialized()
        rank, size = (distributed.get_rank(), distributed.get_world_size()) if shared else (0, 1)
        weights, rate = group["params"], group["lr"]
        counts = [weight.numel() for weight in weights]
        steps = (flat := weights[0].new_zeros(sum(counts))).split(counts)
        with torch.no_grad():
            for turn, n in enumerate(sorted(range(len(weights)), key=counts.__getitem__)):
                ahead = self._ahead(weights[n])
                if turn % size == rank:
                    length = _ADAM_RMS * max(ahead.shape) ** 0.5
                    steps[n].add_(orthogonalised(ahead.to(self._dtype)).flatten(), alpha=length)
            if shared:
                distributed.all_reduce(flat)
            for weight, step in zip(weights, steps, strict=True):
                weight.mul_(1 - rate * group["weight_decay"]).sub_(
                    step.view(weight.shape), alpha=rate
                )

    def _ahead(self, weight: Tensor) -> Tensor:
        if not (state := self.state[weight]):
            state["momentum"] = torch.zeros_like(weight)
        momentum = state["momentum"].lerp_(weight.grad, 1 - _MOMENTUM)
        return weight.grad.lerp(momentum, _MOMENTUM).flatten(1)
