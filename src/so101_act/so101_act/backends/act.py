"""An ACT checkpoint, ours or LeRobot's, on ONNX Runtime."""

from collections.abc import Callable
from pathlib import Path

from so101_act import shipped
from so101_act.architecture import Architecture
from so101_act.backends.stiction import PastStiction
from so101_act.checkpoint import WEIGHTS, load_checkpoint
from so101_act.loaded_policy import (
    USUAL_ENSEMBLE_COEFFICIENT,
    ChunkSchedule,
    InferenceCost,
    LoadedPolicy,
)
from so101_act.policy import Observation, Policy
from so101_act.rollout.request import RolloutRequest
from so101_act.runtime.tuning import tuned

_COMPACT_COST = 0.015  # s; about three times what benchmarks/policy_inference.py measures
_STANDARD_COST = 0.55  # s more; a little over fp32's time in benchmarks/lerobot_policy.py
_STANDARD_PIXELS = 2 * 640 * 480  # at which that was measured; the time grows with them


def load(folder: Path, request: RolloutRequest) -> LoadedPolicy:
    checkpoint = load_checkpoint(folder)
    shape = checkpoint.architecture

    def make(sample: Observation, say: Callable[[str], None]) -> Policy:
        if request.task:
            say(f"The task {request.task!r} is logged. ACT does not read it.")
        choice = tuned(checkpoint, sample, request.precision)
        say(str(choice))
        if shape.rig or not shape.relative_joints:
            return choice.policy
        return PastStiction(choice.policy, shape.relative_joints)

    stored = shape.temporal_ensemble_coeff
    return LoadedPolicy(
        kind="act",
        source=folder / WEIGHTS,
        make=make,
        cameras=shape.cameras,
        metadata=checkpoint.card,
        cost=InferenceCost(_lockstep_seconds(shape), timed=False),
        schedule=ChunkSchedule(
            ensemble_coefficient=USUAL_ENSEMBLE_COEFFICIENT if stored is None else stored,
            action_steps=min(shape.n_action_steps, shape.chunk_size - 1),
        ),
        state_dim=shape.state_dim,
        action_dim=shape.action_dim,
        skips_pictures=shape.rig is not None,
        poses=shape.rig is not None,
        on_another_arm=shipped.ELSEWHERE if request.checkpoint is None else "",
    )


def _lockstep_seconds(shape: Architecture) -> float:
    pixels = sum(width * height for width, height in shape.cameras.values())
    if shape.compact:
        return _COMPACT_COST
    return _COMPACT_COST + _STANDARD_COST * pixels / _STANDARD_PIXELS
