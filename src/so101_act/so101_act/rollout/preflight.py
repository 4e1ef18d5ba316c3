"""Checks a policy against the arm, before anything moves."""

from dataclasses import dataclass

import numpy as np

from so101_act.loaded_policy import USUAL_FPS, LoadedPolicy
from so101_act.metadata import PolicyMetadata
from so101_act.rollout.cameras import CameraInput
from so101_act.rollout.request import FASTEST, RolloutRequest
from so101_core.errors import BadInputError
from so101_core.frames import Array
from so101_core.joints import GRIPPER, JOINTS
from so101_data.layout import in_another_order, require_todays_convention
from so101_data.units import Units, from_ticks
from so101_hardware.driver.cycle import Cycle

_MARGIN = 15.0  # degrees or percent; a leader goes about so much farther than its follower


@dataclass(frozen=True)
class Agreement:
    """How the policy and this arm understand each other."""

    units: Units
    fps: float
    cameras: dict[str, CameraInput]
    """By the policy's key."""
    warnings: list[str]


def agree(
    loaded: LoadedPolicy, cycle: Cycle, request: RolloutRequest, cameras: dict[str, CameraInput]
) -> Agreement:
    """Raises BadInputError for a mismatch."""
    metadata = loaded.metadata
    if (loaded.state_dim, loaded.action_dim) != (6, 6):
        raise BadInputError(
            f"The policy reads {loaded.state_dim} joints and moves {loaded.action_dim}, and this "
            "arm has 6.",
            "Name one that was trained on a single SO arm.",
        )
    require_todays_convention(metadata.joints)
    if in_another_order(metadata.joints):
        raise BadInputError(
            "The policy's joints are in another order.", f"Train on: {', '.join(JOINTS)}."
        )
    units = _units(metadata, request)
    warnings = []
    if not request.gentle:
        if loaded.learned:
            warnings = _calibration(metadata, cycle, request) + _gains(metadata, cycle)
        _start(metadata, cycle, units)
        _ranges(metadata, cycle, units)
    fps = request.fps or metadata.fps or USUAL_FPS
    if metadata.fps is not None and fps > metadata.fps:
        raise BadInputError(f"The policy is made for {metadata.fps:g} Hz.", "Leave out --fps.")
    if fps > FASTEST:
        raise BadInputError(f"The policy runs at {fps:g} Hz.", f"Give --fps {FASTEST} or less.")
    if metadata.fps is None and request.fps is None:
        warnings.append(f"The checkpoint does not store its rate. If it is not {fps}, give --fps.")
    return Agreement(units, fps, cameras, warnings)


def state_of(cycle: Cycle, units: Units) -> Array:
    return from_ticks([reading.position for reading in cycle.readings], cycle.calibration, units)


def _units(metadata: PolicyMetadata, request: RolloutRequest) -> Units:
    if metadata.units and request.units not in (None, metadata.units):
        raise BadInputError(f"The policy works in {metadata.units}.", "Leave out --units.")
    if (units := metadata.units or request.units) is None:
        raise BadInputError(
            "The checkpoint does not store its units.",
            "Give --units degrees if its data was recorded with use_degrees, as from LeRobot "
            "0.4.4 on, and otherwise --units percent.",
        )
    return units


def _calibration(metadata: PolicyMetadata, cycle: Cycle, request: RolloutRequest) -> list[str]:
    if metadata.calibration is None:
        return ["The checkpoint does not name its calibration. It works only with the same one."]
    if metadata.calibration == cycle.calibration.identity:
        return []
    text = (
        f"The policy was trained with calibration {metadata.calibration}, and this arm has "
        f"{cycle.calibration.identity}, so the same values are another pose."
    )
    if not request.other_arm:
        raise BadInputError(
            text,
            "Restore that calibration (on a twin, its rig), or record and train again; if the "
            "table is clear, add --other-arm.",
        )
    return [text]


def _gains(metadata: PolicyMetadata, cycle: Cycle) -> list[str]:
    if metadata.gains is None or np.array_equal(
        [metadata.gains.p, metadata.gains.i, metadata.gains.d], cycle.gains
    ):
        return []
    then = "/".join(map(str, (metadata.gains.p[1], metadata.gains.i[1], metadata.gains.d[1])))
    text = f"The servos' gains differ from those in training (shoulder_lift's P/I/D were {then})"
    return [f"{text}, so the arm will sag and lag otherwise. Set arm.p_gain as it was."]


def _start(metadata: PolicyMetadata, cycle: Cycle, units: Units) -> None:
    """A trained policy's start lies within its ranges, which are checked instead."""
    if metadata.start is None or metadata.low is not None:
        return
    least, most = np.sort(from_ticks(cycle.calibration.ends, cycle.calibration, units), axis=0)
    for name, value, low, high in zip(JOINTS, metadata.start, least, most, strict=True):
        if not low - _MARGIN <= value <= high + _MARGIN:
            raise BadInputError(
                f"The policy starts with {name} at {value:g} {units}, and this arm's goes from "
                f"{low:.0f} to {high:.0f}.",
                "Mend its start pose, or its units.",
            )


def _ranges(metadata: PolicyMetadata, cycle: Cycle, units: Units) -> None:
    if metadata.low is None or metadata.high is None:
        return
    least, most = np.sort(from_ticks(cycle.calibration.ends, cycle.calibration, units), axis=0)
    state = state_of(cycle, units)
    for index, (name, low, high) in enumerate(
        zip(JOINTS, metadata.low, metadata.high, strict=True)
    ):
        trained = f"In training, {name} lay between {low:.0f} and {high:.0f} {units}"
        # A range that is guessed from deviations reaches too far, so only its middle counts.
        ends = (low, high) if metadata.start else ((low + high) / 2,)
        if min(ends) < least[index] - _MARGIN or max(ends) > most[index] + _MARGIN:
            raise BadInputError(
                f"{trained}, and this arm's goes from {least[index]:.0f} to {most[index]:.0f}.",
                "Check the units and the calibration.",
            )
        if not (
            metadata.start or index == GRIPPER or low - _MARGIN <= state[index] <= high + _MARGIN
        ):
            raise BadInputError(
                f"{trained}, and now it is at {state[index]:.0f}.",
                "Bring the arm to where the demonstrations began, as with 'so101 park'; or check "
                "the units.",
            )
