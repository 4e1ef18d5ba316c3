"""Matches the pictures that a policy wants with the cameras that are configured."""

from collections.abc import Mapping
from typing import NamedTuple

from so101_act.loaded_policy import LoadedPolicy, Size
from so101_act.rollout.request import RolloutRequest
from so101_core.config import CamerasConfig, Config
from so101_core.errors import BadInputError, MissingCameraError


class CameraInput(NamedTuple):
    name: str
    """The configuration's."""
    size: Size


def match_cameras(
    loaded: LoadedPolicy, request: RolloutRequest, config: Config
) -> dict[str, CameraInput]:
    """By the policy's keys. It raises MissingCameraError, so call it before taking the arm."""
    cameras, wanted = config.cameras, loaded.cameras
    for name in request.cameras.values():
        cameras.named(name)
    if wanted is None:
        paired = {*request.cameras.values(), *request.cameras}
        wanted = dict.fromkeys([*request.cameras, *(n for n in cameras.names if n not in paired)])
    theirs = {key: key.rpartition(".")[2].lower() for key in wanted}
    listed = ", ".join(theirs.values())
    if unknown := set(request.cameras) - set(theirs.values()):
        raise BadInputError(
            f"The policy has no camera {min(unknown)!r}.", f"Its own are: {listed or 'none'}."
        )
    ours = {key: request.cameras.get(name, name) for key, name in theirs.items()}
    if missing := [name for name in ours.values() if name not in cameras.names]:
        spare = [name for name in cameras.names if name not in ours.values()]
        raise MissingCameraError(
            f"The policy needs the camera{'s' if missing[1:] else ''} {' and '.join(missing)}, "
            f"and the configuration has {', '.join(cameras.names) or 'none'}.",
            _remedy(missing, spare, request.cameras, cameras),
            wanted=missing[0],
        )
    if len(set(ours.values())) < len(ours):
        raise BadInputError(f"Two of {listed} are given the same camera.", "Mend --camera-names.")
    return {
        key: CameraInput(
            name, wanted[key] or (cameras.named(name).width, cameras.named(name).height)
        )
        for key, name in ours.items()
    }


def _remedy(
    missing: list[str], spare: list[str], given: Mapping[str, str], cameras: CamerasConfig
) -> str:
    add = "Add what is missing to the configuration's cameras section"
    if len(spare) < len(missing):
        return f"{add}."
    # The guess: a name that sounds like the arm's own gets the wrist's camera, if that is spare.
    missing = sorted(missing, key=_sounds_like_wrist, reverse=True)
    if not _sounds_like_wrist(missing[0]):
        spare = sorted(spare, key=lambda name: name == cameras.wrist_name)
    pairs = ",".join(map("=".join, [*given.items(), *zip(missing, spare, strict=False)]))
    return f"{add}, or say which is which, as in 'so101 run --camera-names {pairs}'."


def _sounds_like_wrist(name: str) -> bool:
    return any(word in name for word in ("wrist", "hand", "gripper"))
