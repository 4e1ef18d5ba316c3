"""The steps of a ResNet as ONNX nodes: in floats, or in bytes."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from so101_act.positions import Floats
from so101_act.runtime.graph import RUNTIME_DOMAIN, OnnxGraph, in_bytes

Ranges = Mapping[str, tuple[float, float]]
"""The least and the greatest value after each step, by its name."""

_NORM_EPSILON = 1e-5  # torch's default for batch normalisation
_POOL = {"kernel_shape": [3, 3], "strides": [2, 2], "pads": [1] * 4}


class Convolutions:
    def __init__(self, graph: OnnxGraph) -> None:
        self.graph = graph
        self.steps: dict[str, str] = {}
        """Each step's output, by its name."""

    def enter(self, x: str) -> str:
        self.steps["picture"] = x
        return x

    def leave(self, x: str) -> str:
        return x

    def conv(
        self, x: str, name: str, norm: str, shape: tuple[int, int, int], stride: int, relu: bool
    ) -> str:
        """With the batch norm folded in. `shape` is the channels out and in, and the width."""
        after, before, width = shape
        parts = "weight", "bias", "running_mean", "running_var"
        gain, shift, mean, variance = (self.graph.weight(f"{norm}.{p}", after) for p in parts)
        gain = (gain / np.sqrt(np.abs(variance) + _NORM_EPSILON)).astype(np.float32)
        weight = self.graph.weight(f"{name}.weight", after, before, width, width)
        form = {"strides": [stride] * 2, "pads": [width // 2 * (width % 2)] * 4}
        folded = weight * gain[:, None, None, None], shift - mean * gain
        self.steps[name] = self._convolve(x, name, *folded, form, relu)
        return self.steps[name]

    def join(self, one: str, other: str, name: str) -> str:
        self.steps[name] = self.graph.op("Relu", self.graph.op("Add", one, other))
        return self.steps[name]

    def pool(self, x: str) -> str:
        return self.graph.op("MaxPool", x, **_POOL)

    def _convolve(
        self, x: str, name: str, weight: Floats, bias: Floats, form: dict, relu: bool
    ) -> str:
        x = self.graph.op("Conv", x, weight, bias, **form)
        return self.graph.op("Relu", x) if relu else x


class ByteConvolutions(Convolutions):
    """A range that begins at zero does the work of a ReLU."""

    def __init__(self, graph: OnnxGraph, ranges: Ranges) -> None:
        super().__init__(graph)
        self._ranges = ranges
        self._codes: dict[str, tuple[NDArray[np.float32], NDArray[np.uint8]]] = {}
        """The scale and the zero of each output."""

    def enter(self, x: str) -> str:
        return self._coded("picture", "QuantizeLinear", x)

    def leave(self, x: str) -> str:
        return self.graph.op("DequantizeLinear", x, *self._codes[x])

    def join(self, one: str, other: str, name: str) -> str:
        inputs = one, *self._codes[one], other, *self._codes[other]
        return self._coded(name, "QLinearAdd", *inputs, domain=RUNTIME_DOMAIN)

    def pool(self, x: str) -> str:
        pooled = super().pool(x)
        self._codes[pooled] = self._codes[x]
        return pooled

    def _convolve(
        self, x: str, name: str, weight: Floats, bias: Floats, form: dict, relu: bool
    ) -> str:
        rounded, scales = in_bytes(weight)
        # A dead channel has a tiny scale, by which its bias would overflow.
        scales = np.maximum(scales, np.abs(bias) / self._codes[x][0] / 2**30)
        whole = np.round(bias / (scales * self._codes[x][0])).astype(np.int32)
        inputs = x, *self._codes[x], rounded, scales, np.zeros(len(scales), np.int8)
        output = self.graph.op("QLinearConv", *inputs, *self._code(name), whole, **form)
        self._codes[output] = self._code(name)
        return output

    def _coded(self, name: str, kind: str, *inputs: str | NDArray, **attributes: str) -> str:
        output = self.graph.op(kind, *inputs, *self._code(name), **attributes)
        self._codes[output] = self._code(name)
        return output

    def _code(self, name: str) -> tuple[NDArray[np.float32], NDArray[np.uint8]]:
        low, high = min(self._ranges[name][0], 0.0), max(self._ranges[name][1], 1e-6)
        scale = (high - low) / 255
        return np.array(scale, np.float32), np.array(round(-low / scale), np.uint8)
