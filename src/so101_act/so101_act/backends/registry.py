"""Chooses the backend for a request."""

from importlib import import_module

from so101_act import shipped
from so101_act.backends import user_class
from so101_act.checkpoint import CONFIG, find_checkpoint, read_type
from so101_act.loaded_policy import LoadedPolicy
from so101_act.rollout.request import RolloutRequest
from so101_core.errors import BadInputError

CHECKPOINT_TYPES = {
    "act": "so101_act.backends.act",
    "so101_compact_act": "so101_act.backends.act",
}
"""By config.json's `type`, the module whose `load(folder, request)` gives a LoadedPolicy.

A module is imported only when it is needed, so each may have heavy dependencies of its own.
"""
_ANY_OTHER = "so101_act.backends.lerobot"


def load_policy(request: RolloutRequest) -> LoadedPolicy:
    """For one rollout. It needs no arm, and raises BadInputError for what cannot be run."""
    if request.controller:
        return user_class.load(request)
    folder = find_checkpoint(request.checkpoint or shipped.FOLDER)
    if not (kind := read_type(folder)):
        raise BadInputError(
            f"{folder / CONFIG} does not give the policy's type.",
            "Name a checkpoint of ours or of LeRobot's, or wrap it in a class for --controller.",
        )
    loaded: LoadedPolicy = import_module(CHECKPOINT_TYPES.get(kind, _ANY_OTHER)).load(
        folder, request
    )
    return loaded
