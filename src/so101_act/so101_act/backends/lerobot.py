"""Any other of LeRobot's checkpoints. LeRobot runs it, in its own environment."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import numpy as np
from pydantic import Field

from so101_act import scaling
from so101_act.backends.policy_link import PolicyLink, link_to, require_server
from so101_act.checkpoint import CONFIG, WEIGHTS, Features, metadata_of, read_type, validating
from so101_act.loaded_policy import ChunkSchedule, InferenceCost, LoadedPolicy, Size
from so101_act.policy import Observation, Policy
from so101_act.rollout.request import RolloutRequest
from so101_core.errors import BadInputError, So101Error
from so101_core.frames import Array
from so101_core.json_file import read_json
from so101_core.messages import Arrays
from so101_data.layout import STATE

_QUICKEST = 0.02  # s; lockstep charges this, doubled until it covers the real time
_REMEDY = "Copy the whole checkpoint again."


class _Settings(Features):
    n_obs_steps: Annotated[int, Field(ge=1, le=64)] = 1
    n_action_steps: Annotated[int, Field(ge=0)] = 0
    tokenizer_max_length: int | None = None
    """Only a policy that reads its task has one."""


class LeRobotPolicy:
    def __init__(self, link: PolicyLink, action_dim: int) -> None:
        self._link, self._action_dim = link, action_dim
        self.seed = 0
        """Of the next chunk's noise. Counting from 0 in each run makes the runs repeatable."""

    def predict(self, observation: Observation) -> Array:
        arrays: Arrays = {}
        for place, each in enumerate((*observation.earlier, observation)):
            features: Arrays = {STATE: each.state.astype(np.float32), **each.pictures}
            arrays |= {f"{place}/{key}": values for key, values in features.items()}
        chunk = self._link.ask({"task": observation.task, "seed": self.seed}, arrays).get("chunk")
        if chunk is None or chunk.shape[1:] != (self._action_dim,) or not len(chunk):
            raise So101Error("The policy server's answer is no chunk of actions.", "Restart it.")
        self.seed += 1
        return chunk.astype(float)

    def reset(self) -> None:
        self.seed = 0


def load(folder: Path, request: RolloutRequest) -> LoadedPolicy:
    kind, path = read_type(folder), folder / CONFIG
    require_server(kind)
    if request.precision != "auto":
        raise BadInputError(
            f"LeRobot chooses a {kind} policy's precision.", "Leave --precision out."
        )
    if not scaling.has_processors(folder):
        raise BadInputError(
            f"{folder} has no processor files, and LeRobot no longer loads such a checkpoint.",
            "In LeRobot's environment, run python -m "
            "lerobot.processor.migrate_policy_normalization on it.",
        )
    with validating(path):
        settings = _Settings.model_validate(read_json(path, "a policy's configuration", _REMEDY))
    settings.require_usable(path)
    statistics = scaling.read_statistics(folder, {}, list(settings.modes))
    cameras, renamed = _cameras(settings, folder), scaling.renamed_inputs(folder)
    used = {renamed.get(key, key) for key in cameras} | (settings.modes.keys() - settings.cameras)
    for key in sorted(used):  # LeRobot would leave it unnormalised, and say nothing.
        scaling.scale_from(statistics, key, settings.modes[key])
    known = metadata_of(folder, statistics, settings.sizes["state_dim"])
    if settings.tokenizer_max_length and not request.task and len(known.tasks) != 1:
        raise BadInputError(
            f"A {kind} policy reads its task.", "Add --task, worded as in training."
        )

    def make(_sample: Observation, say: Callable[[str], None]) -> Policy:
        link = link_to(folder, say)
        say(f"LeRobot runs the {kind} policy on {link.device}.")
        return LeRobotPolicy(link, settings.sizes["action_dim"])

    return LoadedPolicy(
        kind=kind,
        source=folder / WEIGHTS if (folder / WEIGHTS).exists() else path,
        make=make,
        cameras=cameras,
        metadata=known,
        cost=InferenceCost(_QUICKEST),
        schedule=ChunkSchedule(action_steps=settings.n_action_steps, by_latency=True),
        state_dim=settings.sizes["state_dim"],
        action_dim=settings.sizes["action_dim"],
        history=settings.n_obs_steps - 1,
    )


def _cameras(settings: Features, folder: Path) -> dict[str, Size | None]:
    """A fine-tuned policy keeps its base's keys and sizes, and renames the cameras that it got."""
    renamed = [
        old for old, new in scaling.renamed_inputs(folder).items() if new in settings.cameras
    ]
    own = {key: size for key, size in settings.cameras.items() if "empty_camera" not in key}
    return dict.fromkeys(renamed) if renamed else {**own}
