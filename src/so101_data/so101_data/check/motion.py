"""The few numbers that are kept of each episode's motion, and the faults that one episode shows."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from so101_core.frames import Array
from so101_core.joints import ARM_JOINTS, ELBOW, GRIPPER, JOINTS, LIFT
from so101_core.kinematics import load_model
from so101_data import layout, notes
from so101_data.arms import ArmColumns
from so101_data.check.findings import DatasetFindings
from so101_data.metadata import Episode
from so101_data.reader import Columns

RADIANS, DEGREES, TICKS = "radians", "degrees or percent", "ticks"
TRACE_POINTS = 120  # samples of each episode's joints; bounds the memory kept for the plots

_FLAT = 5.0  # percent of the gripper's range; less travel than this grasps nothing
MOVED = 2.0  # deg or percent; more than a leader trembles in a resting hand
_AWAY = 10.0  # deg from the starting pose; a jaw that closes nearer is not yet at the object
_COMMANDED = 15.0  # deg or percent of goal, which any sound joint visibly follows
_ASTRAY = 15.0  # deg of usual error; more than sag and lag explain
_FASTEST = 900.0  # deg/s; three times what a servo turns, to allow for late frames
_LEAST_JUMP = 30.0  # deg; at a high frame rate, one late frame must not pass for a jump
_WRAP = 150.0  # deg; a leader may move fast, so only a wrap of its encoder counts
_LONGEST_LAG = 0.5  # s; bounds the search for the delay from the action to the state
START_GAP = 20.0  # deg from the first pose to the first goal; a leader's lead is under half of it
_ECHO = 0.01  # deg; far less than an encoder's step, by which a true goal differs most of the time
_MOSTLY = 0.95  # share of the frames in motion
_IN_MOTION = 5.0  # deg/s of some joint; a resting arm lies against its stops, as it should
_AT_ITS_END = 0.5  # deg or percent from its extreme
_SHORT_OF_THE_STOP = 3.0  # deg by which a calibrated range may end before the URDF's
_TOO_OFTEN = 0.45  # share of the frames in motion; a task that needs the range passes through it
_LEAST_TICKS = 500  # ticks; a median above this cannot be in degrees or percent
_MOST_RADIANS = 6.5  # rad; about a turn. A moving arm exceeds that in any other unit


@dataclass(frozen=True)
class Joints:
    """One episode's values, scaled to about degrees whatever they were recorded in."""

    state: Array
    action: Array
    units: tuple[str, str]
    """What the state and the action look like."""


@dataclass(frozen=True)
class GraspEvent:
    time: float
    pose: Array


@dataclass(frozen=True)
class EpisodeMotion:
    episode: int
    task: tuple[str, ...]
    seconds: float
    units: tuple[str, str]
    digest: str
    start: Array
    end: Array
    low: Array
    high: Array
    mean: Array
    """Of the five arm joints' state."""
    offset: Array
    """The usual action minus state."""
    idle: float
    grasp: GraspEvent | None
    trace: Array
    """The state and the action, each at TRACE_POINTS even times."""


def joints_of(table: Columns, arm: ArmColumns) -> Joints:
    state, state_units = _scaled(table[layout.STATE][:, arm.state].astype(float))
    action, action_units = _scaled(table[layout.ACTION][:, arm.action].astype(float))
    return Joints(state, action, (state_units, action_units))


def _scaled(values: Array) -> tuple[Array, str]:
    arm = np.abs(values[:, :GRIPPER])
    if np.median(arm) > _LEAST_TICKS:
        return (values - 2048) * 360 / 4096, TICKS
    if 0 < arm.max() <= _MOST_RADIANS:
        in_radians = np.abs(values).max(axis=0) <= _MOST_RADIANS
        return np.where(in_radians, np.degrees(values), values), RADIANS
    return values, DEGREES


def summarise(episode: Episode, joints: Joints, fps: float) -> EpisodeMotion:
    state, action, length = joints.state, joints.action, len(joints.state)
    arm = state[:, :GRIPPER]
    moved = np.flatnonzero(np.abs(action - np.median(action[:3], axis=0)).max(axis=1) > MOVED)
    rows = np.linspace(0, length - 1, TRACE_POINTS).round().astype(int)
    closing = _closing(joints)
    return EpisodeMotion(
        episode=episode.index,
        task=episode.tasks,
        seconds=length / fps,
        units=joints.units,
        digest=notes.digest(state, action),
        start=np.median(arm[:3], axis=0),
        end=arm[-1].copy(),
        low=arm.min(axis=0),
        high=arm.max(axis=0),
        mean=arm.mean(axis=0),
        offset=np.median(action[:, :GRIPPER] - arm, axis=0),
        idle=float(moved[0] if len(moved) else length) / fps,
        grasp=None if closing is None else GraspEvent(closing / fps, arm[closing].copy()),
        trace=np.array([state[rows], action[rows]], np.float32),
    )


def _closing(joints: Joints) -> int | None:
    """The frame at which the gripper first closes, away from the starting pose if it ever does."""
    jaw = joints.action[:, GRIPPER]
    if (travel := _travel(jaw)) < _FLAT:
        return None
    step, closings, is_open, extreme = max(travel / 4, _FLAT / 2), [], True, jaw[0]
    for frame, value in enumerate(jaw.tolist()):
        extreme = max(extreme, value) if is_open else min(extreme, value)
        if abs(value - extreme) > step:
            closings += [frame] * is_open
            is_open, extreme = not is_open, value
    arm = joints.state[:, :GRIPPER]
    away = [frame for frame in closings if np.abs(arm[frame] - arm[0]).max() > _AWAY]
    return next(iter(away or closings), None)


def _travel(values: Array) -> float:
    """The range, less outliers."""
    return float(np.ptp(np.quantile(values, [0.01, 0.99])))


def grasps(joints: Joints) -> bool:
    return min(_travel(values[:, GRIPPER]) for values in (joints.state, joints.action)) >= _FLAT


def check_motion(
    episode: int, joints: Joints, fps: float, found: DatasetFindings, must_grasp: bool
) -> None:
    """One of two arms need not grasp, if the other does."""
    state, action = joints.state, joints.action
    moved, told = ([_travel(joint) for joint in values.T] for values in (state, action))
    if not grasps(joints) and (must_grasp or told[GRIPPER] >= _COMMANDED):
        evidence = (
            f"the gripper's state varies by {moved[GRIPPER]:.1f} and its action by "
            f"{told[GRIPPER]:.1f}. A grasp takes {_FLAT:.0f} or more."
        )
        was_told = told[GRIPPER] >= _COMMANDED and joints.units[0] == joints.units[1]
        found.of(episode, "gripper_flat/arm" if was_told else "gripper_flat", evidence)
    if joints.units[0] != joints.units[1] or len(state) < 2:
        return
    _check_goals(episode, joints, fps, found)
    lags = np.unique(np.linspace(0, min(_LONGEST_LAG * fps, len(state) - 1), 8).astype(int))
    errors = [np.median(np.abs(state[lag:] - action[: len(state) - lag]), axis=0) for lag in lags]
    for joint, (name, error) in enumerate(zip(JOINTS, np.min(errors, axis=0), strict=True)):
        if told[joint] >= _COMMANDED and moved[joint] < told[joint] / 10:
            evidence = (
                f"{name} was told to move by {told[joint]:.0f}, and moved {moved[joint]:.1f}."
            )
            found.of(episode, "joint_stuck", evidence, name)
        elif joint != GRIPPER and error > _ASTRAY:  # a gripper stops at what it holds
            evidence = f"{name} is over {error:.0f} from its goal half of the time."
            found.of(episode, "poor_tracking", evidence, name)
    limit = max(_LEAST_JUMP, _FASTEST / fps)
    for what, values, most in (("state", state, limit), ("action", action, max(limit, _WRAP))):
        steps = np.abs(np.diff(values[:, :GRIPPER], axis=0))
        for joint in np.flatnonzero(steps.max(axis=0) > most).tolist():
            name, frame = ARM_JOINTS[joint], int(steps[:, joint].argmax())
            evidence = f"{name}'s {what} jumps by {steps[frame, joint]:.0f} after frame {frame}."
            found.of(episode, "joint_jump", evidence, name)


def _check_goals(episode: int, joints: Joints, fps: float, found: DatasetFindings) -> None:
    state, action = joints.state[:, :GRIPPER], joints.action[:, :GRIPPER]
    if (gaps := np.abs(action[0] - state[0])).max() > START_GAP:
        stays = np.median(np.abs(action - state)[:, gaps.argmax()]) > _ASTRAY
        if not stays:  # Otherwise the joint tracks poorly throughout.
            evidence = f"{ARM_JOINTS[gaps.argmax()]} starts {gaps.max():.0f} from its first goal."
            found.of(episode, "start_gap", evidence)
    moving = np.flatnonzero(np.abs(np.diff(state, axis=0)).max(axis=1) * fps > _IN_MOTION)
    if len(moving) < fps:
        return
    for ahead, whose in enumerate(("its own", "the next")):
        if np.mean(np.abs(action[moving] - state[moving + ahead]).max(axis=1) < _ECHO) > _MOSTLY:
            found.of(episode, "action_is_state", f"the action is {whose} frame's state.", whose)
    ends = _at_an_end(state)
    ends[ends[:, LIFT] & (state[:, LIFT] < 0) & (state[:, ELBOW] > 0)] = False  # folded at rest
    for name, share in zip(ARM_JOINTS, ends[moving].mean(axis=0), strict=True):
        if share >= _TOO_OFTEN:
            evidence = f"{name} is at an end of its range for {share:.0%} of the arm's motion."
            found.of(episode, "joint_at_limit", evidence, name)


def _at_an_end(state: Array) -> NDArray[np.bool_]:
    """For each frame and joint. Percent ends at 100, and degrees about where the URDF does."""
    model, size = load_model(), np.abs(state)
    stops = np.degrees(model.upper - model.lower)[:GRIPPER] / 2 - _SHORT_OF_THE_STOP
    extreme = size >= size.max(axis=0) - _AT_ITS_END
    if np.isclose(size.max(), 100, rtol=0, atol=_AT_ITS_END):
        stops = np.minimum(stops, 100 - _AT_ITS_END)
    return np.asarray(extreme & (size >= stops))
