"""Chooses the fastest way of running a checkpoint that keeps its actions."""

import time
from dataclasses import dataclass, replace

import numpy as np

from so101_act.checkpoint import Checkpoint
from so101_act.policy import Observation, Policy
from so101_act.rollout.request import check_precision
from so101_act.runtime.encoder import measure_ranges
from so101_act.runtime.keypoint_policy import KeypointPolicy
from so101_act.runtime.onnx_policy import OnnxPolicy
from so101_core.frames import Array
from so101_core.ports import Image
from so101_core.processor import usable_cores
from so101_data.layout import ACTION

MOST_ERROR = 0.02
"""Of int8 against fp32: the mean difference, in deviations of the action."""
_LEAST_GAIN = 1.15  # times as fast; less is not worth int8's error
_MOST_THREADS = 8  # one picture's layers are too small to share among more


@dataclass(frozen=True)
class Tuned:
    policy: Policy
    precision: str
    seconds: float
    int8_error: float | None = None
    """None if int8 was not tried."""

    def __str__(self) -> str:
        text = f"An inference takes {1e3 * self.seconds:.0f} ms in {self.precision}."
        if self.int8_error is None:
            return text
        return f"{text} int8 changes the actions by {self.int8_error:.1%} of their deviation."


def tuned(
    checkpoint: Checkpoint, sample: Observation, precision: str, threads: int | None = None
) -> Tuned:
    """int8 is fitted to variants of the sample, and judged on others.

    If it errs too much as a whole, the backbone or the transformer alone may still take it.

    `auto` leaves a compact policy in fp32, since it is in time for every tick as it is.
    """
    check_precision(precision)
    shape = checkpoint.architecture
    threads = threads or (1 if shape.compact else min(usable_cores(), _MOST_THREADS))
    trials = [_varied(sample, turn) for turn in (3, 4, 5)]
    exact = KeypointPolicy(checkpoint) if shape.rig else OnnxPolicy(checkpoint, threads)
    wanted, seconds = _timed(exact, trials)
    if precision == "fp32" or (precision == "auto" and shape.compact):
        return Tuned(exact, "fp32", seconds)
    seen = [_varied(sample, turn).pictures for turn in (0, 1, 2)]
    ranges = {
        camera: measure_ranges(checkpoint, camera, threads, [each[camera] for each in seen])
        for camera in shape.cameras
    }

    def tried(policy: Policy, name: str) -> Tuned:
        given, sooner = _timed(policy, trials)
        error = float(np.mean(np.abs(given - wanted) / checkpoint.scales[ACTION].span))
        return Tuned(policy, name, sooner, error)

    def fits(choice: Tuned) -> bool:
        return (choice.int8_error or 0) <= MOST_ERROR and seconds >= _LEAST_GAIN * choice.seconds

    if isinstance(exact, KeypointPolicy):  # It is compact, so int8 has been asked for.
        return tried(KeypointPolicy(checkpoint, ranges), "int8")
    whole = tried(rounded := OnnxPolicy(checkpoint, threads, ranges), "int8")
    if precision == "int8" or fits(whole):
        return whole
    halves = (
        tried(rounded.with_transformer_of(exact), "int8, with the transformer in fp32"),
        tried(exact.with_transformer_of(rounded), "int8, with the backbone in fp32"),
    )
    unrounded = Tuned(exact, "fp32", seconds, whole.int8_error)
    return min(filter(fits, halves), key=lambda choice: choice.seconds, default=unrounded)


def _timed(policy: Policy, observations: list[Observation]) -> tuple[Array, float]:
    chunks, times = [], []
    for observation in observations:
        began = time.perf_counter()
        chunks.append(policy.predict(observation))
        times.append(time.perf_counter() - began)
    return np.array(chunks), min(times)


def _varied(sample: Observation, turn: int) -> Observation:
    """As it is at turn 0; later moved, turned over, and lit otherwise."""

    def vary(rgb: Image) -> Image:
        moved = np.roll(rgb, (turn * len(rgb) // 7, turn * len(rgb) // 5), (0, 1))
        turned = moved[::-1] if turn % 2 else moved
        gain = (1.0, 1.4, 0.7, 1.2, 0.85, 1.0)[turn]
        return np.ascontiguousarray(np.clip(turned * gain, 0, 255), np.uint8)

    return replace(sample, pictures={key: vary(rgb) for key, rgb in sample.pictures.items()})
