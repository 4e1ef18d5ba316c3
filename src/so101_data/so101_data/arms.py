"""Finds the SO arms among a dataset's joints: one, or several with a prefix each."""

import re
from dataclasses import dataclass

from so101_core.joints import JOINTS
from so101_data import layout
from so101_data.metadata import Feature, Info


@dataclass(frozen=True)
class ArmColumns:
    name: str
    """Such as "left"; empty for a single arm."""
    state: list[int]
    action: list[int]
    """Where our six joints are in each."""


def arms_of(info: Info) -> list[ArmColumns]:
    """None for another robot."""
    state, action = (_columns(info.features.get(key)) for key in (layout.STATE, layout.ACTION))
    if len(state) == len(action) == 1:
        return [ArmColumns("", *state.values(), *action.values())]
    return [ArmColumns(name, state[name], action[name]) for name in state if name in action]


def _columns(feature: Feature | None) -> dict[str, list[int]]:
    if feature is None or not feature.is_numeric or len(feature.shape) != 1:
        return {}
    names = [name.lower().removesuffix(".pos") for name in feature.labels]
    arms = {}
    for name in names if len(names) == feature.shape[0] else ():
        if found := re.fullmatch(rf"(\w{{0,40}}?){JOINTS[0]}", name, re.ASCII):
            wanted = [found[1] + joint for joint in JOINTS]
            if set(wanted) <= set(names):
                arms[found[1].rstrip("_")] = [names.index(joint) for joint in wanted]
    unnamed = feature.shape == (len(JOINTS),) and (not names or "gripper" in names[-1])
    return arms or ({"": list(range(len(JOINTS)))} if unnamed else {})
