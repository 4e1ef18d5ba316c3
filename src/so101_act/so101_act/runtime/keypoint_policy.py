"""The Policy port on a keypoint ACT. Its rows are the poses that the arm is to reach."""

from collections import deque
from collections.abc import Mapping

import numpy as np

from so101_act.architecture import KEYPOINT_GAIN
from so101_act.checkpoint import Checkpoint
from so101_act.keypoints import heat_maps
from so101_act.keypoints.rig import FEATURES, at_start
from so101_act.policy import Observation
from so101_act.positions import Floats
from so101_act.runtime.convolutions import Ranges
from so101_act.runtime.encoder import eye_session
from so101_act.runtime.graph import OnnxGraph
from so101_act.runtime.head import head_session
from so101_core.frames import Array
from so101_core.joints import GRIPPER
from so101_data.layout import ACTION, STATE

_REMEMBERED = 32  # observations' joints; more than a picture's age at any rate


class KeypointPolicy:
    """The fixed camera is read only while the arm is at its start, since later it is in the way."""

    def __init__(self, checkpoint: Checkpoint, ranges: Mapping[str, Ranges] | None = None) -> None:
        """With each camera's ranges, it works in int8."""
        self._shape = shape = checkpoint.architecture
        assert shape.rig is not None
        self._rig, self._scales, self._start = shape.rig, checkpoint.scales, checkpoint.card.start
        self._eyes = {
            key: eye_session(checkpoint, key, 1, ranges[key] if ranges else None)
            for key in shape.cameras
        }
        self._head = head_session(checkpoint, 1, int8=ranges is not None)
        weight = OnnxGraph(checkpoint.weights).weight
        self._embeddings = {
            key: (
                weight(f"eyes.{n}.points.weight", shape.dim_model, FEATURES).T,
                weight(f"eyes.{n}.points.bias", shape.dim_model),
            )
            for n, key in enumerate(shape.cameras)
        }
        self.reset()

    def reset(self) -> None:
        self._places: Array | None = None
        self._past = deque[Array](maxlen=_REMEMBERED)

    def predict(self, observation: Observation) -> Array:
        state, (states, actions) = observation.state, (self._scales[k] for k in (STATE, ACTION))
        inputs = {"state": ((state - states.offset) / states.span).astype(np.float32)[None, None]}
        for key, features in self._features(observation).items():
            weight, bias = self._embeddings[key]
            inputs[key] = (features @ weight + bias)[None]
        output = self._head.run(None, inputs)[0][0].astype(float)
        chunk = np.sinh(output / KEYPOINT_GAIN) * actions.span + actions.offset
        chunk[:, :GRIPPER] += state[:GRIPPER]
        return np.asarray(chunk)

    def _features(self, observation: Observation) -> dict[str, Floats]:
        rig, shape, state = self._rig, self._shape, observation.state
        wrist, fixed = shape.wrist_and_fixed
        if self._places is None or at_start(state, self._start or state):
            maps, grid = self._maps(fixed, observation), shape.grid(fixed, heat_maps.STRIDE)
            pixels = [heat_maps.read(maps, n, grid, may_lack=False).pixels for n in range(2)]
            self._places = rig.places(np.stack(pixels, axis=1), shape.cameras[fixed])
        self._past.append(np.append(observation.time, state))
        times, *past = np.transpose(self._past)
        taken = observation.stamps.get(wrist, observation.time) - rig.delay
        now, then = rig.tools(np.array([state, [np.interp(taken, times, q) for q in past]]))[
            :, None
        ]
        maps, grid = self._maps(wrist, observation), shape.grid(wrist, heat_maps.STRIDE)
        seen = heat_maps.read(maps, heat_maps.THING, grid, may_lack=True)
        return {
            wrist: rig.wrist_features(now, then, seen, shape.cameras[wrist]),
            fixed: rig.fixed_features(now, self._places),
        }

    def _maps(self, key: str, observation: Observation) -> Floats:
        return np.asarray(self._eyes[key].run(None, {"picture": observation.pictures[key]})[0])
