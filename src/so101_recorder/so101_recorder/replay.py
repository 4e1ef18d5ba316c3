"""Plays an episode's actions to the servos as they were recorded, with nothing fed forward."""

import math
from dataclasses import dataclass
from typing import NoReturn

import numpy as np

from so101_core.errors import BadInputError, BlockedError
from so101_core.frames import Array, length
from so101_core.joints import GRIPPER, JOINTS, is_folded
from so101_core.limits import LimitLog
from so101_core.ports import Clock
from so101_data import layout
from so101_data.arms import ArmColumns, arms_of
from so101_data.reader import Dataset
from so101_data.units import Units, to_ticks
from so101_hardware.bus import sts3215 as sts
from so101_hardware.calibration.joint_map import Calibration
from so101_hardware.driver.direct_arm import DirectArm
from so101_hardware.driver.driver import Driver, steering_period
from so101_hardware.driver.guard.preview import LARGEST_STEP
from so101_hardware.driver.steering import ease_to
from so101_recorder.teleoperation.following import APPROACH_PACE

_BEYOND_RANGE = 170  # ticks; a leader goes up to about 15 degrees farther than its follower
_OFF_TRACK = math.radians(20)  # more than lag and sag explain, so something is in the way
_OFF_TRACK_FOR = 0.5  # s of the recording; a fast move's lag passes sooner
_CAUGHT_UP = 0.2  # s by which an arm that was waited for may be ahead of the recorded one
_SETTLING = 0.3  # s for the stopped arm to come to rest before the port is closed
_BEHIND = 0.04  # rad by which the guard may hold the goals back before the replay waits
_CREEPING = 0.03  # rad/s of gain on them, under which it waits no more
_LONGEST_WAIT = 5.0  # s; bounds the wait for one frame
_HELD_ABOVE = 0.008  # m; bounds how far the guard may hold the fingertips above the recording
_HELD_AWAY = 0.025  # m; bounds the same in any direction
_HELD_FOR = 0.3  # s of the recording for which either is allowed, so that a brief touch passes


@dataclass(frozen=True)
class ReplayEpisode:
    """An episode in one arm's ticks, a row for each frame."""

    goals: Array
    positions: Array
    fps: float


def load_replay(
    dataset: Dataset,
    index: int,
    calibration: Calibration,
    max_speed: float,
    units: Units | None = None,
    other_arm: bool = False,
    side: str = "",
) -> ReplayEpisode:
    """Raises BadInputError for whatever this arm should not play. `side` is one of two arms."""
    episode = next((episode for episode in dataset.episodes if episode.index == index), None)
    if episode is None:
        raise BadInputError(
            f"There is no episode {index}.", f"The dataset has {len(dataset.episodes)}, from 0."
        )
    for feature in dataset.info.features.values():
        layout.require_todays_convention(feature.labels)
    units = _units(dataset, units)
    if dataset.spec and dataset.spec.calibration != calibration.identity and not other_arm:
        raise BadInputError(
            f"It was recorded with calibration {dataset.spec.calibration}, and this arm has "
            f"{calibration.identity}, so the same values are another pose.",
            "If the table is clear, add --other-arm.",
        )
    table, arm = dataset.table(episode), _arm(dataset, side)
    goals, positions = (
        _ticks(table[key][:, columns], key, calibration, units)
        for key, columns in ((layout.ACTION, arm.action), (layout.STATE, arm.state))
    )
    steps = np.abs(np.diff(goals[:, :GRIPPER], axis=0, prepend=positions[:1, :GRIPPER])) * sts.TICK
    if steps.max() > LARGEST_STEP + max_speed / dataset.info.fps:
        frame, joint = np.unravel_index(steps.argmax(), steps.shape)
        raise BadInputError(
            f"{JOINTS[joint]} jumps {math.degrees(steps.max()):.0f} deg at frame {frame}.",
            "Play another episode, and run 'so101 dataset check DATASET'.",
        )
    return ReplayEpisode(goals, positions, dataset.info.fps)


def _units(dataset: Dataset, given: Units | None) -> Units:
    if dataset.spec is not None:
        if given not in (None, dataset.spec.units):
            raise BadInputError(f"The dataset is in {dataset.spec.units}.", "Leave out --units.")
        return dataset.spec.units
    if given is None:
        raise BadInputError(
            "LeRobot's format does not store its units.",
            "Give --units degrees if it was recorded with use_degrees, and otherwise --units "
            "percent. Nor does it store the calibration: play only what this arm recorded, as it "
            "is calibrated now.",
        )
    return given


def _arm(dataset: Dataset, side: str) -> ArmColumns:
    arms = {arm.name: arm for arm in arms_of(dataset.info)}
    if not arms:
        raise BadInputError(
            "The dataset has no state and action of an SO arm's six joints.", "Give one that has."
        )
    if side not in arms:
        sides = " or ".join(f"--side {name}" for name in arms)
        raise BadInputError(
            f"The dataset has {len(arms)} arms." if len(arms) > 1 else "The dataset has one arm.",
            f"Give {sides}." if len(arms) > 1 else "Leave --side out.",
        )
    return arms[side]


def _ticks(values: Array, key: str, calibration: Calibration, units: Units) -> Array:
    if not len(values):
        raise BadInputError("The episode has no frames.", "Play another.")
    ticks = to_ticks(values, calibration, units)
    low, high = calibration.ends
    if len(beyond := np.argwhere(~(np.maximum(low - ticks, ticks - high) <= _BEYOND_RANGE))):
        frame, joint = beyond[0]
        raise BadInputError(
            f"{JOINTS[joint]}'s {key} is {values[frame, joint]:g} at frame {frame}, outside this "
            f"arm's range in {units}.",
            "Check the units, and run 'so101 dataset check DATASET'.",
        )
    return np.asarray(np.clip(ticks, low, high))


def play(replay: ReplayEpisode, driver: Driver, clock: Clock, limits: LimitLog) -> Array:
    """Returns how far each joint was from its recorded position in each frame, in radians.

    Where the guard slows the arm, the replay waits for it, so that the jaw keeps in step.
    """
    poses = driver.within_range(np.array([driver.aligned(row) for row in replay.positions]))
    driver.guard.check_recording(np.arange(len(poses)) / replay.fps, poses)
    arm, paths = DirectArm(driver, clock), driver.paths
    arm.follow(paths.free_move(arm.joints(), paths.nearest_clear(poses[0]), APPROACH_PACE))
    arm.grip(float(poses[0, GRIPPER]))
    ease_to(replay.goals[0], driver.steer, driver.cycle, clock)
    deviations, period = np.zeros_like(replay.goals), steering_period(replay.fps)
    due, on_track, free = clock.now(), 0.0, 0.0
    parts = round(1 / (period * replay.fps))
    for frame, goals in enumerate(replay.goals):
        for share in np.arange(1, parts + 1) / parts if frame else ():
            for _ in range(round(_LONGEST_WAIT / period)):
                before = driver.arm.reference
                driver.steer(goals + (1 - share) * (replay.goals[frame - 1] - goals), period)
                clock.sleep(max(0.0, (due := due + period) - clock.now()))
                limits.add(driver.limit, period)
                way, step = driver.arm.wanted - driver.arm.reference, driver.arm.reference - before
                gaining = way @ step > _CREEPING * period * length(way)
                if not (driver.limit and length(way) > _BEHIND and gaining):
                    break
        deviations[frame] = (driver.monitor.ticks() - replay.positions[frame]) * sts.TICK
        now, soon = frame / replay.fps, poses[frame : frame + 1 + round(_CAUGHT_UP * replay.fps)]
        apart = np.abs(soon - driver.joints())[:, :GRIPPER]
        off = apart[nearest := int(apart.max(axis=1).argmin())]
        on_track = now if off.max() < _OFF_TRACK else on_track
        gap = _held_off(driver, soon[nearest])
        free = free if gap else now
        if now - free > _HELD_FOR:
            _give_up(driver, clock, f"The arm is {driver.limit.phrase}, {gap * 1e3:.0f} mm", frame)
        if now - on_track > _OFF_TRACK_FOR:
            worst = f"{JOINTS[off.argmax()]} is {math.degrees(off.max()):.0f} deg"
            _give_up(driver, clock, worst, frame)
    return deviations


def _held_off(driver: Driver, recorded: Array) -> float:
    """Metres by which something keeps the fingertips from the recording; 0 if nothing does.

    No two arms fold onto themselves alike, so there it may differ.
    """
    if not driver.limit.holds or is_folded(recorded) or driver.paths.collisions.touching(recorded):
        return 0.0
    here, there = (driver.paths.model.tool_pose(q)[:3, 3] for q in (driver.joints(), recorded))
    gap = length(here - there)
    return gap if gap > _HELD_AWAY or here[2] - there[2] > _HELD_ABOVE else 0.0


def _give_up(driver: Driver, clock: Clock, how_far: str, frame: int) -> NoReturn:
    error = BlockedError(
        f"{how_far} from the recording at frame {frame}.",
        "Clear whatever is in the arm's way, and check that the table and the base stand as they "
        "did then.",
    )
    driver.stop(error)
    clock.sleep(_SETTLING)
    raise error
