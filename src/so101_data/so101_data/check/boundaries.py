"""Places in a dataset where the joint values change their meaning."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from so101_core.frames import Array
from so101_core.joints import ARM_JOINTS, ROLL
from so101_data.check.findings import DatasetFindings, ranges
from so101_data.check.motion import DEGREES, EpisodeMotion
from so101_data.units import Units

_LEAST_STEP = 3.0  # deg; a starting pose varies by less than this without a new calibration
_SPREADS = 5.0  # standard deviations between episodes that a step must exceed, to be sudden
_LEAST_T = 10.0  # standard errors; high, since every joint is tested at every episode
_WINDOWS = (4, 10)  # episodes on each side; the short finds a brief stretch, the long a small step
_FEWEST = 3  # episodes on each side; fewer give no spread to judge a step by
_FULL = 100.5  # percent; the end of the range, with room for rounding
_NEARLY_FULL = 97  # percent that an arm reads when it is folded against its stops
_IN_USE = 10.0  # deg that a joint usually moves in an episode, if the task needs it
_AGREEMENT = 4  # standard errors within which a joint's other values must shift alike


@dataclass(frozen=True)
class _Jump:
    at: int
    before: slice
    after: slice
    size: float
    t: float


def check_units(
    motions: list[EpisodeMotion], stated: Units | None, found: DatasetFindings
) -> list[EpisodeMotion]:
    """Gives the episodes in the usual unit."""
    counts = Counter(motion.units[0] for motion in motions)
    usual = DEGREES if stated or not counts else counts.most_common(1)[0][0]
    for motion in motions:
        if motion.units != (usual, usual):
            evidence = (
                f"the state looks like {motion.units[0]} and the action like {motion.units[1]}, "
                f"in a dataset of {stated or usual}."
            )
            found.of(motion.episode, "mixed_units", evidence, str(motion.units))
        elif stated == "percent" and _extent(motion) > _FULL:
            evidence = f"a joint reaches {_extent(motion):.0f}, in a dataset of -100 to 100."
            found.of(motion.episode, "mixed_units", evidence, stated)
    odd = found.episodes("mixed_units")
    return [motion for motion in motions if motion.episode not in odd]


def check_boundaries(
    motions: list[EpisodeMotion], found: DatasetFindings, advice: DatasetFindings
) -> list[str]:
    """A new calibration shifts all of a joint's values. A new habit shifts only some.

    Returns what could not be checked.
    """
    faulty = found.episodes("joint_stuck")
    motions = [motion for motion in motions if motion.episode not in faulty]
    if len(motions) < 2 * _FEWEST:
        return [f"A shift of the joints' values: that takes {2 * _FEWEST} sound episodes."]
    shifts: dict[int, list[str]] = {}
    marks = np.array([(m.start, m.low, m.high, m.mean, m.offset, m.end) for m in motions]).T
    turned: dict[int, list[str]] = {}
    for joint, (name, (*poses, offset, ends)) in enumerate(zip(ARM_JOINTS, marks, strict=True)):
        for step in _steps(poses[0]):
            if all(_bears_out(step, series) for series in poses[1:]):
                starts, lows, highs, _ = poses
                # A leader's joint stays where it is left, and the roll is often left turned.
                idle = np.median((highs - lows)[step.after]) < _IN_USE
                seen = abs(starts[step.at] - ends[step.at - 1]) < abs(step.size) / 2
                kind = turned if joint == ROLL or idle or seen else shifts
                kind.setdefault(step.at, []).append(f"{name} shifts by {step.size:+.1f}")
        for step in _steps(offset):
            # A joint's lag and sag change with its work, by a few degrees.
            if abs(step.size) >= 2 * _LEAST_STEP:
                text = f"{name}'s action shifts by {step.size:+.1f} against its state"
                shifts.setdefault(step.at, []).append(text)
    for at, texts in turned.items():
        if at in shifts:
            shifts[at] += texts
        else:
            evidence = f"From episode {motions[at].episode} on, {', '.join(texts)}."
            advice.add("joint_left_turned", [motions[at].episode], evidence)
    edges = [0, *sorted(shifts), len(motions)]
    for first, at, end in zip(edges, edges[1:], edges[2:], strict=False):
        sides = motions[first:at], motions[at:end]
        before, after = ([motion.episode for motion in side] for side in sides)
        evidence = f"Between episodes {before[-1]} and {after[0]}, {', '.join(shifts[at])}."
        low, high = sorted(([_extent(motion) for motion in side] for side in sides), key=max)
        # An arm that folds against its stops reads just under 100 in percent, and more in degrees.
        if (
            np.median(low) > _NEARLY_FULL
            and max(low) <= _FULL < np.median(high)
            and len(shifts[at]) > 1
        ):
            evidence += " One side stops at 100 as percent does, and the other goes beyond."
            found.add("mixed_units", after, evidence, str(after[0]))
        else:
            evidence += f" So {ranges(after)} do not go with {ranges(before)}."
            found.add("calibration_boundary", after, evidence, str(after[0]))
    return []


def _extent(motion: EpisodeMotion) -> float:
    return float(max(motion.high.max(), -motion.low.min()))


def _steps(series: Array) -> list[_Jump]:
    """Sudden and lasting changes, far beyond the usual one from episode to episode."""
    usual = 1.05 * float(np.median(np.abs(np.diff(series))))  # a standard deviation, if normal
    steps: list[_Jump] = []
    for window in _WINDOWS:
        padded = np.pad(series, window, constant_values=np.nan)
        views = sliding_window_view(padded, window)
        places = np.arange(_FEWEST, len(series) - _FEWEST + 1)
        size, spread, error = _compare(views[places], views[places + window])
        least = np.maximum(_LEAST_STEP, _SPREADS * np.maximum(spread, usual))
        for row in np.flatnonzero((np.abs(size) >= least) & (np.abs(size) >= _LEAST_T * error)):
            at = int(places[row])
            sides = slice(max(0, at - window), at), slice(at, at + window)
            steps.append(_Jump(at, *sides, float(size[row]), float(abs(size[row]) / error[row])))
    best: dict[int, _Jump] = {}
    for step in sorted(steps, key=lambda step: -step.t):
        if not any(at in best for at in range(step.at - _FEWEST + 1, step.at + _FEWEST)):
            best[step.at] = step
    return list(best.values())


def _compare(before: Array, after: Array) -> tuple[Array, Array, Array]:
    """Along the last axis: the change of the mean, the pooled spread, and the change's error."""
    counts = [np.isfinite(side).sum(axis=-1) for side in (before, after)]
    squares = counts[0] * np.nanvar(before, axis=-1) + counts[1] * np.nanvar(after, axis=-1)
    spread = np.sqrt(squares / (counts[0] + counts[1] - 2)) + 1e-6
    size = np.nanmean(after, axis=-1) - np.nanmean(before, axis=-1)
    return size, spread, spread * np.sqrt(1 / counts[0] + 1 / counts[1])


def _bears_out(step: _Jump, series: Array) -> bool:
    size, _, error = _compare(series[step.before], series[step.after])
    return bool(abs(size - step.size) <= _AGREEMENT * error + abs(step.size) / 2)
