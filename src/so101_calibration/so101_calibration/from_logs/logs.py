"""One arm's goals and angles, from anyone's LeRobot dataset."""

from dataclasses import dataclass

import numpy as np

from so101_core.errors import BadInputError
from so101_core.frames import Array
from so101_core.joints import ARM_JOINTS, GRIPPER, ROLL
from so101_core.kinematics import ArmModel
from so101_data import layout
from so101_data.reader import Dataset
from so101_data.units import DEGREES_A_TICK, Units
from so101_hardware.bus import sts3215 as sts
from so101_hardware.calibration.joint_map import Calibration, JointMap
from so101_sim.playback import Log

MOST_SECONDS = 1500.0
"""Seconds; bounds the fit's time. Of a larger dataset, episodes spread evenly over it are read."""
_SLOWEST = 5  # frames a second; at fewer, a servo's lag passes between two frames
_FASTEST = 200  # frames a second; at more, a frame is shorter than the simulation's step
_LEROBOTS_P = 16  # the P gain that LeRobot sets, assumed for a dataset that does not say
_LEROBOTS_D = 32  # the D gain that LeRobot sets, assumed likewise
_HALF_TURN = 2047 * sts.TICK  # rad; as far as a goal can be from the middle


@dataclass(frozen=True)
class ArmLogs:
    logs: dict[int, Log]
    """By episode."""
    travel: Array
    """Each joint's lowest angle, and each one's highest."""
    units: Units
    remarks: list[str]


def read_logs(
    dataset: Dataset,
    model: ArmModel,
    calibration: Calibration | None,
    units: Units | None,
    side: str | None,
) -> ArmLogs:
    fps = dataset.info.fps
    if not _SLOWEST <= fps <= _FASTEST:
        raise BadInputError(f"The dataset has {fps:g} frames a second.", "Give one with 5 to 200.")
    columns = {key: _columns(dataset, key, side) for key in (layout.ACTION, layout.STATE)}
    stride = int(sum(episode.length for episode in dataset.episodes) / fps / MOST_SECONDS) + 1
    rows, remarks = {}, []
    for episode in dataset.episodes[::stride]:
        table = dataset.table(episode)
        pair = np.array([table[key][:, at] for key, at in columns.items()], float)
        if np.isfinite(pair).all():
            note = dataset.note(episode, table)
            gains = (note.gains.p, note.gains.d) if note else ([_LEROBOTS_P] * 5, [_LEROBOTS_D] * 5)
            rows[episode.index] = pair[:, : round(MOST_SECONDS * fps)], np.array(gains)[:, :GRIPPER]
        else:
            remarks.append(
                f"Episode {episode.index} has values that are not numbers, and is left out."
            )
    if not any(pair.size for pair, _ in rows.values()):
        raise BadInputError(
            "The dataset has no frames that can be used.", "Run 'so101 dataset check DATASET'."
        )

    states = np.vstack([pair[1] for pair, _ in rows.values()])
    units = _units(dataset, units, states)
    travel = np.array([model.lower, model.upper])[:, :GRIPPER]
    travel[:, ROLL] = -np.pi, np.pi
    signs = np.ones(len(ARM_JOINTS))
    if calibration is not None:
        joints = JointMap(calibration, model)
        travel, signs = np.array([joints.lower, joints.upper])[:, :GRIPPER], joints.sign[:GRIPPER]
    elif units == "percent":
        remarks.append(
            "Without --calibration, percentages are taken as shares of the URDF's travel."
        )
    scale = (
        signs * sts.TICK / DEGREES_A_TICK if units == "degrees" else np.ptp(travel, axis=0) / 200
    )
    angles = states * scale
    if np.abs(angles).max() > np.pi + sts.TICK or (
        units == "percent" and np.abs(states).max() > 101
    ):
        raise BadInputError(
            f"The dataset holds a joint value of {np.abs(states).max():.0f}, which cannot be in "
            f"{units}.",
            "Check --units, and run 'so101 dataset check DATASET'.",
        )
    travel = np.array([np.minimum(travel[0], angles.min(0)), np.maximum(travel[1], angles.max(0))])
    logs = {
        index: Log(1 / fps, pair[0] * scale, pair[1] * scale, gains[0], gains[1])
        for index, (pair, gains) in rows.items()
    }
    return ArmLogs(logs, travel.clip(-_HALF_TURN, _HALF_TURN), units, remarks)


def _columns(dataset: Dataset, key: str, side: str | None) -> list[int]:
    """Where the five arm joints stand in that feature."""
    if (feature := dataset.info.features.get(key)) is None or not feature.is_numeric:
        raise BadInputError(f"The dataset has no {key}.", "Give one that a follower arm recorded.")
    names = [label.lower().removesuffix(".pos") for label in feature.labels]
    if not names and feature.shape == (6,):
        names = list(ARM_JOINTS)
    first = ARM_JOINTS[0]
    sides = [name.removesuffix(first).rstrip("_") for name in names if name.endswith(first)]
    layout.require_todays_convention(feature.labels)
    if side is None and len(sides) == 1:
        side = sides[0]
    if sides and side not in sides:
        remedy = f"Give --side {' or --side '.join(sides)}" if any(sides) else "Leave out --side"
        raise BadInputError(
            f"The dataset has {len(sides)} arm{'s' * (len(sides) > 1)}.", f"{remedy}."
        )
    wanted = [f"{side}_{joint}" if side else joint for joint in ARM_JOINTS]
    if missing := [name for name in wanted if name not in names[: int(np.prod(feature.shape))]]:
        raise BadInputError(f"{key} has no {missing[0]}.", "Give an SO-101's or SO-100's dataset.")
    return [names.index(name) for name in wanted]


def _units(dataset: Dataset, given: Units | None, states: Array) -> Units:
    """Readings in degrees lie a whole number of ticks apart."""
    steps = (states - states[0]) / DEGREES_A_TICK
    whole = np.ptp(steps) > 100 and np.abs(steps - steps.round()).max() < 0.01
    known = dataset.spec.units if dataset.spec else "degrees" if whole else None
    if known and given not in (None, known):
        raise BadInputError(f"The dataset is in {known}.", "Leave out --units.")
    if (units := known or given) is None:
        raise BadInputError(
            "LeRobot's format does not store its units.",
            "Give --units degrees if it was recorded with use_degrees, and otherwise --units "
            "percent.",
        )
    return units
