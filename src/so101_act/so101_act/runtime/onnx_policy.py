"""The Policy port on a checkpoint."""

import copy
from collections.abc import Mapping

import numpy as np

from so101_act.checkpoint import Checkpoint
from so101_act.policy import Observation
from so101_act.positions import Floats
from so101_act.runtime.convolutions import Ranges
from so101_act.runtime.encoder import eye_session
from so101_act.runtime.head import head_session
from so101_core.frames import Array
from so101_core.ports import Image
from so101_data.layout import ACTION, STATE


class OnnxPolicy:
    def __init__(
        self, checkpoint: Checkpoint, threads: int = 1, ranges: Mapping[str, Ranges] | None = None
    ) -> None:
        """With each camera's ranges, it works in int8."""
        self._scales, self._shape = checkpoint.scales, checkpoint.architecture
        self._eyes = {
            camera: eye_session(checkpoint, camera, threads, ranges[camera] if ranges else None)
            for camera in self._shape.cameras
        }
        self._head = head_session(checkpoint, threads, int8=ranges is not None)
        self._seen: dict[str, tuple[Image, Floats]] = {}

    def with_transformer_of(self, other: "OnnxPolicy") -> "OnnxPolicy":
        """Our backbones, and the rest in the other's precision."""
        mixed = copy.copy(self)
        mixed._head, mixed._seen = other._head, {}
        return mixed

    def predict(self, observation: Observation) -> Array:
        state, action = self._scales[STATE], self._scales[ACTION]
        scaled = (observation.state.astype(np.float32) - state.offset) / state.span
        inputs = {name: self._tokens(name, observation.pictures[name]) for name in self._eyes}
        output = self._head.run(None, inputs | {"state": scaled[None, None]})[0][0]
        chunk, relative = (
            output.astype(float) * action.span + action.offset,
            self._shape.relative_joints,
        )
        chunk[:, :relative] += observation.state[:relative]
        return np.asarray(chunk)

    def _tokens(self, camera: str, picture: Image) -> Floats:
        """A slow camera's picture is not worked through twice."""
        if camera not in self._seen or self._seen[camera][0] is not picture:
            self._seen[camera] = picture, self._eyes[camera].run(None, {"picture": picture})[0]
        return self._seen[camera][1]
