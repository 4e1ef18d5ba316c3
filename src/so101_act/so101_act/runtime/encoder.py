"""The graph from one camera's picture to its tokens, or for the keypoint ACT to its maps."""

from itertools import pairwise
from typing import Any

import numpy as np

from so101_act.architecture import (
    COMPACT_WIDTHS,
    KEYPOINTS,
    RESNET_DEPTHS,
    RESNET_WIDTHS,
)
from so101_act.checkpoint import Checkpoint
from so101_act.keypoints.heat_maps import STRIDE
from so101_act.positions import cell_centres, quarters
from so101_act.runtime.convolutions import ByteConvolutions, Convolutions, Ranges
from so101_act.runtime.graph import BYTE, OnnxGraph
from so101_core.ports import Image

_HEADROOM = 1.25
"""Over the values that the sample pictures gave, for those to come."""


def eye_session(checkpoint: Checkpoint, camera: str, threads: int, ranges: Ranges | None) -> Any:
    """It takes `picture`. With ranges, it works in bytes."""
    graph = OnnxGraph(checkpoint.weights)
    steps = Convolutions(graph) if ranges is None else ByteConvolutions(graph, ranges)
    return graph.session(_input(checkpoint, camera), [_tokens(checkpoint, camera, steps)], threads)


def measure_ranges(
    checkpoint: Checkpoint, camera: str, threads: int, pictures: list[Image]
) -> Ranges:
    steps = Convolutions(graph := OnnxGraph(checkpoint.weights))
    _tokens(checkpoint, camera, steps)
    kinds = "ReduceMin", "ReduceMax"
    ends = [graph.op(kind, x, keepdims=0) for x in steps.steps.values() for kind in kinds]
    session = graph.session(_input(checkpoint, camera), ends, threads)
    seen = _HEADROOM * np.array([session.run(None, {"picture": rgb}) for rgb in pictures])
    lows, highs = seen[:, ::2].min(axis=0).tolist(), seen[:, 1::2].max(axis=0).tolist()
    return dict(zip(steps.steps, zip(lows, highs, strict=True), strict=True))


def _input(checkpoint: Checkpoint, camera: str) -> dict[str, tuple[int, tuple[int, ...]]]:
    width, height = checkpoint.architecture.cameras[camera]
    return {"picture": (BYTE, (height, width, 3))}


def _tokens(checkpoint: Checkpoint, camera: str, steps: Convolutions) -> str:
    graph, shape, scale = steps.graph, checkpoint.architecture, checkpoint.scales[camera]
    width, height = shape.cameras[camera]
    planes = graph.reshape(graph.op("Transpose", "picture", perm=[2, 0, 1]), 1, 3, height, width)
    x = graph.op("Sub", graph.op("Cast", planes, to=1), 255 * scale.offset)
    x = steps.enter(graph.op("Mul", x, 1 / (255 * scale.span)))
    return (_compact if shape.compact else _resnet)(checkpoint, camera, steps, x)


def _resnet(checkpoint: Checkpoint, _camera: str, steps: Convolutions, x: str) -> str:
    shape, widths = checkpoint.architecture, RESNET_WIDTHS
    x = steps.pool(steps.conv(x, "backbone.conv1", "backbone.bn1", (widths[0], 3, 7), 2, True))
    for stage, (before, after) in enumerate(pairwise(widths)):
        x = _block(steps, x, f"backbone.layer{stage + 1}.0", before, after, 2 if stage else 1)
        for index in range(1, RESNET_DEPTHS[shape.vision_backbone][stage]):
            x = _block(steps, x, f"backbone.layer{stage + 1}.{index}", after, after, 1)
    name, form = "encoder_img_feat_input_proj", (shape.dim_model, widths[-1], 1, 1)
    return _project(steps.graph, _cells(steps, x, widths[-1]), name, *form)


def _compact(checkpoint: Checkpoint, camera: str, steps: Convolutions, x: str) -> str:
    graph, shape, widths = steps.graph, checkpoint.architecture, COMPACT_WIDTHS
    eye, size = f"eyes.{list(shape.cameras).index(camera)}", shape.dim_model
    tokens, grid = shape.picture_tokens(camera), shape.grid(camera, STRIDE)
    stages = [steps.conv(x, f"{eye}.conv1", f"{eye}.bn1", (widths[0], 3, 4), 4, True)]
    for stage, (before, after) in enumerate(pairwise(widths if tokens > 1 else widths[:-1]), 1):
        stages.append(_block(steps, stages[-1], f"{eye}.layer{stage}.0", before, after, 2))

    def project(stage: int, name: str, channels: int) -> str:
        cells = _cells(steps, stages[stage], widths[stage])
        return _project(graph, cells, f"{eye}.{name}", channels, widths[stage])

    context = graph.reshape(project(2, "wide_heat", 4 * KEYPOINTS), 1, -1, KEYPOINTS)
    context = graph.op("Gather", context, quarters(*grid), axis=1)
    heat = graph.op("Add", project(1, "heat", KEYPOINTS), context)
    if shape.rig is not None:
        return heat
    shares = graph.op("Softmax", graph.op("Transpose", heat, perm=[0, 2, 1]))
    centres = graph.op("MatMul", shares, cell_centres(*grid))
    x = _project(graph, graph.reshape(centres, 1, 1, -1), f"{eye}.points", size, 2 * KEYPOINTS)
    if tokens > 1:
        x = graph.op("Concat", project(3, "cells", size), x, axis=1)
    return graph.op("Add", x, graph.weight(f"{eye}.places", tokens, size))


def _block(steps: Convolutions, x: str, name: str, before: int, after: int, stride: int) -> str:
    inner = steps.conv(x, f"{name}.conv1", f"{name}.bn1", (after, before, 3), stride, True)
    inner = steps.conv(inner, f"{name}.conv2", f"{name}.bn2", (after, after, 3), 1, False)
    if stride > 1:
        names = f"{name}.downsample.0", f"{name}.downsample.1"
        x = steps.conv(x, *names, (after, before, 1), stride, False)
    return steps.join(inner, x, name)


def _cells(steps: Convolutions, x: str, channels: int) -> str:
    """A row for each cell of the grid."""
    graph = steps.graph
    return graph.op("Transpose", graph.reshape(steps.leave(x), 1, channels, -1), perm=[0, 2, 1])


def _project(graph: OnnxGraph, x: str, name: str, *shape: int) -> str:
    weight = graph.weight(f"{name}.weight", *shape).reshape(shape[:2])
    return graph.op("Add", graph.op("MatMul", x, weight.T), graph.weight(f"{name}.bias", shape[0]))
