"""ACT's transformer, which adds positions to the queries and keys of every layer. Batch first."""

from collections.abc import Callable

import torch
from torch import Tensor, nn
from torch.nn import functional

from so101_act.architecture import Architecture


class Attention(nn.Module):
    """With the weights of nn.MultiheadAttention, but without its copies between layouts."""

    def __init__(self, shape: Architecture) -> None:
        super().__init__()
        size, self._heads, self._dropout = shape.dim_model, shape.n_heads, shape.dropout
        self.in_proj_weight = nn.Parameter(torch.empty(3 * size, size))
        self.in_proj_bias = nn.Parameter(torch.zeros(3 * size))
        self.out_proj = nn.Linear(size, size)
        nn.init.xavier_uniform_(self.in_proj_weight)
        nn.init.zeros_(self.out_proj.bias)

    def forward(
        self, queries: Tensor, keys: Tensor, values: Tensor, valid: Tensor | None = None
    ) -> Tensor:
        weights = self.in_proj_weight.chunk(3), self.in_proj_bias.chunk(3)
        q, k, v = (
            functional.linear(x, weight, bias).unflatten(-1, (self._heads, -1)).transpose(1, 2)
            for x, weight, bias in zip((queries, keys, values), *weights, strict=True)
        )
        mask = None if valid is None else valid[:, None, None]
        dropout = self._dropout * self.training
        if q.is_cuda:
            mixed = functional.scaled_dot_product_attention(q, k, v, mask, dropout)
        else:  # where torch's own takes ten times as long to go backward over so few tokens
            with torch.autocast("cpu", enabled=False):
                scores = (q.float() * q.shape[-1] ** -0.5) @ k.float().mT
                scores = scores if mask is None else scores.masked_fill(~mask, -torch.inf)
                mixed = functional.dropout(scores.softmax(-1), dropout) @ v.float()
        return self.out_proj(mixed.transpose(1, 2).flatten(2))


class Layer(nn.Module):
    """A decoder's also attends to the encoder's output."""

    def __init__(self, shape: Architecture, decoding: bool) -> None:
        super().__init__()
        size, self._pre_norm = shape.dim_model, shape.pre_norm
        self.self_attn, self.norm1 = Attention(shape), nn.LayerNorm(size)
        self.norm2 = nn.LayerNorm(size)
        if decoding:
            self.multihead_attn, self.norm3 = Attention(shape), nn.LayerNorm(size)
        self.linear1 = nn.Linear(size, shape.dim_feedforward)
        self.linear2 = nn.Linear(shape.dim_feedforward, size)
        self.activation = getattr(functional, shape.feedforward_activation)
        self.dropout = nn.Dropout(shape.dropout)

    def forward(
        self, x: Tensor, places: Tensor, valid: Tensor | None, memory: tuple[Tensor, Tensor] | None
    ) -> Tensor:
        """`memory` is the keys and the values."""
        x = self._add(x, self.norm1, lambda y: self.self_attn(*[y + places] * 2, y, valid))
        if memory is None:
            return self._add(x, self.norm2, self._feed_forward)
        x = self._add(x, self.norm2, lambda y: self.multihead_attn(y + places, *memory))
        return self._add(x, self.norm3, self._feed_forward)

    def _feed_forward(self, x: Tensor) -> Tensor:
        return self.linear2(self.dropout(self.activation(self.linear1(x))))

    def _add(self, x: Tensor, norm: nn.Module, branch: Callable[[Tensor], Tensor]) -> Tensor:
        if self._pre_norm:
            return x + self.dropout(branch(norm(x)))
        return norm(x + self.dropout(branch(x)))


class Stack(nn.Module):
    def __init__(self, shape: Architecture, depth: int, decoding: bool = False) -> None:
        super().__init__()
        self.layers = nn.ModuleList(Layer(shape, decoding) for _ in range(depth))
        self.norm = nn.LayerNorm(shape.dim_model) if decoding or shape.pre_norm else nn.Identity()

    def forward(
        self,
        x: Tensor,
        places: Tensor,
        valid: Tensor | None = None,
        memory: tuple[Tensor, Tensor] | None = None,
    ) -> Tensor:
        for layer in self.layers:
            x = layer(x, places, valid, memory)
        return self.norm(x)
