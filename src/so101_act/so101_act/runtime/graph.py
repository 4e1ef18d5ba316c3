"""Puts an ONNX graph together, and opens it."""

import os
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

import onnxruntime
from onnx import TensorProto, helper, numpy_helper

from so101_act.positions import Floats
from so101_act.tensors import Tensors
from so101_core.errors import BadInputError
from so101_core.processor import cpu_has

RUNTIME_DOMAIN = "com.microsoft"
FLOAT, BYTE = TensorProto.FLOAT, TensorProto.UINT8
_OPSET = 20  # of ONNX; the first with Gelu
_IR_VERSION = 9  # the one that goes with that opset
_ERRORS_ONLY = 3  # ONNX Runtime's log severity

Value = str | NDArray[Any]
"""The name of a node's output, or a constant."""


class OnnxGraph:
    def __init__(self, weights: Tensors) -> None:
        self._weights = weights
        self._nodes: list[Any] = []
        self._constants: list[Any] = []

    def weight(self, name: str, *shape: int) -> Floats:
        found = self._weights.get(name)
        if found is None or found.shape != shape or not np.isfinite(found).all():
            raise BadInputError(
                f"The checkpoint's {name} is missing, not finite, or not of the shape {shape} "
                "that its config.json implies.",
                "Copy the whole checkpoint again.",
            )
        return found

    def op(self, kind: str, *inputs: Value, **attributes: Any) -> str:
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        output = f"n{len(self._nodes)}"
        self._nodes.append(helper.make_node(kind, names, [output], **attributes))
        return output

    def reshape(self, x: Value, *shape: int) -> str:
        return self.op("Reshape", x, np.array(shape, np.int64))

    def session(
        self, inputs: Mapping[str, tuple[int, Sequence[int]]], outputs: Sequence[str], threads: int
    ) -> Any:
        """`inputs` gives each one's type and shape."""
        graph = helper.make_graph(
            self._nodes,
            "act",
            [helper.make_tensor_value_info(name, *form) for name, form in inputs.items()],
            [helper.make_tensor_value_info(name, FLOAT, None) for name in outputs],
            self._constants,
        )
        opsets = [helper.make_opsetid("", _OPSET), helper.make_opsetid(RUNTIME_DOMAIN, 1)]
        model = helper.make_model(graph, opset_imports=opsets, ir_version=_IR_VERSION)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = threads, _ERRORS_ONLY
        # A thread that spins while it waits would take a core from the control loop.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        return onnxruntime.InferenceSession(
            model.SerializeToString(), options, ["CPUExecutionProvider"]
        )

    def _constant(self, array: NDArray[Any]) -> str:
        values = np.asarray(array, np.float32 if array.dtype.kind == "f" else None)
        self._constants.append(numpy_helper.from_array(values, f"c{len(self._constants)}"))
        return str(self._constants[-1].name)


def in_bytes(weight: Floats) -> tuple[NDArray[np.int8], Floats]:
    """Rounded, with a scale for each output. Without VNNI, x86 overflows on more than 7 bits."""
    most = 63 if cpu_has("avx2") and not cpu_has("avx512_vnni", "avx_vnni") else 127
    rows = weight.reshape(len(weight), -1)
    scales = np.maximum(np.abs(rows).max(axis=1), np.float32(1e-8)) / most
    return np.round(rows / scales[:, None]).astype(np.int8).reshape(weight.shape), scales
