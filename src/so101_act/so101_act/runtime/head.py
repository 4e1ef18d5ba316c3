"""The graph from the state and the cameras' tokens to a chunk of scaled actions.

All that does not depend on them, such as the standard decoder's self-attention, is worked out once
as the session opens.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from so101_act.checkpoint import Checkpoint
from so101_act.positions import Floats, grid_code
from so101_act.runtime.graph import FLOAT, RUNTIME_DOMAIN, OnnxGraph, Value, in_bytes


def head_session(checkpoint: Checkpoint, threads: int, int8: bool) -> Any:
    """It takes `state`, and each camera's tokens under its key."""
    shape, graph = checkpoint.architecture, OnnxGraph(checkpoint.weights)
    size, layers = shape.dim_model, _Layers(checkpoint, graph, int8)
    codes = {
        camera: np.zeros((shape.picture_tokens(camera), size))
        if shape.compact
        else grid_code(*shape.grid(camera), size)
        for camera in shape.cameras
    }
    places = np.vstack(
        [graph.weight("encoder_1d_feature_pos_embed.weight", 2, size), *codes.values()]
    )
    latent = graph.weight("encoder_latent_input_proj.bias", size)[None, None]
    state = layers.linear("state", "encoder_robot_state_input_proj", size, shape.state_dim, True)
    for camera in shape.cameras if shape.compact else ():
        state = graph.op("Add", state, graph.op("Gather", camera, np.array([-1]), axis=1))
    x: Value = graph.op("Concat", latent, state, *shape.cameras, axis=1)
    for index in range(shape.n_encoder_layers):
        x = layers.layer(x, f"encoder.layers.{index}", places, None)
    memory = layers.norm(x, "encoder.norm") if shape.pre_norm else x
    frames = graph.weight("decoder_pos_embed.weight", shape.chunk_tokens, size)
    x = np.zeros_like(frames)[None]
    if shape.compact:
        x = graph.op("Add", graph.op("Gather", memory, np.array([1]), axis=1), frames)
    keys = graph.op("Add", memory, places)
    for index in range(shape.n_decoder_layers):
        x = layers.layer(x, f"decoder.layers.{index}", frames, (keys, memory))
    values = shape.frames_a_token * shape.action_dim
    x = layers.linear(layers.norm(x, "decoder.norm"), "action_head", values, size, True)
    frames_in_order = graph.reshape(x, 1, -1, shape.action_dim)
    actions = graph.op("Gather", frames_in_order, np.arange(shape.chunk_size), axis=1)
    inputs = {camera: (FLOAT, (1, *code.shape)) for camera, code in codes.items()}
    return graph.session({"state": (FLOAT, (1, 1, shape.state_dim))} | inputs, [actions], threads)


class _Layers:
    def __init__(self, checkpoint: Checkpoint, graph: OnnxGraph, int8: bool) -> None:
        self._shape, self._graph, self._int8 = checkpoint.architecture, graph, int8

    def layer(self, x: Value, name: str, places: Value, memory: tuple[Value, Value] | None) -> str:
        def own(y: Value) -> str:
            placed = self._graph.op("Add", y, places)
            return self._attend(f"{name}.self_attn", placed, placed, y)

        def across(y: Value) -> str:
            placed = self._graph.op("Add", y, places)
            return self._attend(f"{name}.multihead_attn", placed, *memory or ())

        def forward(y: Value) -> str:
            shape = self._shape
            y = self.linear(y, f"{name}.linear1", shape.dim_feedforward, shape.dim_model)
            y = self._graph.op(shape.feedforward_activation.capitalize(), y)
            return self.linear(y, f"{name}.linear2", shape.dim_model, shape.dim_feedforward)

        for index, branch in enumerate([own, across, forward] if memory else [own, forward]):
            x = self._add(x, f"{name}.norm{index + 1}", branch)
        return str(x)

    def norm(self, x: Value, name: str) -> str:
        parts = (
            self._graph.weight(f"{name}.{p}", self._shape.dim_model) for p in ("weight", "bias")
        )
        return self._graph.op("LayerNormalization", x, *parts)

    def linear(self, x: Value, name: str, after: int, before: int, exact: bool = False) -> str:
        weight = self._graph.weight(f"{name}.weight", after, before)
        return self._multiply(x, weight, self._graph.weight(f"{name}.bias", after), exact)

    def _add(self, x: Value, norm: str, branch: Callable[[Value], str]) -> str:
        if self._shape.pre_norm:
            return self._graph.op("Add", x, branch(self.norm(x, norm)))
        return self.norm(self._graph.op("Add", x, branch(x)), norm)

    def _attend(self, name: str, *sources: Value) -> str:
        graph, size = self._graph, self._shape.dim_model
        weights = np.split(graph.weight(f"{name}.in_proj_weight", 3 * size, size), 3)
        biases = np.split(graph.weight(f"{name}.in_proj_bias", 3 * size), 3)
        inputs = map(self._multiply, sources, weights, biases)
        heads = self._shape.n_heads
        mixed = graph.op("MultiHeadAttention", *inputs, num_heads=heads, domain=RUNTIME_DOMAIN)
        return self.linear(mixed, f"{name}.out_proj", size, size)

    def _multiply(self, x: Value, weight: Floats, bias: Floats, exact: bool = False) -> str:
        graph = self._graph
        if exact or not self._int8:
            return graph.op("Add", graph.op("MatMul", x, weight.T), bias)
        rounded, scales = in_bytes(weight)
        inputs = x, rounded.T, scales, np.zeros(len(scales), np.int8), bias
        return graph.op("DynamicQuantizeMatMul", *inputs, domain=RUNTIME_DOMAIN)
