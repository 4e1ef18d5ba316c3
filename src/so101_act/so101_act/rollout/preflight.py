"""Holds a checkpoint against the arm, before anything moves."""

from dataclasses import dataclass

import numpy as np

from so101_act.checkpoint import Checkpoint
from so101_act.metadata import PolicyMetadata
from so101_act.rollout.request import FASTEST, RolloutRequest
from so101_core.errors import BadInputError
from so101_core.frames import CAMERAS, Array
from so101_core.joints import GRIPPER, JOINTS
from so101_data.layout import in_another_order, require_todays_convention
from so101_data.units import Units, from_ticks
from so101_hardware.driver.cycle import Cycle

_USUAL_RATE = 30
_MARGIN = 15.0
"""In the policy's units."""


@dataclass(frozen=True)
class Terms:
    """How the policy and this arm understand each other."""

    units: Units
    fps: float
    cameras: dict[str, str]
    """Ours, by the policy's key."""
    warnings: list[str]


def agree(checkpoint: Checkpoint, cycle: Cycle, request: RolloutRequest) -> Terms:
    """Raises BadInputError for a mismatch."""
    card, shape = checkpoint.card, checkpoint.architecture
    if (shape.state_dim, shape.action_dim) != (6, 6):
        raise BadInputError(
            f"The policy reads {shape.state_dim} joints and moves {shape.action_dim}, and this arm "
            "has 6. Name one that was trained on a single SO arm."
        )
    require_todays_convention(card.joints)
    if in_another_order(card.joints):
        raise BadInputError(
            f"The policy's joints are in another order. Train on: {', '.join(JOINTS)}."
        )
    units, cameras = _units(card, request), _cameras(list(shape.cameras), request)
    warnings = []
    if not request.gentle:
        warnings = _calibration(card, cycle, request) + _gains(card, cycle)
        _ranges(card, cycle, units)
    fps = request.fps or card.fps or _USUAL_RATE
    if card.fps is not None and fps > card.fps:
        raise BadInputError(f"The policy learned its moves at {card.fps:g} Hz. Leave out --fps.")
    if fps > FASTEST:
        raise BadInputError(f"The policy runs at {fps:g} Hz. Give --fps {FASTEST} or less.")
    if card.fps is None and request.fps is None:
        warnings.append(f"The checkpoint does not store its rate. If it is not {fps}, give --fps.")
    return Terms(units, fps, cameras, warnings)


def state_of(cycle: Cycle, units: Units) -> Array:
    return from_ticks([reading.position for reading in cycle.readings], cycle.calibration, units)


def _units(card: PolicyMetadata, request: RolloutRequest) -> Units:
    if card.units and request.units not in (None, card.units):
        raise BadInputError(f"The policy works in {card.units}. Leave out --units.")
    if (units := card.units or request.units) is None:
        raise BadInputError(
            "The checkpoint does not store its units. Give --units degrees if its data was "
            "recorded with use_degrees, as from LeRobot 0.4.4 on, and otherwise --units percent."
        )
    return units


def _cameras(keys: list[str], request: RolloutRequest) -> dict[str, str]:
    names = {key: key.rpartition(".")[2] for key in keys}
    listed = ", ".join(names.values())
    if unknown := set(request.cameras) - set(names.values()):
        raise BadInputError(f"The policy has no camera {min(unknown)!r}. Its own are: {listed}.")
    cameras = {key: request.cameras.get(name, name) for key, name in names.items()}
    if len(keys) > len(CAMERAS):
        raise BadInputError(f"The policy needs the cameras {listed}. Train one on at most two.")
    if strange := [name for name in cameras.values() if name not in CAMERAS]:
        raise BadInputError(
            f"The policy's cameras are {listed}, and ours are wrist and overhead. Say which is "
            f"which, as in --camera-names {strange[0]}=overhead."
        )
    if len(set(cameras.values())) < len(keys):
        raise BadInputError(f"Both of {listed} are given the same camera. Mend --camera-names.")
    return cameras


def _calibration(card: PolicyMetadata, cycle: Cycle, request: RolloutRequest) -> list[str]:
    if card.calibration is None:
        return ["The checkpoint does not name its calibration. It works only with the same one."]
    if card.calibration == cycle.calibration.identity:
        return []
    text = (
        f"The policy was trained with calibration {card.calibration}, and this arm has "
        f"{cycle.calibration.identity}, so the same values are another pose."
    )
    if not request.other_arm:
        raise BadInputError(
            f"{text} Restore that calibration (on a twin, its rig), or record and train again; "
            "if the table is clear, add --other-arm."
        )
    return [text]


def _gains(card: PolicyMetadata, cycle: Cycle) -> list[str]:
    if card.gains is None or np.array_equal(
        [card.gains.p, card.gains.i, card.gains.d], cycle.gains
    ):
        return []
    then = "/".join(map(str, (card.gains.p[1], card.gains.i[1], card.gains.d[1])))
    text = f"The servos' gains differ from those in training (shoulder_lift's P/I/D were {then})"
    return [f"{text}, so the arm will sag and lag otherwise. Set arm.p_gain as it was."]


def _ranges(card: PolicyMetadata, cycle: Cycle, units: Units) -> None:
    if card.low is None or card.high is None:
        return
    least, most = np.sort(from_ticks(cycle.calibration.ends, cycle.calibration, units), axis=0)
    state = state_of(cycle, units)
    for index, (name, low, high) in enumerate(zip(JOINTS, card.low, card.high, strict=True)):
        trained = f"In training, {name} lay between {low:.0f} and {high:.0f} {units}"
        # A range that is guessed from deviations reaches too far, so only its middle counts.
        ends = (low, high) if card.start else ((low + high) / 2,)
        if min(ends) < least[index] - _MARGIN or max(ends) > most[index] + _MARGIN:
            raise BadInputError(
                f"{trained}, and this arm's goes from {least[index]:.0f} to {most[index]:.0f}. "
                "Check the units and the calibration."
            )
        if not (card.start or index == GRIPPER or low - _MARGIN <= state[index] <= high + _MARGIN):
            raise BadInputError(
                f"{trained}, and now it is at {state[index]:.0f}. Bring the arm to where the "
                "demonstrations began, as with 'so101 park'; or check the units."
            )
